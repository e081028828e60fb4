package io.toplog.core.rank;

import io.toplog.core.count.Summary;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.result.Result;
import io.toplog.core.select.Selector;

/** Turns the summaries of one series into results: marks those that are partial, and numbers them. */
final class Issuer {

    private final Plan plan;
    private final Series series;
    private final Selector selector;
    private final RankOutput output;
    private final String meaning;
    private final boolean watched;
    private long missedUntil;
    private Result.Lineage lineage;

    Issuer(Plan plan, Series series, SeriesProgress progress, Selector selector, RankOutput output) {
        this.plan = plan;
        this.series = series;
        this.selector = selector;
        this.output = output;
        meaning = plan.stored() ? series.list().spec().meaning().id() : "";
        watched = Evidence.isWanted(plan.job(), series);
        missedUntil = progress.missedUntil();
        lineage = progress.lineage();
    }

    void missed(long until) {
        missedUntil = Math.max(missedUntil, until);
    }

    long missedUntil() {
        return missedUntil;
    }

    Result.Lineage lineage() {
        return lineage;
    }

    void live(long start, Summary summary) {
        issue(start, summary, Result.Status.LIVE, false, false, summary.isEmpty());
    }

    /** Whether a run gives results for this window. */
    boolean isWanted(long start) {
        Bounds bounds = plan.bounds();
        return bounds == null || series.rollup() || bounds.covers(series.window(), start);
    }

    /** Returns the rows that the result keeps. */
    Summary closed(long start, Summary summary, boolean drained, boolean quiet) {
        Bounds bounds = plan.bounds();
        long end = series.end(start);
        // A range is widened to the list's own windows, but not to those of its rollups.
        boolean cut = bounds != null
                && (bounds.cuts(start, end) || (series.rollup() && (start < bounds.from() || end > bounds.to())));
        Summary kept = issue(start, summary, Result.Status.FINAL, drained || cut, false, quiet);
        lineage = new Result.Lineage(lineage.run(), lineage.supplements(), Math.max(end, lineage.lastFinalEnd()));
        return kept;
    }

    /** Returns the rows that the result keeps. */
    Summary supplement(long start, Summary summary, boolean early) {
        Summary kept = issue(start, summary, Result.Status.SUPPLEMENT, false, early, summary.isEmpty());
        lineage = new Result.Lineage(lineage.run(), lineage.supplements() + 1, lineage.lastFinalEnd());
        return kept;
    }

    private Summary issue(
            long start, Summary summary, Result.Status status, boolean cutShort, boolean early, boolean quiet) {
        ListPlan list = series.list();
        // State may hold empty windows from a time when the job had a store.
        if (quiet && !list.tellsOfQuiet()) {
            return summary;
        }
        if (watched && !quiet) {
            output.evidence()
                    .accept(Evidence.of(
                            series,
                            start,
                            list.cut(summary, selector).withShortNested(0),
                            status,
                            cutShort || start <= missedUntil));
        }
        if (list.name().equals(Evidence.PULSE)) {
            return summary;
        }
        Summary top = summary.ranked(series.depth(summary), selector);
        boolean whole = series.window().isWholeInput();
        output.results()
                .accept(new Result(
                        list.name(),
                        whole ? null : new Result.Window(series.window().label(), start, series.end(start)),
                        status,
                        !whole && (cutShort || start <= missedUntil),
                        lineage,
                        list.publish(top, list.spec().top().size(), selector),
                        plan.stored()
                                ? new Result.Reserve(meaning, list.encodeStored(top), series.rollup(), early, quiet)
                                : null));
        return top;
    }
}
