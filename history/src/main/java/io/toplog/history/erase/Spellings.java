package io.toplog.history.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.address.Networks;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks for values in a logged text, however it spells them. */
public final class Spellings {
    private static final Pattern LIKE_ADDRESSES = Pattern.compile("[\\p{XDigit}:.]{3,}");
    private static final int LONGEST_ADDRESS = 45;

    private Spellings() {}

    /** Whether a reading of the text passes the first test, or has an unusually spelled address whose usual spelling passes the second. */
    public static boolean anyIn(String text, Predicate<byte[]> reading, Predicate<String> address) {
        return Escapes.anyReading(text, bytes -> reading.test(bytes) || hasAddress(new String(bytes, UTF_8), address));
    }

    /** A label, a port or a full stop may be joined to an address, so it can begin and end at any colon or dot. */
    private static boolean hasAddress(String text, Predicate<String> test) {
        for (Matcher runs = LIKE_ADDRESSES.matcher(text); runs.find(); ) {
            String run = runs.group();
            for (int from = 0; from < run.length(); from++) {
                if (from > 0 && !isSeparator(run.charAt(from - 1))) {
                    continue;
                }
                for (int to = from + 2; to <= Math.min(run.length(), from + LONGEST_ADDRESS); to++) {
                    if (to == run.length() || isSeparator(run.charAt(to))) {
                        String word = run.substring(from, to);
                        String usual = Networks.canonical(word);
                        if (!usual.equals(word) && test.test(usual)) {
                            return true;
                        }
                    }
                }
            }
        }
        return false;
    }

    private static boolean isSeparator(char character) {
        return character == ':' || character == '.';
    }
}
