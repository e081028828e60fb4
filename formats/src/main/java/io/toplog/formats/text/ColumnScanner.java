package io.toplog.formats.text;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.SharedFields;
import io.toplog.formats.field.SharedName;
import io.toplog.formats.field.WantedFields;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows under a header: CSV (RFC 4180, with any separator) and W3C. Every row's cells are counted, since in a row with
 * one too few or too many, any of them may be in the wrong place.
 */
public final class ColumnScanner implements RecordScanner {

    private static final int UNCLOSED = -1;

    private final Columns columns;
    private final boolean w3c;
    private final boolean zeek;
    private final Escapes[] escapes;
    private final byte[][] names;
    private final List<String> folded;
    private final FieldValues[][] targets;
    private final int needed;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] quoted;
    private final SharedFields shared;
    private final FieldValues ip;
    private final Misfit misfit;
    private final ClientWords clients = new ClientWords();
    private final SheetNumbers numbers;

    /** A bit for the length of each name, modulo 64. */
    private long lengths;

    public ColumnScanner(Columns columns, List<SharedName> table, WantedFields fields) {
        this.columns = columns;
        w3c = columns.isDirective();
        zeek = columns.kind() == Columns.HeaderType.ZEEK;
        misfit = fields.misfit();
        folded = columns.names().stream().map(Columns::fold).toList();
        shared = SharedFields.ofFixed(table, folded, fields);
        int count = folded.size();
        names = new byte[count][];
        targets = new FieldValues[count][];
        Set<String> wanted = fields.known().keySet();
        int last = 1;
        for (int index = 0; index < count; index++) {
            names[index] = columns.names().get(index).getBytes(StandardCharsets.UTF_8);
            lengths |= 1L << names[index].length;
            targets[index] = targetsOf(index, wanted, fields);
            last = targets[index].length > 0 ? index + 1 : last;
        }
        needed = last;
        starts = new int[count];
        ends = new int[count];
        quoted = new boolean[count];
        ip = fields.get("ip");
        escapes = folded.stream().map(this::escapesOf).toArray(Escapes[]::new);
        numbers = new SheetNumbers(folded, fields.numeric());
    }

    /** In a URL or a cookie, IIS's plus for a space cannot be told from a real one. */
    private Escapes escapesOf(String name) {
        if (zeek || !w3c) {
            return zeek ? Escapes.BACKSLASH : Escapes.NONE;
        }
        if (folded.contains("x-edge-location")) {
            return Escapes.PERCENT;
        }
        return name.matches(".*(uri|url|refer|cookie|time|date|type).*") ? Escapes.NONE : Escapes.PLUS;
    }

    /** A wanted name finds the first column that is spelled so, or else the first that is in another letter case. */
    private FieldValues[] targetsOf(int index, Set<String> wanted, WantedFields fields) {
        String name = columns.names().get(index);
        Set<FieldValues> found = new LinkedHashSet<>();
        if (folded.indexOf(folded.get(index)) == index) {
            found.addAll(shared.madeFrom(folded.get(index)));
            wanted.stream()
                    .filter(other -> Columns.fold(other).equals(folded.get(index))
                            && !columns.names().contains(other))
                    .forEach(other -> found.add(fields.get(other)));
        }
        if (columns.names().indexOf(name) == index && !name.isEmpty()) {
            found.add(fields.get(name));
        }
        return found.stream().filter(FieldValues::isWanted).toArray(FieldValues[]::new);
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        int separator = zeek
                ? '\t'
                : columns.separator() == Columns.FIRST_IN_ROW ? firstSeparator(bytes, from, to) : columns.separator();
        Rejection problem = w3c && splitBare(bytes, from, to, separator) ? null : split(bytes, from, to, separator);
        if (problem != null) {
            return problem;
        }
        for (int index = 0; index < needed; index++) {
            for (FieldValues target : targets[index]) {
                if (!add(target, bytes, index, separator, from, to)) {
                    misfit.insist(starts[index], "between semicolons, this point may mark thousands or decimals");
                    return Rejection.AMBIGUOUS;
                }
            }
        }
        shared.fill();
        if (ip.count() > 0 && !clients.isClient(ip.bytes(), ip.start(0), ip.end(0))) {
            misfit.insist(from, "its ip is neither an address nor a host name");
            return Rejection.WRONG_FORMAT;
        }
        return null;
    }

    /** Splits a row without quotes in one pass. Returns false if it has any, or has not a cell for each column. */
    private boolean splitBare(byte[] bytes, int from, int to, int separator) {
        int count = 0;
        int start = from;
        long quotes = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = ByteSearch.read(bytes, at) & ByteSearch.firstBytes(to - at);
            long marks = ByteSearch.markAll(word, separator);
            quotes |= ByteSearch.mark(word, '"');
            for (; marks != 0 && count < needed; marks &= marks - 1) {
                starts[count] = start;
                ends[count] = at + ByteSearch.firstMarked(marks);
                quoted[count] = false;
                start = ends[count++] + 1;
            }
            count += marks == 0 ? 0 : Long.bitCount(marks);
        }
        if (count < needed) {
            starts[count] = start;
            ends[count] = to;
            quoted[count] = false;
        }
        return (quotes == 0 || zeek) && count + 1 == names.length;
    }

    private @Nullable Rejection split(byte[] bytes, int from, int to, int separator) {
        int end = endOfCell(bytes, from, to, separator, 0);
        if (!w3c && end != UNCLOSED && (starts[0] == ends[0] || isName(bytes, starts[0], ends[0]))) {
            Rejection header = asHeader(bytes, from, to, separator);
            if (header != null) {
                return header;
            }
        }
        int count = 1;
        for (; end != UNCLOSED && end < to && count < needed; count++) {
            end = endOfCell(bytes, end + 1, to, separator, count);
        }
        if (end != UNCLOSED && ByteSearch.indexOfDistant(bytes, end, to, '"') == to) {
            int rest = count + ByteSearch.count(bytes, end, to, separator);
            count = rest == names.length ? rest : count;
            end = rest == names.length ? to : end;
        }
        for (; end != UNCLOSED && end < to && count < names.length; count++) {
            end = endOfCell(bytes, end + 1, to, separator, count);
        }
        if (end == UNCLOSED) {
            misfit.note(
                    starts[count - 1],
                    "this quoted cell is not closed on its line; cells with line breaks are not read");
            return Rejection.WRONG_FORMAT;
        }
        if (count < names.length || !isBlank(bytes, end, to, separator)) {
            if (misfit.isListening()) {
                misfit.note(
                        end,
                        "the header has %d columns, and this row has %s"
                                .formatted(names.length, count < names.length ? "only " + count : "more"));
            }
            return Rejection.WRONG_FORMAT;
        }
        return null;
    }

    private int firstSeparator(byte[] bytes, int from, int to) {
        int start = !w3c && bytes[from] == '"' ? ByteSearch.indexOf(bytes, from + 1, to, '"') : from;
        int other =
                w3c ? ByteSearch.indexOf(bytes, from, to, ' ') : ByteSearch.indexOfEither(bytes, start, to, ',', ';');
        int at = ByteSearch.indexOf(bytes, start, other, '\t');
        return at < to ? bytes[at] : '\t';
    }

    /** Notes where the cell's text is, and returns the position of the separator after it. */
    private int endOfCell(byte[] bytes, int from, int to, int separator, int index) {
        int start = separator == ' ' ? from : ByteSearch.skip(bytes, from, to, ' ');
        starts[index] = start;
        quoted[index] = false;
        if (peek(bytes, start, to) == '"' && !zeek) {
            int close = ByteSearch.indexOf(bytes, start + 1, to, '"');
            while (peek(bytes, close + 1, to) == '"') {
                close = ByteSearch.indexOf(bytes, close + 2, to, '"');
            }
            int end = separator == ' ' ? close + 1 : ByteSearch.skip(bytes, close + 1, to, ' ');
            if (close < to && (end == to || bytes[end] == separator)) {
                starts[index] = start + 1;
                ends[index] = close;
                quoted[index] = true;
                return end;
            }
            // Most writers of W3C and TSV quote nothing, and pass on the quotes that a client sent.
            if (!w3c && separator != '\t') {
                return UNCLOSED;
            }
        }
        int end = ByteSearch.indexOf(bytes, start, to, separator);
        ends[index] = ByteSearch.trimEnd(bytes, start, end);
        return end;
    }

    private static boolean isBlank(byte[] bytes, int from, int to, int separator) {
        int at = from;
        while (at < to && (bytes[at] == separator || bytes[at] == ' ' || bytes[at] == '"')) {
            at++;
        }
        return at == to;
    }

    private boolean isName(byte[] bytes, int from, int to) {
        if (((lengths >>> (to - from)) & 1) != 0) {
            for (byte[] name : names) {
                if (ByteSearch.isInAnyCase(bytes, from, to, name)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Files that were joined repeat their header, and spreadsheets leave rows of empty cells. */
    private @Nullable Rejection asHeader(byte[] bytes, int from, int to, int separator) {
        if (isBlank(bytes, from, to, separator)) {
            return Rejection.NO_RECORD;
        }
        if (starts[0] == ends[0] && names[0].length > 0) {
            return null;
        }
        List<String> cells =
                Columns.cells(new String(bytes, from, to - from, StandardCharsets.UTF_8), (char) separator).stream()
                        .map(cell -> Columns.fold(separator == ' ' ? cell.replace('-', '_') : cell))
                        .toList();
        if (cells.equals(folded)) {
            return Rejection.NO_RECORD;
        }
        long known = cells.stream()
                .filter(cell -> !cell.isEmpty() && folded.contains(cell))
                .distinct()
                .count();
        return known >= 2 && 2 * known > cells.size() ? Rejection.OTHER_HEADER : null;
    }

    /** Returns false for a number that can be read in two ways. */
    private boolean add(FieldValues target, byte[] bytes, int index, int separator, int rowStart, int rowEnd) {
        int from = starts[index];
        int to = ends[index];
        if (separator == '\t' && !quoted[index]) {
            from = ByteSearch.skip(bytes, from, to, ' ');
            to = ByteSearch.trimEnd(bytes, from, to);
        }
        if (to == from || ByteSearch.is(bytes, from, to, "-") || (zeek && ByteSearch.is(bytes, from, to, "(empty)"))) {
            return true;
        }
        if (w3c && !quoted[index]) {
            target.add(escapes[index], bytes, from, to);
            return true;
        }
        int length = separator == ';' || quoted[index] || separator == '\t'
                ? numbers.respell(bytes, from, to, index, separator, rowStart, rowEnd)
                : SheetNumbers.AS_IT_IS;
        if (length == SheetNumbers.AS_IT_IS) {
            target.addRaw(bytes, from, to, quoted[index]);
        } else if (length != SheetNumbers.AMBIGUOUS) {
            target.add(numbers.text, 0, length);
        }
        return length != SheetNumbers.AMBIGUOUS;
    }
}
