package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.answer.ListWindow;
import io.toplog.benchmarks.answer.ReportedLists;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.answer.Truth;
import io.toplog.benchmarks.flink.Cost;
import io.toplog.benchmarks.flink.LocalJob;
import io.toplog.benchmarks.flink.MemorySink;
import io.toplog.benchmarks.flink.SqlJob;
import io.toplog.benchmarks.input.Spelling;
import io.toplog.config.list.WindowSpec;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Flink SQL's window top-N over a window table function, in streaming mode, one statement for each list in one set.
 *
 * <p>It has two-phase aggregation, object reuse, the heap backend, ample managed memory for the window buffers (which
 * are this operator's mini-batch), only the columns that it needs, and our fetch settings. Its sink is a
 * map in memory.
 *
 * <p>It gives no live results, so its scan is bounded, which closes the last window; the clock stops when that window's
 * rows arrive.
 *
 * @param breaksTies by key, as toplog does. That slows it, since its buffer then keeps an entry for nearly every key.
 */
public record FlinkSql(Task task, boolean breaksTies) implements Contender {

    private static final List<String> COLUMNS = List.of(
            "`ip` STRING",
            "`method` STRING",
            "`host` STRING",
            "`path` STRING",
            "`status` INT",
            "`bytes` BIGINT",
            "`user_agent` STRING");

    private static final String SOURCE = """
            CREATE TABLE events (%s, WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '1' SECOND)
            WITH ('connector' = 'kafka', 'topic' = '%s', 'scan.startup.mode' = 'earliest-offset',
                'scan.bounded.mode' = 'specific-offsets', 'scan.bounded.specific-offsets' = '%s', %s %s)
            """;

    /** Positions and substrings are the quickest way that SQL has; it ignores the zone, which is UTC on every line. */
    private static final String ACCESS_LOG_COLUMNS = """
            line STRING, `ip` AS SUBSTRING(line, 1, POSITION(' ' IN line) - 1),
            `@timestamp` AS TO_TIMESTAMP(SUBSTRING(line, POSITION('[' IN line) + 1, 20), 'dd/MMM/yyyy:HH:mm:ss')""";

    /** Its format for Avro reads only whole records. */
    private static final String AVRO_COLUMNS = """
            millis BIGINT NOT NULL, `ip` STRING NOT NULL, `method` STRING NOT NULL, `host` STRING NOT NULL, `path` STRING NOT NULL,
            `status` INT NOT NULL, `bytes` BIGINT NOT NULL, request_time DOUBLE NOT NULL, user_agent STRING NOT NULL,
            `@timestamp` AS TO_TIMESTAMP_LTZ(millis, 3)""";

    private static final String TOP_N = """
            INSERT INTO answer SELECT %d, %d, %d, window_start, %s, ARRAY[CAST(amount AS DOUBLE) %s] FROM (
                SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY %s DESC %s) AS place
                FROM (
                    SELECT window_start, window_end, %s, %s AS amount %s
                    FROM TABLE(%s) WHERE %s GROUP BY window_start, window_end, %s %s))
            WHERE place <= %d
            """;

    public static FlinkSql fastest(Task task) {
        return new FlinkSql(task, false);
    }

    public FlinkSql breakingTies() {
        return new FlinkSql(task, true);
    }

    @Override
    public String name() {
        return breaksTies ? "Flink SQL, ties by key" : "Flink SQL";
    }

    @Override
    public Duration coldStart() {
        return COLD_START;
    }

    /** One run takes longer than all of toplog's together. */
    @Override
    public boolean runsOnce() {
        return true;
    }

    @Override
    public void prepare(Rig rig) {
        rig.topic(task.input());
        rig.truth(task);
    }

    @Override
    public void warmUp(Rig rig) throws Exception {
        BooleanSupplier done = complete(MemorySink.newAnswer(), truth(rig));
        try (LocalJob job = new LocalJob(plan(rig))) {
            job.reaches(done, WARM_UP);
        }
    }

    @Override
    public Outcome run(Rig rig) throws Exception {
        Truth truth = truth(rig);
        ReportedLists answer = MemorySink.newAnswer();
        BooleanSupplier done = complete(answer, truth);
        try (LocalJob job = new LocalJob(plan(rig))) {
            Cost cost = job.await(done);
            job.awaitEnd();
            if (breaksTies) {
                truth.check(answer);
            } else {
                truth.checkUpToTies(answer);
            }
            return new Outcome(cost, task.events(), rig.topic(task.input()).bytes(), job.received());
        }
    }

    private Truth truth(Rig rig) {
        return rig.truth(task).before(task.input().requests().end());
    }

    private BooleanSupplier complete(ReportedLists answer, Truth truth) {
        List<ListWindow> due = truth.windows().keySet().stream()
                .sorted((left, right) -> Long.compare(right.end(), left.end()))
                .toList();
        return () -> due.stream()
                .allMatch(slot -> answer.places(slot).size()
                        >= Math.min(
                                task.lists().get(slot.list()).size(),
                                truth.window(slot).entries().size()));
    }

    private StreamExecutionEnvironment plan(Rig rig) {
        return SqlJob.plan(rig.newPath("state"), source(rig), inserts());
    }

    List<String> inserts() {
        return IntStream.range(0, task.lists().size()).mapToObj(this::statement).toList();
    }

    String source(Rig rig) {
        boolean json = task.input().spelling() == Spelling.JSON;
        boolean avro = task.input().spelling() == Spelling.AVRO;
        String inserts = String.join(" ", inserts());
        String columns = COLUMNS.stream()
                .filter(column -> inserts.contains(column.substring(0, column.indexOf(' '))))
                .collect(Collectors.joining(", ", "", ", `@timestamp` TIMESTAMP_LTZ(3)"));
        // Events are dealt to the partitions in turn.
        int partitions = task.input().packing().partitions();
        return SOURCE.formatted(
                json ? columns : avro ? AVRO_COLUMNS : ACCESS_LOG_COLUMNS,
                rig.topic(task.input()).name(),
                IntStream.range(0, partitions)
                        .mapToObj(partition -> "partition:" + partition + ",offset:"
                                + (task.events() + partitions - 1 - partition) / partitions)
                        .collect(Collectors.joining(";")),
                json
                        ? "'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601'"
                        : avro ? "'format' = 'avro'" : "'format' = 'raw'",
                DiscardingSource.fetchSettings(rig).entrySet().stream()
                        .map(setting -> ", 'properties." + setting.getKey() + "' = '" + setting.getValue() + "'")
                        .collect(Collectors.joining()));
    }

    private String statement(int list) {
        Top top = task.lists().get(list);
        WindowSpec window = top.windows().get(0);
        StringBuilder aggregates = new StringBuilder();
        StringBuilder numbers = new StringBuilder();
        for (int index = 0; index < top.measures().size(); index++) {
            aggregates.append(", " + top.measures().get(index).sql() + " AS m" + index);
            numbers.append(", CAST(m" + index + " AS DOUBLE)");
        }
        String events = "TABLE events, DESCRIPTOR(`@timestamp`), ";
        String function = window.isTumbling()
                ? "TUMBLE(" + events + interval(window.size()) + ")"
                : "HOP(" + events + interval(window.slide()) + ", " + interval(window.size()) + ")";
        String sql = TOP_N.formatted(
                list,
                window.size(),
                window.slide(),
                top.key().joined(),
                numbers,
                top.ranking() == Top.Ranking.MEASURE ? "m0" : "amount",
                breaksTies ? ", " + top.key().order() : "",
                top.key().select(),
                top.ranking().sql(),
                aggregates,
                function,
                top.filter().sql(),
                String.join(", ", top.key().sql()),
                top.fewestEvents() == 0 ? "" : "HAVING COUNT(*) >= " + top.fewestEvents(),
                top.size());
        // Some of the columns' names are reserved words.
        return Pattern.compile("\\b(ip|method|host|path|status|bytes|user_agent)\\b")
                .matcher(sql)
                .replaceAll("`$1`");
    }

    private static String interval(long millis) {
        return millis % 60_000 == 0
                ? "INTERVAL '" + millis / 60_000 + "' MINUTE"
                : "INTERVAL '" + millis / 1000 + "' SECOND";
    }
}
