package io.toplog.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.formats.bytes.ByteSearch;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Respells the amounts of a sheet, which may have marks between thousands or a decimal comma. A column holds amounts if the job
 * reckons with it, or its name says so; in any other, {@code 80,443} is a key. Only a number such as {@code 1.228} or
 * {@code 1,228} can be read in two ways. The other numbers of its row decide, then its column's name, and then the
 * separator: spreadsheets use semicolons where the comma is the decimal mark.
 */
final class SheetNumbers {

    static final int AS_IT_IS = -1;
    static final int AMBIGUOUS = -2;

    private static final int GROUP = 3;
    private static final int NO_MARK = 0;
    private static final Pattern SPACED = Pattern.compile("-?\\d{1,3}([\\h'’]\\d{3})+([.,]\\d+)?");

    final byte[] text = new byte[32];

    private final List<Boolean> amounts;
    private final List<Boolean> whole;
    private final List<Boolean> seconds;

    /** Takes the columns' names in lower case, and those of the fields that are used as numbers. */
    SheetNumbers(List<String> names, Set<String> numeric) {
        whole = names.stream()
                .map(name ->
                        name.matches(".*(bytes|length|packets|(?<!ac|dis)count)([_-]?(sent|received|read|in|out))?"))
                .toList();
        seconds = names.stream()
                .map(name -> name.matches(".*(time|duration|latency|seconds)"))
                .toList();
        Set<String> used = numeric.stream().map(Columns::fold).collect(Collectors.toSet());
        amounts = IntStream.range(0, names.size())
                .mapToObj(column -> whole.get(column)
                        || seconds.get(column)
                        || names.get(column).endsWith("size")
                        || used.contains(names.get(column)))
                .toList();
    }

    /** Returns the length of the number in {@link #text}, or why there is none. */
    int respell(byte[] bytes, int from, int to, int column, int separator, int rowStart, int rowEnd) {
        int digits = bytes[from] == '-' ? from + 1 : from;
        int first = ByteSearch.skipDigits(bytes, digits, to);
        if (first > digits && first < to && first - digits <= GROUP && !isMark(bytes[first]) && amounts.get(column)) {
            return withoutSpaces(bytes, from, first, to);
        }
        if (first == digits || first == to || to - from > text.length || !isMark(bytes[first])) {
            return AS_IT_IS;
        }
        int mark = bytes[first];
        int end = first;
        while (end < to && bytes[end] == mark && ByteSearch.skipDigits(bytes, end + 1, to) == end + 1 + GROUP) {
            end += 1 + GROUP;
        }
        boolean hasFraction = end + 1 < to
                && isMark(bytes[end])
                && bytes[end] != mark
                && ByteSearch.skipDigits(bytes, end + 1, to) == to;
        boolean grouped = end > first && (end == to || hasFraction) && first - digits <= GROUP && bytes[digits] != '0';
        if (!grouped) {
            boolean decimalComma = mark == ','
                    && first + 1 < to
                    && ByteSearch.skipDigits(bytes, first + 1, to) == to
                    && (separator == ';' || amounts.get(column));
            return decimalComma ? write(bytes, from, to, NO_MARK) : AS_IT_IS;
        }
        if (!amounts.get(column)) {
            return AS_IT_IS;
        }
        if (hasFraction || end - first > 1 + GROUP) {
            return write(bytes, from, to, mark);
        }
        int decimal = decimalMarkOf(bytes, rowStart, rowEnd, separator);
        if (decimal != NO_MARK || whole.get(column)) {
            return write(bytes, from, to, decimal == mark ? NO_MARK : mark);
        }
        if (!seconds.get(column) && mark == '.' && separator == ';') {
            return AMBIGUOUS;
        }
        return write(bytes, from, to, seconds.get(column) || mark == '.' || separator == ';' ? NO_MARK : mark);
    }

    /** The French write a space of some kind between thousands, and the Swiss an apostrophe. */
    private int withoutSpaces(byte[] bytes, int from, int first, int to) {
        if (to - from > text.length || (bytes[first] > ' ' && bytes[first] != '\'')) {
            return AS_IT_IS;
        }
        String cell = new String(bytes, from, to - from, UTF_8);
        if (!SPACED.matcher(cell).matches()) {
            return AS_IT_IS;
        }
        byte[] plain = cell.replaceAll("[^-\\d.,]", "").getBytes(UTF_8);
        return write(plain, 0, plain.length, NO_MARK);
    }

    private static boolean isMark(byte character) {
        return character == '.' || character == ',';
    }

    /** That of the first cell which is a number with a mark that cannot stand between thousands. */
    private static int decimalMarkOf(byte[] bytes, int from, int to, int separator) {
        for (int start = from; start < to; ) {
            boolean quoted = bytes[start] == '"';
            int digits = quoted ? start + 1 : start;
            int end = ByteSearch.indexOf(bytes, digits, to, quoted ? '"' : separator);
            int mark = ByteSearch.skipDigits(bytes, digits, end);
            if (mark > digits
                    && mark + 1 < end
                    && isMark(bytes[mark])
                    && ByteSearch.skipDigits(bytes, mark + 1, end) == end
                    && (end - mark != 1 + GROUP || bytes[digits] == '0')) {
                return bytes[mark];
            }
            start = ByteSearch.indexOf(bytes, end, to, separator) + 1;
        }
        return NO_MARK;
    }

    private int write(byte[] bytes, int from, int to, int dropped) {
        int length = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] != dropped) {
                text[length++] = bytes[at] == ',' ? (byte) '.' : bytes[at];
            }
        }
        return length;
    }
}
