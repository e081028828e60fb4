package io.toplog.formats.field;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import java.net.URL;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** Carries out {@link Conversion}s without allocating. An instance belongs to one thread. */
public final class Converter {

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final double LONGEST_NANOS = 1e18;

    private final ClientWords clients = new ClientWords();
    private byte[] text = new byte[64];
    private int length;
    private final FieldValues part = FieldValues.scratch();
    private final Map<Conversion, RequestLine> requestParts = new EnumMap<>(Conversion.class);

    /** Adds what follows from the sources' first values. An empty text or a dash is no value. */
    public void convert(Conversion conversion, FieldValues[] sources, FieldValues target) {
        FieldValues source = sources[0];
        if (!hasValue(source)) {
            return;
        }
        byte[] bytes = source.bytes();
        int from = source.start(0);
        int to = source.end(0);
        length = 0;
        switch (conversion) {
            case COPY -> target.add(bytes, from, to);
            case BESIDE -> {
                if (sources[1].count() > 0) {
                    target.add(bytes, from, to);
                }
            }
            case PERCENT_DECODED -> target.add(Escapes.PERCENT, bytes, from, to);
            case PATH -> RequestLine.addPath(target, bytes, afterBareHost(bytes, from, to), to, Escapes.NONE);
            case URL_HOST -> {
                int end = ByteSearch.indexOf(bytes, from, to, '/');
                if (end == to || afterBareHost(bytes, from, to) > from) {
                    target.add(bytes, from, RequestLine.hostEnd(bytes, from, end));
                } else {
                    RequestLine.addHost(target, bytes, from, to);
                }
            }
            case WITHOUT_PORT -> target.add(bytes, from, RequestLine.hostEnd(bytes, from, to));
            case CLAIMED -> {
                target.add(bytes, from, to);
                target.doubt(Doubt.HEADER);
            }
            case LAST -> {
                addLast(bytes, from, ByteSearch.trimEnd(bytes, from, to), target);
                target.doubt(Doubt.HEADER);
            }
            case MILLIS -> addSeconds(nanos(source, 1e6), target);
            case MICROS -> addSeconds(nanos(source, 1e3), target);
            case NANOS -> addSeconds(nanos(source, 1), target);
            case TIME_TAKEN ->
                addSeconds(nanos(source, ByteSearch.indexOf(bytes, from, to, '.') < to ? 1e9 : 1e6), target);
            case DURATION -> addSeconds(nanos(source, 1e9), target);
            case SUM -> {
                double seconds = 0;
                for (FieldValues part : sources) {
                    seconds += number(part);
                }
                addSeconds(1e9 * seconds, target);
            }
            case URL, HTTP_VERSION, DATE_TIME, UTC_TIME -> addJoined(conversion, sources, target);
            case REQUEST_METHOD, REQUEST_URL, REQUEST_PATH, REQUEST_PROTOCOL -> {
                requestPart(conversion).add(bytes, from, to);
                target.addAll(part);
                part.clear();
            }
        }
    }

    private static boolean hasValue(FieldValues field) {
        return field.count() > 0
                && field.end(0) > field.start(0)
                && !ByteSearch.is(field.bytes(), field.start(0), field.end(0), "-");
    }

    private void addLast(byte[] bytes, int from, int to, FieldValues target) {
        int start = ByteSearch.skipSpace(bytes, ByteSearch.lastIndexOf(bytes, from, to, ',') + 1, to);
        if (clients.isAddress(bytes, start, to)) {
            target.add(bytes, start, to);
        }
    }

    /** NaN also for the negative numbers with which proxies say that a step never happened. */
    private static double number(FieldValues field) {
        double number = field.count() == 0
                ? Double.NaN
                : Numbers.parse(field.bytes(), field.start(0), field.end(0) - field.start(0));
        return number >= 0 ? number : Double.NaN;
    }

    /** A number that names its unit is seconds already. */
    private static double nanos(FieldValues field, double unit) {
        return number(field) * (ByteSearch.isLetter(field.bytes()[field.end(0) - 1]) ? 1e9 : unit);
    }

    /** Where the path starts in a URL such as {@code www.example.com/a}, as proxies log it; else {@code from}. */
    private static int afterBareHost(byte[] bytes, int from, int to) {
        int slash = ByteSearch.indexOf(bytes, from, to, '/');
        return slash > from
                        && slash < to
                        && ByteSearch.indexOf(bytes, from, slash, '.') < slash
                        && ByteSearch.indexOf(bytes, from, slash, '?') == slash
                        && bytes[from] != '.'
                ? slash
                : from;
    }

    private RequestLine requestPart(Conversion conversion) {
        RequestLine line = requestParts.get(conversion);
        if (line == null) {
            line = new RequestLine(
                    name -> conversion.name().equalsIgnoreCase("request_" + name) ? part : FieldValues.UNWANTED,
                    FieldValues.UNWANTED,
                    Escapes.NONE);
            requestParts.put(conversion, line);
        }
        return line;
    }

    /** With three decimals, as nginx writes them, and more where there are more. */
    private void addSeconds(double nanos, FieldValues target) {
        if (nanos >= 0 && nanos < LONGEST_NANOS) {
            long whole = Math.round(nanos);
            int point = Numbers.write(whole / NANOS_PER_SECOND, text, 0);
            int end = Numbers.write(NANOS_PER_SECOND + whole % NANOS_PER_SECOND, text, point);
            text[point] = '.';
            while (end > point + ".000".length() && text[end - 1] == '0') {
                end--;
            }
            target.add(text, 0, end);
        }
    }

    private void addJoined(Conversion conversion, FieldValues[] sources, FieldValues target) {
        if (conversion == Conversion.UTC_TIME && joinedUsualTime(sources[0], sources[1])) {
            target.addVerbatim(text, 0, "2026-01-15 10:00:10Z".length());
            return;
        }
        if (conversion == Conversion.HTTP_VERSION) {
            append("HTTP/");
        }
        append(sources[0]);
        if (sources.length > 1 && hasValue(sources[1])) {
            append(conversion == Conversion.URL ? "?" : " ");
            append(sources[1]);
        } else if (conversion == Conversion.DATE_TIME || conversion == Conversion.UTC_TIME) {
            return;
        }
        if (conversion == Conversion.UTC_TIME) {
            append("Z");
        }
        target.add(text, 0, length);
    }

    /** Nearly every W3C row has this, and three words are moved faster than four texts. */
    private boolean joinedUsualTime(FieldValues date, FieldValues clock) {
        if (clock.count() == 0 || date.end(0) - date.start(0) != 10 || clock.end(0) - clock.start(0) != Long.BYTES) {
            return false;
        }
        ByteSearch.write(text, 0, ByteSearch.read(date.bytes(), date.start(0)));
        ByteSearch.write(text, 2, ByteSearch.read(date.bytes(), date.start(0) + 2));
        text[10] = ' ';
        ByteSearch.write(text, 11, ByteSearch.read(clock.bytes(), clock.start(0)));
        text[19] = 'Z';
        return true;
    }

    private void append(FieldValues field) {
        int size = field.end(0) - field.start(0);
        reserve(size);
        System.arraycopy(field.bytes(), field.start(0), text, length, size);
        length += size;
    }

    private void append(String ascii) {
        reserve(ascii.length());
        for (int index = 0; index < ascii.length(); index++) {
            text[length++] = (byte) ascii.charAt(index);
        }
    }

    private void reserve(int more) {
        if (length + more > text.length) {
            text = Arrays.copyOf(text, 2 * (length + more));
        }
    }
}
