package io.toplog.config.read;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.config.list.Meaning;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.tree.Node;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spells a list's {@link Meaning} and {@code ListSpec.definition}. State and stored results hold this text, so a change
 * to the spelling cuts every list off from its history. What is long, or came from the environment, is hashed.
 */
final class Definition {

    private static final int LONGEST_PART = 160;

    private final Node list;
    private final Node declared;
    private final Map<String, DerivedField> derived;
    private final Set<String> hidden;

    /**
     * With a format, the text says where each field is found and hides nothing, so only its hash may leave this class.
     * Without one, it is the job file's own spelling.
     */
    private final @Nullable FormatSettings format;

    Definition(Node list, Node declared, Map<String, DerivedField> derived) {
        this(list, declared, derived, null);
    }

    private Definition(Node list, Node declared, Map<String, DerivedField> derived, @Nullable FormatSettings format) {
        this.list = list;
        this.declared = declared;
        this.derived = derived;
        this.format = format;
        hidden = format == null ? list.substituted() : Set.of();
    }

    String of(@Nullable Filter filter, Aggregation.Top top, List<WindowSpec> windows) {

        String per = windows.stream()
                .map(window -> window.isWholeInput() ? "input" : window.label())
                .collect(Collectors.joining(","));
        return aggregation(top) + where(filter) + " per " + per;
    }

