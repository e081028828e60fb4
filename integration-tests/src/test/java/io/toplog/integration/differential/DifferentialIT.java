package io.toplog.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.integration.harness.FlinkRun;
import io.toplog.job.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random job files over random events at random parallelism, with and without Flink, and holds every result against DuckDB: equal where
 * it is exact, inside its bounds where it is not, and inside the stated error for estimates.
 *
 * <p>{@code -Dtoplog.seeds=N} runs more seeds, from {@code -Dtoplog.seed}. A failure leaves its files behind.
 */
class DifferentialIT {

    private static final int DEFAULT_SEEDS = 6;
    private static final int FIRST_SEED = Integer.getInteger("toplog.seed", 0);
    private static final int SEEDS = Integer.getInteger("toplog.seeds", DEFAULT_SEEDS);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> SEEN = new TreeSet<>();

    /** One list with one of its windows. */
    private record Series(String list, String window) {}

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void answersAgreeWithSql(int seed, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws IOException, SQLException {
        Dice dice = new Dice(seed);
        JsonNode job = RandomJob.draw(dice);
        RandomEvents events = new RandomEvents(dice, folder);
        List<String> arguments = new ArrayList<>(List.of("run", "--output", "json", "--config"));
        arguments.add(Files.writeString(folder.resolve("job.json"), job.toPrettyString())
                .toString());
        arguments.addAll(List.of("--parallelism", String.valueOf(dice.pick(List.of(1, 2, 3, 4, 7)))));
        events.files().forEach(file -> arguments.add(file.toString()));
        try (Oracle oracle = new Oracle(events.files(), job.findValue("windows") != null)) {
            runAndJudge(arguments, job, events, oracle);
            try (FlinkRun unused = new FlinkRun()) {
                runAndJudge(arguments, job, events, oracle);
            }
        }
    }

    private static void runAndJudge(List<String> arguments, JsonNode job, RandomEvents events, Oracle oracle)
            throws IOException, SQLException {

        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status =
                Main.execute(arguments.toArray(String[]::new), Map.of(), new PrintWriter(out), new PrintWriter(err));
        assertThat(status).as("exit status of %s: %s", arguments, err).isZero();

        Map<Series, Map<List<String>, JsonNode>> results = bySeries(out.toString());
        Judge judge = new Judge(events::idAt, SEEN);
        for (Map.Entry<String, JsonNode> entry : job.get("aggregations").properties()) {
            JsonNode list = entry.getValue();
            for (String window : Oracle.texts(list.path("windows"))) {
                Map<List<String>, JsonNode> series = results.remove(new Series(entry.getKey(), window));
                try {
                    check(list, window, series == null ? Map.of() : series, oracle, judge);
                } catch (AssertionError e) {
                    throw new AssertionError(arguments + "\n" + entry + " " + window + "\n" + e.getMessage(), e);
                }
            }
            checkRejections(err.toString(), entry.getKey(), oracle.badWeights(list));
        }
        assertThat(results.keySet()).as("results that no list asked for").isEmpty();
    }

    /** Guards against a generator that stops reaching some part of the language. */
    @AfterAll
    static void everyKindOfAnswerWasChecked() {
        if (SEEDS >= DEFAULT_SEEDS) {
            assertThat(SEEN)
                    .contains("exact auto", "exact exact", "exact approximate", "exact nested")
                    .contains("bounded auto", "bounded approximate", "bounded nested")
                    .contains("sum", "min", "max", "avg", "cardinality", "percentiles", "top_hits", "topk")
                    .contains("estimated cardinality", "estimated percentiles", "list of hits", "bad weights");
        }
    }

    private static Map<Series, Map<List<String>, JsonNode>> bySeries(String output) throws IOException {
        Map<Series, Map<List<String>, JsonNode>> results = new HashMap<>();
        List<Long> starts = new ArrayList<>();
        for (String line : output.lines().toList()) {
            JsonNode result = JSON.readTree(line);
            String window = result.path("window").asText();
            String scope = Oracle.WHOLE_INPUT;
            if (!window.isEmpty()) {
                long start = time(result, "window_start");
                assertThat(time(result, "window_end") - start).isEqualTo(Oracle.size(window));
                starts.add(start);
                scope = String.valueOf(start);
            }
            assertThat(result.get("final").asBoolean()).isTrue();
            assertThat(result.has("partial") || result.has("supplement")).isFalse();
            Series series = new Series(result.get("aggregation").asText(), window);
            assertThat(results.computeIfAbsent(series, absent -> new HashMap<>())
                            .put(List.of(scope), result))
                    .as("an earlier result for the same window")
                    .isNull();
        }
        assertThat(starts).isSorted();
        return results;
    }

    private static long time(JsonNode result, String field) {
        return Instant.parse(result.get(field).asText()).toEpochMilli();
    }

    private static void check(
            JsonNode list, String window, Map<List<String>, JsonNode> results, Oracle oracle, Judge judge)
            throws SQLException, IOException {
        if (!list.has("top_hits")) {
            Oracle.Rankings truth = oracle.rankings(list, window);
            eachWindow(
                    results,
                    truth.missing().keySet(),
                    (scope, result) -> judge.ranking(list, result, truth, scope, true));
        } else {
            Map<List<String>, JsonNode> truth = oracle.hits(list, window);
            eachWindow(results, truth.keySet(), (scope, result) -> {
                JsonNode sorted = truth.getOrDefault(scope, JSON.createArrayNode());
                SEEN.add("list of hits");
                assertThat(result.get("total").asInt()).isEqualTo(sorted.size());
                judge.hits(list, result, sorted, sorted.size());
            });
        }
    }

    /** A window has a result just when it has events, though the whole input may have an empty one. */
    private static void eachWindow(
            Map<List<String>, JsonNode> results,
            Set<List<String>> withEvents,
            BiConsumer<List<String>, JsonNode> check) {
        if (!results.containsKey(List.of(Oracle.WHOLE_INPUT))) {
            assertThat(results.keySet()).as("window starts").isEqualTo(withEvents);
        }
        results.forEach((scope, result) -> {
            try {
                check.accept(scope, result);
            } catch (AssertionError e) {
                throw new AssertionError(e.getMessage() + "\nin " + result, e);
            }
        });
    }

    private static void checkRejections(String errors, String list, long badWeights) {
        List<String> lines = errors.lines()
                .filter(line -> line.matches(".*bad_weight:" + list + "\\b.*"))
                .map(line -> line.replace(",", ""))
                .toList();
        assertThat(lines).as("rejections of %s in %s", list, errors).hasSize(badWeights == 0 ? 0 : 1);
        for (String line : lines) {
            SEEN.add("bad weights");
            assertThat(line).containsPattern("(^|\\s)" + badWeights + "(\\s|$)");
        }
    }
}
