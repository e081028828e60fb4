package io.toplog.integration.store;

import static io.toplog.integration.store.StoredJob.at;
import static io.toplog.integration.store.StoredJob.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Java 25 beside the Java of the tests. It is looked for beside that one, or in {@code toplog.java25}. */
@Slow
final class NewerJavaIT {
    private static final String OWN = System.getProperty("java.home");

    @TempDir
    Path folder;

    private String newer = "";

    @BeforeEach
    void findJava() throws IOException {
        try (Stream<Path> beside = Files.list(Path.of(OWN).getParent())) {
            newer = System.getProperty(
                    "toplog.java25",
                    beside.map(Path::toString)
                            .filter(home -> home.matches(".*\\D25(\\D[^/]*)?"))
                            .findAny()
                            .orElse(""));
        }
        assumeTrue(!newer.isEmpty(), "there is no Java 25");
        Files.write(
                folder.resolve("log"),
                IntStream.range(0, 30_000)
                        .mapToObj(n -> event(at("10:00").plusMillis(6L * n), "192.0.2." + n % 3, n))
                        .toList());
    }

    private Path job(String name, String more) throws IOException {
        return Files.writeString(
                folder.resolve(name + ".yaml"),
                "{name: site, sink: {directory: %s}, aggregations: {top: {topk: {field: ip}, aggs: {%s}}}}"
                        .formatted(name, more));
    }

    private static Toplog.Outcome on(String java, Object... arguments) {
        return Toplog.command(arguments).env("JAVA_HOME", java).run().succeeded();
    }

    private static JsonNode buckets(String java, Path job) {
        Toplog.Outcome outcome =
                on(java, "query", "top", "--config", job, "--from", at("10:00"), "--to", at("10:03"), "--output=json");
        assertThat(outcome.stderr()).isEmpty();
        return outcome.json().get(0).get("buckets");
    }

    /** Without the time of the run, which each result begins with, and the checksum that covers it. */
    private List<String> storedBytes(String name) throws IOException, SQLException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve(name + "/site"));
                Connection database = DriverManager.getConnection("jdbc:sqlite:"
                        + files.filter(file -> file.toString().matches(".*\\.(db|sqlite)"))
                                .findAny()
                                .orElseThrow());
                Statement query = database.createStatement();
                ResultSet found = query.executeQuery(
                        "SELECT hex(substr(bytes, 8, length(bytes) - 11)) FROM results NATURAL JOIN entries ORDER BY list, size, start")) {
            while (found.next()) {
                rows.add(found.getString(1));
            }
        }
        return rows;
    }

    @Test
    void storesTheSameBytes() throws IOException, SQLException {
        on(
                OWN,
                "run",
                folder.resolve("log"),
                "--write",
                "--parallelism=1",
                "--config",
                job("old", "sizes: 'distinct(bytes)'"));
        on(
                newer,
                "run",
                folder.resolve("log"),
                "--write",
                "--parallelism=1",
                "--config",
                job("new", "sizes: 'distinct(bytes)'"));

        assertThat(storedBytes("new")).isNotEmpty().isEqualTo(storedBytes("old"));
    }

    @Test
    void readsAndWritesSketchesOnThreadsAndOnFlink() throws IOException {
        Path job = job("both", "sizes: 'distinct(bytes)', slow: 'p99(bytes)'");
        on(newer, "run", folder.resolve("log"), "--write", "-D", "parallelism.default=2", "--config", job);

        for (String java : List.of(OWN, newer)) {
            assertThat(buckets(java, job)).hasSize(3).allSatisfy(bucket -> {
                assertThat(bucket.get("doc_count").asLong()).isEqualTo(10_000);
                assertThat(bucket.findValue("sizes").get("value").asLong()).isBetween(9_500L, 10_500L);
                assertThat(bucket.findValue("slow").findValue("99.0").asLong()).isBetween(29_650L, 29_750L);
            });
        }
    }
}
