package io.toplog.connectors.file.follow;

import static io.toplog.core.event.EventBatch.NO_TIME;

import io.toplog.core.bytes.Seal;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Plan;
import io.toplog.core.watermark.GlobalProgress;
import io.toplog.core.watermark.PartitionProgress;
import io.toplog.core.watermark.ProgressReport;
import io.toplog.core.watermark.Standing;
import io.toplog.core.watermark.StreamClock;
import io.toplog.formats.RecordParser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The events of followed files, and their watermark. Each file is a partition. The one that is furthest behind in event
 * time is read next, so rotated files come oldest first, and those of several logs side by side. It belongs to one
 * thread, and holds a fixed number of buffers.
 */
final class FollowedFiles implements Closeable {

    private static final int MOST_READINGS = 32;
    /** Enough to tell where a file stands in time. */
    private static final int FIRST_LINES = 40;

    private static final int MOST_ORIGINS = 1_000;
    private static final long RETRY_MILLIS = Duration.ofSeconds(10).toMillis();

    /** The time of day, and a monotonic one. */
    interface Clock {

        long wall();

        long moment();
    }

    /** What is known of a position only while the job runs. */
    private static final class Partition {

        final Position position;
        final PartitionProgress progress;

        @Nullable
        Origin introduced;

        long failedUntil = Long.MIN_VALUE;
        boolean tasted;

        Partition(Position position, Clock clock) {
            this.position = position;
            progress = new PartitionProgress(position.recentTimes, clock.moment(), clock.wall());
        }

        long time() {
            return progress.report().greatest();
        }
    }

    private final Plan plan;
    private final Clock clock;
    private final Consumer<String> say;
    private final Positions positions;
    private final EventBatch batch;
    private final StreamClock time;
    private final boolean limitsTimes;
    private final Map<Position, Partition> partitions = new LinkedHashMap<>();
    private final Queue<Partition> unread = new PriorityQueue<>(Comparator.comparingLong(Partition::time));
    /** The one that was used last is last. */
    private final Map<Partition, FileReading> readings = new LinkedHashMap<>(16, 0.75f, true);

    private GlobalProgress progress = new GlobalProgress(NO_TIME);
    private RecordParser parser;
    private int origins;
    private @Nullable Partition owing;

    /** @param limitsTimes whether to reject times that a stream takes for strays */
    FollowedFiles(Plan plan, List<String> patterns, boolean limitsTimes, Clock clock, Consumer<String> say) {
        this.plan = plan;
        this.limitsTimes = limitsTimes;
        this.clock = clock;
        this.say = say;
        positions = new Positions(patterns, say);
        batch = new EventBatch(plan.layout().names().size());
        parser = new RecordParser(plan.job(), plan.layout());
        time = new StreamClock(plan.job());
    }

    /** Finds what has been written and rotated. */
    void look() {
        positions.look(clock.wall());
        Set<Position> present = new HashSet<>(positions.all());
        partitions.keySet().retainAll(present);
        closeReadings((partition, reading) -> !reading.file.equals(partition.position.file));
        unread.clear();
        for (Position position : positions.all()) {
            Partition partition = partitions.computeIfAbsent(position, added -> new Partition(added, clock));
            if (position.hasUnread(clock.wall()) && clock.moment() >= partition.failedUntil) {
                unread.add(partition);
            } else {
                caughtUp(partition);
            }
        }
        advance();
    }

    /** A file's silence is known to have begun when it was last written to. */
    private void caughtUp(Partition partition) {
        partition.progress.caughtUp(clock.moment(), time.standing());
        long age = clock.wall() - partition.position.stamp.modifiedMillis();
        partition.progress.silentFor(age, time.standing());
    }

    /** Gives out the next events. Returns false if there are none until the next {@link #look}. */
    boolean step(Consumer<EventBatch> output) {
        Partition partition = owing != null && unread.remove(owing) ? owing : unread.poll();
        owing = null;
        if (partition == null) {
            return false;
        }
        boolean more = false;
        try {
            more = read(partition, output);
        } catch (MovedException e) {
            positions.doubt(partition.position);
        } catch (IOException e) {
            if (partition.failedUntil == Long.MIN_VALUE) {
                say.accept(Positions.describe(partition.position.path, e));
            }
            partition.failedUntil = clock.moment() + RETRY_MILLIS;
        }
        if (more) {
            unread.add(partition);
        } else {
            Optional.ofNullable(readings.remove(partition)).ifPresent(FileReading::close);
            caughtUp(partition);
        }
        if (more || unread.isEmpty()) {
            advance();
        }
        return true;
    }

