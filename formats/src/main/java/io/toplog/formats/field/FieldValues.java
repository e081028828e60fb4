package io.toplog.formats.field;

import io.toplog.config.address.AddressParser;
import io.toplog.core.event.Column;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.bytes.Unescaper;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the values that one field has in the record at hand. They go straight into a batch's column when a list reads
 * the field, and else into a column of the field's own.
 */
public final class FieldValues {

    /** The variables in which nginx has a value for each upstream server that it tried. */
    private static final Pattern PER_ATTEMPT = Pattern.compile(
            "(?i)(.*[._])?upstream[._]?(addr|status|bytes_?(sent|received)|response_?length|((response|connect|header|queue)_?)?time)");

    /** Stands for every field that nobody reads. It ignores values, so all threads share it. */
    public static final FieldValues UNWANTED = new FieldValues("");

    private final boolean holdsAddresses;
    private final boolean holdsHosts;
    private final boolean holdsAttempts;
    private final Unescaper unescaper = new Unescaper();
    private final AddressParser address = new AddressParser();
    private final byte[] spelling = new byte[AddressParser.MAX_LENGTH];
    private final Column own = new Column(1);
    private Column column = own;
    private int first;
    private byte[] decoded = {};
    private boolean guarded;
    private @Nullable Doubt doubt;

    private FieldValues(String name) {
        holdsAddresses = name.equals("ip");
        holdsHosts = name.equals("host");
        holdsAttempts = !name.isEmpty() && PER_ATTEMPT.matcher(name).matches();
    }

    /** The name decides whether addresses and hosts get their one spelling, and whether lists are taken apart. */
    public static FieldValues named(String name) {
        return new FieldValues(name);
    }

    /** Room for a value on its way to a field. */
    public static FieldValues scratch() {
        return new FieldValues("");
    }

    @SuppressWarnings("ReferenceEquality") // UNWANTED is a sentinel
    public boolean isWanted() {
        return this != UNWANTED;
    }

    /** A ban rests on this field, so from now on it keeps the {@link #doubt}s that scanners have of its values. */
    public void guard() {
        guarded = true;
    }

    public boolean isGuarded() {
        return guarded;
    }

    /** Notes that a stranger may have chosen this record's value. */
    public void doubt(Doubt why) {
        if (guarded) {
            doubt = why;
        }
    }

    /** Takes back this record's values if there is a doubt of them, and returns that. */
    public @Nullable Doubt withhold() {
        Doubt why = count() > 0 ? doubt : null;
        doubt = null;
        if (why != null) {
            clear();
        }
        return why;
    }

    public void writeTo(Column target) {
        column = target;
    }

    public void startRecord() {
        own.clear();
        first = column.size();
    }

    /** Takes back this record's values. */
    public void clear() {
        column.truncate(first);
    }

    /** Adds a field of a text line, with backslash escapes, where a lone {@code -} stands for no value. */
    public void addLogged(byte[] bytes, int from, int to) {
        if (isWanted() && (to - from != 1 || bytes[from] != '-')) {
            if (Unescaper.endOfPlain(bytes, from, to, Unescaper.TO_THE_END) == to) {
                add(bytes, from, to);
            } else {
                int length = unescaper.decode(bytes, from, to, Unescaper.TO_THE_END);
                add(unescaper.text(), 0, length);
            }
        }
    }

    /** Adds any bytes, among which a backslash is itself. In text that was {@code quoted}, two quotes are one. */
    public void addRaw(byte[] bytes, int from, int to, boolean quoted) {
        if (Unescaper.endOfPlain(bytes, from, to, '"') == to) {
            add(bytes, from, to);
        } else {
            int length = unescaper.copy(bytes, from, to, quoted);
            add(unescaper.text(), 0, length);
        }
    }

    /** Adds a field of a text line that has these escapes. */
    public void add(Escapes escapes, byte[] bytes, int from, int to) {
        if (escapes == Escapes.BACKSLASH) {
            addLogged(bytes, from, to);
        } else if (isWanted() && !ByteSearch.is(bytes, from, to, "-")) {
            if (escapes.areIn(bytes, from, to)) {
                if (decoded.length < to - from) {
                    decoded = new byte[2 * (to - from)];
                }
                addRaw(decoded, 0, escapes.undo(bytes, from, to, decoded), false);
            } else {
                addRaw(bytes, from, to, false);
            }
        }
    }

    /** Adds a value that is valid UTF-8 and has no escapes. */
    public void add(byte[] bytes, int from, int to) {
        if (holdsAddresses && !ClientWords.hasOneSpelling(bytes, from, to) && address.read(bytes, from, to - from)) {
            column.add(spelling, 0, address.write(spelling));
        } else if (holdsAttempts) {
            addAttempts(bytes, from, to);
        } else {
            column.add(bytes, from, to - from);
            if (holdsHosts) {
                lowerLast();
            }
        }
    }

    private void lowerLast() {
        byte[] text = column.bytes();
        for (int at = start(count() - 1), end = end(count() - 1); at < end; at++) {
            if (text[at] >= 'A' && text[at] <= 'Z') {
                text[at] = (byte) (text[at] - 'A' + 'a');
            }
        }
    }

    /** Adds a value that is known to be spelled as it has to be. */
    public void addVerbatim(byte[] bytes, int from, int to) {
        if (isWanted()) {
            column.add(bytes, from, to - from);
        }
    }

    /** Adds the values that another field has in this record. */
    public void addAll(FieldValues other) {
        for (int value = 0; value < other.count(); value++) {
            add(other.bytes(), other.start(value), other.end(value));
        }
    }

    /** nginx puts {@code ", "} between servers and {@code " : "} between redirects, and a dash for no answer. */
    private void addAttempts(byte[] bytes, int from, int to) {
        int start = from;
        for (int at = from; at < to; at++) {
            boolean comma = ByteSearch.startsWith(bytes, at, to, ", ");
            if (comma || (at >= start && ByteSearch.startsWith(bytes, at, to, " : "))) {
                addAttempt(bytes, start, at);
                start = at + (comma ? 2 : 3);
            }
        }
        if (start == from) {
            column.add(bytes, from, to - from);
        } else {
            addAttempt(bytes, start, to);
        }
    }

    private void addAttempt(byte[] bytes, int from, int to) {
        if (to > from && !ByteSearch.is(bytes, from, to, "-")) {
            column.add(bytes, from, to - from);
        }
    }

    /** The number of values in this record. */
    public int count() {
        return column.size() - first;
    }

    /** The array that holds the values. */
    public byte[] bytes() {
        return column.bytes();
    }

    public int start(int value) {
        return column.offset(first + value);
    }

    public int end(int value) {
        return start(value) + column.length(first + value);
    }

    public List<String> texts() {
        return IntStream.range(first, column.size()).mapToObj(column::text).toList();
    }
}
