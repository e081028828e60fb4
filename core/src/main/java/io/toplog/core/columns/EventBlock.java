package io.toplog.core.columns;

import static java.util.Objects.requireNonNull;

import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Events that follow each other in one partition or file. It never changes, so threads share it. */
public final class EventBlock {

    /** Which values events must not show. */
    public interface Censor {
        /** Whether this value of this field is unwanted in an event of this time. If so, it is at all earlier times. */
        boolean takes(String field, String value, long time);
    }

    private final int size;
    private final PackedLongs times;
    private final PackedLongs offsets;
    private final PackedLongs parts;
    private final Map<String, CodedColumn> columns;
    private final Interval span;
    private final BlockOutline outline;

    EventBlock(
            int size,
            PackedLongs times,
            PackedLongs offsets,
            PackedLongs parts,
            Map<String, CodedColumn> columns,
            Interval span,
            BlockOutline outline) {
        this.size = size;
        this.times = times;
        this.offsets = offsets;
        this.parts = parts;
        this.columns = columns;
        this.span = span;
        this.outline = outline;
    }

    public int size() {
        return size;
    }

    public long time(int row) {
        return times.get(row);
    }

    /** Where the event's record is in its origin. The events of one record are in one block. */
    public long offset(int row) {
        return offsets.get(row);
    }

    /** How many records come before the event's at its offset. */
    public int part(int row) {
        return (int) parts.get(row);
    }

    /** From the earliest event to just after the latest. */
    public Interval span() {
        return span;
    }

    public BlockOutline outline() {
        return outline;
    }

    public Set<String> fields() {
        return columns.keySet();
    }

    public CodedColumn column(String field) {
        return requireNonNull(columns.get(field), field);
    }

    /** The same events with one more field. */
    public EventBlock with(String field, CodedColumn column) {
        Map<String, CodedColumn> more = new LinkedHashMap<>(columns);
        more.put(field, column);
        return new EventBlock(size, times, offsets, parts, more, span, outline);
    }

    /** The same events without the unwanted values of these fields. */
    public EventBlock without(Set<String> fields, Censor censor) {
        Map<String, CodedColumn> rest = new LinkedHashMap<>(columns);
        for (String field : fields) {
            rest.put(
                    field,
                    column(field)
                            .without(
                                    size,
                                    value -> censor.takes(field, value, span.start()),
                                    (value, row) -> censor.takes(field, value, time(row))));
        }
        return new EventBlock(size, times, offsets, parts, rest, span, outline);
    }

    /** These events and then those of a block with the same fields. */
    public EventBlock then(EventBlock next, Origin origin) {
        List<String> fields = List.copyOf(fields());
        BlockBuilder both = new BlockBuilder(fields);
        EventBatch batch = new EventBatch(fields.size());
        for (EventBlock block : List.of(this, next)) {
            int[] rows = block.allRows();
            for (int done = 0; done < rows.length; done += batch.size()) {
                block.fill(batch, origin, fields, rows, done, rows.length);
                both.add(batch, 0, batch.size(), true);
            }
        }
        EventBlock joined = both.finish();
        return new EventBlock(
                joined.size,
                joined.times,
                joined.offsets,
                joined.parts,
                joined.columns,
                joined.span,
                outline.then(next.outline));
    }

    public int[] allRows() {
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
        return rows;
    }

    /** Those of these rows whose events are of this time. */
    public int[] within(Spans time, int[] rows) {
        if (time.contains(span)) {
            return rows;
        }
        long[] edges = time.within(span).parts().stream()
                .flatMapToLong(part -> LongStream.of(part.start(), part.end()))
                .toArray();
        int[] inside = new int[edges.length == 0 ? 0 : rows.length];
        int count = 0;
        for (int index = 0; index < inside.length; index++) {
            int found = Arrays.binarySearch(edges, time(rows[index]));
            inside[count] = rows[index];
            count += (found < 0 ? -found - 1 : found + 1) & 1;
        }
        return Arrays.copyOf(inside, count);
    }

    /** Puts as many of the rows from {@code from} to {@code to} into the batch as it holds. */
    void fill(EventBatch batch, Origin origin, List<String> fields, int[] rows, int from, int to) {
        CodedColumn[] sources = fields.stream().map(this::column).toArray(CodedColumn[]::new);
        batch.reset(origin);
        for (int index = from; index < to && !batch.isFull(); index++) {
            for (int slot = 0; slot < sources.length; slot++) {
                sources[slot].copy(rows[index], batch.column(slot));
            }
            batch.accept(time(rows[index]), offset(rows[index]));
            if (part(rows[index]) > 0) {
                batch.setPart(part(rows[index]));
            }
        }
    }

    /** Heap in use. */
    public long bytes() {
        return times.bytes()
                + offsets.bytes()
                + parts.bytes()
                + columns.values().stream().mapToLong(CodedColumn::bytes).sum();
    }
}
