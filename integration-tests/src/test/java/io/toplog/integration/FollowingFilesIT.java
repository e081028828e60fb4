package io.toplog.integration;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.integration.harness.Toplog;
import io.toplog.job.embedded.SavedState;
import io.toplog.job.embedded.StateFolder;
import io.toplog.sandbox.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Following files, through the launcher. */
@Execution(ExecutionMode.CONCURRENT)
final class FollowingFilesIT {

    private static final String LISTS = """
                aggregations: {top: {topk: {field: ip}, aggs: {line: {top_hits: {size: 1, _source: [ip]}}}}}
                alerts: {flood: {aggregation: top, when: {count: {gte: 2}}, ban: 1h}}
                """;

    @TempDir
    Path folder;

    private void write(String file, int minute, String ip) throws IOException {
        Instant time = Instant.parse("2026-01-15T10:00:00Z").plusSeconds(60L * minute);
        Files.writeString(
                folder.resolve(file), "{\"@timestamp\":\"" + time + "\",\"ip\":\"" + ip + "\"}\n", CREATE, APPEND);
    }

    @Test
    void aJobGoesOnInAFileThatWasPackedWhileItWasDown() throws IOException {
        String rest = "sink: {directory: store}\n" + LISTS;
        Path job = Files.writeString(folder.resolve("job.yaml"), "source: {files: access.log}\n" + rest);
        Object[] query = {"query", "top", "--config", job, "--from", "2026-01-15T10:00:00Z", "--output", "json"};
        write("access.log", 0, "192.0.2.1");
        try (Toplog.Running running =
                Toplog.command("run", "--config", job, "--parallelism", 2).start()) {
            running.await("count", () -> Toplog.inThisJvm(query).stdout().contains("192.0.2.1"));
            assertThat(running.terminate().succeeded().stderr()).contains("state saved");
        }
        write("access.log", 1, "192.0.2.1");
        Child.run(
                "gzip",
                new ProcessBuilder("sh", "-c", "mv access.log access.log.1; gzip access.log.1")
                        .directory(folder.toFile()),
                folder.resolve("out"));
        write("access.log", 2, "192.0.2.2");
        try (Toplog.Running running = Toplog.command("run", "--config", job).start()) {
            running.await("count", () -> Toplog.inThisJvm(query).stdout().contains("192.0.2.2"));
            running.terminate().succeeded();
        }

        assertThat(Toplog.inThisJvm(query).json().get(0).get("total").asInt()).isEqualTo(3);
        assertThat(Toplog.inThisJvm("lines", "--config", job, "--from", "2026-01-15T10:00:00Z")
                        .succeeded()
                        .stdout())
                .hasLineCount(3);
        assertThat(Toplog.inThisJvm(
                                "run",
                                "--config",
                                job,
                                "--from",
                                "2026-01-15T10:01:00Z",
                                "--to",
                                "now",
                                "--output",
                                "keys")
                        .succeeded()
                        .stdout()
                        .lines())
                .containsExactly("192.0.2.1", "192.0.2.2");
        assertThat(Toplog.inThisJvm("check", "--config", job).succeeded().stdout())
                .contains("192.0.2.2");

        Path state = folder.resolve("store/toplog/state");
        Job ofKafka = JobFile.parse("source: {kafka: {topics: a}}\n" + LISTS, Options.forKafka(Map.of()));
        assertThatThrownBy(
                        () -> SavedState.requireSource(StateFolder.newest(state).orElseThrow(), state, ofKafka))
                .hasMessageContaining("a job that read files");
    }

    @Test
    void twoThousandFilesTakeLittleMemoryAndStopWhenTold() throws IOException {
        List<Object> arguments = new ArrayList<>(List.of(
                "run",
                "--follow",
                "--output",
                "json",
                "--config",
                Files.writeString(folder.resolve("job.yaml"), "source: {files: site*}\n" + LISTS)));
        for (int site = 0; site < 2_000; site++) {
            write("site" + site + ".log", 0, site == 0 ? "192.0.2.3" : "192.0.2.1");
        }
        Files.writeString(folder.resolve("site0.log"), "no event\n", APPEND);
        try (Toplog.Running running =
                Toplog.command(arguments.toArray()).env("JAVA_OPTS", "-Xmx192m").start()) {
            running.await("read", () -> running.stderr().contains("are being rejected"));
            // The hit's name and offset now lead to another line.
            Files.move(folder.resolve("site0.log"), folder.resolve("site0.log.1"));
            write("site0.log", 10, "192.0.2.2");
            running.awaitStdout(text -> text.contains("\"total\":2000") && text.contains("firing"));
            Toplog.Outcome outcome = running.terminate().succeeded();

            assertThat(outcome.stderr()).contains("--follow only tries the rules");
            assertThat(outcome.stdout()).contains("\"_source\":{\"ip\":\"192.0.2.3\"}");
            assertThat(outcome.json().stream()
                            .filter(line -> line.has("total"))
                            .map(result -> result.get("total") + (result.has("partial") ? " partial" : "")))
                    .containsExactly("2000", "1 partial");
        }
    }
}
