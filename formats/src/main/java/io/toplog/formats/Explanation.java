package io.toplog.formats;

import io.toplog.config.settings.FormatSettings;
import io.toplog.core.event.EventBatch;
import io.toplog.formats.detect.HeaderTracker;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.text.Columns;
import io.toplog.formats.time.TimeParser;
import io.toplog.formats.unpack.Unpacked;
import io.toplog.formats.unpack.ValueRecords;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Tells a user why a record was rejected: the record, a caret where it stopped fitting, the cause, and what to try. */
final class Explanation {

    private static final int SHOWN_BEFORE = 70;
    private static final int SHOWN = 130;
    private static final int LONGEST_QUOTE = 60;

    private static final String TRY_PATTERN =
            "give the server's log_format or LogFormat with --pattern (format.pattern in a job file)";

    static final String TOO_LARGE = "a record may have up to 1 MiB\n"
            + "if this is many JSON objects on one line, convert it: jq -c 'if type == \"array\" then .[] else . end' FILE | toplog run -";

    private final OriginFormat format;
    private final HeaderTracker header;
    private final boolean ofKafka;

    Explanation(OriginFormat format, HeaderTracker header, boolean ofKafka) {
        this.format = format;
        this.header = header;
        this.ofKafka = ofKafka;
    }

    static String of(Unpacked record) {
        return excerpt(record.bytes, record.from, record.to, -1) + record.cause;
    }

    /** Reads the record again, this time listening. */
    String of(Rejection reason, byte[] bytes, int from, int to, int columns) {
        Optional<String> refusal = header.refusal();
        if (refusal.isPresent()) {
            return excerpt(bytes, from, to, -1) + refusal.get();
        }
        if (reason == Rejection.WRONG_FORMAT && ValueRecords.isBinary(bytes, from, to)) {
            return excerpt(bytes, from, to, -1) + ValueRecords.BINARY;
        }
        EventReader reader = format.newReader(header.columns());
        Misfit misfit = reader.misfit();
        misfit.listen();
        reader.read(bytes, from, to, new EventBatch(columns));
        String time = quote(String.join(", ", reader.timeTexts()));
        String whole = excerpt(bytes, from, to, -1);
        return switch (reason) {
            case WRONG_FORMAT, DAMAGED_LINE, MALFORMED_JSON, AMBIGUOUS -> {
                ByteBuffer line = Objects.requireNonNullElse(misfit.line(), ByteBuffer.wrap(bytes, from, to - from));
                yield excerpt(line.array(), line.position(), line.limit(), Math.max(line.position(), misfit.at()))
                        + (misfit.at() < 0 ? noFit() : misfit.cause())
                        + "\n"
                        + remedy(reason, line.get(line.position()) == '{');
            }
            case MISSING_TIME -> whole + missingTime(bytes, from, to);
            case BAD_TIME ->
                whole + "its time, " + time + ", "
                        + (reader.hadOnlyDate()
                                ? "is only a date\nname a field that has the time of day too, with --time-field (time.field)"
                                : time.matches(".\\[?\\d\\d?/[^/\\d][^/]*/.*") && !hasEnglishMonth(time)
                                        ? "has a month that is not in English\nhave the server log in English, as with LC_TIME=C"
                                        : "is not a valid one in ISO 8601, as in an access log, or as a number since 1970\n"
                                                + "name another field with --time-field (time.field), or write it as 2026-01-15T10:00:10Z");
            case TIME_WITHOUT_ZONE ->
                whole + "its time, " + time + ", has no zone\ngive one, as with --zone UTC (time.zone in a job file)";
            case TOO_OLD -> whole + "its time, " + time + ", is before 1970, or far behind the stream";
            case IN_THE_FUTURE -> whole + "its time, " + time + ", is in the future";
            case MISSING_ENVELOPE ->
                whole
                        + "it has no line in the field that format.envelope names\nleave that out to have the field found";
            case MISSING_RECORDS ->
                reader.timeTexts().size() < 2
                        ? whole
                                + "it carries a batch, which is not read inside an envelope\nhave the shipper send the batch as it is, or split it"
                        : whole + "it has several times, " + time
                                + ", and so holds several events\nname their array in format.records";
            case TOO_DEEP -> whole + "its JSON is nested more than 64 levels deep";
            default -> whole + "it holds no text";
        };
    }

