package io.toplog.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.FlinkRun;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.io.UncheckedIOException;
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
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds random lists with an {@code order}, and of {@code networks}, against DuckDB: with and without evictions, on files
 * in both wirings, over stored ranges, and live. It takes the same seeds as {@link DifferentialIT}.
 */
@Slow
class RankingDifferentialIT {
    private static final int FIRST_SEED = Integer.getInteger("toplog.seed", 0);
    private static final int SEEDS = Integer.getInteger("toplog.seeds", 1);
    private static final List<String> KINDS = List.of("sum", "min", "max", "avg", "cardinality", "percentiles");
    private static final String RANGE = "5m";
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private final Set<String> seen = new TreeSet<>();
    private final RankingJudge judge = new RankingJudge(seen);

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
    }

    @AfterEach
    void everyKindOfAnswerWasChecked() {
        if (SEEDS == 1) {
            assertThat(seen).contains("exact order", "bounded order", "exact networks", "bounded networks");
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void onFilesInBothWirings(int seed) throws IOException, SQLException {
        Dice dice = new Dice(seed);
        RandomEvents events = new RandomEvents(dice, folder);
        ObjectNode job = job(dice, "1m", "2m/1m");
        try (Oracle oracle = new Oracle(events.files(), true)) {
            List<Object> arguments = new ArrayList<>(List.of("run", "--output=json", "--parallelism=3"));
            arguments.addAll(events.files());
            List<JsonNode> results = new ArrayList<>(toplog(job, arguments).json());
            try (FlinkRun unused = new FlinkRun()) {
                results.addAll(toplog(job, arguments).json());
            }

            for (Map.Entry<String, JsonNode> list : job.get("aggregations").properties()) {
                for (String window : Oracle.texts(job.get("windows"))) {
                    Oracle.Rankings truth = oracle.rankings(RankingJudge.asTopK(list.getValue()), window);
                    List<JsonNode> series = results.stream()
                            .filter(result -> result.get("aggregation").asText().equals(list.getKey())
                                    && result.get("window").asText().equals(window))
                            .toList();
                    assertThat(series).hasSize(2 * truth.missing().size());
                    for (JsonNode result : series) {
                        long start = Instant.parse(result.get("window_start").asText())
                                .toEpochMilli();
                        check(
                                list.getValue(),
                                result,
                                truth.rows().getOrDefault(List.of(String.valueOf(start)), List.of()),
                                false);
                    }
                }
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void overRangesOfImportedAndOfLiveWindows(int seed) throws IOException, SQLException {
        SharedServers.startBoth();
        Dice dice = new Dice(seed + 1000);
        RandomEvents events = new RandomEvents(dice, folder);
        ObjectNode imported = stored(job(dice, "30s"));
        ObjectNode live = stored(imported.deepCopy());
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(2);
        for (Path file : events.files()) {
            kafka.produce(topic, Files.readAllLines(file));
        }
        live.putObject("source")
                .putObject("kafka")
                .put("bootstrap_servers", kafka.bootstrapServers())
                .put("topics", topic);
        live.putObject("time").put("final_after", "1h");

        try (Toplog.Running stream = Toplog.command("run", "--parallelism=2", "--config", file(live))
                        .start();
                Oracle oracle = new Oracle(events.files(), true)) {
            toplog(
                    imported,
                    Stream.<Object>concat(Stream.of("run", "--write"), events.files().stream())
                            .toList());
            SharedServers.elasticsearch()
                    .send("POST", "/" + imported.get("name").asText() + "-*/_refresh", "");

            for (Map.Entry<String, JsonNode> list : imported.get("aggregations").properties()) {
                oracle.rankings(RankingJudge.asTopK(list.getValue()), RANGE)
                        .rows()
                        .forEach((scope, rows) -> {
                            JsonNode range = query(imported, list.getKey(), scope);
                            check(list.getValue(), range, rows, true);

                            stream.await(
                                    "count all of " + list.getKey(),
                                    () -> catchesUp(query(live, list.getKey(), scope), range));
                            JsonNode open = query(live, list.getKey(), scope);
                            assertThat(open.get("final").asBoolean()).isFalse();
                            check(list.getValue(), open, rows, true);
                        });
            }
        }
    }

    /** Rests between tries, as a whole command takes the processor from the job that is awaited. */
    private static boolean catchesUp(JsonNode live, JsonNode whole) {
        boolean equal = live.get("total").equals(whole.get("total"));
        if (!equal) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
        return equal;
    }

    private void check(JsonNode list, JsonNode reply, List<JsonNode> rows, boolean summed) {
        try {
            judge.check(list, reply, rows, summed);
        } catch (AssertionError e) {
            throw new AssertionError(list + "\n" + e.getMessage() + "\nin " + reply, e);
        }
    }

    /** Each kind of order and the networks, once with room for every key and once without. */
    private static ObjectNode job(Dice dice, String... windows) {
        ObjectNode job = JSON.createObjectNode();
        job.set("windows", JSON.valueToTree(windows));
        ObjectNode lists = job.putObject("aggregations");
        for (boolean cramped : List.of(false, true)) {
            for (String kind : KINDS) {
                ordered(dice, kind, cramped, lists.putObject("list" + lists.size()));
            }
            ObjectNode networks = lists.putObject("list" + lists.size())
                    .putObject("networks")
                    .put("field", "ip")
                    .put("min_share", dice.pick(List.of(0.05, 0.1)));
            if (cramped) {
                networks.put("capacity", 20);
            }
            if (dice.oneIn(2)) {
                networks.put("weight", "status");
            }
        }
        return job;
    }

    private static void ordered(Dice dice, String kind, boolean cramped, ObjectNode list) {
        int size = dice.pick(List.of(1, 3, 10));
        ObjectNode topk = list.putObject("topk")
                .put("field", dice.pick(List.of("ip", "path", "method", "tags", "visit", "user.name")))
                .put("size", size)
                .put("min_doc_count", dice.pick(List.of(0, 2, 20)));
        topk.putObject("order").put("m", dice.oneIn(3) ? "asc" : "desc");
        if (dice.oneIn(4)) {
            topk.put("weight", "status");
        }
        if (cramped) {
            topk.put("capacity", size + dice.skewed(40)).put("accuracy", dice.pick(List.of("auto", "approximate")));
        }
        ObjectNode measure = list.putObject("aggs").putObject("m").putObject(kind);
        measure.put("field", kind.equals("cardinality") ? "visit" : dice.pick(RandomJob.NUMBERS));
        if (kind.equals("percentiles")) {
            measure.putArray("percents").add(dice.pick(List.of(50, 99)));
        }
    }

    private static ObjectNode stored(ObjectNode job) {
        job.put("name", Names.unique("ranking"))
                .putObject("sink")
                .putObject("elasticsearch")
                .put("url", SharedServers.elasticsearch().url());
        return job;
    }

    private JsonNode query(JsonNode job, String list, List<String> scope) {
        Instant from = Instant.ofEpochMilli(Long.parseLong(scope.get(0)));
        return toplog(
                        job,
                        List.of(
                                "query",
                                list,
                                "--output=json",
                                "--from",
                                from,
                                "--to",
                                from.plusMillis(Oracle.size(RANGE))))
                .json()
                .get(0);
    }

    private Toplog.Outcome toplog(JsonNode job, List<Object> arguments) {
        return Toplog.inThisJvm(Stream.concat(arguments.stream(), Stream.of("--config", file(job)))
                        .toArray())
                .succeeded();
    }

    private Path file(JsonNode job) {
        Path file = folder.resolve(job.path("name").asText("job") + ".json");
        try {
            return Files.exists(file) ? file : Files.writeString(file, job.toPrettyString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
