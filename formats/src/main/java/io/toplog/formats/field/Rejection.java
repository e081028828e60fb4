package io.toplog.formats.field;

import java.util.Locale;

/** Why a record was not counted. The names are keys of the {@code _rejected} list, so they are stored. */
public enum Rejection {
    EMPTY,
    TOO_LARGE,
    TOO_DEEP,
    WRONG_FORMAT,
    MALFORMED_JSON,
    DAMAGED_LINE,
    MISSING_ENVELOPE,
    MISSING_TIME,
    BAD_TIME,
    TIME_WITHOUT_ZONE,
    TOO_OLD,
    IN_THE_FUTURE,
    AMBIGUOUS,
    MISSING_RECORDS,
    BAD_ENCODING,
    UNKNOWN_SCHEMA,
    /** No fault: none of the job's regular expressions is for this line. */
    UNMATCHED,

    /** Never tallied: the line is a header or a blank row, and so neither an event nor a fault. */
    NO_RECORD,

    /** Never tallied: the line is a header that differs from the one in force. */
    OTHER_HEADER;

    private final String reason = name().toLowerCase(Locale.ROOT);

    public String reason() {
        return reason;
    }

    /** Whether the record was of the right format up to some point, so that the fields before it are sound. */
    public boolean isDamage() {
        return this == MALFORMED_JSON || this == DAMAGED_LINE;
    }
}
