package io.toplog.benchmarks.study;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.benchmarks.answer.Disagreement;
import io.toplog.benchmarks.contender.Rig;
import io.toplog.benchmarks.contender.Shell;
import io.toplog.benchmarks.contender.WholeProcess;
import io.toplog.benchmarks.input.RecordedLog;
import io.toplog.benchmarks.input.RotatedMonth;
import io.toplog.benchmarks.report.Line;
import io.toplog.benchmarks.row.Effort;
import io.toplog.benchmarks.row.Row;
import io.toplog.core.result.ResultJson;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.JsonClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * {@code report} and {@code serve} with the standard lists on a month of rotated files, from the launcher's start. GoAccess
 * has its usual panels, and gets the archives through {@code zcat}, as its manual says. Every answer must equal a recount.
 */
public final class MonthOfLogs {
    private static final long LINES = 10_000_000;
    private static final Pattern REPLIES = Pattern.compile("id=\"replies\">([^<]*)<");
    private static final Pattern LINK = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)/\\?(token=\\w+)\n");

    private final Rig rig;
    private final String folder;
    private final RotatedMonth.Recount truth;

    private MonthOfLogs(Rig rig, Effort effort) throws IOException {
        RotatedMonth month =
                new RotatedMonth(RecordedLog.ofApache(), Math.max(1_000, Math.round(LINES * effort.scale())));
        this.rig = rig;
        folder = rig.files(month).name();
        truth = month.recount();
        // This makes the start-up cache, and brings the files into the system's.
        report();
    }

    public static List<Line> report(Row row, Rig rig, Effort effort) throws IOException {
        if (!Files.exists(RecordedLog.ofApache().file())) {
            return skipped(row);
        }
        MonthOfLogs month = new MonthOfLogs(rig, effort);
        boolean rivals = effort.rivals() && WholeProcess.hasGoAccess();
        double[] ours = new double[effort.runs()];
        double[] theirs = new double[effort.runs()];
        for (int run = 0; run < ours.length; run++) {
            ours[run] = month.report();
            theirs[run] = rivals ? month.goAccess() : 0;
        }
        double seconds = Effort.median(DoubleStream.of(ours));
        double beside = Effort.median(DoubleStream.of(theirs));
        return List.of(
                rivals
                        ? new Line(
                                row.name(),
                                row.work(),
                                Line.number(seconds) + " s",
                                "GoAccess: " + Line.number(beside) + " s",
                                beside / seconds,
                                8.0)
                        : Line.plain(row.name(), row.work(), Line.number(seconds) + " s"));
    }

    public static List<Line> serve(Row row, Rig rig, Effort effort) throws IOException {
        if (!Files.exists(RecordedLog.ofApache().file())) {
            return skipped(row);
        }
        MonthOfLogs month = new MonthOfLogs(rig, effort);
        List<Waits> runs = Stream.generate(month::serve).limit(effort.runs()).toList();
        return List.of(
                Line.limited(
                        row.name(),
                        row.work() + ", first numbers",
                        Effort.median(runs.stream().mapToDouble(Waits::first)),
                        2,
                        "s"),
                Line.limited(
                        row.name(),
                        row.work() + ", the whole overview",
                        Effort.median(runs.stream().mapToDouble(Waits::all)),
                        15,
                        "s"));
    }

    private static List<Line> skipped(Row row) {
        return List.of(Line.plain(row.name(), row.work(), "**skipped**, no apache-combined.log"));
    }

    private double report() throws IOException {
        Shell shell =
                Shell.run(rig, "\"$1\" report \"$2\"/access.log* --zone UTC -o -", List.of(Shell.launcher(), folder));
        check(ResultJson.MAPPER
                .readTree(REPLIES.matcher(shell.output())
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1))
                .path("views"));
        return shell.cost().seconds();
    }

    private double goAccess() throws IOException {
        String output = rig.newPath("goaccess").toString();
        Shell shell = Shell.run(
                rig,
                "zcat \"$1\"/*.gz | goaccess \"$1\"/access.log \"$1\"/access.log.? \"$1\"/access.log.?? - --no-global-config"
                        + " --log-format=COMBINED --no-progress -o \"$2\".html -o \"$2\".json",
                List.of(folder, output));
        JsonNode answer = ResultJson.MAPPER.readTree(Files.readString(Path.of(output + ".json"), ISO_8859_1));
        expect("GoAccess's requests", answer.at("/general/valid_requests").asLong(), truth.requests());
        expect("GoAccess's bytes", answer.at("/general/bandwidth").asLong(), truth.bytes());
        return shell.cost().seconds();
    }

    /** The seconds until the API had leaders to show, and until it had all. */
    private record Waits(double first, double all) {}

    /** It asks as the page does. */
    private Waits serve() {
        ProcessBuilder command = Shell.built(
                List.of("sh", "-c", "exec \"$0\" serve \"$1\"/access.log* --port 0", Shell.launcher(), folder));
        long start = System.nanoTime();
        try (Child process = Child.start("toplog serve", command, rig.newPath("log"))) {
            process.await("print its link", () -> LINK.matcher(process.log()).find());
            MatchResult link = LINK.matcher(process.log()).results().findFirst().orElseThrow();
            JsonClient api = new JsonClient(link.group(1));
            api.get("/api/lists?" + link.group(2));
            double first = Double.POSITIVE_INFINITY;
            while (System.nanoTime() - start < Child.PATIENCE.toNanos()) {
                JsonNode reply = api.get("/api/overview?zone=UTC&context=true&within=250ms&" + link.group(2));
                double seconds = (System.nanoTime() - start) / 1e9;
                if (reply.path("lists")
                        .valueStream()
                        .anyMatch(list -> !list.path("buckets").isEmpty())) {
                    first = Math.min(first, seconds);
                }
                if (!reply.has("reading")) {
                    check(reply.path("lists"));
                    return new Waits(first, seconds);
                }
            }
            throw process.failure("did not finish reading");
        }
    }

    private void check(JsonNode lists) {
        JsonNode totals = named("totals", lists);
        expect("the requests", totals.path("total").asLong(), truth.requests());
        expect("the bytes", totals.at("/buckets/0/bytes/value").asLong(), truth.bytes());
        check(named("top_ips", lists), truth.byAddress());
        check(named("statuses", lists), truth.byStatus());
        expect(
                "the missing pages",
                named("missing_pages", lists).path("total").asLong(),
                truth.byStatus().getOrDefault("404", 0L));
    }

    private static void check(JsonNode list, Map<String, Long> counts) {
        List<Long> largest =
                counts.values().stream().sorted(Comparator.reverseOrder()).toList();
        JsonNode buckets = list.path("buckets");
        for (int rank = 0; rank < Math.max(1, buckets.size()); rank++) {
            String key = buckets.path(rank).path("key").asText();
            long count = buckets.path(rank).path("doc_count").asLong();
            expect("the key " + key, count, counts.getOrDefault(key, 0L));
            expect("the rank of " + key, count, largest.get(rank));
        }
    }

    private static JsonNode named(String name, JsonNode lists) {
        return lists.valueStream()
                .filter(list -> list.path("aggregation").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void expect(String what, long given, long expected) {
        if (given != expected) {
            throw new Disagreement(what, given, expected);
        }
    }
}
