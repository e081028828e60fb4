package io.toplog.integration.store;

import static io.toplog.integration.store.StoredJob.at;
import static io.toplog.integration.store.StoredJob.event;
import static io.toplog.integration.store.StoredJob.traffic;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.directory.DirectoryStorage;
import io.toplog.connectors.sink.Stores;
import io.toplog.history.store.Storage;
import io.toplog.integration.harness.FlinkRun;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sink.directory} through the commands, with no Elasticsearch. */
final class DirectoryIT {

    private static final String LIST = "aggregations: {top: {topk: {field: ip}}}\n";

    @TempDir
    Path folder;

    private Path job(String rest) throws IOException {
        return Files.writeString(
                folder.resolve("job.yaml"),
                "name: site\n" + rest + (rest.contains("sink:") ? "" : "sink: {directory: store}\n"));
    }

    private Path log(List<String> lines) throws IOException {
        return Files.write(Files.createTempFile(folder, "access", ".log"), lines);
    }

    private static Toplog.Outcome query(Path job, Object from, Object to) {
        return Toplog.inThisJvm("query", "top", "--config", job, "--from", from, "--to", to, "--output=json");
    }

    private static long total(Path job) {
        return query(job, at("00:00"), at("23:00"))
                .succeeded()
                .json()
                .get(0)
                .get("total")
                .asLong();
    }

    /** Minutes of a thousand addresses each, which take about 15 kB of the store. */
    private static List<String> busy(Instant from, int minutes) {
        return IntStream.range(0, minutes * 1_000)
                .mapToObj(n -> event(from.plusMillis(60L * n), "10.1." + n % 1_000 / 250 + "." + n % 250, n))
                .toList();
    }

    private static List<Path> all(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }

    private static Storage open(Path job, Function<Job, Storage> how) {
        return how.apply(JobFile.of(job, AdHoc.NONE, Options.forKafka(Map.of())));
    }

    @Test
    void aReaderMakesNoStoreAndSaysSo() throws IOException {
        Path job = job(LIST);
        Path log = log(traffic("10:00", "10:01", "192.0.2."));

        for (Toplog.Outcome outcome : List.of(
                query(job, "now-1h", "now"),
                Toplog.inThisJvm("imports", "--config", job),
                Toplog.inThisJvm("forget", "--config", job, "--key", "A"))) {
            assertThat(outcome.exit()).isEqualTo(1);
            assertThat(outcome.stderr())
                    .hasLineCount(1)
                    .contains("there is no store in " + folder.resolve("store/site"));
        }
        assertThat(Toplog.inThisJvm("check", "--config", job).succeeded().stdout())
                .contains("directory: can be written");
        assertThat(Toplog.inThisJvm("lines", log, "--config", job, "--from", at("10:00"), "--to", at("11:00"))
                        .succeeded()
                        .stdout())
                .contains("192.0.2.1");
        assertThat(folder.resolve("store")).doesNotExist();
    }

    @Test
    void refusesAClusterAndAStoreThatItCannotUse() throws IOException {
        Path job = job("source: {kafka: {bootstrap_servers: 'nowhere.invalid:1', topics: [logs]}}\n" + LIST);
        Path log = log(traffic("10:00", "10:01", "192.0.2."));
        try (FlinkRun unused = new FlinkRun()) {
            for (Toplog.Outcome outcome : List.of(
                    Toplog.inThisJvm("run", "--config", job),
                    Toplog.inThisJvm("run", log, "--write", "--config", job))) {
                assertThat(outcome.exit()).isEqualTo(2);
                assertThat(outcome.stderr()).hasLineCount(1).contains("cannot be used under flink run");
            }
        }

        Files.writeString(folder.resolve("store"), "");
        assertThat(Toplog.inThisJvm("run", log, "--write", "--config", job).stderr())
                .hasLineCount(1)
                .contains("is not a folder");
        Files.delete(folder.resolve("store"));

        Toplog.inThisJvm("run", log, "--write", "--config", job).succeeded();
        Path file = folder.resolve("store/site/results.db");
        byte[] bytes = Files.readAllBytes(file);
        bytes[63]++; // The last byte of SQLite's user version.
        Files.write(file, bytes);
        assertThat(query(job, "now-1h", "now").stderr()).hasLineCount(1).contains("needs a newer toplog");
        Files.writeString(file, "no database ".repeat(1_000));
        assertThat(query(job, "now-1h", "now").stderr()).hasLineCount(1).contains("is damaged");
    }

