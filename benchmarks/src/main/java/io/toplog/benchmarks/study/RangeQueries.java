package io.toplog.benchmarks.study;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.benchmarks.answer.CheckedMeasure;
import io.toplog.benchmarks.answer.Disagreement;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.Indexes;
import io.toplog.benchmarks.contender.Outlet;
import io.toplog.benchmarks.contender.Rig;
import io.toplog.benchmarks.contender.StoreDirectory;
import io.toplog.benchmarks.flink.GeneratedEvents;
import io.toplog.benchmarks.flink.LocalJob;
import io.toplog.benchmarks.input.Requests;
import io.toplog.benchmarks.report.Line;
import io.toplog.benchmarks.row.Effort;
import io.toplog.benchmarks.row.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * The real job and sink store some days of a top 10 by minute, from {@link GeneratedEvents} of mostly different addresses.
 * The larger windows are the job's own rollups.
 *
 * <p>One client then asks {@code /api/top} for ranges whose two ends are random minutes, none of them twice, and times
 * each until its reply is parsed. The first 50 warm the servers up. Each reply must have the right total and no gap.
 *
 * @param limits for each list, of the median in milliseconds
 * @param directory whether the store is one, and not Elasticsearch
 */
public record RangeQueries(int days, int perMinute, List<Top> lists, List<Integer> limits, boolean directory)
        implements Row.Method {

    private static final int RANGES_PER_RUN = 50;
    private static final Top LIST = Top.PLAIN.first(10);

    /** Every stored minute has its full reserve of 1,000 rows. */
    public static final RangeQueries MONTH = new RangeQueries(30, 1_300, List.of(LIST), List.of(100), false);

    /** Minutes are small and have no bucket documents, to spare the disk; hours and days are full. */
    public static final RangeQueries YEAR = new RangeQueries(
            365,
            40,
            List.of(LIST, LIST.with(CheckedMeasure.SUM, CheckedMeasure.CARDINALITY, CheckedMeasure.MEDIAN)),
            List.of(100, 300),
            false);

    public static final RangeQueries YEAR_IN_A_DIRECTORY =
            new RangeQueries(YEAR.days, YEAR.perMinute, YEAR.lists, List.of(100, 100), true);

    private static final int STORING_SECONDS = 25;

    @Override
    public List<Line> measure(Row row, Rig rig, Effort effort) throws Exception {
        int minutes = (int) Math.max(180, days * 1_440 * effort.scale());
        if (directory) {
            try (Outlet store = new StoreDirectory(rig.newPath("store"));
                    LocalJob job = start(rig, store, lists, minutes, perMinute)) {
                job.awaitEnd();
                return askAll(row, rig, effort, store, minutes);
            }
        }
        List<Line> lines = new ArrayList<>();
        try (Indexes indexes = Indexes.create(rig, lists)) {
            double seconds = fill(rig, equals(MONTH) ? indexes : indexes.withoutBuckets(), minutes, perMinute);
            lines.addAll(askAll(row, rig, effort, indexes, minutes));
            if (equals(MONTH)) {
                lines.add(Line.limited(
                        row.name(),
                        "Storing those " + Line.number(minutes) + " minutes, once",
                        seconds,
                        STORING_SECONDS,
                        "s"));
                lines.add(Line.plain(
                        row.name(),
                        "Stored for each day",
                        megabytes(indexes, "windows", minutes) + " of windows, "
                                + megabytes(indexes, "buckets", minutes) + " of buckets"));
            }
        }
        return lines;
    }

    private List<Line> askAll(Row row, Rig rig, Effort effort, Outlet store, int minutes) {
        List<Line> lines = new ArrayList<>();
        try (ServeProcess dashboard = ServeProcess.serve(rig, store, lists)) {
            for (int list = 0; list < lists.size(); list++) {
                String name = Top.name(list);
                Random random = new Random(1);
                DoubleStream millis = DoubleStream.generate(() -> ask(dashboard, name, random, minutes))
                        .limit(RANGES_PER_RUN * (1L + effort.runs()));
                String work = row.work()
                        + (lists.get(list).measures().isEmpty() ? "" : "; with sum, cardinality and percentiles");
                lines.add(Line.limited(
                        row.name(),
                        work,
                        Effort.median(DoubleStream.of(millis.toArray()).skip(RANGES_PER_RUN)),
                        limits.get(list),
                        "ms"));
            }
        }
        return lines;
    }

    private static String megabytes(Indexes indexes, String family, int minutes) {
        String pattern = "/" + indexes.name() + "-" + family + "-*";
        indexes.search().request("POST", pattern + "/_flush", "");
        long bytes = indexes.search()
                .get(pattern + "/_stats/store")
                .at("/_all/primaries/store/size_in_bytes")
                .asLong();
        return Line.number(bytes / 1e6 * 1_440 / minutes) + " MB";
    }

    private static LocalJob start(Rig rig, Outlet store, List<Top> lists, int minutes, int perMinute) throws Exception {
        return store.start(
                LocalJob.environment(2, rig.newPath("state"), Map.of()),
                Top.yaml(lists),
                plan -> new GeneratedEvents(plan.job(), plan.layout(), minutes, perMinute, 1_000_000, 0.8).rewound(),
                true);
    }

    static double fill(Rig rig, Indexes indexes, int minutes, int perMinute) throws Exception {
        try (LocalJob job = start(rig, indexes, indexes.lists(), minutes, perMinute)) {
            job.awaitEnd();
            return job.await(() -> indexes.searchWindows("{\"size\": 0}").has("hits"))
                    .seconds();
        }
    }

    private double ask(ServeProcess dashboard, String list, Random random, int minutes) {
        int one = random.nextInt(minutes);
        int other = random.nextInt(minutes);
        int from = Math.min(one, other);
        int to = Math.max(one, other) + 1;
        String range = "list=" + list + "&from=" + time(from) + "&to=" + time(to);
        long start = System.nanoTime();
        JsonNode reply = dashboard.api().get("/api/top?" + range);
        double millis = (System.nanoTime() - start) / 1e6;
        long total = (long) (to - from) * perMinute;
        if (reply.path("total").asLong() != total
                || !reply.path("gaps").isEmpty()
                || reply.path("buckets").size() != LIST.size()) {
            throw new Disagreement(range, reply, "a total of " + total);
        }
        return millis;
    }

    static Instant time(int minute) {
        return Instant.ofEpochMilli(Requests.START + minute * Requests.MINUTE);
    }
}
