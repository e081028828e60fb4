package io.toplog.operators;

import io.toplog.core.merge.MergerDirectory;
import io.toplog.core.plan.MemoryShares;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.SeriesUpdate;
import io.toplog.core.select.Selector;
import io.toplog.core.select.Strategy;
import io.toplog.core.window.TablePool;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** What the four stages need of Flink's runtime. */
abstract class Stage<I, O> extends AbstractStreamOperator<O> implements OneInputStreamOperator<I, O> {

    private static final long serialVersionUID = 1L;

    final Plan plan;
    private transient @Nullable Integer merger;
    private transient @Nullable Pacer flusher;

    Stage(Plan plan) {
        this.plan = plan;
    }

    final TaskInfo task() {
        return getRuntimeContext().getTaskInfo();
    }

    final long refreshMillis() {
        return plan.job().refresh().toMillis();
    }

    /** Refreshes at multiples of the job's period, as the other subtasks do, so that the next stage gets all at once. */
    final Pacer onTheBeat(Runnable refresh) {
        long period = refreshMillis();
        return pacer(now -> now - now % period + period, refresh);
    }

    /** Refreshes a while after the first request, to gather the rest of a beat. */
    final Pacer after(long delay, Runnable refresh) {
        return pacer(now -> now + delay, refresh);
    }

    /**
     * A stream's stages flush what they have sent. Flink's way is a thread for each output of each subtask, which wakes all
     * the time, whether anything was sent or not. Each record leads to a refresh, so none is left waiting.
     */
    private Pacer pacer(LongUnaryOperator due, Runnable refresh) {
        return new Pacer(getProcessingTimeService(), due, () -> {
            refresh.run();
            for (ResultPartitionWriter writer :
                    getContainingTask().getEnvironment().getAllWriters()) {
                writer.flushAll();
            }
        });
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        super.processWatermark(watermark);
        if (plan.streaming()) {
            if (flusher == null) {
                flusher = after(refreshMillis() / 40, () -> {});
            }
            flusher.request();
        }
    }

    /** This subtask's part of the task manager's memory for counters. */
    final MemoryShares memory() {
        int slots = getContainingTask()
                .getEnvironment()
                .getTaskManagerInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);
        return MemoryShares.of(plan.job(), slots, task().getNumberOfParallelSubtasks());
    }

    final MetricGroup metricsOfToplog() {
        return getMetricGroup().addGroup("toplog");
    }

    /** A selector whose choices show as metrics. */
    final Selector newSelector() {
        Selector selector = new Selector();
        MetricGroup group = metricsOfToplog().addGroup("selections");
        for (Strategy strategy : Strategy.values()) {
            group.gauge(strategy.name().toLowerCase(Locale.ROOT), () -> selector.runs(strategy));
        }
        return selector;
    }

    /** A pool whose use shows as metrics. */
    final TablePool newPool(long limit) {
        TablePool pool = new TablePool(limit, newSelector());
        MetricGroup group = metricsOfToplog();
        group.gauge("counterBytes", pool::bytes);
        group.gauge("counterBytesLimit", () -> limit);
        group.gauge("openWindows", pool::size);
        group.gauge("evictions", pool::evictions);
        return pool;
    }

    final MergerDirectory.TaskManagerOfJob place() {
        return new MergerDirectory.TaskManagerOfJob(
                getRuntimeContext().getJobInfo().getJobId().toHexString(),
                getMetricGroup().getAllVariables().getOrDefault("<tm_id>", ""));
    }

    /**
     * Addresses an update to this task manager's merger. The choice is made once, as live tops replace by sender. The
     * timestamp is what a bounded run's input is sorted by.
     */
    final StreamRecord<Envelope> toMerger(SeriesUpdate update) {
        if (merger == null) {
            merger = MergerDirectory.lowest(place()).orElse(task().getIndexOfThisSubtask());
        }
        return new StreamRecord<>(new Envelope(update, merger), update.start());
    }
}
