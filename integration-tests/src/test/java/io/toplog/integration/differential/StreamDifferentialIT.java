package io.toplog.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.JsonClient;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Streams random events through Kafka and a random job, at a parallelism that gives the merge stage several senders.
 * Finals are held against DuckDB's answer for the punctual events, and supplements against that for the late ones. It
 * takes the same seeds as {@link DifferentialIT}.
 */
class StreamDifferentialIT {
    private static final int DEFAULT_SEEDS = 2;
    private static final int FIRST_SEED = Integer.getInteger("toplog.seed", 0);
    private static final int SEEDS = Integer.getInteger("toplog.seeds", DEFAULT_SEEDS);
    private static final Set<String> SEEN = new TreeSet<>();

    /** What DuckDB expects of one list in one window size: the windows, and a check of the results for each. */
    private record Expected(
            String list, String window, Set<List<String>> windows, BiConsumer<List<String>, List<JsonNode>> check) {
        Map<List<String>, List<JsonNode>> among(List<JsonNode> results) {
            return results.stream()
                    .filter(result -> result.get("aggregation").asText().equals(list)
                            && result.get("window").asText().equals(window))
                    .collect(Collectors.groupingBy(result -> List.of(String.valueOf(
                            Instant.parse(result.get("window_start").asText()).toEpochMilli()))));
        }

        void holdsFor(List<JsonNode> results) {
            Map<List<String>, List<JsonNode>> own = among(results);
            assertThat(own.keySet()).as("window starts of %s %s", list, window).isEqualTo(windows);
            own.forEach((scope, parts) -> {
                try {
                    check.accept(scope, parts);
                } catch (AssertionError e) {
                    throw new AssertionError(e.getMessage() + "\nin " + parts, e);
                }
            });
        }
    }

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void finalsAndSupplementsAgreeWithSql(int seed, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws IOException, SQLException {
        Dice dice = new Dice(seed + 2007);
        RandomTopic topic = new RandomTopic(dice, folder, SharedServers.kafka());
        ObjectNode job = RandomJob.drawWindowed(dice);
        job.put("name", topic.name).putObject("time").put("final_after", "1s");
        job.putObject("source")
                .putObject("kafka")
                .put("bootstrap_servers", SharedServers.kafka().bootstrapServers())
                .put("topics", topic.name);
        int port = Ports.free();

        try (Toplog.Running run = Toplog.command(
                        "run",
                        "--config=" + Files.writeString(folder.resolve("job.json"), job.toPrettyString()),
                        "--output=json",
                        "--parallelism=" + dice.pick(List.of(2, 3, 4)),
                        "-Dexecution.checkpointing.interval=1s",
                        "-Drest.bind-port=" + port,
                        "-Dmetrics.fetcher.update-interval=200ms")
                .start()) {
            List<Expected> finals = expected(job, topic.punctual, new Judge(topic::idAt, SEEN));
            List<Expected> supplements = expected(job, topic.late, new Judge(topic::idAt, new TreeSet<>()));

            eventually(
                    run,
                    printed -> finals.forEach(
                            one -> assertThat(one.among(printed).keySet()).containsAll(one.windows())));
            assertFinals(finals, printed(run.stdout()));
            topic.sendLateEvents();
            eventually(run, printed -> assertSupplements(supplements, printed));
            JsonClient flink = new JsonClient("http://" + Ports.LOOPBACK + ":" + port);
            eventually(run, printed -> assertMergeStageFolded(flink));

            // Whatever was doubled has had its chance to arrive.
            List<JsonNode> all = run.terminate().succeeded().json();
            assertFinals(finals, all);
            assertSupplements(supplements, all);
        }
    }

    /** Guards against seeds that stop reaching some route or some part of the language. */
    @AfterAll
    static void everyKindOfAnswerWasChecked() {
        if (FIRST_SEED == 0 && SEEDS >= DEFAULT_SEEDS) {
            assertThat(SEEN)
                    .contains("exact auto", "exact exact", "exact approximate", "exact nested")
                    .contains("bounded auto", "bounded approximate", "hopping keyed", "hopping approximate")
                    .contains(
                            "sum",
                            "min",
                            "max",
                            "avg",
                            "cardinality",
                            "percentiles",
                            "top_hits",
                            "topk",
                            "list of hits");
        }
    }

    private static void assertFinals(List<Expected> expected, List<JsonNode> printed) {
        List<JsonNode> finals =
                printed.stream().filter(result -> !result.has("supplement")).toList();
        assertThat(finals).allMatch(result -> result.get("final").asBoolean() && !result.has("partial"));
        for (Expected one : expected) {
            assertThat(one.among(finals).values())
                    .allSatisfy(parts -> assertThat(parts).hasSize(1));
            one.holdsFor(finals);
        }
    }

    private static void assertSupplements(List<Expected> expected, List<JsonNode> printed) {
        List<JsonNode> supplements =
                printed.stream().filter(result -> result.has("supplement")).toList();
        expected.forEach(one -> one.holdsFor(supplements));
    }

    private static void assertMergeStageFolded(JsonClient flink) {
        assertThat(flink.get("/jobs/" + flink.get("/jobs").findValue("id").asText())
                        .get("vertices"))
                .filteredOn(vertex -> vertex.get("name").asText().equals("merge"))
                .singleElement()
                .satisfies(
                        merge -> assertThat(merge.at("/metrics/write-records").asLong())
                                .isPositive()
                                .isLessThan(merge.at("/metrics/read-records").asLong()));
    }

    private static List<Expected> expected(JsonNode job, Path events, Judge judge) throws SQLException, IOException {
        List<Expected> expected = new ArrayList<>();
        try (Oracle oracle = new Oracle(List.of(events), true)) {
            for (Map.Entry<String, JsonNode> entry : job.get("aggregations").properties()) {
                JsonNode list = entry.getValue();
                for (String window : Oracle.texts(list.get("windows"))) {
                    expected.add(
                            !list.has("top_hits")
                                    ? rankings(entry.getKey(), list, window, oracle.rankings(list, window), judge)
                                    : hits(entry.getKey(), list, window, oracle.hits(list, window), judge));
                }
            }
        }
        return expected;
    }

    /** Late events make one supplement or several, as they happen to arrive. */
    private static Expected rankings(String name, JsonNode list, String window, Oracle.Rankings truth, Judge judge) {
        if (window.contains("/") && !truth.rows().isEmpty()) {
            SEEN.add(
                    list.at("/topk/accuracy").asText().equals("approximate") ? "hopping approximate" : "hopping keyed");
        }
        return new Expected(name, window, truth.missing().keySet(), (scope, parts) -> {
            if (parts.size() == 1) {
                judge.ranking(list, parts.get(0), truth, scope, true);
            } else {
                judge.parts(list, parts, truth, scope);
            }
        });
    }

    private static Expected hits(
            String name, JsonNode list, String window, Map<List<String>, JsonNode> truth, Judge judge) {
        return new Expected(name, window, truth.keySet(), (scope, parts) -> {
            SEEN.add("list of hits");
            assertThat(parts.stream()
                            .mapToInt(part -> part.get("total").asInt())
                            .sum())
                    .isEqualTo(truth.get(scope).size());
            parts.forEach(part ->
                    judge.hits(list, part, truth.get(scope), part.get("total").asLong()));
        });
    }

    private static void eventually(Toplog.Running run, Consumer<List<JsonNode>> assertion) {
        await().pollInterval(Duration.ofMillis(500))
                .failFast(
                        () -> assertThat(run.handle().isAlive()).as(run::stderr).isTrue())
                .untilAsserted(() -> assertion.accept(printed(run.stdout())));
    }

    /** The last line may be half written. */
    private static List<JsonNode> printed(String stdout) {
        return new Toplog.Outcome(0, stdout.substring(0, stdout.lastIndexOf('\n') + 1), "").json();
    }
}
