package io.toplog.config.tree;

import io.toplog.config.text.NearestWord;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a value may look like. One declaration both checks a job file and gives its JSON Schema. */
public sealed interface ValueShape {

    /** In the schema, any scalar may come from the environment. */
    Map<String, Object> REFERENCE = Map.of("$ref", "#/definitions/reference");

    /** The kind of value that this shape is for. */
    Node.NodeType kind();

    /** The shape in words, for errors. */
    String expected();

    /** Checks a value of the right kind. */
    void checkContent(Node value);

    /** The JSON Schema, as maps and lists. */
    Map<String, Object> schema();

    default void check(Node value) {
        if (value.kind() != kind()) {
            throw value.expected(expected());
        }
        checkContent(value);
    }

    /** A shape of one value. */
    sealed interface Scalar extends ValueShape {
        @Override
        default Node.NodeType kind() {
            return Node.NodeType.SCALAR;
        }
    }

    /** A boolean. */
    record Flag() implements Scalar {
        @Override
        public String expected() {
            return "true or false";
        }

        @Override
        public void checkContent(Node value) {
            if (!value.text().equalsIgnoreCase("true") && !value.text().equalsIgnoreCase("false")) {
                throw value.expected(expected());
            }
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("anyOf", List.of(Map.of("type", "boolean"), REFERENCE));
        }
    }

    /** Any text, number or boolean. */
    record Text(String expected, boolean mayBeEmpty) implements Scalar {
        @Override
        public void checkContent(Node value) {
            if (!mayBeEmpty && value.text().isBlank()) {
                throw value.error("expected " + expected + ", but it is empty");
            }
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("type", List.of("string", "number", "boolean"), "minLength", mayBeEmpty ? 0 : 1);
        }
    }

    /** Text that matches a regular expression. */
    record Spelled(String expected, String syntax) implements Scalar {
        @Override
        public void checkContent(Node value) {
            if (!Pattern.matches(syntax, value.text())) {
                throw value.expected(expected);
            }
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("anyOf", List.of(Map.of("type", "string", "pattern", "^(" + syntax + ")$"), REFERENCE));
        }
    }

    /** One of a few words. */
    record OneOfWords(List<String> words) implements Scalar {
        @Override
        public String expected() {
            return "one of " + String.join(", ", words);
        }

        @Override
        public void checkContent(Node value) {
            if (!words.contains(value.text().toLowerCase(Locale.ROOT))) {
                throw value.expected(expected());
            }
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("anyOf", List.of(Map.of("enum", words), REFERENCE));
        }
    }

    /** A number from {@code min} to {@code max}, both included. */
    record Numeric(boolean whole, double min, double max) implements Scalar {
        @Override
        public String expected() {
            String range = max == Double.MAX_VALUE ? "" : " from " + plain(min) + " to " + plain(max);
            return (whole ? "a whole number" : "a number") + range;
        }

        private static String plain(double number) {
            return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }

        @Override
        public void checkContent(Node value) {
            if (!Pattern.matches("[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,3})?", value.text())
                    || value.number() < min
                    || value.number() > max
                    || (whole
                            && new BigDecimal(value.text()).stripTrailingZeros().scale() > 0)) {
                throw value.expected(expected());
            }
        }

        @Override
        public Map<String, Object> schema() {
            Map<String, Object> number = whole
                    ? Map.of("type", "integer", "minimum", (long) min, "maximum", (long) max)
                    : Map.of("type", "number", "minimum", min, "maximum", max);
            return Map.of("anyOf", List.of(number, REFERENCE));
        }
    }

    /** A list of values of one shape. */
    record Items(ValueShape item, int min, int max) implements ValueShape {
        @Override
        public Node.NodeType kind() {
            return Node.NodeType.SEQUENCE;
        }

        @Override
        public String expected() {
            return "a list";
        }

        @Override
        public void checkContent(Node value) {
            checkCount(value, value.items().size(), min, max);
            for (Node each : value.items()) {
                item.check(each);
            }
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("type", "array", "items", item.schema(), "minItems", min, "maxItems", max);
        }
    }

    /** A mapping from names of the user's choice to values of one shape. */
    record Named(String expected, Scalar name, ValueShape entry, int min, int max) implements ValueShape {
        @Override
        public Node.NodeType kind() {
            return Node.NodeType.MAPPING;
        }

        @Override
        public void checkContent(Node value) {
            checkCount(value, value.entries().size(), min, max);
            value.entries().forEach((key, each) -> {
                name.check(Node.scalar(each.place(), key));
                entry.check(each);
            });
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of(
                    "type",
                    "object",
                    "propertyNames",
                    name.schema(),
                    "additionalProperties",
                    entry.schema(),
                    "minProperties",
                    min,
                    "maxProperties",
                    max);
        }
    }