    private static boolean hasEnglishMonth(String time) {
        byte[] alone = ("01/" + time.split("/", -1)[1] + "/2026:00:00:00 +0000").getBytes(StandardCharsets.UTF_8);
        return new TimeParser(null).read(alone, 0, alone.length) == null;
    }

    private String noFit() {
        Columns columns = header.columns();
        FormatSettings.Type type = format.settings.format().type();
        if (columns != null && columns.kind() == Columns.HeaderType.GUESSED) {
            return "the job reads no column of what seems to be the header: "
                    + quote(String.join(", ", columns.names()), 400);
        }
        if (type == FormatSettings.Type.CSV || type == FormatSettings.Type.W3C) {
            return "no header came before it";
        }
        return type == FormatSettings.Type.AUTO
                ? "it is not JSON, logfmt, a row under a header, or a line of Apache, nginx, ALB, ELB, HAProxy, Envoy, Istio, Squid or S3"
                : "it is not a line of the format " + type.name().toLowerCase(Locale.ROOT);
    }

    private String remedy(Rejection reason, boolean json) {
        Columns columns = header.columns();
        FormatSettings settings = format.settings.format();
        if (json && settings.pattern() == null && reason != Rejection.WRONG_FORMAT) {
            return reason == Rejection.AMBIGUOUS
                    ? "count by one of the two under its own name, with --field"
                    : "have the writer escape its values, as nginx does with escape=json";
        }
        if (!settings.regexps().isEmpty()) {
            return "have the group ip match the address alone";
        }
        if (columns != null && reason == Rejection.AMBIGUOUS) {
            return "save the file without marks between thousands and with decimal commas, or with commas between its cells";
        }
        if (columns != null) {
            return columns.kind() == Columns.HeaderType.GUESSED
                    ? "name a column with --field"
                    : "give every row a cell for each column, with quotes around a cell that holds the separator";
        }
        if (settings.pattern() != null) {
            return "compare the pattern with the server's own, which can be pasted whole";
        }
        if (settings.type() != FormatSettings.Type.AUTO
                && settings.type() != FormatSettings.Type.CSV
                && settings.type() != FormatSettings.Type.W3C) {
            return "leave the format's type out to have it recognised, or " + TRY_PATTERN;
        }
        return (settings.type() == FormatSettings.Type.AUTO ? TRY_PATTERN + (ofKafka ? "; for CSV or W3C, " : "") : "")
                + (settings.type() != FormatSettings.Type.AUTO || ofKafka ? "name the columns in format.columns" : "");
    }

    private String missingTime(byte[] bytes, int from, int to) {
        if (format.settings.format().hasOwnLayout()) {
            return "windows need a time, and it has none\n"
                    + (format.settings.format().pattern() == null
                            ? "name a group time"
                            : "add $time_local, $time_iso8601 or $msec to the pattern (%t for Apache)")
                    + ", or name another in time.field";
        }
        TimeParser parser = new TimeParser(ZoneOffset.UTC);
        long year2000 = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
        Optional<String> candidate = format.describe(header.columns(), bytes, from, to).entrySet().stream()
                .filter(field -> {
                    byte[] value = field.getValue().get(0).getBytes(StandardCharsets.UTF_8);
                    return parser.read(value, 0, value.length) == null && parser.millis() > year2000;
                })
                .map(field -> quote(field.getKey()))
                .findFirst();
        return "windows need a time, and it has none in "
                + format.settings.time().field() + "\nname the field with --time-field"
                + candidate.map(name -> " " + name).orElse("") + " (time.field in a job file)";
    }

    private static String quote(String text) {
        return quote(text, LONGEST_QUOTE);
    }

    private static String quote(String text, int longest) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return "'" + Misfit.escape(bytes, 0, Math.min(bytes.length, longest)) + "'";
    }

    /** The part of a line around {@code at}, with a caret under that unless it is negative. */
    private static String excerpt(byte[] bytes, int from, int to, int at) {
        int place = Math.min(at, to);
        int start = Math.max(from, place - SHOWN_BEFORE);
        int end = Math.min(to, start + SHOWN);
        String lead = start > from ? "  ..." : "  ";
        String line = lead + Misfit.escape(bytes, start, end) + (end < to ? "..." : "") + "\n";
        return at < 0
                ? line
                : line
                        + " "
                                .repeat(lead.length()
                                        + Misfit.escape(bytes, start, place).length()) + "^\n";
    }
}
