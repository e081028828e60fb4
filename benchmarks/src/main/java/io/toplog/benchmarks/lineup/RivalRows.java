package io.toplog.benchmarks.lineup;

import static io.toplog.benchmarks.answer.Top.PLAIN;

import io.toplog.benchmarks.answer.CheckedMeasure;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.BareFlink;
import io.toplog.benchmarks.contender.ColdFlinkSql;
import io.toplog.benchmarks.contender.ColdStreaming;
import io.toplog.benchmarks.contender.Contender;
import io.toplog.benchmarks.contender.DiscardingSource;
import io.toplog.benchmarks.contender.DuckDb;
import io.toplog.benchmarks.contender.FlinkSql;
import io.toplog.benchmarks.contender.NetOfStartUp;
import io.toplog.benchmarks.contender.Streaming;
import io.toplog.benchmarks.contender.Task;
import io.toplog.benchmarks.contender.WholeProcess;
import io.toplog.benchmarks.contender.WholeProcess.Program;
import io.toplog.benchmarks.input.Input;
import io.toplog.benchmarks.input.Input.Packing;
import io.toplog.benchmarks.input.RecordedLog;
import io.toplog.benchmarks.input.Requests;
import io.toplog.benchmarks.input.Spelling;
import io.toplog.benchmarks.report.Line;
import io.toplog.benchmarks.row.Row;
import io.toplog.benchmarks.row.Row.Race;
import io.toplog.benchmarks.row.Row.Study;
import io.toplog.benchmarks.row.Score;
import io.toplog.benchmarks.study.CommandTimes;
import io.toplog.benchmarks.study.CounterUpdates;
import io.toplog.benchmarks.study.KeyMemory;
import io.toplog.benchmarks.study.Selection;
import io.toplog.benchmarks.study.TopicBytes;
import io.toplog.config.list.WindowSpec;
import io.toplog.sandbox.traffic.Clients;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** toplog and its parts beside other programs. */
final class RivalRows extends RowFamily {

    RivalRows(double scale) {
        super(scale);
    }

    @Override
    List<Row> rows() {
        return Stream.of(besideFlink(), shippers(), files(), parts())
                .flatMap(List::stream)
                .toList();
    }

    private List<Row> besideFlink() {
        Input longest = input(30, 30, ZIPF);
        Task one = Task.of(longest, PLAIN);
        Streaming heap = Streaming.of("heap backend", one);
        Streaming rocks = Streaming.of("RocksDB backend", one).on(2, Map.of("state.backend.type", "rocksdb"));
        FlinkSql sql = FlinkSql.fastest(one);
        return List.of(
                new Race("zipf", "One list, Zipf 1.1", heap, sql, Score.EVENTS, 8.0),
                new Race("ties", "The same, with ties in the same order", heap, sql.breakingTies(), Score.EVENTS, 6.0),
                new Race(
                        "source",
                        "The same, beside only reading",
                        heap,
                        new DiscardingSource(longest),
                        Score.EVENTS,
                        0.9),
                new Race("rocksdb", "The same, on the RocksDB backend", rocks, heap, Score.EVENTS, 0.85),
                new Race("network", "The same, bytes between tasks", heap, sql, Score.SHUFFLED, null),
                new Study("network", "The same, bytes from Kafka", new TopicBytes(longest)),
                besideSql(
                        "distinct",
                        "One list, nearly all keys distinct",
                        10,
                        input(25, 25, Clients.nearlyAllDistinct()),
                        PLAIN),
                besideSql("ten-lists", "Ten different lists in one job", 10, medium, TEN),
                besideSql(
                        "hopping",
                        "Hopping, 5m/10s",
                        5,
                        input(2, 8, ZIPF),
                        PLAIN.over(new WindowSpec(300_000, 10_000))),
                besideSql(
                        "sum-cardinality",
                        "A list with `sum` and `cardinality`",
                        7,
                        longest,
                        PLAIN.with(CheckedMeasure.SUM, CheckedMeasure.CARDINALITY)));
    }

    /** Topics as other producers write them, and a job that has just started. */
    private List<Row> shippers() {
        Task cold = Task.of(input(30, 30, ZIPF), PLAIN);
        return List.of(
                shipper("small-batches", "Batches of 16 KB", large.packed(Packing.SMALL_BATCHES)),
                shipper(
                        "single-records",
                        "One record a batch",
                        input(6, 6, ZIPF).packed(Packing.SINGLE_RECORDS)),
                shipper("gzip-topic", "A topic in gzip", medium.packed(Packing.GZIP)),
                shipper("snappy-topic", "A topic in snappy", large.packed(Packing.SNAPPY)),
                shipper("plain-topic", "A topic without compression", medium.packed(Packing.UNCOMPRESSED)),
                shipper("120-partitions", "A topic of 120 partitions", large.packed(Packing.MANY_PARTITIONS)),
                realLines("real-lines", "A real Apache log, repeated"),
                besideSql("avro", "A topic of Avro", 4, large.spelled(Spelling.AVRO), PLAIN),
                besideJson("OTLP's protobuf, by the semantic conventions", Spelling.OTLP),
                besideJson("OTLP's protobuf, with access lines as bodies", Spelling.OTLP_LINES),
                new Race(
                        "cold",
                        "The first minute's work, whole process",
                        new ColdStreaming(cold),
                        new ColdFlinkSql(cold),
                        Score.EVENTS,
                        7.0));
    }

