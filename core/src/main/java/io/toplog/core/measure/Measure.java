package io.toplog.core.measure;

import io.toplog.core.bytes.BlockReader;
import io.toplog.core.bytes.BlockWriter;
import io.toplog.core.event.EventBatch;
import io.toplog.core.result.Measured;
import java.util.Optional;
import java.util.function.Function;

/** One sub-aggregation's values for all the rows of one table. A row starts empty. */
public interface Measure {
    /** The most values of which a cardinality or a percentile is exact. Their array is then about as large as a sketch. */
    int RAW_LIMIT = 768;

    /** Makes room for this many rows in all. */
    void grow(int rows);

    void collect(int row, EventBatch batch, int event);

    /** Adds a row of another table's measure of the same kind, and neither keeps nor changes anything of it. */
    void merge(int row, Measure other, int otherRow);

    /**
     * A measure of these rows, in this order, with room for {@code room}. It may share objects with this one, so the
     * caller goes on changing one of the two at most, and is done with the other by then.
     */
    Measure pick(int[] rows, int room);

    /** {@link #pick} for measures whose rows are cheap to merge. */
    static Measure pickByMerging(Measure source, int[] rows, int room, Measure empty) {
        empty.grow(room);
        for (int row = 0; row < rows.length; row++) {
            empty.merge(row, source, rows[row]);
        }
        return empty;
    }

    /** The bytes are part of the state format, and must read back under another {@code size} or {@code capacity}. */
    void write(int[] rows, BlockWriter out);

    /** Fills the first {@code rows} rows of a new measure. */
    void read(int rows, BlockReader in);

    Measured reply(int row);

    /** Takes these keys out of the lists that are nested in the row. */
    default void erase(int row, Function<byte[], Optional<String>> unwanted) {}

    /** Heap in use. This is asked often, so it takes constant time. */
    long bytes();
}