    @Test
    void processesImportAtOnceIntoFilesOfTheirOwnerAlone() throws Exception {
        Path job = job(LIST);
        List<Toplog.Running> imports = new ArrayList<>();
        try {
            for (String prefix : List.of("192.0.2.", "198.51.100.", "203.0.113.")) {
                imports.add(Toplog.command("run", log(traffic("10:00", "11:00", prefix)), "--write", "--config", job)
                        .start());
            }
            // Without the launcher, whose umask would hide a wrong mode.
            try (Storage beside = open(job, Stores::forImport)) {
                beside.putNote("note", "text");
                assertThat(all(folder.resolve("store")))
                        .hasSize(5)
                        .allSatisfy(
                                path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                                        .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------"));
            }
            while (imports.stream().anyMatch(running -> running.handle().isAlive())) {
                assertThat(total(job) % 1_800)
                        .as("an import shows whole or not at all")
                        .isZero();
                Thread.sleep(200);
            }
            imports.forEach(running -> running.awaitExit().succeeded());
        } finally {
            imports.forEach(Toplog.Running::close);
        }

        assertThat(total(job)).isEqualTo(3 * 1_800);
    }

    @Test
    void forgettingLeavesNoTraceInAnyFile() throws Exception {
        Path job = job(
                "aggregations: {top: {topk: {field: ip}, aggs: {line: {top_hits: {size: 1, sort: bytes, _source: true}}}}}\n");
        List<String> lines = new ArrayList<>(traffic("10:00", "12:00", "192.0.2."));
        IntStream.range(0, 120)
                .forEach(minute -> lines.add(event(at("10:00").plusSeconds(60L * minute), "203.0.113.77", 1)));
        // As a dashboard does, this keeps the write-ahead log from being deleted.
        try (Storage beside = open(job, Stores::forImport)) {
            beside.putNote("note", "text");
            Toplog.inThisJvm("run", log(lines), "--write", "--config", job).succeeded();
            assertThat(Toplog.inThisJvm("forget", "--config", job, "--key", "203.0.113.77", "--dry-run")
                            .succeeded()
                            .stdout())
                    .containsPattern("top +124");
            assertThat(bytesOfStore()).contains("203.0.113.77");

            Toplog.inThisJvm("forget", "--config", job, "--key", "203.0.113.77").succeeded();

            assertThat(bytesOfStore().contains("203.0.113.77")).isFalse();
            assertThat(bytesOfStore().contains("192.0.2.1")).isTrue();
        }
        assertThat(total(job)).isEqualTo(lines.size());
    }

    /** Read by another process, since closing a file would drop the locks that this one has on it. */
    private String bytesOfStore() throws IOException {
        Process cat = new ProcessBuilder("sh", "-c", "cat store/site/*")
                .directory(folder.toFile())
                .start();
        return new String(cat.getInputStream().readAllBytes(), ISO_8859_1);
    }

    @Test
    void retentionGivesTheRoomBack() throws Exception {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MINUTES);
        Toplog.inThisJvm("run", log(busy(now.minus(Duration.ofDays(40)), 100)), "--write", "--config", job(LIST))
                .succeeded();
        Path file = folder.resolve("store/site/results.db");
        long before = Files.size(file);

        Path job = job(LIST + "sink: {directory: {path: store, retention: 2d}}\n");
        Toplog.inThisJvm("run", log(busy(now.minus(Duration.ofHours(3)), 2)), "--write", "--config", job)
                .succeeded();

        assertThat(Files.size(file)).isLessThan(before / 4);
        assertThat(query(job, "now-50d", "now")
                        .succeeded()
                        .json()
                        .get(0)
                        .get("total")
                        .asLong())
                .isEqualTo(2_000);
    }