    private boolean read(Partition partition, Consumer<EventBatch> output) throws IOException {
        FileReading reading = reading(partition);
        boolean finished = reading.file.isFinished(clock.wall());
        int lines = partition.tasted ? EventBatch.CAPACITY : FIRST_LINES;
        partition.tasted = true;
        if (limitsTimes) {
            parser.limitTimes(time.earliestEvent(), time.latestEvent(clock.wall()));
        }
        batch.reset(reading.origin);
        Runnable emit = () -> emit(partition, reading, output);
        boolean more;
        try {
            more = reading.parse(lines, finished, parser, batch, time.slides(true), emit);
        } finally {
            emit.run();
        }
        if (!more) {
            partition.position.read = finished ? Position.Read.ALL : Position.Read.WHOLE_LINES;
            Optional.ofNullable(reading.damage())
                    .ifPresent(damage -> say.accept(damage + "; it is read on if it changes"));
        }
        owing = more && reading.owesReading() ? partition : null;
        return more;
    }

    private FileReading reading(Partition partition) throws IOException {
        FileReading reading = readings.get(partition);
        if (reading != null) {
            return reading;
        }
        // A parser remembers every origin, and each rotation brings new ones.
        if (origins > MOST_ORIGINS + 2 * partitions.size()) {
            closeReadings((any, its) -> true);
            partitions.values().forEach(any -> any.introduced = null);
            parser = new RecordParser(plan.job(), plan.layout());
            origins = 0;
        } else if (readings.size() == MOST_READINGS) {
            Partition eldest = readings.keySet().iterator().next();
            closeReadings((other, its) -> other.equals(eldest));
        }
        reading = new FileReading(partition.position);
        readings.put(partition, reading);
        if (!reading.origin.equals(partition.introduced)) {
            reading.introduce(parser);
            partition.introduced = reading.origin;
            origins++;
        }
        return reading;
    }

    private void closeReadings(BiPredicate<Partition, FileReading> which) {
        readings.entrySet().removeIf(open -> {
            boolean closes = which.test(open.getKey(), open.getValue());
            if (closes) {
                open.getValue().close();
            }
            return closes;
        });
    }

    private void emit(Partition partition, FileReading reading, Consumer<EventBatch> output) {
        if (batch.size() + batch.rejected() > 0) {
            partition.progress.read(batch, clock.moment(), clock.wall());
            // The order of reading keeps leads short, so no account of them is kept.
            partition.progress.forgetLead();
            batch.setRejectionTime(partition.progress.currentTime(time.standing(), clock.wall()));
            Long missed = batch.size() == 0 ? null : positions.missed.remove(reading.file.entry.log());
            if (missed != null) {
                batch.setMissedUntil(Math.min(batch.time(0), missed));
            }
            output.accept(batch);
            batch.reset(reading.origin);
        }
    }

    /** A file with unread lines is not idle, however long it had been silent. */
    private void advance() {
        if (positions.areSettled()) {
            ProgressReport all = ProgressReport.EMPTY;
            for (Partition partition : partitions.values()) {
                all = all.and(partition.progress.report());
            }
            long least = unread.isEmpty()
                    ? all.least()
                    : Math.min(all.least(), unread.element().time());
            ProgressReport report = new ProgressReport(all.partitions(), least, all.greatest(), least, all.lone());
            Standing standing = progress.update(0, report, 0, clock.moment());
            time.update(new Standing(standing.progress(), standing.progress()));
        }
    }

    /** Absent until there is one, as {@link EventBatch#NO_TIME}. */
    long watermark() {
        return time.watermark();
    }

    /** Where the reading stands: after the last batch that was given out. */
    byte[] save() throws IOException {
        partitions.forEach((position, partition) -> {
            List<Long> times = partition.progress.recentTimes();
            position.recentTimes = times.stream().anyMatch(one -> one > progress.progress()) ? times : List.of();
        });
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(progress.progress());
        positions.write(out);
        return Seal.close(bytes.toByteArray());
    }

    void restore(byte[] saved) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(Seal.open(saved)));
        progress = new GlobalProgress(in.readLong());
        time.update(new Standing(progress.progress(), progress.progress()));
        positions.restore(in);
    }

    @Override
    public void close() {
        closeReadings((any, its) -> true);
        positions.close();
    }
}
