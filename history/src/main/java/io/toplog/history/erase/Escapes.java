package io.toplog.history.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** The texts that a logged text may stand for. Nobody knows here which program wrote it, so the escapes of all are undone. */
final class Escapes {
    /** As in a URL, in an access line, in a shipper's JSON. */
    private static final int MOST_LAYERS = 4;

    private static final Pattern BACKSLASH =
            Pattern.compile("\\\\x(\\p{XDigit}{2})|((?:\\\\u\\p{XDigit}{4}){1,2}|\\\\[bfnrt])|\\\\(\\p{Punct})");

    /** Those of URLs, of HAProxy and of CSV. */
    private static final Pattern OTHERS = Pattern.compile("[%#](\\p{XDigit}{2})|\"(\")");

    private Escapes() {}

    /** Whether the text passes the test as it is, or with some layers of escapes undone. */
    static boolean anyReading(String text, Predicate<byte[]> test) {
        // A character stands for a byte here, as escapes spell bytes.
        String reading = new String(text.getBytes(UTF_8), ISO_8859_1);
        for (int layer = 0; layer <= MOST_LAYERS; layer++) {
            if (test.test(reading.getBytes(ISO_8859_1))
                    || (reading.contains("+")
                            && test.test(reading.replace('+', ' ').getBytes(ISO_8859_1)))) {
                return true;
            }
            String plainer = undone(BACKSLASH, reading);
            plainer = plainer.equals(reading) ? undone(OTHERS, reading) : plainer;
            if (plainer.equals(reading)) {
                break;
            }
            reading = plainer;
        }
        return false;
    }

    private static String undone(Pattern escapes, String text) {
        return escapes.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? String.valueOf((char) Integer.parseInt(escape.group(1), 16))
                                : escape.groupCount() == 3 && escape.group(2) != null
                                        ? new String(
                                                StringEscapeUtils.unescapeJson(escape.group(2))
                                                        .getBytes(UTF_8),
                                                ISO_8859_1)
                                        : escape.group(escape.groupCount())));
    }
}
