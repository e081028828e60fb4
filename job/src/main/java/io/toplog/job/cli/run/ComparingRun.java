package io.toplog.job.cli.run;

import io.toplog.config.Job;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.Meaning;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.Period;
import io.toplog.history.compare.TimePairs;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.ComparisonText;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.threads.Intake;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Counts two periods of the same files, one after the other, and prints how each list's keys changed. Only the time that
 * the files cover in both is compared. If that is not one stretch, each period is counted whole, and compared by rate.
 */
final class ComparingRun {

    /** Four times as many keys are kept behind a list's buckets, and those are what is compared. */
    private static final int SIZE = 25_000;

    /** The same for a list of networks, which keeps more rows the smaller its share is. */
    private static final Double SHARE = 0.001;

    private static final long MINUTE = 60_000;

    /** The counts of some time by list, and all the time that the files cover, also outside it. */
    private record Counted(Map<String, Summary> lists, Spans covered) {

        Period period(ListSpec list, Interval asked, Spans compared) {
            Summary nothing = new Counter(RowShape.PLAIN, 1, new Selector()).summary();
            return new Period(
                    asked,
                    compared,
                    lists.getOrDefault(list.name(), nothing),
                    covered.contains(asked) ? Set.of() : Set.of(Period.Flaw.GAPS));
        }
    }

    private final Job job;
    private final PreparedRun run;
    private final Console console;

    ComparingRun(PreparedRun run) {
        this.run = run;
        job = run.plan().job();
        console = run.console();
    }

    void print(Interval range, EarlierTime baseline, boolean falling, ResultPrinter printer) throws Exception {
        List<ListSpec> lists = job.lists().stream().filter(Comparison::suits).toList();
        Job counted = job.withLists(lists.stream().map(ComparingRun::keysAlone).toList());
        Interval earlier = baseline.of(range);
        TimePairs pairs = baseline.pairs(range);
        Counted now = count(counted, range, console);
        // Further readings meet the same bad records.
        Console silent = new Console(console.environment(), console.out(), new PrintWriter(Writer.nullWriter()), false);
        Spans timeNow = now.covered().within(range);
        Spans timeBefore = now.covered().within(earlier);
        Spans matching = pairs.shared(timeNow, timeBefore);
        boolean matches = matching.parts().size() == 1
                && pairs.partnersOf(matching).parts().size() == 1;
        if (matches) {
            if (!matching.equals(timeNow)) {
                now = count(counted, matching.hull(), silent);
            }
            timeNow = matching;
            timeBefore = pairs.partnersOf(matching);
        }
        Counted before = count(counted, matches ? timeBefore.hull() : earlier, silent);
        console.out().print(ComparisonText.header(printer.format()));
        for (ListSpec list : lists) {
            Comparison comparison = new Comparison(
                    list.name(),
                    (Aggregation.TopK) list.top(),
                    now.period(list, range, timeNow),
                    before.period(list, earlier, timeBefore));
            console.out().print(new ComparisonText(comparison, list.top().size(), falling).render(printer, console));
        }
    }

    private static ListSpec keysAlone(ListSpec list) {
        Aggregation.TopK topk = (Aggregation.TopK) list.top();
        return new ListSpec(
                list.name(),
                list.filter(),
                new Aggregation.TopK(
                        topk.fields(),
                        Math.max(SIZE, topk.size()),
                        topk.weight(),
                        topk.accuracy(),
                        topk.capacity(),
                        topk.missing(),
                        Map.of(),
                        0,
                        null,
                        topk.ofNetworks() ? SHARE : null),
                List.of(WindowSpec.WHOLE_INPUT),
                list.definition(),
                new Meaning(list.meaning().ranked(), list.meaning().where(), List.of()));
    }

    /** A plan to be stored gives its summaries, and the times of its input. Nothing is written. */
    private Counted count(Job counted, Interval time, Console told) throws Exception {
        Plan plan = new Plan(counted, new Bounds(time.start(), time.end(), Long.MAX_VALUE, true), 0, true);
        Map<String, Summary> summaries = new HashMap<>();
        Intake intake = run.count(
                plan,
                run.files(),
                told,
                read -> {},
                RankOutput.of(result -> summaries.put(
                        result.aggregation(),
                        SummaryCodec.decodeCounts(
                                Objects.requireNonNull(result.reserve()).summary()))));
        return new Counted(
                summaries,
                Spans.of(TimeSpan.byOrigin(intake.spans().stream()).values().stream()
                        .flatMap(file -> file.widenedTo(MINUTE).parts().stream())));
    }
}
