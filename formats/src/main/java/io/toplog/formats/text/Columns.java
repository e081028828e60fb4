package io.toplog.formats.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A header.
 *
 * @param separator {@link #FIRST_IN_ROW} where the header does not show it
 */
public record Columns(List<String> names, int separator, HeaderType kind) {

    /** The separator is whichever of the possible ones comes first in each row. */
    public static final int FIRST_IN_ROW = -1;

    /** What kind of line gave the names. */
    public enum HeaderType {
        W3C,
        ZEEK,
        CSV,
        /** A line that looks like a header, but has no field that the job reads. It may as well be a title. */
        GUESSED
    }

    /** The cells of a line, without their quotes and the space around them. This allocates, so it is for headers. */
    public static List<String> cells(String line, char separator) {
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        boolean quoted = false;
        for (int at = 0; at <= line.length(); at++) {
            if (at == line.length() || (line.charAt(at) == separator && !quoted)) {
                cells.add(cell.toString().strip());
                cell.setLength(0);
            } else if (line.charAt(at) != '"') {
                cell.append(line.charAt(at));
            } else {
                quoted = !quoted;
            }
        }
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
            cells.remove(cells.size() - 1);
        }
        return List.copyOf(cells);
    }

    /** Whether such a header may come anywhere, and holds until the next. */
    public boolean isDirective() {
        return kind == HeaderType.W3C || kind == HeaderType.ZEEK;
    }

    /** Names match in any letter case, and with a space for an underscore. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replace(' ', '_');
    }
}
