package io.toplog.core.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.core.count.Counter;
import io.toplog.core.count.KeyGroup;
import io.toplog.core.count.RowShape;
import io.toplog.core.event.Column;
import io.toplog.core.event.NumberTally;
import io.toplog.core.event.Numbers;
import io.toplog.core.filter.Condition;
import io.toplog.core.select.Selector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One field of a block. Each event has the code of an entry, which stands for all its values, so whatever is asked of a
 * value is asked once for all the events that have it. Entries need not differ.
 */
public final class CodedColumn {

    /** The code of events without a value. */
    static final int NONE = 0;

    // UTF-8 has neither byte.
    private static final byte NO_VALUE = (byte) 0xFE;
    private static final byte BETWEEN = (byte) 0xFF;

    private final PackedLongs codes;
    private final byte[] text;
    private final int[] starts;

    /** Each entry but {@link #NONE} has one value. */
    private final boolean plain;

    private CodedColumn(PackedLongs codes, int entries, IntFunction<byte[]> entry, boolean plain) {
        this.codes = codes;
        this.plain = plain;
        starts = new int[entries + 1];
        byte[] all = new byte[16 * entries];
        for (int code = 0; code < entries; code++) {
            byte[] next = entry.apply(code);
            starts[code + 1] = starts[code] + next.length;
            if (starts[code + 1] > all.length) {
                all = Arrays.copyOf(all, 2 * starts[code + 1]);
            }
            System.arraycopy(next, 0, all, starts[code], next.length);
        }
        text = Arrays.copyOf(all, starts[entries]);
    }

    int entries() {
        return starts.length - 1;
    }

    /** Whether all events with a value have just one. */
    boolean isPlain() {
        return plain;
    }

    int code(int row) {
        return (int) codes.get(row);
    }

    /** Whether any event has a value, as far as can be told without looking at each. */
    public boolean hasValues() {
        return entries() > 1;
    }

    /** What these rows have of numbers. */
    public NumberTally numbers(String field, int[] rows) {
        BitSet others = new BitSet();
        boolean anyNumber = false;
        Condition isOther = (bytes, offset, length) ->
                Double.isNaN(Numbers.parse(bytes, offset, length)) && !NumberTally.isNone(bytes, offset, length);
        Condition isNumber = (bytes, offset, length) -> !Double.isNaN(Numbers.parse(bytes, offset, length));
        for (int code = 0; code < entries(); code++) {
            if (anyValue(code, isOther)) {
                others.set(code);
            }
            anyNumber = anyNumber || anyValue(code, isNumber);
        }
        return new NumberTally(
                field,
                anyNumber,
                others.isEmpty()
                        ? 0
                        : Arrays.stream(rows)
                                .filter(row -> others.get(code(row)))
                                .count());
    }

    private boolean isEmpty(int code) {
        return code == NONE || (!plain && starts[code] < starts[code + 1] && text[starts[code]] == NO_VALUE);
    }

    private int endOfValue(int from, int end) {
        int at = plain ? end : from;
        while (at < end && text[at] != BETWEEN) {
            at++;
        }
        return at;
    }

    boolean anyValue(int code, Condition condition) {
        if (isEmpty(code)) {
            return false;
        }
        for (int from = starts[code], to; from <= starts[code + 1]; from = to + 1) {
            to = endOfValue(from, starts[code + 1]);
            if (condition.passes(text, from, to - from)) {
                return true;
            }
        }
        return false;
    }

    void copy(int row, Column target) {
        int code = code(row);
        if (!isEmpty(code)) {
            for (int from = starts[code], to; from <= starts[code + 1]; from = to + 1) {
                to = endOfValue(from, starts[code + 1]);
                target.add(text, from, to - from);
            }
        }
    }

    /** The entry as a whole weight, which is 0 without a value, or else {@link Numbers#NOT_A_WEIGHT}. */
    long weight(int code) {
        return isEmpty(code) ? 0 : Numbers.parseWeight(text, starts[code], starts[code + 1] - starts[code]);
    }

    List<String> values(int code) {
        List<String> values = new ArrayList<>(1);
        anyValue(code, (bytes, offset, length) -> !values.add(new String(bytes, offset, length, UTF_8)));
        return values;
    }

