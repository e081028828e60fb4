package io.toplog.benchmarks.lineup;

import static io.toplog.benchmarks.answer.Top.PLAIN;

import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.NetOfStartUp;
import io.toplog.benchmarks.contender.Streaming;
import io.toplog.benchmarks.contender.Task;
import io.toplog.benchmarks.input.Input.Packing;
import io.toplog.benchmarks.row.Row;
import io.toplog.benchmarks.row.Row.Race;
import io.toplog.benchmarks.row.Row.Study;
import io.toplog.benchmarks.row.Score;
import io.toplog.benchmarks.study.AlertLatency;
import io.toplog.benchmarks.study.Clicks;
import io.toplog.benchmarks.study.DayQueries;
import io.toplog.benchmarks.study.Endurance;
import io.toplog.benchmarks.study.Latency;
import io.toplog.benchmarks.study.ManyFiles;
import io.toplog.benchmarks.study.MonthOfLogs;
import io.toplog.benchmarks.study.QuietJob;
import io.toplog.benchmarks.study.RangeQueries;
import io.toplog.benchmarks.study.Scaling;
import io.toplog.sandbox.traffic.Clients;
import java.util.List;
import java.util.stream.Stream;

/** How costs grow, and how soon answers come. */
final class ServiceRows extends RowFamily {

    ServiceRows(double scale) {
        super(scale);
    }

    @Override
    List<Row> rows() {
        return Stream.of(growth(), service()).flatMap(List::stream).toList();
    }

    /** Ten times the work may cost ten times as much for each event; ten times the events, no more for each. */
    private List<Row> growth() {
        Task usual = Task.of(small, PLAIN);
        return List.of(
                growth("10x-events", "events", Task.of(large, PLAIN), Task.of(thin, PLAIN), 1),
                growth(
                        "10x-keys",
                        "keys",
                        Task.of(input(4, 4, new Clients(300_000, 0, false)), PLAIN),
                        Task.of(input(4, 4, new Clients(30_000, 0, false)), PLAIN),
                        0.1),
                growth("10x-lists", "lists", Task.of(small, TEN), usual, 0.1),
                growth("10x-windows", "windows", Task.of(small, PLAIN.over(tumbling(6))), usual, 0.1));
    }

    private static Race growth(String name, String of, Task grown, Task usual, double target) {
        return new Race(
                name,
                "CPU per event at ten times the " + of,
                NetOfStartUp.of(task -> Streaming.of(name, task), grown),
                NetOfStartUp.of(task -> Streaming.of("a tenth", task), usual),
                Score.CPU,
                target);
    }

    private List<Row> service() {
        Top ten = PLAIN.first(10);
        Task month = Task.of(input(10, 43_200, ZIPF).packed(Packing.SKEWED), ten);
        return List.of(
                new Race(
                        "backfill",
                        "30 days of minutes from skewed partitions, top 10, sink in memory",
                        Streaming.of("backfill", month).inMemory(),
                        Streaming.of("steady stream", Task.of(medium, ten)).inMemory(),
                        Score.EVENTS,
                        0.5),
                new Study(
                        "scale",
                        "At parallelism",
                        new Scaling(Task.of(large.packed(Packing.MANY_PARTITIONS), PLAIN)
                                .with("alerts: {flood: {aggregation: %s, when: {count: {gte: 1000}}}}"
                                        .formatted(Top.name(0))))),
                new Study("latency", "Kafka to API at half load, 99th percentile", new Latency(Task.of(large, PLAIN))),
                new Study(
                        "alert-latency",
                        "Kafka to a webhook at half load, 99th percentile",
                        new AlertLatency(Task.of(large, PLAIN))),
                new Study("query", "API, random ranges over 30 days, median", RangeQueries.MONTH),
                new Study("query-year", "API, random ranges over a year of minutes, median", RangeQueries.YEAR),
                new Study(
                        "query-directory",
                        "API, random ranges over a year of minutes in a directory, median",
                        RangeQueries.YEAR_IN_A_DIRECTORY),
                new Study(
                        "quiet",
                        "The standard lists at a request a second, after a backlog of 10 M",
                        new QuietJob(10_000_000, ZIPF)),
                new Study("files", "Importing many small files", new ManyFiles(200_000)),
                new Study(
                        "day",
                        "API, a day beside the day before, median",
                        new DayQueries(
                                Stream.of(TEN).map(list -> list.first(10)).toList())),
                new Study(
                        "explore",
                        "A filtered overview of ten lists over 10 M events in Kafka",
                        new Clicks(Task.of(medium, TEN))),
                new Study(
                        "report",
                        "`toplog report` of 10 M real lines in 30 files, half in gzip, whole process",
                        MonthOfLogs::report),
                new Study("serve-files", "`toplog serve` on the same files, from its start", MonthOfLogs::serve),
                new Study(Lineup.BILLION, "A billion events in one run", new Endurance()));
    }
}
