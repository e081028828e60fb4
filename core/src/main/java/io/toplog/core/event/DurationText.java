package io.toplog.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.Stream;

/** Durations as Go and many loggers write them, such as {@code 850µs}, {@code 12.5ms} and {@code 1m2s}. */
final class DurationText {

    /** Of two that start alike, the longer comes first. Micro has two signs. */
    private static final byte[][] UNITS = Stream.of("ms", "s", "µs", "μs", "us", "ns", "m", "h")
            .map(unit -> unit.getBytes(UTF_8))
            .toArray(byte[][]::new);

    private static final double[] NANOS = {1e6, 1e9, 1e3, 1e3, 1e3, 1, 60e9, 3600e9};

    private DurationText() {}

    /** NaN for any other text. */
    static double seconds(byte[] bytes, int from, int to) {
        double nanos = 0;
        for (int at = bytes[from] == '-' ? from + 1 : from; at < to; ) {
            int end = at;
            while (end < to && (Numbers.isDigit(bytes[end]) || bytes[end] == '.')) {
                end++;
            }
            int unitStart = end < to && bytes[end] == ' ' ? end + 1 : end;
            int unit = unitAt(bytes, unitStart, to);
            if (end == at || unit < 0) {
                return Double.NaN;
            }
            nanos += Math.rint(Numbers.parse(bytes, at, end - at) * NANOS[unit]);
            at = unitStart + UNITS[unit].length;
        }
        return Double.isFinite(nanos) ? (bytes[from] == '-' ? -nanos : nanos) / 1e9 : Double.NaN;
    }

    private static int unitAt(byte[] bytes, int at, int to) {
        for (int unit = 0; unit < UNITS.length; unit++) {
            if (Arrays.equals(UNITS[unit], 0, UNITS[unit].length, bytes, at, Math.min(at + UNITS[unit].length, to))) {
                return unit;
            }
        }
        return -1;
    }
}
