package io.toplog.core.aggregate;

import io.toplog.config.list.Aggregation;
import io.toplog.config.settings.TimeSettings;
import io.toplog.core.bytes.BlockReader;
import io.toplog.core.bytes.BlockWriter;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.measure.Measure;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code top_hits}: each row's best events, as a sort value, a time and a position, at 32 bytes a hit.
 *
 * <p>Sorted hits go by value, then time, then position. Unsorted ones go by position alone, so a full row takes no
 * more from the partition or file that filled it. Either order is total, so the answer does not depend on who read
 * what. A row is a binary heap with its worst hit at the root: an event that does not enter costs one comparison.
 *
 * <p>A row's hits are always the true first ones of its events. One that was filled under a smaller {@code size} has let
 * events go that it now has room for. It is <i>short</i>: nothing behind its worst hit is known to come next, in the row or
 * in any sum with it.
 */
public final class TopHitsMeasure implements Measure {

    /** As a sort field, this stands for the event's time, in whichever field and form the record has it. */
    private static final String EVENT_TIME = TimeSettings.DEFAULT_FIELD;

    /** A position has its part above its offset, so that those of the first state formats read as part 0. */
    private static final int OFFSET_BITS = 44;

    private static final int UNSORTED = -1;
    private static final long[] NO_HITS = {};

    private static final int RANK = 0;
    private static final int TIME = 1;
    private static final int ORIGIN = 2;
    private static final int OFFSET = 3;
    private static final int WIDTH = 4;

    private record HitOrder(int size, int slot, Direction direction, boolean byTime) {}

    private final HitOrder order;
    private final Origins origins = new Origins();
    private final long[] candidate = new long[WIDTH];
    private long[][] heaps = {};
    private int[] sizes = {};
    private long[] totals = {};
    private long heapBytes;

    private TopHitsMeasure(HitOrder order) {
        this.order = order;
    }

    static Supplier<Measure> maker(Aggregation.TopHits hits, FieldLayout layout) {
        HitOrder order = order(hits.size(), hits.sort(), layout::slot);
        return () -> new TopHitsMeasure(order);
    }

    private static HitOrder order(int size, Aggregation.@Nullable Sort sort, ToIntFunction<String> slots) {
        return sort == null
                ? new HitOrder(size, UNSORTED, Direction.ASCENDING, false)
                : new HitOrder(
                        size,
                        slots.applyAsInt(sort.field()),
                        sort.descending() ? Direction.DESCENDING : Direction.ASCENDING,
                        sort.field().equals(EVENT_TIME));
    }

    /** The top {@code size} of the events of two lists together, with the sources that they have there. */
    public static Body.Hits sum(Body.Hits left, Body.Hits right, Aggregation.@Nullable Sort sort, int size) {
        TopHitsMeasure rows = new TopHitsMeasure(order(size, sort, field -> 0));
        rows.grow(2);
        Map<Hit, Hit> sourced = new HashMap<>();
        rows.load(0, left, sourced);
        rows.load(1, right, sourced);
        rows.merge(0, rows, 1);
        return rows.reply(0).replacingHits(hit -> sourced.getOrDefault(hit, hit));
    }

    private void load(int row, Body.Hits list, Map<Hit, Hit> sourced) {
        totals[row] = list.total();
        for (Hit hit : list.hits()) {
            double rank = hit.sort() == null || hit.sort().isNaN()
                    ? Direction.LAST
                    : order.direction().turn(hit.sort());
            propose(rank, hit.time(), origins.number(hit.origin()), position(hit.offset(), hit.part()));
            offer(row, false);
            if (hit.source() != null) {
                sourced.put(hit.withSource(null), hit);
            }
        }
    }

    private boolean isShort(int row) {
        return sizes[row] < order.size() && sizes[row] < totals[row];
    }

    private boolean sorted() {
        return order.slot() != UNSORTED;
    }

    @Override
    public void grow(int rows) {
        int filled = heaps.length;
        heaps = Arrays.copyOf(heaps, rows);
        Arrays.fill(heaps, filled, rows, NO_HITS);
        sizes = Arrays.copyOf(sizes, rows);
        totals = Arrays.copyOf(totals, rows);
    }

    @Override
    public void collect(int row, EventBatch batch, int event) {
        boolean wasShort = isShort(row);
        totals[row]++;
        long time = batch.time(event);
        double rank = Direction.LAST;
        if (order.byTime() && time != EventBatch.NO_TIME) {
            rank = order.direction().turn((double) time);
        } else if (sorted()) {
            rank = order.direction().best(batch.column(order.slot()), event);
        }
        propose(rank, time, origins.number(batch.origin()), position(batch.offset(event), batch.part(event)));
        offer(row, wasShort);
    }

    @Override
    public void merge(int row, Measure other, int otherRow) {
        TopHitsMeasure from = (TopHitsMeasure) other;
        boolean wasShort = isShort(row);
        totals[row] += from.totals[otherRow];
        for (int node = 0; node < from.sizes[otherRow]; node++) {
            propose(from, otherRow, node);
            offer(row, wasShort);
        }
        if (from.isShort(otherRow)) {
            while (sizes[row] > 0 && (from.sizes[otherRow] == 0 || isWorstBehind(row, from, otherRow))) {
                propose(this, row, --sizes[row]);
                replaceWorst(heaps[row], sizes[row]);
            }
        }
    }

    private boolean isWorstBehind(int row, TopHitsMeasure other, int otherRow) {
        propose(other, otherRow, 0);
        return compare(heaps[row], 0, candidate, 0) > 0;
    }

