package io.toplog.core.aggregate;

import io.toplog.core.bytes.BlockReader;
import io.toplog.core.bytes.BlockWriter;
import io.toplog.core.measure.Measure;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A measure whose rows hold raw 64-bit items while they have few, and a sketch once they have many.
 *
 * <p>Most rows see an event or two before they are sent on, and a sketch costs far more than that to make, write and
 * merge. So one item lies in a flat column, several lie in an array of the row's own, and small answers are exact. An
 * item is never 0, which marks a free place.
 *
 * @param <S> the sketch
 */
abstract class Sketched<S> implements Measure {

    private static final int SKETCHED = Integer.MAX_VALUE;
    private static final int FIRST_PLACES = 4;

    static {
        SketchLibrary.load();
    }

    private final Class<S> type;
    private int[] sizes = {};
    private long[] singles = {};

    /** A row's array or sketch. */
    private @Nullable Object[] holders = {};

    private long heldBytes;

    Sketched(Class<S> type) {
        this.type = type;
    }

    abstract Sketched<S> empty();

    /** Whether an item that comes again is dropped. */
    abstract boolean distinct();

    abstract void writeItem(long item, BlockWriter out);

    abstract long readItem(BlockReader in);

    abstract S newSketch();

    abstract void update(S sketch, long item);

    abstract void mergeSketch(S sketch, S other);

    abstract byte[] encode(S sketch);

    abstract S decode(byte[] bytes);

    /** Heap in use, in constant time. */
    abstract long footprint(S sketch);

    final boolean isSketched(int row) {
        return sizes[row] == SKETCHED;
    }

    final S sketch(int row) {
        return type.cast(Objects.requireNonNull(holders[row]));
    }

    private long[] places(int row) {
        return (long[]) Objects.requireNonNull(holders[row]);
    }

    /** The items of a row that has no sketch. */
    final long[] items(int row) {
        if (sizes[row] == 1) {
            return new long[] {singles[row]};
        }
        long[] items = new long[sizes[row]];
        for (int place = 0, filled = 0; filled < items.length; place++) {
            long item = places(row)[place];
            if (item != 0) {
                items[filled++] = item;
            }
        }
        return items;
    }

    /** How many {@link #items} there are. */
    final int itemCount(int row) {
        return sizes[row];
    }

    final void add(int row, long item) {
        int size = sizes[row];
        if (size == SKETCHED) {
            S sketch = sketch(row);
            heldBytes -= footprint(sketch);
            update(sketch, item);
            heldBytes += footprint(sketch);
        } else if (size > 1) {
            addToArray(row, item);
        } else if (size == 0) {
            singles[row] = item;
            sizes[row] = 1;
        } else if (!distinct() || item != singles[row]) {
            long[] places = new long[FIRST_PLACES];
            put(places, 0, singles[row]);
            put(places, 1, item);
            hold(row, places, 2);
        }
    }

    private void addToArray(int row, long item) {
        long[] places = places(row);
        if (!put(places, sizes[row], item)) {
            return;
        }
        int size = ++sizes[row];
        if (size > RAW_LIMIT) {
            promote(row);
        } else if (isCrowded(size, places.length)) {
            long[] larger = new long[2 * places.length];
            int moved = 0;
            for (long kept : places) {
                if (kept != 0) {
                    put(larger, moved++, kept);
                }
            }
            hold(row, larger, size);
        }
    }

    /** An array always has a free place. Distinct items are hashes, so theirs is a table with open addressing. */
    private boolean put(long[] places, int size, long item) {
        int place = size;
        if (distinct()) {
            int mask = places.length - 1;
            for (place = (int) item & mask; places[place] != 0; place = (place + 1) & mask) {
                if (places[place] == item) {
                    return false;
                }
            }
        }
        places[place] = item;
        return true;
    }

    private static boolean isCrowded(int size, int places) {
        return size > places / 4 * 3;
    }

    private void promote(int row) {
        S sketch = newSketch();
        for (long item : items(row)) {
            update(sketch, item);
        }
        hold(row, sketch, SKETCHED);
    }

    private void hold(int row, @Nullable Object holder, int size) {
        heldBytes -= heldBy(row);
        holders[row] = holder;
        sizes[row] = size;
        heldBytes += heldBy(row);
    }

    private long heldBy(int row) {
        if (sizes[row] <= 1) {
            return 0;
        }
        return isSketched(row) ? footprint(sketch(row)) : Footprint.array(places(row).length, Long.BYTES);
    }

    @Override
    public final void grow(int rows) {
        sizes = Arrays.copyOf(sizes, rows);
        singles = Arrays.copyOf(singles, rows);
        holders = Arrays.copyOf(holders, rows);
    }

    @Override
    public final void merge(int row, Measure other, int otherRow) {
        Sketched<?> from = (Sketched<?>) other;
        int size = from.sizes[otherRow];
        if (size == 1) {
            add(row, from.singles[otherRow]);
        } else if (size == SKETCHED) {
            if (!isSketched(row)) {
                promote(row);
            }
            heldBytes -= heldBy(row);
            mergeSketch(sketch(row), type.cast(from.sketch(otherRow)));
            heldBytes += heldBy(row);
        } else if (size > 1 && sizes[row] == 0) {
            hold(row, from.places(otherRow).clone(), size);
        } else if (size > 1) {
            for (long item : from.places(otherRow)) {
                if (item != 0) {
                    add(row, item);
                }
            }
        }
    }

    @Override
    public final Measure pick(int[] rows, int room) {
        Sketched<S> picked = empty();
        picked.grow(room);
        for (int row = 0; row < rows.length; row++) {
            picked.singles[row] = singles[rows[row]];
            picked.hold(row, holders[rows[row]], sizes[rows[row]]);
        }
        return picked;
    }

    /** For each row, one more than its number of items and then the items; or 0 and the sketch. */
    @Override
    public final void write(int[] rows, BlockWriter out) {
        for (int row : rows) {
            out.writeCount(isSketched(row) ? 0 : sizes[row] + 1);
            if (isSketched(row)) {
                out.writeBytes(encode(sketch(row)));
            } else if (sizes[row] == 1) {
                writeItem(singles[row], out);
            } else if (sizes[row] > 1) {
                for (long item : places(row)) {
                    if (item != 0) {
                        writeItem(item, out);
                    }
                }
            }
        }
    }

    @Override
    public final void read(int rows, BlockReader in) {
        for (int row = 0; row < rows; row++) {
            int header = in.readSize();
            if (header == 0) {
                hold(row, decode(in.readBytes()), SKETCHED);
            } else if (header == 2) {
                add(row, readItem(in));
            } else if (header > 2) {
                readArray(row, header - 1, in);
            }
        }
    }

    private void readArray(int row, int size, BlockReader in) {
        int length = FIRST_PLACES;
        while (isCrowded(size, length)) {
            length *= 2;
        }
        long[] places = new long[length];
        for (int item = 0; item < size; item++) {
            put(places, item, readItem(in));
        }
        hold(row, places, size);
    }

    @Override
    public final long bytes() {
        return 2L * Footprint.OBJECT
                + Footprint.array(sizes.length, Integer.BYTES + Long.BYTES + Footprint.REFERENCE)
                + heldBytes;
    }
}
