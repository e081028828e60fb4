package io.toplog.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole process, among full disks, small heaps, pipes and signals. Every run must leave its temporary folder empty. */
@Slow
class ProcessIT {
    private static final long START = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();

    @TempDir
    Path folder;

    private Path temporary;

    @BeforeEach
    void makeTemporaryFolder() throws IOException {
        temporary = Files.createDirectory(folder.resolve("tmp"));
    }

    @AfterEach
    void nothingIsLeft() {
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void resultsThatCannotBeWrittenAreAFailure() throws IOException {
        log(IntStream.range(0, 20_000).mapToObj(second -> event(second, "a")));
        // A limit on the size of files is a disk that fills halfway.
        for (String script : List.of(
                "\"$0\" run log >/dev/full",
                "\"$0\" schema >/dev/full",
                "ulimit -f 64; \"$0\" run log --window 1s >out")) {
            Toplog.Outcome outcome = shell(script).run();

            assertThat(outcome.exit()).as(script).isEqualTo(1);
            assertThat(outcome.stderr()).hasLineCount(1).contains("cannot write the results to standard output");
        }
        assertThat(shell("\"$0\" run log --window 1s | head -n 1").run().stderr())
                .isEmpty();
    }

    @Test
    void aYearOfSecondsInAnyOrderFitsASmallHeap() throws IOException {
        log(IntStream.range(0, 500_000).mapToObj(line -> event(line * 7_919L % 500_000 * 63, "a")));

        Toplog.Outcome outcome = shell("\"$0\" run log --window 1s --output keys | wc -l")
                .fullSpeed("-Xmx64m")
                .run();

        assertThat(outcome.stderr()).isEmpty();
        assertThat(outcome.stdout().strip()).isEqualTo("500000");
    }

    @Test
    void thousandsOfFilesFitASmallHeap() throws IOException {
        for (int file = 0; file < 3_000; file++) {
            Files.writeString(folder.resolve(file + ".log"), event(file, "a") + "\n");
        }

        Toplog.Outcome outcome = shell("\"$0\" run *.log --output json")
                .env("JAVA_OPTS", "-Xmx64m")
                .run();

        assertThat(outcome.stderr()).isEmpty();
        assertThat(outcome.stdout()).contains("\"total\":3000,");
    }

    @Test
    void aLackOfMemoryEndsWithOneLine() throws IOException {
        log(longKeys());

        Toplog.Outcome outcome = shell("\"$0\" run log --size 10000 --window 1m --parallelism=2 >/dev/null")
                .env("JAVA_OPTS", "-Xmx256m")
                .run();

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.stderr()).hasLineCount(1).startsWith("toplog: ").contains("memory", "heap");
    }

    @Test
    void aLackOfMemoryEndsAnEmbeddedFlinkWithOneLine() throws IOException {
        jobOnKafka(longKeys());

        Toplog.Outcome outcome = shell("\"$0\" run --config job.yaml --parallelism=2 >/dev/null")
                .env("JAVA_OPTS", "-Xmx256m")
                .run();

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.stderr().lines().filter(line -> !line.startsWith("toplog: following Kafka")))
                .singleElement()
                .asString()
                .startsWith("toplog: ")
                .contains("memory", "heap");
    }

    @Test
    void anEmbeddedFlinkClearsAwayItsOwnFilesAndThoseOfOneThatWasKilled() throws IOException {
        jobOnKafka(Stream.of(event(0, "a"), event(600, "b")));
        String script = "exec \"$0\" run --config job.yaml --parallelism=1 --output keys";
        try (Toplog.Running killed = shell(script).start()) {
            killed.await("unpack Flink", () -> holdsAJar(temporary));
            killed.kill();
        }
        assertThat(temporary).isNotEmptyDirectory();

        try (Toplog.Running next = shell(script).start()) {
            next.awaitFirstLine();
            assertThat(next.terminate().succeeded().stdout()).isEqualTo("a\n");
        }
    }

    @Test
    void aRangeOfKafkaStartsNoFlink() throws IOException {
        jobOnKafka(Stream.of(event(0, "a")));

        Toplog.Outcome outcome = shell("\"$0\" run --config job.yaml --to 2025-01-02 --output keys")
                .env("JAVA_OPTS", "-Xlog:class+load:file=classes")
                .run();

        assertThat(outcome.succeeded().stdout()).isEqualTo("a\n");
        assertThat(Files.readString(folder.resolve("classes")))
                .contains("BatchConsumer")
                .doesNotContain("org.apache.flink.runtime.minicluster", "org.apache.flink.streaming");
    }

    private static Stream<String> longKeys() {
        String padding = "x".repeat(4_000);
        return IntStream.range(0, 20_000).mapToObj(line -> event(line / 10_000 * 60L, line + padding));
    }

    private void jobOnKafka(Stream<String> lines) throws IOException {
        Broker broker = SharedServers.kafka();
        String topic = broker.newTopic(1);
        broker.produce(topic, lines.toList());
        Files.writeString(
                folder.resolve("job.yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                aggregations: {top: {topk: {field: ip, size: 10000}}}
                """.formatted(Names.unique("job"), broker.bootstrapServers(), topic));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec \"$0\" run --follow log",
                "mkfifo pipe; tail -F --pid=$$ log >pipe 2>/dev/null & exec <pipe \"$0\" run -"
            })
    void aLiveLogGivesFinalsAsTheyComeAndTheRestWhenStopped(String script) throws IOException {
        Path log = log(Stream.of(event(0, "a"), event(1, "a"), event(200, "b")));
        try (Toplog.Running running =
                shell(script + " --window 1m --output json").start()) {
            running.awaitStdout(text -> text.lines().count() == 1);
            Files.move(log, folder.resolve("log.1"));
            log(Stream.of(event(201, "b"), event(2, "late"), event(400, "c")));
            running.awaitStdout(text -> text.lines().count() == 3);
            Toplog.Outcome outcome = running.terminate().succeeded();

            assertThat(outcome.json())
                    .map(result -> result.at("/buckets/0/key").asText() + " " + result.get("total")
                            + (result.has("supplement") ? " supplement" : "")
                            + (result.has("partial") ? " partial" : ""))
                    .containsExactlyInAnyOrder("a 2", "late 1 supplement", "b 2", "c 1 partial");
        }
    }

    private static boolean holdsAJar(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.anyMatch(file -> file.toString().endsWith(".jar"));
        } catch (IOException | UncheckedIOException changedMeanwhile) {
            return false;
        }
    }

    private static String event(long second, String key) {
        return "{\"@timestamp\":" + (START + second) + ",\"ip\":\"" + key + "\"}";
    }

    private Path log(Stream<String> lines) throws IOException {
        return Files.write(folder.resolve("log"), lines.toList());
    }

    /** The script finds the launcher in {@code $0}. */
    private Toplog shell(String script) {
        return Toplog.script(script).directory(folder).env("TMPDIR", temporary.toString());
    }
}