    /** One key of a {@link Section}. */
    record Setting(String name, Presence presence, ValueShape shape, String description) {}

    /** Whether a key must be given. A section takes exactly one of its alternatives, or none beside a key that is enough. */
    enum Presence {
        OPTIONAL,
        REQUIRED,
        ALTERNATIVE,
        ENOUGH
    }

    /** A mapping with fixed keys. */
    record Section(List<Setting> keys) implements ValueShape {
        @Override
        public Node.NodeType kind() {
            return Node.NodeType.MAPPING;
        }

        @Override
        public String expected() {
            return "a mapping with keys among " + String.join(", ", names(Presence.values()));
        }

        @Override
        public void checkContent(Node value) {
            List<String> known = names(Presence.values());
            value.entries().forEach((name, each) -> {
                if (!known.contains(name)) {
                    throw each.error("unknown key; " + NearestWord.suggest(name, known));
                }
                keys.get(known.indexOf(name)).shape().check(each);
            });
            for (String name : names(Presence.REQUIRED)) {
                if (!value.has(name)) {
                    throw value.error("needs the key '" + name + "'");
                }
            }
            List<String> alternatives = names(Presence.ALTERNATIVE);
            List<String> given = alternatives.stream().filter(value::has).toList();
            if (given.size() > 1) {
                value.refuseBoth(given.get(0), given.get(1));
            } else if (!alternatives.isEmpty()
                    && names(Presence.ALTERNATIVE, Presence.ENOUGH).stream().noneMatch(value::has)) {
                throw value.error(
                        "needs one of the keys " + String.join(", ", names(Presence.ALTERNATIVE, Presence.ENOUGH)));
            }
        }

        @Override
        public Map<String, Object> schema() {
            Map<String, Object> properties = new LinkedHashMap<>();
            for (Setting key : keys) {
                Map<String, Object> property = new LinkedHashMap<>(key.shape().schema());
                property.put("description", key.description());
                properties.put(key.name(), property);
            }
            Map<String, Object> schema = new LinkedHashMap<>(
                    Map.of("type", "object", "properties", properties, "additionalProperties", false));
            schema.put("required", names(Presence.REQUIRED));
            List<String> alternatives = names(Presence.ALTERNATIVE);
            if (!alternatives.isEmpty()) {
                List<Object> choices = new ArrayList<>(requiring(Presence.ALTERNATIVE));
                if (!names(Presence.ENOUGH).isEmpty()) {
                    choices.add(Map.of(
                            "anyOf",
                            requiring(Presence.ENOUGH),
                            "not",
                            Map.of("anyOf", requiring(Presence.ALTERNATIVE))));
                }
                schema.put("oneOf", choices);
            }
            return schema;
        }

        private List<Map<String, List<String>>> requiring(Presence presence) {
            return names(presence).stream()
                    .map(name -> Map.of("required", List.of(name)))
                    .toList();
        }

        private List<String> names(Presence... wanted) {
            return keys.stream()
                    .filter(key -> List.of(wanted).contains(key.presence()))
                    .map(Setting::name)
                    .toList();
        }
    }

    /** Several spellings of one thing, each for another kind of value. */
    record Either(List<ValueShape> spellings) implements ValueShape {
        @Override
        public Node.NodeType kind() {
            return spellings.get(0).kind();
        }

        @Override
        public String expected() {
            return spellings.stream().map(ValueShape::expected).collect(Collectors.joining(", or "));
        }

        @Override
        public void check(Node value) {
            checkContent(value);
        }

        @Override
        public void checkContent(Node value) {
            spellings.stream()
                    .filter(spelling -> spelling.kind() == value.kind())
                    .findFirst()
                    .orElseThrow(() -> value.expected(expected()))
                    .checkContent(value);
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("anyOf", spellings.stream().map(ValueShape::schema).toList());
        }
    }

    /** A filter, by reference, as filters hold filters. */
    record AnyFilter() implements ValueShape {
        @Override
        public Node.NodeType kind() {
            return Node.NodeType.MAPPING;
        }

        @Override
        public String expected() {
            return "a filter such as {term: {status: 404}}";
        }

        @Override
        public void checkContent(Node value) {
            Grammar.FILTER.checkContent(value);
        }

        @Override
        public Map<String, Object> schema() {
            return Map.of("$ref", "#/definitions/filter");
        }
    }

    private static void checkCount(Node value, int count, int min, int max) {
        if (count < min) {
            throw value.error("must not be empty");
        }
        if (count > max) {
            throw value.error("has " + count + " entries, and the limit is " + max);
        }
    }
}
