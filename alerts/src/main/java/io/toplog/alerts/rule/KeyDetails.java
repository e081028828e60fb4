package io.toplog.alerts.rule;

import io.toplog.core.result.Body;
import io.toplog.core.result.Measured;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells a key's sub-aggregations for a message. Hits are left out, as they have no text yet. */
final class KeyDetails {
    private static final int MOST_INNER_KEYS = 3;
    private static final int LONGEST_INNER_KEY = 100;

    private KeyDetails() {}

    static Map<String, String> of(Body.Bucket bucket) {
        Map<String, String> details = new LinkedHashMap<>();
        bucket.aggs().forEach((name, reply) -> details.put(name, spell(reply.measured())));
        details.values().removeIf(String::isEmpty);
        return details;
    }

    private static String spell(Measured measured) {
        if (measured instanceof Measured.Single single) {
            return spell(single.value());
        }
        if (measured instanceof Measured.ByPercent percents) {
            return percents.values().stream()
                    .filter(one -> one.value() != null)
                    .map(one -> one.label() + " " + spell(one.value()))
                    .collect(Collectors.joining(", "));
        }
        return measured instanceof Body.Ranking ranking
                ? ranking.buckets().stream()
                        .limit(MOST_INNER_KEYS)
                        .map(inner -> shortened(inner.key().joined(" ")) + " ("
                                + ranking.shown(inner.ranked()).toPlainString() + ")")
                        .collect(Collectors.joining(", "))
                : "";
    }

    private static String spell(@Nullable Number number) {
        return number == null
                ? ""
                : new BigDecimal(number.toString())
                        .setScale(4, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString();
    }

    private static String shortened(String key) {
        return key.codePointCount(0, key.length()) > LONGEST_INNER_KEY
                ? key.substring(0, key.offsetByCodePoints(0, LONGEST_INNER_KEY)) + "..."
                : key;
    }
}