    /** Takes the format of each topic that the job names, and its own under the empty name. */
    Meaning meaning(@Nullable Filter filter, Aggregation.Top top, Map<String, FormatSettings> formats) {
        Map<String, Definition> inputs = new HashMap<>();
        formats.forEach((input, own) -> inputs.put(input, new Definition(list, declared, derived, own)));
        Map<String, String> counted = new HashMap<>();
        inputs.forEach((input, open) -> counted.put(input, open.ranked(top) + ")" + open.where(filter)));
        Collection<Aggregation> measured =
                top instanceof Aggregation.TopK topk ? topk.aggs().values() : List.of(top);
        List<String> measures = measured.stream()
                .map(one -> inputs.values().stream()
                        .map(open -> open.measure(one))
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("|")))
                .map(Meaning::hash)
                .toList();
        return new Meaning(
                ranked(top),
                where(filter),
                measured.stream().map(this::measure).toList(),
                measures,
                Meaning.fingerprintOf(counted),
                null);
    }

    private String ranked(Aggregation.Top top) {
        return top instanceof Aggregation.TopK topk ? kind(topk) + "(" + String.join(",", keys(topk)) : measure(top);
    }

    private String where(@Nullable Filter filter) {
        return filter == null ? "" : " where " + shortened(filter(filter), list.get("filter"));
    }

    /** Leaves out what is only shown: names, percents and the source of hits. */
    private String measure(Aggregation aggregation) {
        if (aggregation instanceof Aggregation.TopK topk) {
            List<String> parts = keys(topk);
            topk.aggs().values().forEach(inner -> parts.add(":" + measure(inner)));
            return call("topk", parts);
        }
        if (aggregation instanceof Aggregation.TopHits hits) {
            return aggregation(new Aggregation.TopHits(hits.size(), hits.sort(), List.of(), false));
        }
        return aggregation instanceof Aggregation.Percentiles percentiles
                ? call("percentiles", List.of(field(percentiles.field())))
                : aggregation(aggregation);
    }

    private static String kind(Aggregation.TopK topk) {
        return topk.ofNetworks() ? "networks" : "topk";
    }

    private List<String> keys(Aggregation.TopK topk) {
        List<String> parts = new ArrayList<>();
        topk.fields().forEach(name -> parts.add(field(name)));
        if (topk.weight() != null) {
            parts.add("weight=" + field(topk.weight()));
        }
        if (topk.missing() != null) {
            parts.add("missing=" + text(topk.missing()));
        }
        return parts;
    }

    private String aggregation(Aggregation aggregation) {
        List<String> parts = new ArrayList<>();
        if (aggregation instanceof Aggregation.TopK topk) {
            parts.addAll(keys(topk));
            parts.add("accuracy=" + lower(topk.accuracy()));
            topk.aggs().forEach((name, inner) -> parts.add(name + ":" + aggregation(inner)));
            return call(kind(topk), parts);
        }
        if (aggregation instanceof Aggregation.TopHits hits) {
            if (hits.sort() != null) {
                parts.add((hits.sort().descending() ? "desc=" : "asc=")
                        + field(hits.sort().field()));
            }
            if (hits.showsSource()) {
                parts.add("source=" + (hits.wholeLine() ? "line" : sorted(hits.source(), this::field)));
            }
            return call("top_hits", parts);
        }
        if (aggregation instanceof Aggregation.Metric metric) {
            return call(lower(metric.operation()), List.of(field(metric.field())));
        }
        if (aggregation instanceof Aggregation.Percentiles percentiles) {
            parts.add(field(percentiles.field()));
            percentiles.percents().forEach(percent -> parts.add(number(percent)));
            return call("percentiles", parts);
        }
        if (aggregation instanceof Aggregation.Ratio ratio) {
            return call("ratio", List.of(shortened(filter(ratio.filter()), list)));
        }
        return call("cardinality", List.of(field(((Aggregation.Cardinality) aggregation).field())));
    }

    private String filter(Filter filter) {
        if (filter instanceof Filter.Bool bool) {
            return call(
                    "bool",
                    List.of(
                            "must=" + sorted(bool.must(), this::filter),
                            "not=" + sorted(bool.mustNot(), this::filter),
                            bool.minimumShouldMatch() + " of " + sorted(bool.should(), this::filter)));
        }
        String field = field(((Filter.OnField) filter).field());
        if (filter instanceof Filter.Terms terms) {
            return call("terms", List.of(field, sorted(terms.values(), this::text)));
        }
        if (filter instanceof Filter.Prefix prefix) {
            return call("prefix", List.of(field, text(prefix.prefix())));
        }
        if (filter instanceof Filter.Wildcard wildcard) {
            return call(
                    wildcard.caseInsensitive() ? "iwildcard" : "wildcard", List.of(field, text(wildcard.pattern())));
        }
        if (filter instanceof Filter.Regexp regexp) {
            return call(regexp.caseInsensitive() ? "iregexp" : "regexp", List.of(field, text(regexp.expression())));
        }
        if (filter instanceof Filter.Range range) {
            return "range(" + field + bound(">", range.lower()) + bound("<", range.upper()) + ")";
        }
        return call("exists", List.of(field));
    }

    /** A derived field is spelled by what it does, so renaming it changes nothing. */
    private String field(String name) {
        DerivedField field = derived.get(name);
        if (field == null) {
            String source = format == null ? name : format.sourceOf(name);
            return text(name) + (source.equals(name) ? "" : " from " + text(source));
        }
        List<String> parts = new ArrayList<>(List.of(field(field.field())));
        // Neither where a database is, nor whether a secret came from the environment, changes what is counted.
        Node spelledFrom = declared.get(name);
        if (field instanceof DerivedField.Geoip geoip) {
            parts.add(lower(geoip.property()));
            spelledFrom = spelledFrom.get("geoip").get("field");
        } else if (field instanceof DerivedField.Anonymize anonymized) {
            parts.add(Meaning.hash("anonymize:" + anonymized.secret()));
            spelledFrom = spelledFrom.get("anonymize").get("field");
        } else if (field instanceof DerivedField.UserAgent agent) {
            parts.add(lower(agent.property()));
        } else if (field instanceof DerivedField.Parameter parameter) {
            parts.add(text(parameter.name()));
        } else if (field instanceof DerivedField.Subnet subnet) {
            parts.add(subnet.v4() + "," + subnet.v6());
        } else if (field instanceof DerivedField.Ip ip && ip.forwardedFor() != null) {
            parts.add(field(ip.forwardedFor()));
            parts.add(ranges(spelledFrom.get("ip").get("trusted_proxies")));
        } else if (field instanceof DerivedField.Bot bot) {
            parts.add(lower(bot.property()));
            if (bot.property() == DerivedField.Bot.BotAttribute.VERIFIED) {
                parts.add(field(bot.ip()));
                Node verify = spelledFrom.get("bot").get("verify");
                bot.verify().keySet().forEach(which -> parts.add(text(which) + "=" + ranges(verify.get(which))));
            }
        }
        return shortened(call(declared.get(name).only().getKey(), parts), spelledFrom);
    }

    /** A named range stands by its name, so that a newer file of it is no change of the list. */
    private static String ranges(Node written) {
        return Meaning.hash(sorted(
                written.each(),
                item -> item.range()
                        .map(range -> range.high() + ":" + range.low() + "/" + range.bits())
                        .orElse(item.text())));
    }

    private String text(String text) {
        if (hidden.contains(text)) {
            return Meaning.hash(text);
        }
        return text.matches("[\\w.@/-]+")
                ? text
                : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private String shortened(String part, Node source) {
        boolean secret = format == null && !source.substituted().isEmpty();
        return secret || part.length() > LONGEST_PART ? Meaning.hash(part) : part;
    }

    private static String bound(String sign, Filter.@Nullable Bound bound) {
        return bound == null ? "" : "," + sign + (bound.inclusive() ? "=" : "") + number(bound.value());
    }

    /** Rounds the exact value, because {@code Double.toString} differs between Java 17 and 21. */
    private static String number(double value) {
        return new BigDecimal(value)
                .round(new MathContext(15))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static <T> String sorted(List<T> items, Function<T, String> spelling) {
        return items.stream().map(spelling).sorted().collect(Collectors.joining(",", "[", "]"));
    }

    private static String call(String name, List<String> parts) {
        return name + "(" + String.join(",", parts) + ")";
    }

    private static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
