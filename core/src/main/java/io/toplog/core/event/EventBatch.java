package io.toplog.core.event;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A run of parsed records from one partition or file, column by column.
 *
 * <p>The source owns the batch and refills it as soon as the next operator returns, so nothing may keep it, and it
 * never leaves the operator chain.
 */
public final class EventBatch {

    /** The most records, accepted and rejected, that a batch holds. */
    public static final int CAPACITY = 1024;

    /** The time of events in a job that needs none, and of rejected records before any time is known. */
    public static final long NO_TIME = Long.MIN_VALUE;

    private static final int FULL_BYTES = 1 << 20;

    private final Column[] columns;
    private final long[] times = new long[CAPACITY];
    private final long[] offsets = new long[CAPACITY];
    private final String[] reasons = new String[CAPACITY];
    private final long[] rejectedOffsets = new long[CAPACITY];
    private final int[] eventsBeforeRejection = new int[CAPACITY];
    private final int[] parts = new int[CAPACITY];
    private boolean anyPart;
    private final BitSet unvouched = new BitSet();
    private int size;
    private int rejected;
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;
    private Origin origin = new Origin.File("");
    private long rejectionTime = NO_TIME;
    private long missedUntil = NO_TIME;
    private final List<String> sampleFields = new ArrayList<>();

    public EventBatch(int columnCount) {
        columns = new Column[columnCount];
        Arrays.setAll(columns, slot -> new Column(CAPACITY));
    }

    /** Empties the batch, for records from {@code origin}. */
    public void reset(Origin origin) {
        this.origin = origin;
        size = 0;
        rejected = 0;
        earliest = Long.MAX_VALUE;
        latest = Long.MIN_VALUE;
        rejectionTime = NO_TIME;
        missedUntil = NO_TIME;
        sampleFields.clear();
        unvouched.clear();
        if (anyPart) {
            Arrays.fill(parts, 0);
            anyPart = false;
        }
        discard();
    }

    public boolean isFull() {
        if (size + rejected == CAPACITY) {
            return true;
        }
        for (Column column : columns) {
            if (column.usedBytes() > FULL_BYTES) {
                return true;
            }
        }
        return false;
    }

    /** Makes an event of the values that were added to the columns since the last record. */
    public void accept(long time, long offset) {
        for (Column column : columns) {
            column.accept(size);
        }
        earliest = Math.min(earliest, time);
        latest = Math.max(latest, time);
        times[size] = time;
        offsets[size++] = offset;
    }

    /** Drops the values that were added since the last record, and tallies it under one of a fixed set of reasons. */
    public void reject(String reason, long offset) {
        discard();
        reasons[rejected] = reason;
        eventsBeforeRejection[rejected] = size;
        rejectedOffsets[rejected++] = offset;
    }

    /** Drops the values that were added since the last record. */
    public void discard() {
        for (Column column : columns) {
            column.discard(size);
        }
    }

    /** Notes that the last event had an address to ban by, which was withheld as the job does not vouch for it. */
    public void markUnvouched() {
        unvouched.set(size - 1);
    }

    /** Notes that the last event's record is not the first at its offset. */
    public void setPart(int part) {
        parts[size - 1] = part;
        anyPart = true;
    }

    /** How many records come before the event's in its Kafka value or line. */
    public int part(int event) {
        return parts[event];
    }

    /** The first such event from this one on, or -1. */
    public int nextUnvouched(int event) {
        return unvouched.nextSetBit(event);
    }

    /** The number of accepted events. */
    public int size() {
        return size;
    }

    /** The column of the field that {@link FieldLayout#slot} put there. */
    public Column column(int slot) {
        return columns[slot];
    }

    /** Milliseconds since the epoch. */
    public long time(int event) {
        return times[event];
    }

    /** The least of the events' times, if there are any. */
    public long earliest() {
        return earliest;
    }

    /** The greatest of the events' times, if there are any. */
    public long latest() {
        return latest;
    }

    /** Where the event is in its {@link #origin}. */
    public long offset(int event) {
        return offsets[event];
    }

    public Origin origin() {
        return origin;
    }

    public int rejected() {
        return rejected;
    }

    public String rejectedReason(int rejection) {
        return reasons[rejection];
    }

    public long rejectedOffset(int rejection) {
        return rejectedOffsets[rejection];
    }

    /**
     * The time under which a rejected record is tallied, as it may have none of its own. It is the middle one of three
     * events beside it, so that one stray does not decide.
     */
    public long rejectionTime(int rejection) {
        if (rejectionTime == NO_TIME || size < 3) {
            return rejectionTime;
        }
        int first = Math.max(0, Math.min(eventsBeforeRejection[rejection] - 2, size - 3));
        long one = times[first];
        long other = times[first + 1];
        return Math.max(Math.min(one, other), Math.min(Math.max(one, other), times[first + 2]));
    }

    /** Gives rejected records a time: this one, if the batch has too few events to tell. */
    public void setRejectionTime(long time) {
        rejectionTime = time;
    }

    /** The origin had events up to this time that the job did not read, so windows that start by then are partial. */
    public long missedUntil() {
        return missedUntil;
    }

    public void setMissedUntil(long time) {
        missedUntil = time;
    }

    /** Filled in a parser's first batch only: the names of all fields that its first records have. */
    public List<String> sampleFields() {
        return sampleFields;
    }
}