    private void propose(TopHitsMeasure from, int row, int node) {
        long[] hits = from.heaps[row];
        int at = node * WIDTH;
        propose(
                rank(hits, at),
                hits[at + TIME],
                origins.number(from.origins.get(hits[at + ORIGIN])),
                hits[at + OFFSET]);
    }

    private void propose(double rank, long time, int origin, long offset) {
        candidate[RANK] = Double.doubleToRawLongBits(rank);
        candidate[TIME] = time;
        candidate[ORIGIN] = origin;
        candidate[OFFSET] = offset;
    }

    private void offer(int row, boolean wasShort) {
        if (sizes[row] < order.size()) {
            if (!wasShort || beatsWorst(row)) {
                append(row);
            }
        } else if (beatsWorst(row)) {
            replaceWorst(heaps[row], sizes[row]);
        }
    }

    private boolean beatsWorst(int row) {
        return sizes[row] > 0 && compare(candidate, 0, heaps[row], 0) < 0;
    }

    private void append(int row) {
        int node = sizes[row]++;
        long[] heap = heaps[row];
        if (node * WIDTH == heap.length) {
            heapBytes -= node == 0 ? 0 : Footprint.array(heap.length, Long.BYTES);
            heap = Arrays.copyOf(heap, Math.min(order.size(), 2 * node + 1) * WIDTH);
            heaps[row] = heap;
            heapBytes += Footprint.array(heap.length, Long.BYTES);
        }
        while (node > 0 && compare(candidate, 0, heap, (node - 1) / 2 * WIDTH) > 0) {
            int parent = (node - 1) / 2;
            System.arraycopy(heap, parent * WIDTH, heap, node * WIDTH, WIDTH);
            node = parent;
        }
        System.arraycopy(candidate, 0, heap, node * WIDTH, WIDTH);
    }

    private void replaceWorst(long[] heap, int size) {
        int node = 0;
        for (int child = 1; child < size; child = 2 * node + 1) {
            if (child + 1 < size && compare(heap, (child + 1) * WIDTH, heap, child * WIDTH) > 0) {
                child++;
            }
            if (compare(heap, child * WIDTH, candidate, 0) <= 0) {
                break;
            }
            System.arraycopy(heap, child * WIDTH, heap, node * WIDTH, WIDTH);
            node = child;
        }
        System.arraycopy(candidate, 0, heap, node * WIDTH, WIDTH);
    }

    /** Negative when the left hit is the better. */
    private int compare(long[] left, int at, long[] right, int other) {
        if (left[at + RANK] != right[other + RANK]) {
            return Double.compare(rank(left, at), rank(right, other));
        }
        if (sorted() && left[at + TIME] != right[other + TIME]) {
            return Long.compare(left[at + TIME], right[other + TIME]);
        }
        if (left[at + ORIGIN] != right[other + ORIGIN]) {
            return origins.compare(left[at + ORIGIN], right[other + ORIGIN]);
        }
        return Long.compareUnsigned(
                Long.rotateRight(left[at + OFFSET], OFFSET_BITS), Long.rotateRight(right[other + OFFSET], OFFSET_BITS));
    }

    private static long position(long offset, int part) {
        return offset | (long) part << OFFSET_BITS;
    }

    private static double rank(long[] hits, int at) {
        return Double.longBitsToDouble(hits[at + RANK]);
    }

    @Override
    public Measure pick(int[] rows, int room) {
        return Measure.pickByMerging(this, rows, room, new TopHitsMeasure(order));
    }

    /** Each time is written as its difference from the one before, which is small within a window. */
    @Override
    public void write(int[] rows, BlockWriter out) {
        origins.write(out);
        long previous = 0;
        for (int row : rows) {
            out.writeCount(totals[row]);
            out.writeCount(sizes[row]);
            long[] hits = heaps[row];
            for (int at = 0; at < sizes[row] * WIDTH; at += WIDTH) {
                MeasureNumbers.write(rank(hits, at), out);
                out.writeCount(MeasureNumbers.foldSign(hits[at + TIME] - previous));
                previous = hits[at + TIME];
                out.writeCount(hits[at + ORIGIN]);
                out.writeCount(hits[at + OFFSET]);
            }
        }
    }

    @Override
    public void read(int rows, BlockReader in) {
        origins.read(in);
        long time = 0;
        for (int row = 0; row < rows; row++) {
            totals[row] = in.readCount();
            for (int left = in.readSize(); left > 0; left--) {
                double rank = MeasureNumbers.read(in);
                time += MeasureNumbers.unfoldSign(in.readCount());
                propose(rank, time, in.readSize(), in.readCount());
                offer(row, false);
            }
        }
    }

    @Override
    public Body.Hits reply(int row) {
        long[] heap = heaps[row];
        List<Hit> hits = IntStream.range(0, sizes[row])
                .mapToObj(node -> node * WIDTH)
                .sorted((left, right) -> compare(heap, left, heap, right))
                .map(at -> hit(heap, at))
                .toList();
        return Body.Hits.of(totals[row], hits, order.size());
    }

    private Hit hit(long[] heap, int at) {
        double value = order.direction().turn(rank(heap, at));
        Double sort = sorted() ? Double.valueOf(Double.isFinite(value) ? value : Double.NaN) : null;
        long position = heap[at + OFFSET];
        return new Hit(
                heap[at + TIME],
                origins.get(heap[at + ORIGIN]),
                position & ((1L << OFFSET_BITS) - 1),
                (int) (position >>> OFFSET_BITS),
                sort,
                null);
    }

    @Override
    public long bytes() {
        return 4L * Footprint.OBJECT
                + Footprint.array(heaps.length, Footprint.REFERENCE + Integer.BYTES + Long.BYTES)
                + heapBytes
                + origins.bytes();
    }
}
