package io.toplog.core.aggregate;

import io.toplog.core.bytes.BlockReader;
import io.toplog.core.bytes.BlockWriter;
import io.toplog.core.event.EventBatch;
import io.toplog.core.filter.EventFilter;
import io.toplog.core.measure.Measure;
import io.toplog.core.measure.Statistic;
import java.util.Arrays;

/** {@code ratio}: the share of a row's events that pass a filter, at 16 bytes a row. */
final class Ratio implements Statistic {
    private final EventFilter filter;
    /** For each row, the events that passed and all events. */
    private long[] cells = {};

    Ratio(EventFilter filter) {
        this.filter = filter;
    }

    @Override
    public void grow(int rows) {
        cells = Arrays.copyOf(cells, Math.multiplyExact(rows, 2));
    }

    @Override
    public void collect(int row, EventBatch batch, int event) {
        cells[2 * row] += filter.matches(batch, event) ? 1 : 0;
        cells[2 * row + 1]++;
    }

    @Override
    public void merge(int row, Measure other, int otherRow) {
        long[] from = ((Ratio) other).cells;
        cells[2 * row] += from[2 * otherRow];
        cells[2 * row + 1] += from[2 * otherRow + 1];
    }

    @Override
    public Measure pick(int[] rows, int room) {
        return Measure.pickByMerging(this, rows, room, new Ratio(filter));
    }

    @Override
    public void write(int[] rows, BlockWriter out) {
        for (int row : rows) {
            out.writeCount(cells[2 * row]);
            out.writeCount(cells[2 * row + 1]);
        }
    }

    @Override
    public void read(int rows, BlockReader in) {
        for (int cell = 0; cell < 2 * rows; cell++) {
            cells[cell] = in.readCount();
        }
    }

    @Override
    public Blend blend() {
        return Blend.BETWEEN;
    }

    @Override
    public double value(int row, double percent) {
        return (double) cells[2 * row] / (double) cells[2 * row + 1];
    }

    @Override
    public long bytes() {
        return Footprint.OBJECT + Footprint.array(cells.length, Long.BYTES);
    }
}
