package io.toplog.formats.detect;

import io.toplog.config.address.Networks;
import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.text.Columns;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the header of one file, or of one Kafka value. A CSV header is among the first lines, before any record; a W3C
 * header may come anywhere. It also knows a JSON document over many lines, of which no line is a record.
 */
public final class HeaderTracker {

    /** So many lines may be titles and comments above a header. */
    private static final int FIRST_LINES = 12;

    private static final int LONGEST_HEADER = 64 << 10;
    private static final int MAX_COLUMNS = 2000;
    private static final List<Character> SEPARATORS = List.of(',', '\t', ';', '|');
    private static final Pattern W3C_FIELDS = Pattern.compile("(?is)#Fields([:\\t])\\s*+(\\S.*)");
    private static final Pattern W3C_DIRECTIVE = Pattern.compile("(?is)#(Version|Software|(Start-|End-)?Date|Remark):.*"
            + "|#((set_)?separator|(empty|unset)_field|path|open|close|types)\\s.*");
    private static final Pattern FLOW_HEADER = Pattern.compile("(?=.*\\b(src|dst)addr\\b)(?=.* )[a-z -]{1,2000}");
    private static final Pattern ADDRESS = Pattern.compile("[\\p{XDigit}.:]{3,}+");
    private static final Pattern NAME =
            Pattern.compile("(?:[\\p{L}@_$%\\uFFFD]|[0-9]+[a-z]{2})[^={}\\p{Cntrl}]{0,99}|");

    private final FormatSettings format;
    private final Set<String> wanted;
    private final RecordScanner probe;
    /** The header that {@code format.columns} gives. */
    private final @Nullable Columns configured;

    private final boolean takesCsv;

    private @Nullable Columns columns;
    private int linesLeft;
    private boolean inArray;
    private boolean afterBracket;
    private @Nullable Rejection verdict;
    private String cause = "";

    /**
     * @param wanted the names that the job reads, in lower case, of which a header has one and a title none
     * @param probe scans the format's lines and fills no field
     */
    public HeaderTracker(FormatSettings format, Set<String> wanted, RecordScanner probe) {
        this.format = format;
        this.wanted = wanted;
        this.probe = probe;
        Columns.HeaderType kind = switch (format.type()) {
            case W3C -> Columns.HeaderType.W3C;
            case ZEEK -> Columns.HeaderType.ZEEK;
            default -> Columns.HeaderType.CSV;
        };
        configured = format.columns().isEmpty() ? null : new Columns(format.columns(), Columns.FIRST_IN_ROW, kind);
        takesCsv = takes(FormatSettings.Type.CSV) || takes(FormatSettings.Type.VPC_FLOW);
        columns = configured;
    }

    private boolean takes(FormatSettings.Type type) {
        return !format.hasOwnLayout()
                && format.envelope() == null
                && (format.type() == FormatSettings.Type.AUTO || format.type() == type);
    }

    /** Forgets all lines. Unless a header {@code mayFollow}, only directives are looked for. */
    public void restart(boolean mayFollow) {
        linesLeft = mayFollow ? FIRST_LINES : 0;
        if (verdict != null || inArray || hasMetHeader()) {
            columns = configured;
            verdict = null;
            inArray = false;
            afterBracket = false;
        }
    }

    public @Nullable Columns columns() {
        return columns;
    }

    /** Whether later lines still depend on the next one. */
    public boolean isUndecided() {
        return linesLeft > 0;
    }

    /** Whether only a directive or a bracket has to be offered. */
    public boolean isSettled() {
        return linesLeft == 0 && verdict == null;
    }

    /** Whether the lines so far gave a header. */
    @SuppressWarnings("ReferenceEquality") // asks where the header came from
    public boolean hasMetHeader() {
        return columns != configured;
    }

    /** Whether a record that starts with this byte has to be {@link #offer}ed. */
    public boolean watches(byte first) {
        return linesLeft > 0 || first == '#' || verdict != null || (inArray && first == ']');
    }

    /** Why every line is rejected, if that is so. */
    public Optional<String> refusal() {
        return verdict == null ? Optional.empty() : Optional.of(cause);
    }

    /** Returns what is to become of the line, or nothing if it is for the scanner. */
    public @Nullable Rejection offer(byte[] bytes, int from, int to) {
        if (verdict != null) {
            return verdict;
        }
        boolean early = linesLeft > 0;
        linesLeft = Math.max(0, linesLeft - 1);
        if (bytes[from] == '#' || (inArray && bytes[from] == ']')) {
            String line = text(bytes, from, to);
            if (line.equals("]") || (!isRequest(line, bytes, from, to) && takeDirective(line))) {
                return Rejection.NO_RECORD;
            }
        }
        if (!early) {
            return null;
        }
        if (to - from <= 3 || afterBracket) {
            Rejection ofDocument = Scanners.readsJson(format) ? offerBracket(text(bytes, from, to)) : null;
            if (ofDocument != null) {
                return ofDocument;
            }
        }
        if (takesCsv && to - from == "sep=;".length() && ByteSearch.startsWith(bytes, from, to, "sep=")) {
            return Rejection.NO_RECORD;
        }
        Rejection problem = probe.scan(bytes, from, to);
        if (!takesCsv || problem == null || problem.isDamage()) {
            linesLeft = 0;
            columns = columns != null && columns.kind() == Columns.HeaderType.GUESSED ? null : columns;
            return null;
        }
        return offerHeader(text(bytes, from, to));
    }

