package io.toplog.job.threads;

import io.toplog.connectors.file.FileRange;
import io.toplog.core.Crew;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.watermark.GlobalProgress;
import io.toplog.core.watermark.MonotonicClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;

/**
 * Counts inputs among which is a pipe, which may stay open. It begins as a {@link ThreadedCount} does, so a
 * backlog may be in any order. Once that has been read it goes <i>live</i>: at each refresh it stops the readers, and
 * closes windows by the same watermark as a job on Kafka.
 *
 * <p>Nothing says whether a pipe will end. It is taken for a live log when, for two seconds, it has given only a trickle
 * or only events of the present. An archive that is being unpacked does neither, and is counted as a file is.
 */
public final class OpenCount {
    private static final long POLL_MILLIS = 100;
    private static final long OBSERVED_MILLIS = 2_000;
    private static final long TRICKLE_RECORDS = 2_000;

    /** Who is told, by one thread at a time. */
    public interface Audience {
        /** The first records have been read, and results will now come as the input flows. */
        void goneLive(Intake soFar);

        boolean wantsLiveResults();

        RankOutput output();

        void refreshed();

        /** Unlike the others, any reader's thread calls this. */
        void notice(String line);
    }

    private final Plan plan;
    private final ThreadedCount count;
    private final Audience audience;
    private final BooleanSupplier stopped;
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final List<OpenReader> readers = new ArrayList<>();
    private final GlobalProgress progress = new GlobalProgress(EventBatch.NO_TIME);
    private final LongAdder bytesRead = new LongAdder();

    private volatile boolean live;
    private long observedSince;
    private long recordsBefore;
    private boolean alwaysPresent;

    public OpenCount(Plan plan, ThreadedCount count, Audience audience, BooleanSupplier stopped) {
        this.plan = plan;
        this.count = count;
        this.audience = audience;
        this.stopped = stopped;
    }

    /** Reads until all inputs have ended or it is stopped, and says what the lists made of them. */
    public Intake read(List<FileRange> inputs, boolean follow) throws IOException, InterruptedException {
        Queue<FileRange> finite = new ConcurrentLinkedQueue<>();
        List<ReaderWork> readings = new ArrayList<>();
        for (FileRange input : inputs) {

            if (input.medium() == FileRange.Medium.PIPE) {
                readings.add(reader -> reader.read(input, bytesRead::add, stopped));
            } else {
                finite.addAll(input.divide(count.threads()));
            }
        }
        readings.addAll(
                Collections.nCopies(Math.min(count.threads(), finite.size()), reader -> readAll(reader, finite)));
        CountDownLatch reading = new CountDownLatch(readings.size());
        List<Crew.Chore> tasks = new ArrayList<>();
        for (ReaderWork one : readings) {
            OpenReader reader = new OpenReader(plan, count, lock.readLock(), audience::notice);
            readers.add(reader);
            tasks.add(() -> {
                one.run(reader);
                reader.end();
                reading.countDown();
            });
        }
        tasks.add(() -> publish(reading, follow));
        Crew.run("read", tasks);
        readers.forEach(OpenReader::flush);
        return readers.stream().map(OpenReader::intake).reduce(Intake.NOTHING, Intake::plus);
    }

    /** One thread's work. */
    @FunctionalInterface
    private interface ReaderWork {
        void run(OpenReader reader) throws IOException, InterruptedException;
    }

    private void readAll(OpenReader reader, Queue<FileRange> waiting) throws IOException, InterruptedException {
        for (FileRange range = waiting.poll(); range != null && !stopped.getAsBoolean(); range = waiting.poll()) {
            reader.read(range, bytesRead::add, stopped);
        }
    }

    private void publish(CountDownLatch reading, boolean follow) throws IOException, InterruptedException {
        while (!reading.await(live ? plan.job().refresh().toMillis() : POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            lock.writeLock().lockInterruptibly();
            try {
                if (!live
                        && readers.stream().allMatch(OpenReader::isUpToDate)
                        && records() > 0
                        && (follow || looksLive())) {
                    live = true;
                    audience.goneLive(
                            readers.stream().map(OpenReader::intakeSoFar).reduce(Intake.NOTHING, Intake::plus));
                }
                if (live) {
                    refresh();
                }
            } finally {
                lock.writeLock().unlock();
            }
        }
    }

    private long records() {
        return readers.stream().mapToLong(OpenReader::records).sum();
    }

    private boolean looksLive() {
        long present =
                System.currentTimeMillis() - plan.job().time().finalAfter().toMillis() - OBSERVED_MILLIS;
        alwaysPresent &= readers.stream().anyMatch(reader -> reader.latestTime() >= present);
        boolean flowing = records() - recordsBefore > TRICKLE_RECORDS;
        if (recordsBefore == 0 || (flowing && !alwaysPresent)) {
            observedSince = MonotonicClock.now();
            recordsBefore = records();
            alwaysPresent = true;
        }
        return MonotonicClock.now() - observedSince >= OBSERVED_MILLIS;
    }

    /** Publishes all that has been read. From outside, call it only once {@link #read} has returned. */
    public void refresh() throws IOException, InterruptedException {
        long reached = EventBatch.NO_TIME;
        for (int number = 0; number < readers.size(); number++) {
            readers.get(number).flush();
            reached = readers.get(number).report(progress, number, readers.size());
        }
        count.closeWindows(
                Math.max(
                        0, Math.max(0, reached) - plan.job().time().finalAfter().toMillis()),
                audience.output());
        count.refresh(System.currentTimeMillis(), audience.wantsLiveResults(), audience.output());
        audience.refreshed();
    }

    /** Any thread may ask. */
    public long bytesRead() {
        return bytesRead.sum();
    }

    public boolean isLive() {
        return live;
    }

    /** Gives out the remaining windows, as partial if it was stopped, and then the last supplements. */
    public void finish(RankOutput output) throws IOException, InterruptedException {
        boolean cutShort = stopped.getAsBoolean();
        if (!live && !cutShort) {
            count.results(output);
            return;
        }

        count.closeWindows(Long.MAX_VALUE, cutShort ? output.asPartial() : output);
        count.refresh(Bounds.FAR_FUTURE, false, output);
    }
}
