package io.toplog.connectors.file.follow;

import io.toplog.core.event.EventBatch;
import io.toplog.core.watermark.MonotonicClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires {@link FollowedFiles} to a subtask, on whose own thread it runs. */
final class FileEventsReader implements SourceReader<EventBatch, FileEvents.AllFiles>, FollowedFiles.Clock {

    private static final Logger LOG = LoggerFactory.getLogger(FileEventsReader.class);

    private static final long LEAST_PAUSE_MILLIS = 50;
    private static final long USUAL_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    /** Looking at very many files takes at most this part of the time, within the longest pause. */
    private static final int PAUSE_PER_LOOK = 50;

    private static final long LAST_READS_MILLIS = 500;

    private final FileEvents source;
    private final long pause;
    /** Absent in the subtasks that read nothing. */
    private @Nullable FollowedFiles files;

    private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);
    private boolean dealt;
    private long emitted = EventBatch.NO_TIME;
    private long nextLook = Long.MIN_VALUE;
    private long lastLookMillis;
    private long deadline = Long.MAX_VALUE;

    FileEventsReader(FileEvents source) {
        this.source = source;
        pause = Math.max(
                LEAST_PAUSE_MILLIS,
                Math.min(USUAL_PAUSE_MILLIS, source.plan.job().refresh().toMillis() / 4));
    }

    @Override
    public InputStatus pollNext(ReaderOutput<EventBatch> output) {
        if (deadline == Long.MAX_VALUE && dealt && source.stopped != null && source.stopped.get()) {
            deadline = moment() + LAST_READS_MILLIS;
            nextLook = Long.MIN_VALUE;
        }
        if (moment() >= nextLook) {
            look();
        }
        boolean more = files != null && files.step(output::collect);
        // The next stage goes by the least of the watermarks, which thus is that of the one subtask that reads.
        long watermark = files != null ? files.watermark() : dealt ? Long.MAX_VALUE : emitted;
        if (watermark > emitted) {
            emitted = watermark;
            output.emitWatermark(new Watermark(watermark));
        }
        if (deadline != Long.MAX_VALUE && (!more || moment() >= deadline)) {
            return InputStatus.END_OF_INPUT;
        }
        return more ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    private void look() {
        long began = moment();
        if (files != null) {
            files.look();
        }
        long took = moment() - began;
        // One slow look, as the first is, says little of the next.
        nextLook = moment()
                + Math.max(pause, Math.min(LONGEST_PAUSE_MILLIS, PAUSE_PER_LOOK * Math.min(took, lastLookMillis)));
        lastLookMillis = took;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (available.isDone()) {
            long wait = nextLook == Long.MIN_VALUE ? 0 : Math.max(0, nextLook - moment());
            available = new CompletableFuture<Void>().completeOnTimeout(null, wait, TimeUnit.MILLISECONDS);
        }
        return available;
    }

    @Override
    public void addSplits(List<FileEvents.AllFiles> splits) {
        for (FileEvents.AllFiles split : splits) {
            files = new FollowedFiles(
                    source.plan,
                    source.patterns,
                    source.stopped == null,
                    this,
                    line -> LOG.warn("{}", source.plan.job().secrets().redact(line)));
            try {
                if (split.saved.length > 0) {
                    files.restore(split.saved);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            nextLook = Long.MIN_VALUE;
            available.complete(null);
        }
    }

    @Override
    public void notifyNoMoreSplits() {
        dealt = true;
        available.complete(null);
    }

    @Override
    public List<FileEvents.AllFiles> snapshotState(long checkpoint) {
        try {
            return files == null ? List.of() : List.of(new FileEvents.AllFiles(files.save()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long wall() {
        return System.currentTimeMillis();
    }

    @Override
    public long moment() {
        return MonotonicClock.now();
    }

    @Override
    public void start() {}

    @Override
    public void close() {
        if (files != null) {
            files.close();
        }
    }
}
