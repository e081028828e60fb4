package io.toplog.core.columns;

import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Rejections;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Makes one {@link EventBlock} of the batches of one origin. */
public final class BlockBuilder {

    private static final long MINUTE = BlockOutline.MINUTE;

    private static final int WITNESSES = 64;

    private final List<String> fields;
    private final List<CodedColumn.Coder> coders;
    private final Map<Long, Long> rejectedAt = new HashMap<>();
    private long[] times = {};
    private long[] offsets = {};
    private long[] parts = {};
    private int size;
    private long timeless;

    /** The fields are the columns of the batches. */
    public BlockBuilder(List<String> fields) {
        this.fields = fields;
        coders = Stream.generate(CodedColumn.Coder::new).limit(fields.size()).toList();
    }

    /** Adds the events from {@code from} to {@code to}. Those that nobody will look at need no values. */
    public void add(EventBatch batch, int from, int to, boolean withValues) {
        if (size + to - from > times.length) {
            times = Arrays.copyOf(times, 2 * (size + to - from));
            offsets = Arrays.copyOf(offsets, times.length);
            parts = Arrays.copyOf(parts, times.length);
        }
        for (int slot = 0; withValues && slot < coders.size(); slot++) {
            coders.get(slot).add(batch.column(slot), from, to, size);
        }
        for (int event = from; event < to; event++) {
            times[size] = batch.time(event);
            parts[size] = batch.part(event);
            offsets[size++] = batch.offset(event);
        }
    }

    /** Tallies the batch's rejected records, once its events have been added. */
    public void addRejections(EventBatch batch) {
        batch.setRejectionTime(size == 0 ? EventBatch.NO_TIME : times[size - 1]);
        for (int rejection = 0; rejection < batch.rejected(); rejection++) {
            if (!Rejections.isFault(batch.rejectedReason(rejection))) {
                continue;
            }
            long time = batch.rejectionTime(rejection);
            if (time == EventBatch.NO_TIME) {
                timeless++;
            } else {
                rejectedAt.merge(time - time % MINUTE, 1L, Long::sum);
            }
        }
    }

    public int size() {
        return size;
    }

    /** The offset of the last event; there must be one. */
    public long lastOffset() {
        return offsets[size - 1];
    }

    /** Heap in use for the values that differ. */
    public long valueBytes() {
        return coders.stream().mapToLong(CodedColumn.Coder::bytes).sum();
    }

    public EventBlock finish() {
        Map<String, CodedColumn> columns = new LinkedHashMap<>();
        for (int slot = 0; slot < coders.size(); slot++) {
            columns.put(fields.get(slot), coders.get(slot).finish(size));
        }
        LongSummaryStatistics spread = Arrays.stream(times, 0, size).summaryStatistics();
        Interval span = size == 0 ? new Interval(0, 0) : new Interval(spread.getMin(), spread.getMax() + 1);
        Spans seen = span.length() < Spans.LONG_SILENCE
                ? Spans.of(span.widenedTo(MINUTE))
                : Spans.of(Arrays.stream(times, 0, size)
                                .map(time -> time - time % MINUTE)
                                .distinct()
                                .mapToObj(minute -> new Interval(minute, minute + MINUTE)))
                        .bridged();

        return new EventBlock(
                size,
                PackedLongs.of(times, size),
                PackedLongs.of(offsets, size),
                PackedLongs.of(parts, size),
                columns,
                span,
                new BlockOutline(seen, firstTime(), rejectedAt, timeless));
    }

    /** That of the first event which is in line with those behind it. A straggler says nothing of where its origin begins. */
    private OptionalLong firstTime() {
        long[] sorted =
                Arrays.stream(times, 0, Math.min(size, WITNESSES)).sorted().toArray();
        if (sorted.length == 0) {
            return OptionalLong.empty();
        }
        long middle = sorted[sorted.length / 2];
        long tolerance = Math.max(MINUTE, 8 * (sorted[sorted.length * 3 / 4] - middle));
        return Arrays.stream(times, 0, sorted.length)
                .filter(time -> time >= middle - tolerance)
                .findFirst();
    }
}
