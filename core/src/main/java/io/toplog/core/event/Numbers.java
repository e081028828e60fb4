package io.toplog.core.event;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads a value as a decimal number: a sign, digits with or without a point, and an exponent. A duration is its seconds. */
public final class Numbers {

    /** What {@link #parseWeight} gives for any other text than a weight. */
    public static final long NOT_A_WEIGHT = -1;

    private static final long MAX_WEIGHT = 1L << 53;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    /** So many digits, and ten to the power of so many, are exact as doubles; their quotient is rounded once. */
    private static final int EXACT_DIGITS = 15;

    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private Numbers() {}

    /** The nearest double, or NaN when the text is no finite number. */
    public static double parse(byte[] bytes, int offset, int length) {
        long whole = fewDigits(bytes, offset, length);
        return whole >= 0 ? (double) whole : parseAny(bytes, offset, length);
    }

    /** Up to eight digits at once, or else -1. Sizes have any number of digits, so a loop's end would be mispredicted. */
    private static long fewDigits(byte[] bytes, int offset, int length) {
        if (length < 1 || length > Long.BYTES || offset > bytes.length - Long.BYTES) {
            return -1;
        }
        long digits = ((long) WORD.get(bytes, offset) ^ ('0' * ONES)) << (Byte.SIZE * (Long.BYTES - length));
        if ((((digits + (0x80 - 10) * ONES) | digits) & (ONES << 7)) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    private static double parseAny(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int start = skipSign(bytes, offset, end);
        int at = start;
        int point = -1;
        long digits = 0;
        for (; at < end; at++) {
            if (isDigit(bytes[at])) {
                digits = digits * 10 + (bytes[at] - '0');
            } else if (bytes[at] == '.' && point < 0) {
                point = at;
            } else {
                break;
            }
        }
        int digitCount = at - start - (point < 0 ? 0 : 1);
        if (digitCount == 0 || (at < end && !isExponent(bytes, at, end))) {
            return digitCount == 0 ? Double.NaN : DurationText.seconds(bytes, offset, end);
        }
        if (at == end && digitCount <= EXACT_DIGITS) {
            double value = point < 0 ? (double) digits : (double) digits / POWERS_OF_TEN[end - point - 1];
            return bytes[offset] == '-' ? -value : value;
        }
        double value = JavaDoubleParser.parseDouble(bytes, offset, length);
        return Double.isFinite(value) ? value : Double.NaN;
    }

    /** A whole number from 0 to 2^53, however it is spelled ({@code 12.0}, {@code 1e3}), or {@link #NOT_A_WEIGHT}. */
    public static long parseWeight(byte[] bytes, int offset, int length) {
        if (length > 0 && length <= EXACT_DIGITS) {
            long weight = 0;
            int at = offset;
            for (; at < offset + length && isDigit(bytes[at]); at++) {
                weight = weight * 10 + (bytes[at] - '0');
            }
            if (at == offset + length) {
                return weight;
            }
        }
        double value = parse(bytes, offset, length);
        boolean inRange = value >= 0 && value <= (double) MAX_WEIGHT;
        return inRange && hasDigitsOf((long) value, bytes, offset, offset + length) ? (long) value : NOT_A_WEIGHT;
    }

    /** Whether no digit was lost on the way from the text to {@code whole}. */
    private static boolean hasDigitsOf(long whole, byte[] bytes, int from, int to) {
        long written = 0;
        int zeros = 0;
        for (int at = from; at < to && bytes[at] != 'e' && bytes[at] != 'E'; at++) {
            if (bytes[at] == '0') {
                zeros++;
            } else if (isDigit(bytes[at])) {
                for (zeros++; zeros > 0; zeros--) {
                    written *= 10;
                    if (written > MAX_WEIGHT) {
                        return false;
                    }
                }
                written += bytes[at] - '0';
            }
        }
        while (written != 0 && written < whole) {
            written *= 10;
        }
        return written == whole;
    }

    private static boolean isExponent(byte[] bytes, int from, int to) {
        if (bytes[from] != 'e' && bytes[from] != 'E') {
            return false;
        }
        int start = skipSign(bytes, from + 1, to);
        int at = start;
        while (at < to && isDigit(bytes[at])) {
            at++;
        }
        return at == to && at > start;
    }

    private static int skipSign(byte[] bytes, int at, int to) {
        return at < to && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
    }

    /** Spells a number that is not negative at {@code offset}, and returns where it ends. */
    public static int write(long number, byte[] target, int offset) {
        int end = offset + 1;
        for (long rest = number; rest >= 10; rest /= 10) {
            end++;
        }
        long rest = number;
        for (int at = end - 1; at >= offset; at--) {
            target[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return end;
    }

    public static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** Whether a long holds the number, and a double every whole number up to it. */
    public static boolean isWhole(double number) {
        return number == Math.rint(number) && Math.abs(number) <= 0x1p53;
    }
}
