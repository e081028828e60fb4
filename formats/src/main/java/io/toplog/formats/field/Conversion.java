package io.toplog.formats.field;

/** How a shared field follows from a format's own. {@link Converter} carries it out. */
public enum Conversion {
    COPY,
    /** A URL without its origin and query. */
    PATH,
    /** The host in a URL, or in the {@code host:port} of a tunnel. */
    URL_HOST,
    WITHOUT_PORT,
    /** An address that the writer may have taken from a header. */
    CLAIMED,
    /** The last of a list of such addresses, which is the one that a proxy would have added. */
    LAST,
    /** A path and a query, joined. */
    URL,
    /** {@code 1.1} as {@code HTTP/1.1}. */
    HTTP_VERSION,
    /** Seconds from a number of milliseconds. */
    MILLIS,
    MICROS,
    NANOS,
    /** Seconds from a number with a unit, as {@code 0.25s} or {@code 12ms}; without one it is seconds. */
    DURATION,
    /** Seconds from IIS's whole milliseconds, or from other W3C logs' seconds with a fraction. */
    TIME_TAKEN,
    /** The sum of several seconds. */
    SUM,
    /** A date and a time of day, joined. */
    DATE_TIME,
    /** The same, in UTC. */
    UTC_TIME,
    /** The first field, in a record that has the second too. */
    BESIDE,
    PERCENT_DECODED,
    /** The parts of a request line. */
    REQUEST_METHOD,
    REQUEST_URL,
    REQUEST_PATH,
    REQUEST_PROTOCOL
}
