package io.toplog.formats.unpack;

import io.toplog.formats.bytes.ByteSearch;
import java.util.stream.IntStream;

/** The messages of OTLP's logs, with the JSON name of each field that is read, in the order of the fields' numbers. */
enum OtlpMessage {
    LOGS("resourceLogs"),
    RESOURCE_LOGS("resource scopeLogs"),
    RESOURCE("attributes"),
    SCOPE_LOGS("scope logRecords"),
    SCOPE("name version attributes"),
    RECORD(
            "timeUnixNano severityNumber severityText - body attributes - - traceId spanId observedTimeUnixNano eventName"),
    KEY_VALUE("key value"),
    ANY_VALUE("stringValue boolValue intValue doubleValue arrayValue kvlistValue bytesValue"),
    LIST("values");

    /** No field: the message has ended, or the field is not one that is read. */
    static final int NONE = 0;

    @SuppressWarnings("ImmutableEnumChecker") // Never changed.
    private final String[] names;

    private final long numbers;

    OtlpMessage(String fields) {
        names = ("- " + fields).split(" ", -1);
        numbers = IntStream.range(0, names.length)
                .filter(number -> !names[number].equals("-"))
                .mapToLong(number -> 1L << number)
                .sum();
    }

    boolean has(int number) {
        return number < Long.SIZE && (numbers >>> number & 1) != 0;
    }

    int numberOf(byte[] bytes, int from, int to) {
        for (int number = 1; number < names.length; number++) {
            if (ByteSearch.is(bytes, from, to, names[number]) && has(number)) {
                return number;
            }
        }
        // What scopeLogs was called before OTLP 0.15. Its number has stayed.
        return this == RESOURCE_LOGS && ByteSearch.is(bytes, from, to, "instrumentationLibraryLogs") ? 2 : NONE;
    }
}
