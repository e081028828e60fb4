package io.toplog.config.address;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.Stream;

/**
 * CIDR ranges in order, without those that lie inside others, so that only one can hold an address. It answers in
 * logarithmic time, and is compact, as a job takes it to every task.
 */
public final class AddressRanges extends AbstractList<Cidr> implements RandomAccess, Serializable {
    /** A range comes before those inside it. */
    public static final Comparator<Cidr> ORDER = Comparator.comparing(Cidr::high, Long::compareUnsigned)
            .thenComparing(Cidr::low, Long::compareUnsigned)
            .thenComparingInt(Cidr::bits);

    public static final AddressRanges NONE = of(List.of());

    private static final long serialVersionUID = 1L;

    private final long[] highs;
    private final long[] lows;
    private final short[] bits;

    private AddressRanges(List<Cidr> outermost) {
        highs = outermost.stream().mapToLong(Cidr::high).toArray();
        lows = outermost.stream().mapToLong(Cidr::low).toArray();
        bits = new short[highs.length];
        for (int index = 0; index < bits.length; index++) {
            bits[index] = (short) outermost.get(index).bits();
        }
    }

    public static AddressRanges of(Collection<Cidr> ranges) {
        if (ranges instanceof AddressRanges ready) {
            return ready;
        }
        List<Cidr> outermost = new ArrayList<>();
        ranges.stream()
                .map(range -> new Cidr(
                        range.high() & AddressParser.mask(range.bits()),
                        range.low() & AddressParser.mask(range.bits() - Long.SIZE),
                        range.bits()))
                .sorted(ORDER)
                .forEachOrdered(range -> {
                    if (outermost.isEmpty() || !Networks.contains(outermost.get(outermost.size() - 1), range)) {
                        outermost.add(range);
                    }
                });
        return new AddressRanges(outermost);
    }

    public AddressRanges plus(Collection<Cidr> more) {
        return isEmpty()
                ? of(more)
                : more.isEmpty()
                        ? this
                        : of(Stream.concat(stream(), more.stream()).toList());
    }

    @Override
    public Cidr get(int index) {
        return new Cidr(highs[index], lows[index], bits[index]);
    }

    @Override
    public int size() {
        return bits.length;
    }

    /** Whether a range holds the address that was read last. */
    public boolean holds(AddressParser address) {
        return find(address.high(), address.low()) >= 0;
    }

    /** Whether one range holds all of this one. */
    public boolean holds(Cidr range) {
        int found = find(range.high(), range.low());
        return found >= 0 && bits[found] <= range.bits();
    }

    /** Those that have an address in common with this range: one around it, or any number inside it. */
    public List<Cidr> overlapping(Cidr range) {
        int found = find(range.high(), range.low());
        int first = found >= 0 ? found : -found - 1;
        int end = found >= 0 ? first + 1 : first;
        while (end < size() && Networks.contains(range, get(end))) {
            end++;
        }
        return subList(first, end);
    }

    /** The fewest ranges that cover what these leave of a range. */
    public List<Cidr> leftOf(Cidr range) {
        if (holds(range)) {
            return List.of();
        }
        if (overlapping(range).isEmpty()) {
            return List.of(range);
        }
        int half = range.bits() + 1;
        Cidr upper = new Cidr(
                range.high() | (half <= Long.SIZE ? 1L << (Long.SIZE - half) : 0),
                range.low() | (half > Long.SIZE ? 1L << (2 * Long.SIZE - half) : 0),
                half);
        List<Cidr> left = new ArrayList<>(leftOf(new Cidr(range.high(), range.low(), half)));
        left.addAll(leftOf(upper));
        return left;
    }

    /** The range that holds an address or, as in any binary search, minus one minus the place where that would be. */
    private int find(long high, long low) {
        int from = 0;
        int to = bits.length;
        while (from < to) {
            int middle = (from + to) >>> 1;
            int order = Long.compareUnsigned(high & AddressParser.mask(bits[middle]), highs[middle]);
            if (order == 0) {
                order = Long.compareUnsigned(low & AddressParser.mask(bits[middle] - Long.SIZE), lows[middle]);
            }
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                to = middle;
            } else {
                from = middle + 1;
            }
        }
        return -from - 1;
    }
}
