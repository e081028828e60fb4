package io.toplog.connectors.hits;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.config.list.Aggregation;
import io.toplog.core.key.Pseudonyms;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A record that was read back. It is parsed when the first hit names fields. */
final class FetchedRecord {

    private static final String WITHHELD = "(withheld, as it cannot be anonymized)";

    private final byte[] bytes;
    private final Supplier<Map<String, List<String>>> description;
    private final List<Map.Entry<String, Pseudonyms>> anonymized;
    private @Nullable Map<String, List<String>> fields;
    private @Nullable SourceMask mask;

    FetchedRecord(
            byte[] bytes,
            List<Map.Entry<String, Pseudonyms>> anonymized,
            Supplier<Map<String, List<String>>> description) {
        this.anonymized = anonymized;
        this.bytes = bytes;
        this.description = description;
    }

    /** The line, or the named fields as strings. An object's name stands for all the fields under it. */
    JsonNode source(Aggregation.TopHits request) {
        if (request.wholeLine()) {
            return JsonNodeFactory.instance.textNode(line());
        }

        ObjectNode source = JsonNodeFactory.instance.objectNode();
        for (String wanted : request.source()) {
            fields().forEach((name, raw) -> {
                if (!name.equals(wanted) && !name.startsWith(wanted + ".")) {
                    return;
                }
                List<String> values = anonymized.isEmpty()
                        ? raw
                        : raw.stream()
                                .map(value -> mask().value(value).orElse(WITHHELD))
                                .toList();
                if (values.size() == 1) {
                    source.put(name, values.get(0));
                } else {
                    values.forEach(source.putArray(name)::add);
                }
            });
        }
        return source;
    }

    String line() {
        String line = new String(bytes, StandardCharsets.UTF_8);
        return anonymized.isEmpty() ? line : mask().line(line).orElse(WITHHELD);
    }

    private Map<String, List<String>> fields() {
        if (fields == null) {
            fields = description.get();
        }
        return fields;
    }

    private SourceMask mask() {
        if (mask == null) {
            mask = new SourceMask(anonymized, fields());
        }
        return mask;
    }
}
