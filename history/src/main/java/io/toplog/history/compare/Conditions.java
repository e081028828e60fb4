package io.toplog.history.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.address.Networks;
import io.toplog.config.tree.Environment;
import io.toplog.core.key.Key;
import io.toplog.core.result.ResultJson;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** Spells the conditions, as {@code --filter} takes them, that select the events with some value. */
public final class Conditions {
    /** Any other name could be read as an operator, a call or a subnet. */
    private static final Pattern PLAIN_FIELD = Pattern.compile("[\\p{L}\\p{N}_.@-]+");

    private static final Pattern LIKE_A_RANGE = Pattern.compile("(?s)[\\p{XDigit}:.]*[:.][\\p{XDigit}:.]*/[0-9]+|@.*");
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

    /** So many characters stand for a value that was too long for a key. */
    private static final int START_OF_A_LONG_VALUE = 200;

    private Conditions() {}

    /** Only in a field {@code ofNetworks} does a network stand for its addresses. In any other, it is a stranger's text. */
    public static String having(String field, String value, boolean ofNetworks) {
        if (value.getBytes(UTF_8).length >= Key.LIMIT - Long.BYTES) {
            return json(Map.of(
                    "prefix",
                    Map.of(
                            field,
                            Environment.escape(
                                    value.substring(0, value.offsetByCodePoints(0, START_OF_A_LONG_VALUE))))));
        }
        if (ofNetworks
                && !field.equals("ip")
                && !value.contains("/")
                && Networks.parse(value).isPresent()) {
            // Such a list counts all spellings of an address as one, and so does a range.
            return having(field, value + (value.contains(":") ? "/128" : "/32"), true);
        }
        if (!ofNetworks && LIKE_A_RANGE.matcher(value).matches()) {
            return json(
                    Map.of("wildcard", Map.of(field, Environment.escape(value).replaceAll("[*?\\\\]", "\\\\$0"))));
        }
        return PLAIN_FIELD.matcher(field).matches()
                        && !UNPRINTABLE.matcher(value).find()
                ? field + (value.startsWith("=") ? "==" : "=") + value
                : json(Map.of("term", Map.of(field, Environment.escape(value))));
    }

    public static String lacking(String field) {
        return PLAIN_FIELD.matcher(field).matches()
                ? field + "!~"
                : json(Map.of(
                        "bool", Map.of("must_not", Map.of("exists", Map.of("field", Environment.escape(field))))));
    }

    /** It is read as YAML, which refuses some characters that JSON leaves as they are. */
    private static String json(Map<String, ?> filter) {
        String text = ResultJson.MAPPER.valueToTree(filter).toString();
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }
}