    private static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, Math.min(to - from, LONGEST_HEADER), StandardCharsets.UTF_8).strip();
    }

    /** A line may begin with the host that its client asked for, and that may be {@code #Fields:}. */
    private boolean isRequest(String line, byte[] bytes, int from, int to) {
        return (line.contains("] \"")
                        || ADDRESS.matcher(line)
                                .results()
                                .anyMatch(word -> Networks.parse(word.group()).isPresent()))
                && probe.scan(bytes, from, to) != Rejection.WRONG_FORMAT;
    }

    private boolean takeDirective(String line) {
        Matcher fields = W3C_FIELDS.matcher(line);
        if (!fields.matches()) {
            return W3C_DIRECTIVE.matcher(line).matches();
        }
        boolean w3c = fields.group(1).equals(":");
        if (takes(w3c ? FormatSettings.Type.W3C : FormatSettings.Type.ZEEK)) {
            List<String> names = Stream.of(fields.group(2).split("\\s+", -1))
                    .limit(MAX_COLUMNS)
                    .toList();
            columns = new Columns(names, Columns.FIRST_IN_ROW, w3c ? Columns.HeaderType.W3C : Columns.HeaderType.ZEEK);
            linesLeft = 0;
        }
        return true;
    }

    /** An array with a whole object on each line can be read. In any other, a line may be an inner object. */
    private @Nullable Rejection offerBracket(String line) {
        boolean opensObject = line.equals("{");
        afterBracket = line.equals("[");
        inArray |= afterBracket;
        if (opensObject) {
            return refuse(
                    Rejection.WRONG_FORMAT,
                    "this is JSON over many lines, and a record must be on one line\n"
                            + "convert it: jq -c 'if type == \"array\" then .[] else . end' FILE | toplog run -");
        }
        return afterBracket ? Rejection.NO_RECORD : null;
    }

    private @Nullable Rejection offerHeader(String line) {
        // Any title has spaces, so they separate only the names of a VPC flow log.
        if (FLOW_HEADER.matcher(line).matches()) {
            columns = new Columns(Columns.cells(line.replace('-', '_'), ' '), ' ', Columns.HeaderType.CSV);
            linesLeft = 0;
            return Rejection.NO_RECORD;
        }
        List<Columns> readings = new ArrayList<>();
        for (char separator : SEPARATORS) {
            List<String> names = Columns.cells(line.replaceFirst("^#\\s*", ""), separator);
            boolean splits = line.indexOf(separator) >= 0 || readings.isEmpty();
            if (splits && names.size() <= MAX_COLUMNS && names.stream().allMatch(NAME.asMatchPredicate())) {
                boolean isRead = names.stream().map(Columns::fold).anyMatch(wanted::contains);
                if (isRead || names.stream().filter(name -> !name.isEmpty()).count() > 1) {
                    readings.add(new Columns(
                            names, separator, isRead ? Columns.HeaderType.CSV : Columns.HeaderType.GUESSED));
                }
            }
        }
        readings.sort(Comparator.comparing(Columns::kind)
                .thenComparing(reading -> -reading.names().size()));
        if (readings.isEmpty()) {
            // Spreadsheets pad the rows above a header.
            return line.matches("[,;\t\" ]*") ? Rejection.NO_RECORD : null;
        }
        Columns best = readings.get(0);
        if (best.kind() == Columns.HeaderType.GUESSED) {
            if (columns != null
                    && (columns.kind() != Columns.HeaderType.GUESSED
                            || columns.names().size() >= best.names().size())) {
                return null;
            }
            columns = best;
            return Rejection.WRONG_FORMAT;
        }
        if (readings.size() > 1
                && readings.get(1).kind() == Columns.HeaderType.CSV
                && !readings.get(1).names().equals(best.names())) {
            return refuse(
                    Rejection.AMBIGUOUS,
                    "the header's columns may be separated by '%c' or by '%c'\nput its names in quotes"
                            .formatted(best.separator(), readings.get(1).separator()));
        }
        columns = best;
        linesLeft = 0;
        return Rejection.NO_RECORD;
    }

    private Rejection refuse(Rejection reason, String why) {
        verdict = reason;
        cause = why;
        linesLeft = 0;
        return reason;
    }
}
