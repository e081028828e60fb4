package io.toplog.job.threads;

import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.RangeParser;
import io.toplog.core.combine.Combiner;
import io.toplog.core.combine.RejectionNotices;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Plan;
import io.toplog.core.watermark.GlobalProgress;
import io.toplog.core.watermark.MonotonicClock;
import io.toplog.core.watermark.PartitionProgress;
import io.toplog.core.watermark.Standing;
import io.toplog.formats.RecordParser;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * One thread's reading of inputs that may stay open, with the event time that it has reached. Its state is touched
 * only under the lock that it shares with the thread that publishes.
 */
final class OpenReader {
    private static final long LAST_READS_MILLIS = 500;

    /** So much silence makes any input idle. */
    private static final long FOR_GOOD = Duration.ofDays(1).toMillis();

    private final Lock lock;
    private final EventBatch batch;
    private final RecordParser parser;
    private final Combiner combiner;
    private final RejectionNotices notices;
    private final PartitionProgress progress =
            new PartitionProgress(List.of(), MonotonicClock.now(), System.currentTimeMillis());

    private Standing standing = Standing.UNKNOWN;
    private long records;
    private long latestTime = EventBatch.NO_TIME;
    private boolean everCaughtUp;
    private boolean ended;
    private boolean live;

    OpenReader(Plan plan, ThreadedCount count, Lock lock, Consumer<String> say) {
        this.lock = lock;
        batch = new EventBatch(plan.layout().names().size());
        parser = new RecordParser(plan.job(), plan.layout());
        notices = new RejectionNotices(System::nanoTime, say);
        combiner = count.newCombiner(notices::count);
    }

    /** Reads up to the input's end, or else what has come when it is stopped.  */
    void read(FileRange input, LongConsumer bytes, BooleanSupplier stopped) throws IOException, InterruptedException {
        try (RangeParser supply = new RangeParser(input, parser, batch, bytes)) {
            long deadline = Long.MAX_VALUE;
            while (MonotonicClock.now() < deadline) {
                boolean stopping = stopped.getAsBoolean();
                deadline = stopping ? Math.min(deadline, MonotonicClock.now() + LAST_READS_MILLIS) : deadline;
                boolean more = supply.fillBatch();
                take(supply.isCaughtUp());
                if (!more || (stopping && supply.isCaughtUp() && batch.size() + batch.rejected() == 0)) {
                    return;
                }
            }
        }
    }

    private void take(boolean caughtUp) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            combiner.add(batch);
            records += batch.size() + batch.rejected();
            if (batch.size() > 0) {
                latestTime = batch.time(batch.size() - 1);
                progress.read(batch, MonotonicClock.now(), System.currentTimeMillis());
                // The spool takes any lead over the other inputs.
                progress.forgetLead();
            }
            if (caughtUp) {
                everCaughtUp = true;
                progress.caughtUp(MonotonicClock.now(), standing);
            }
            if (live) {
                notices.endBatch(batch.origin());
            }
        } finally {
            lock.unlock();
        }
    }

    /** It has no more inputs, and so holds no window open. */
    void end() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            ended = true;
            progress.caughtUp(MonotonicClock.now() + FOR_GOOD, standing);
        } finally {
            lock.unlock();
        }
    }

    void flush() {
        combiner.flush(list -> true, Long.MAX_VALUE);
    }

    /** Reports its progress, and returns that of all. From the first call on, it tells of rejections as they come. */
    long report(GlobalProgress all, int number, int readers) {
        live = true;
        standing = all.update(number, progress.report(), readers, MonotonicClock.now());
        return standing.progress();
    }

    /** It has read all that there was at some moment. */
    boolean isUpToDate() {
        return everCaughtUp || ended;
    }

    long records() {
        return records;
    }

    /** Of the event that was read last. */
    long latestTime() {
        return latestTime;
    }

    Intake intakeSoFar() {
        return Intake.of(combiner);
    }

    /** With the first bad record, once the reading has ended: the parser is not under the lock. */
    Intake intake() {
        return Intake.of(combiner, parser);
    }
}
