package io.toplog.connectors.hits;

import io.toplog.config.Job;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import io.toplog.core.key.Pseudonyms;
import io.toplog.history.erase.Spellings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts pseudonyms in place of the values that one record has in anonymized fields, wherever a hit would show them. */
final class SourceMask {

    /** Shorter text turns up inside other words and numbers by chance, so it is replaced only where it stands alone. */
    private static final int DISTINCTIVE_LENGTH = 6;

    private final Map<String, String> pseudonyms = new HashMap<>();
    private final boolean described;
    private final boolean lacksField;
    private final Pattern anyValue;
    private final Set<String> usualSpellings;
    private final Pattern anyInLowerCase;

    /** Takes the hash of each anonymized field by the name of the field that it is made from. */
    SourceMask(List<Map.Entry<String, Pseudonyms>> anonymized, Map<String, List<String>> fields) {

        for (Map.Entry<String, Pseudonyms> field : anonymized) {
            List<String> values = fields.getOrDefault(field.getKey(), List.of());

            values.stream()
                    .filter(value -> !value.isEmpty())
                    .forEach(value ->
                            pseudonyms.putIfAbsent(value, field.getValue().of(value)));
        }
        described = !fields.isEmpty();
        lacksField = anonymized.stream().anyMatch(field -> !fields.containsKey(field.getKey()));
        anyValue = anyOf(pseudonyms.keySet().stream());
        usualSpellings = pseudonyms.keySet().stream().map(Networks::canonical).collect(Collectors.toSet());
        anyInLowerCase = anyOf(Stream.concat(pseudonyms.keySet().stream(), usualSpellings.stream())
                .map(DerivedField.Simple::lower));
    }

    private static Pattern anyOf(Stream<String> values) {
        return Pattern.compile(values.distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(value -> value.length() < DISTINCTIVE_LENGTH
                        ? "(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})"
                        : Pattern.quote(value))
                .collect(Collectors.joining("|")));
    }

    /** What the constructor takes, for one thread. */
    static List<Map.Entry<String, Pseudonyms>> anonymizedIn(Job job) {
        List<Map.Entry<String, Pseudonyms>> anonymized = new ArrayList<>();
        for (DerivedField field : job.fields().values()) {
            if (field instanceof DerivedField.Anonymize hidden) {
                // What was lowered or decoded has another spelling in the field that it came from, so that goes as a
                // whole.
                DerivedField made = hidden;
                do {
                    anonymized.add(Map.entry(made.field(), new Pseudonyms(hidden)));
                    made = job.fields().get(made.field());
                } while (made instanceof DerivedField.Simple || made instanceof DerivedField.Parameter);
            }
        }
        return anonymized;
    }

    /** Absent if the line may spell a value in another way, with escapes for instance, and so cannot be masked. */
    Optional<String> line(String line) {
        boolean allFound = described
                && !(lacksField && isCutShort(line))
                && (pseudonyms.isEmpty()
                        || anyValue.matcher(line)
                                        .results()
                                        .map(MatchResult::group)
                                        .distinct()
                                        .count()
                                == pseudonyms.size());
        return allFound ? masked(line) : Optional.empty();
    }

    /** JSON that ends amid a value has that value's text, and yet lacks its field. */
    private static boolean isCutShort(String line) {
        return line.contains("{\"") && !line.stripTrailing().endsWith("}");
    }

    /** The same for a field's value. Another field may hold the same address in the spelling that the server gave it. */
    Optional<String> value(String value) {
        return Optional.ofNullable(pseudonyms.get(Networks.canonical(value))).or(() -> masked(value));
    }

    /** Absent if a value would remain in a second spelling. */
    private Optional<String> masked(String text) {
        if (pseudonyms.isEmpty()) {
            return Optional.of(text);
        }
        boolean remains = Spellings.anyIn(
                anyValue.matcher(text).replaceAll(" "),
                reading -> anyInLowerCase
                        .matcher(DerivedField.Simple.lower(new String(reading, StandardCharsets.UTF_8)))
                        .find(),
                usualSpellings::contains);
        return remains ? Optional.empty() : Optional.of(replaced(text));
    }

    private String replaced(String text) {
        return anyValue.matcher(text).replaceAll(match -> pseudonyms.getOrDefault(match.group(), ""));
    }
}