    private Path smallDisk() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("store"));
        assumeTrue(
                new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk.toString())
                                .start()
                                .waitFor()
                        == 0,
                "skipped: needs the right to mount");
        return disk;
    }

    @Test
    @Slow
    void aFollowingJobOutlivesAFullDiskAndCountsEachLineOnce() throws Exception {
        Path disk = smallDisk();
        Path log = log(busy(at("10:00"), 5));
        Path job = job("source: {files: ['" + log + "']}\n" + LIST);
        try (Toplog.Running run = Toplog.command("run", "--config", job, "-Dexecution.checkpointing.interval=200ms")
                .start()) {
            run.await("start", () -> run.stderr().contains("following"));
            StoredJob.await(run, "count", () -> total(job) == 5_000);

            new ProcessBuilder("sh", "-c", "cat /dev/zero > filler")
                    .directory(disk.toFile())
                    .start()
                    .waitFor();
            Files.write(log, busy(at("10:05"), 100), StandardOpenOption.APPEND);
            run.await(
                    "notice",
                    () -> run.stderr().contains("disk is full") || run.stderr().contains("resuming in"));
            assertThat(total(job)).isBetween(5_000L, 105_000L);
            Files.delete(disk.resolve("filler"));

            StoredJob.await(run, "catch up", () -> total(job) >= 105_000);
            run.terminate().succeeded();
            assertThat(total(job)).isEqualTo(105_000);
        } finally {
            new ProcessBuilder("umount", "-l", disk.toString()).start().waitFor();
        }
    }

    @Test
    void aFullDiskStopsAnImportAndHoldsAStreamBack() throws Exception {
        Path disk = smallDisk();
        try {
            Path job = job(LIST);
            Toplog.inThisJvm("run", log(traffic("09:00", "10:00", "192.0.2.")), "--write", "--config", job)
                    .succeeded();
            Path filler = Files.write(
                    disk.resolve("filler"), new byte[(int) disk.toFile().getUsableSpace() - (600 << 10)]);
            Path large = log(busy(at("10:00"), 100));

            Toplog.Outcome refused = Toplog.inThisJvm("run", large, "--write", "--config", job);

            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.stderr()).hasLineCount(1).contains("its disk is full");
            assertThat(total(job)).isEqualTo(1_800);

            try (DirectoryStorage stream = (DirectoryStorage) open(job, Stores::forStream)) {
                FutureTask<Boolean> write =
                        new FutureTask<>(() -> stream.swapNote("large", Optional.empty(), "x".repeat(1 << 20)));
                new Thread(write).start();
                while (stream.counters().get("sinkRetries").sum() == 0 && !write.isDone()) {
                    Thread.sleep(10);
                }
                assertThat(write).isNotDone();
                Files.delete(filler);
                assertThat(write.get()).isTrue();
            }
            Toplog.inThisJvm("run", large, "--write", "--config", job).succeeded();
            assertThat(total(job)).isEqualTo(101_800);
        } finally {
            new ProcessBuilder("umount", "-l", disk.toString()).start().waitFor();
        }
    }

    @Test
    void aKilledImportOfAPipeLeavesNothingInTheTemporaryFolder() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Path job = job(LIST);
        byte[] lines = (String.join("\n", busy(at("10:00"), 10)) + "\n").getBytes(ISO_8859_1);

        try (Toplog.Running run = Toplog.script("exec \"$0\" run - --write --config job.yaml < pipe")
                        .directory(folder)
                        .env("TMPDIR", temporary.toString())
                        .start();
                OutputStream out = Files.newOutputStream(pipe)) {
            // It is more than a pipe holds, so most of it has been copied when this returns.
            out.write(lines);
            run.kill();
        }
        assertThat(temporary).isEmptyDirectory();

        Toplog.command("run", "-", "--write", "--config", job)
                .stdin(lines)
                .env("TMPDIR", temporary.toString())
                .run()
                .succeeded();
        assertThat(total(job)).isEqualTo(10_000);
    }

    @Test
    @Slow
    void aStreamFromKafkaCountsAndBansThroughKills() throws Exception {
        String topic = SharedServers.kafka().newTopic(1);
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Path job = job(StoredJob.kafka(topic, "earliest") + LIST + """
                time: {final_after: 5s}
                alerts: {flood: {aggregation: top, when: {count: {gte: 300}}, ban: 1h}}
                """);
        Random random = new Random(1);
        Instant start = Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofMinutes(4));
        for (int round = 0; round < 3; round++) {
            Instant minute = start.plusSeconds(60L * round);
            long before = 1_300L * round;
            SharedServers.kafka().produce(topic, Collections.nCopies(300, event(minute, "203.0.113." + round, 1)));
            SharedServers.kafka().produce(topic, busy(minute, 1));
            // The state is in the directory, so another working folder makes no difference.
            try (Toplog.Running run = Toplog.command("run", "--config", job, "-Dexecution.checkpointing.interval=200ms")
                    .env("TMPDIR", temporary.toString())
                    .start()) {
                String banned = "203.0.113." + round;
                StoredJob.await(run, "count and ban", () -> {
                    Toplog.Outcome answer = query(job, start, "now");
                    return answer.exit() == 0
                            && answer.json().get(0).get("total").asLong() == before + 1_300
                            && Toplog.inThisJvm("bans", "--config", job)
                                    .stdout()
                                    .contains(banned);
                });
                for (int look = 0; look < 10; look++) {
                    Toplog.inThisJvm(
                                    "check",
                                    "--config",
                                    job,
                                    "--state",
                                    folder.resolve("store/site/state"),
                                    log(busy(minute, 1)))
                            .succeeded();
                }
                Thread.sleep(random.nextInt(500));
                assertThat(run.kill().stderr()).contains(round == 0 ? "with new state in" : "resuming from");
            }
            assertThat(query(job, start, "now")
                            .succeeded()
                            .json()
                            .get(0)
                            .get("total")
                            .asLong())
                    .isEqualTo(before + 1_300);
        }

        assertThat(Toplog.inThisJvm("bans", "--config", job).stdout())
                .contains("203.0.113.0", "203.0.113.1", "203.0.113.2");
        assertThat(Toplog.inThisJvm("alerts", "--config", job).succeeded().stdout())
                .contains("flood");
        assertThat(all(temporary)).noneMatch(path -> path.toString().contains("sqlite"));
    }
}
