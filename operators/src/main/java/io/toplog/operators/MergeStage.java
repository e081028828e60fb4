package io.toplog.operators;

import io.toplog.core.merge.Merger;
import io.toplog.core.merge.MergerDirectory;
import io.toplog.core.plan.Plan;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Folds the partial results of one task manager into one. It has no state: it sends all it holds before a barrier. */
public final class MergeStage extends Stage<Envelope, Envelope> {

    private static final long serialVersionUID = 1L;

    private transient Merger merger;
    private transient Pacer pacer;
    private transient MergerDirectory.@Nullable Announcement announcement;

    public MergeStage(Plan plan) {
        super(plan);
    }

    @Override
    public void open() {
        announcement = MergerDirectory.announce(place(), task().getIndexOfThisSubtask(), task().getAttemptNumber());
        merger = new Merger(
                plan.series(),
                task().getIndexOfThisSubtask(),
                memory().merge(),
                newSelector(),
                update -> output.collect(new StreamRecord<>(new Envelope(update, 0), update.start())));
        pacer = after(refreshMillis() / 20, () -> {
            merger.flush();
            merger.refresh();
        });
    }

    @Override
    public void processElement(StreamRecord<Envelope> record) {
        merger.add(record.getValue().update());
        if (plan.streaming()) {
            pacer.request();
        }
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        merger.close(watermark.getTimestamp());
        super.processWatermark(watermark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        merger.flush();
    }

    @Override
    public void close() throws Exception {
        if (announcement != null) {
            announcement.withdraw();
        }
        super.close();
    }
}
