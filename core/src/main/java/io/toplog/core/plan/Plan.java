package io.toplog.core.plan;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.core.event.FieldLayout;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a job.
 *
 * @param bounds absent when all events count, and the input never ends
 * @param run the time of submission, which names the run unless restored state already does
 * @param stored whether results go to Elasticsearch, and so need a reserve
 * @param afterGap a stream without state may lack earlier records of its partitions, although their offsets begin at 0
 */
public record Plan(Job job, @Nullable Bounds bounds, long run, boolean stored, boolean afterGap, boolean streaming)
        implements Serializable {

    /** A stream that is not stored, and may count only the events of some time. */
    public static Plan following(Job job, @Nullable Bounds bounds, long run) {
        return new Plan(job, bounds, run, false, false, true);
    }

    public Plan(Job job, @Nullable Bounds bounds, long run, boolean stored, boolean afterGap) {
        this(job, bounds, run, stored, afterGap, bounds == null);
    }

    public Plan(Job job, @Nullable Bounds bounds, long run, boolean stored) {
        this(job, bounds, run, stored, false);
    }

    public FieldLayout layout() {
        FieldLayout layout = FieldLayout.of(job.lists());
        return bounds != null && bounds.clipped() ? new FieldLayout(layout.names(), true) : layout;
    }

    /** Whether Flink sorts each keyed stage's input by time, so that it can close windows without watermarks. */
    public boolean sorted() {
        return !streaming && layout().needsTime();
    }

    /** The job's lists, and the list of rejected records last. They hold scratch space, so each subtask has its own. */
    public List<ListPlan> lists() {
        List<ListPlan> lists = new ArrayList<>();
        int firstSeries = 0;
        FieldLayout layout = layout();
        List<ListSpec> specs = new ArrayList<>(job.lists());
        Evidence.pulse(job).ifPresent(specs::add);
        for (ListSpec spec : specs) {
            lists.add(ListPlan.of(spec, layout, lists.size(), firstSeries, stored)
                    .deepenedTo(Evidence.depth(job, spec, streaming()), Evidence.alarm(job, spec)));
            firstSeries += spec.windows().size();
        }
        ListSpec rejected = streaming() ? Rejections.list(job) : Rejections.wholeInput();
        lists.add(ListPlan.of(rejected, Rejections.LAYOUT, lists.size(), firstSeries, stored));
        return lists;
    }

    /** Every list with each of its window sizes, in the order of {@link Series#index}. */
    public List<Series> series() {
        return lists().stream().flatMap(list -> list.series().stream()).toList();
    }
}