    /** The field that has these values in place of each of this one's. */
    public CodedColumn mapped(Function<String, List<String>> derivation) {
        return new CodedColumn(
                codes,
                entries(),
                code -> join(values(code).stream()
                        .flatMap(value -> derivation.apply(value).stream())
                        .map(value -> value.getBytes(UTF_8))
                        .toList()),
                false);
    }

    /** Events lose the values for which {@code gone} holds. It is asked only of those with a {@code suspect} one. */
    CodedColumn without(int rows, Predicate<String> suspect, BiPredicate<String, Integer> gone) {
        BitSet suspects = new BitSet();
        IntStream.range(0, entries())
                .forEach(code -> suspects.set(code, values(code).stream().anyMatch(suspect)));
        if (suspects.isEmpty()) {
            return this;
        }
        Map<List<String>, Integer> codesOfRests = new HashMap<>();
        List<byte[]> added = new ArrayList<>();
        int[] next = new int[rows];
        for (int row = 0; row < rows; row++) {
            int event = row;
            next[row] = code(row);
            if (suspects.get(code(row))) {
                List<String> left = values(code(row)).stream()
                        .filter(one -> !gone.test(one, event))
                        .toList();
                next[row] = left.isEmpty()
                        ? NONE
                        : codesOfRests.computeIfAbsent(left, values -> {
                            added.add(join(values.stream()
                                    .map(value -> value.getBytes(UTF_8))
                                    .toList()));
                            return entries() + added.size() - 1;
                        });
            }
        }
        PackedLongs rest = new PackedLongs(rows, 0, (long) entries() + added.size());
        for (int row = 0; row < rows; row++) {
            rest.set(row, next[row]);
        }
        return new CodedColumn(
                rest,
                entries() + added.size(),
                code -> code < entries()
                        ? Arrays.copyOfRange(text, starts[code], starts[code + 1])
                        : added.get(code - entries()),
                plain);
    }

    long bytes() {
        return codes.bytes() + text.length + (long) Integer.BYTES * starts.length + 128;
    }

    private static byte[] join(List<byte[]> values) {
        if (values.isEmpty()) {
            return new byte[] {NO_VALUE};
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (byte[] value : values) {
            joined.writeBytes(value);
            joined.write(BETWEEN);
        }
        return Arrays.copyOf(joined.toByteArray(), joined.size() - 1);
    }

    /** Gives codes to the values of one event after another. */
    static final class Coder {

        /** It never evicts, so a row's number is its code. */
        private final Counter entries = new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector());

        private final KeyGroup group = new KeyGroup();
        private int[] codes = {};
        private boolean plain = true;

        Coder() {
            entries.update(join(List.of()), 0, 1, 0);
        }

        /** Events that are passed over have no value. */
        void add(Column column, int from, int to, int firstRow) {
            if (firstRow + to - from > codes.length) {
                codes = Arrays.copyOf(codes, 2 * (firstRow + to - from));
            }
            for (int event = from; event < to; ) {
                group.clear();
                for (; event < to && group.size() < KeyGroup.CAPACITY; event++) {
                    int value = column.first(event);
                    int count = column.end(event) - value;
                    if (count == 1) {
                        group.add(event, column.offset(value), column.length(value), column.hash(value), 0);
                    } else if (count > 1) {
                        codes[firstRow + event - from] = codeOfSeveral(column, event);
                    }
                }
                entries.number(group, column.bytes(), codes, firstRow - from);
            }
        }

        private int codeOfSeveral(Column column, int event) {
            plain = false;
            byte[] entry = join(IntStream.range(column.first(event), column.end(event))
                    .mapToObj(value -> Arrays.copyOfRange(
                            column.bytes(), column.offset(value), column.offset(value) + column.length(value)))
                    .toList());
            return entries.update(entry, 0, entry.length, 1);
        }

        long bytes() {
            return entries.bytes();
        }

        CodedColumn finish(int rows) {
            PackedLongs packed = new PackedLongs(rows, 0, entries.size() - 1L);
            for (int row = 0; row < Math.min(rows, codes.length); row++) {
                packed.set(row, codes[row]);
            }
            return new CodedColumn(packed, entries.size(), entries.summary()::key, plain);
        }
    }
}