    private List<Row> files() {
        Task shortLog = Task.of(Input.json(new Requests(10_000, 1, ZIPF)).spelled(Spelling.ACCESS), WHOLE);
        Contender plain = file("plain file", Task.of(small, PLAIN));
        return List.of(
                besideDuckDb("json-file", "A large JSON file by minute, start-up subtracted", PLAIN),
                besideDuckDb("json-file-whole", "The same file as a whole", WHOLE),
                besideProgram(
                        "goaccess", "4 M access log lines, whole process, beside GoAccess", Program.GOACCESS, small),
                besideProgram("awk", "10 M lines, beside awk, sort and uniq", Program.PIPELINE, medium),
                besideProgram("awk-large", "30 M lines, beside the same", Program.PIPELINE, input(30, 30, ZIPF)),
                new Race(
                        "start-up",
                        "`toplog run` on 10,000 lines, whole process",
                        new WholeProcess(Program.TOPLOG, shortLog),
                        new BareFlink(),
                        Score.SECONDS,
                        null),
                new Study("start-up", "The same, beside its limit", CommandTimes::run),
                new Study("check-command", "`toplog check`, whole process", CommandTimes::check),
                new Study("query-command", "`toplog query` for a day, whole process", CommandTimes::query),
                new Race(
                        "gzip",
                        "A gzip file",
                        file("gzip", Task.of(small.packed(Packing.GZIP), PLAIN)),
                        plain,
                        Score.EVENTS,
                        null),
                new Race(
                        "zstd",
                        "A zstd file",
                        file("zstd", Task.of(small.packed(Packing.ZSTD), PLAIN)),
                        plain,
                        Score.EVENTS,
                        null));
    }

    private List<Row> parts() {
        return List.of(
                new Study("counter", "Counter updates at 10,000 counters", new CounterUpdates()),
                new Study("selection", "Selection, N from 0.01 % to 150 %", new Selection()),
                new Study("memory", "Memory per exact key, beyond the key", new KeyMemory()),
                merge("merge", "Bytes into rank from four slots, keyed route", PLAIN),
                merge(
                        "merge-approximate",
                        "Bytes into rank from four slots, approximate route",
                        PLAIN.ranked(Top.Ranking.APPROXIMATE)));
    }

    private static Race shipper(String name, String work, Input input) {
        Task task = Task.of(input, PLAIN);
        return new Race(name, work, Streaming.of(name, task), FlinkSql.fastest(task), Score.EVENTS, 6.0);
    }

    private Race besideJson(String work, Spelling spelling) {
        return new Race(
                "otlp",
                work,
                Streaming.of(spelling.name(), Task.of(large.spelled(spelling), PLAIN)),
                Streaming.of("plain JSON", Task.of(large, PLAIN)),
                Score.EVENTS,
                0.5);
    }

    private Row realLines(String name, String work) {
        RecordedLog log = RecordedLog.ofApache();
        return Files.exists(log.file())
                ? shipper(name, work, Input.json(large.requests().recorded(log)).spelled(Spelling.RECORDED))
                : new Study(
                        name,
                        work,
                        (row, rig, effort) -> List.of(Line.plain(name, work, "**skipped**, no apache-combined.log")));
    }

    private Race besideDuckDb(String name, String work, Top list) {
        Task task = Task.of(medium, list);
        return new Race(name, work, file(name, task), NetOfStartUp.of(DuckDb::new, task), Score.EVENTS, 2.0);
    }

    private static Race besideProgram(String name, String work, Program rival, Input input) {
        Task log = Task.of(input.spelled(Spelling.ACCESS), WHOLE);
        return new Race(
                name, work, new WholeProcess(Program.TOPLOG, log), new WholeProcess(rival, log), Score.EVENTS, 3.0);
    }

    private Race merge(String name, String work, Top list) {
        Task task = Task.of(small, list);
        Streaming bypassed =
                Streaming.of("no merge stage", task).on(4, Map.of()).withoutMergeStage();
        return new Race(name, work, Streaming.of(name, task).on(4, Map.of()), bypassed, Score.BYTES_INTO_RANK, 3.0);
    }
}
