package io.toplog.config.read;

import io.toplog.config.address.AddressRanges;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.AlertRule;
import io.toplog.config.settings.AlertRule.Quantity;
import io.toplog.config.settings.AlertRule.Threshold;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.text.NearestWord;
import io.toplog.config.tree.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code alerts}. */
record AlertReader(
        List<ListSpec> lists,
        Map<String, DerivedField> fields,
        RangeReader ranges,
        Collection<FormatSettings> formats) {
    private static final int USUAL_LIMIT = 500;
    private static final int MOST_WINDOWS_OF_A_RISE = 288;

    /** The labels that toplog sets itself. */
    private static final Set<String> OWN_LABELS = Set.of("alertname", "job", "aggregation", "key", "overflow");

    /** The usual names of what a client sends. */
    private static final Pattern CLIENTS_TEXT = Pattern.compile(
            "(?i)forwarded_for|user|user_agent|referer|host|url|path|request|remote_user|request_uri|args|(http|cookie|arg|x)[-_].*|(.*\\.)?headers?\\..*|cs\\(.*");

    List<AlertRule> read(Node alerts) {
        return alerts.entries().entrySet().stream()
                .map(rule -> rule(rule.getKey(), rule.getValue()))
                .toList();
    }

    private AlertRule rule(String name, Node rule) {
        if (name.startsWith("toplog_")) {
            throw rule.error("names that start with toplog_ are for the job's own alerts");
        }
        Node named = rule.get("aggregation");
        List<String> names = lists.stream().map(ListSpec::name).toList();
        if (!names.contains(named.text())) {
            throw named.error("the job has no such list; " + NearestWord.suggest(named.text(), names));
        }
        ListSpec list = lists.get(names.indexOf(named.text()));
        if (!(list.top() instanceof Aggregation.TopK topk)) {
            throw named.error("a rule judges keys, and a top_hits list has none");
        }
        if (!topk.hasKeys()) {
            throw named.error(
                    "a rule judges keys, and a list of totals has none; use a topk list on a field such as host");
        }

        WindowSpec window = window(rule, list);
        List<Threshold> when = new ArrayList<>();
        rule.get("when").entries().forEach((what, test) -> when.add(threshold(what, test, topk, window)));
        if (rule.get("when").has("rise") && rule.get("when").has("fall")) {
            throw rule.get("when").error("no key can both rise and fall; make two rules");
        }
        int addressPart = addressPart(rule, topk);
        if (rule.has("ban")) {
            requireVouched(rule.get("ban"), topk.fields().get(addressPart));
        }
        return new AlertRule(
                name,
                list,
                window,
                List.copyOf(when),
                rule.get("for").durationOr(Duration.ZERO).toMillis(),
                rule.get("keep_firing_for").durationOr(Duration.ZERO).toMillis(),
                addressPart,
                rule.get("except").texts(),
                exceptedRanges(rule, topk.fields().get(addressPart), topk.ofNetworks()),
                banning(rule, topk),
                rule.get("limit").wholeOr(USUAL_LIMIT),
                labels(rule.get("labels")));
    }

    /** A stranger who chooses the address could get anybody banned. */
    private void requireVouched(Node ban, String address) {
        DerivedField derived = fields.get(address);
        if (derived instanceof DerivedField.Ip
                || derived instanceof DerivedField.Subnet
                || derived instanceof DerivedField.Parameter
                || derived instanceof DerivedField.Simple) {
            requireVouched(ban, derived.field());
        } else if (derived == null
                && CLIENTS_TEXT.matcher(address).matches()
                && !formats.stream().allMatch(format -> format.fields().containsKey(address))) {
            throw ban.error(
                    "a client writes %1$s, and could get anybody banned; ban ip, or a derived ip with trusted_proxies. If your own proxy sets it, vouch for it with format: {fields: {%1$s: %1$s}}"
                            .formatted(address));
        }
    }

    /** Which of a key's fields may be an address: the only one, or the only one that is known to be. */
    private int addressPart(Node rule, Aggregation.TopK topk) {
        List<String> known = topk.fields().stream()
                .filter(field ->
                        DerivedField.isAddress(field, fields) || fields.get(field) instanceof DerivedField.Subnet)
                .toList();
        if (rule.has("ban") && topk.fields().size() > 1 && known.size() != 1) {
            throw rule.get("ban").error("needs just one address among the key's fields: ip, or a derived ip or subnet");
        }
        return known.size() == 1 ? topk.fields().indexOf(known.get(0)) : 0;
    }

    private AddressRanges exceptedRanges(Node rule, String field, boolean ofNetworks) {
        Node except = rule.get("except");
        AddressRanges excepted = rule.has("ban") || ofNetworks
                ? ranges.all(except)
                : AddressRanges.of(except.each().stream()
                        .flatMap(item -> (item.text().startsWith("@") && DerivedField.isAddress(field, fields)
                                        ? ranges.required(item)
                                        : ranges.any(item))
                                .stream())
                        .toList());
        DerivedField derived = fields.get(field);
        boolean mayBeAddress = derived == null
                || derived instanceof DerivedField.Ip
                || derived instanceof DerivedField.Subnet
                || derived instanceof DerivedField.Parameter
                || derived instanceof DerivedField.Simple;
        if (!mayBeAddress && (rule.has("ban") || !excepted.isEmpty())) {
            throw rule.get(rule.has("ban") ? "ban" : "except")
                    .error("the keys of " + field + " are no addresses, so this would do nothing"
                            + (rule.has("ban") ? "" : "; leave those addresses out with the list's filter"));
        }
        return excepted;
    }

    private AlertRule.Banning banning(Node rule, Aggregation.TopK topk) {
        for (String key : List.of("ban_anyway", "max_prefix")) {
            if (rule.has(key) && !rule.has("ban")) {
                throw rule.get(key).error("has no effect without ban");
            }
        }
        Node widest = rule.get("max_prefix");
        if (rule.has("max_prefix") && !topk.ofNetworks()) {
            throw widest.error("is for a rule on a list of networks");
        }
        return new AlertRule.Banning(
                rule.has("ban")
                        ? NotifyReader.atLeastASecond(rule.get("ban"), Duration.ZERO)
                                .toMillis()
                        : 0,
                ranges.all(rule.get("ban_anyway")),
                topk.ofNetworks() ? widest.get("v4").wholeOr(widest.wholeOr(20)) : 0,
                topk.ofNetworks() ? widest.get("v6").wholeOr(48) : 0);
    }

    private static WindowSpec window(Node rule, ListSpec list) {
        if (list.windows().size() == 1 && !rule.has("window")) {
            return list.windows().get(0);
        }
        String choices = list.windows().stream().map(WindowSpec::label).collect(Collectors.joining(", "));
        if (!rule.has("window")) {
            throw rule.error("needs the key 'window', as its list has several: " + choices);
        }
        WindowSpec window = WindowSpec.ofLabel(rule.get("window").text());
        if (!list.windows().contains(window)) {
            throw rule.get("window").expected("one of the windows of " + list.name() + " (" + choices + ")");
        }
        return window;
    }

    private static Threshold threshold(String name, Node test, Aggregation.TopK topk, WindowSpec window) {
        // A sub-aggregation could have this name before a fall could be watched.
        Quantity quantity =
                switch (name.equals("fall") && topk.aggs().containsKey(name) && !test.has("over") ? "" : name) {
                    case "count" -> Quantity.COUNT;
                    case "weight" -> Quantity.WEIGHT;
                    case "share" -> Quantity.SHARE;
                    case "rise" -> Quantity.RISE;
                    case "fall" -> Quantity.FALL;
                    default -> Quantity.SUB_AGGREGATION;
                };
        Node bound = test.get(test.has("gte") ? "gte" : "gt");
        Threshold threshold = new Threshold(
                name,
                quantity,
                bound.number(),
                test.has("gte"),
                test.get("over").durationOr(Duration.ZERO).toMillis());
        if (quantity == Quantity.SUB_AGGREGATION) {
            checkSubAggregation(threshold, test, topk);
        } else if (threshold.isPassedBy(0)) {
            throw bound.error("every key would pass this, even one without events");
        } else if (topk.aggs().containsKey(name)) {
            throw test.error("the list has a sub-aggregation of this name too; rename that");
        }
        if (quantity == Quantity.WEIGHT && topk.weight() == null) {
            throw test.error("the list has no weight; use count");
        }
        if (quantity == Quantity.SHARE && !threshold.isPassedBy(1)) {
            throw bound.expected("a part of 1, such as 0.25 for a quarter");
        }
        if (topk.ofNetworks() && (quantity.looksBack() || (quantity == Quantity.COUNT && topk.weight() != null))) {
            throw test.error(
                    "a list of networks is judged by " + (topk.weight() == null ? "count" : "weight") + " or share");
        }
        if (quantity == Quantity.SUB_AGGREGATION
                && topk.aggs().get(threshold.subAggregation()) instanceof Aggregation.Ratio
                && !threshold.isPassedBy(1)) {
            throw bound.expected("a part of 1, such as 0.05 for 5 %");
        }
        if (test.has("over") != quantity.looksBack()) {
            throw test.error(test.has("over") ? "only rise and fall take the key 'over'" : "needs the key 'over'");
        }
        long windows = threshold.over() / window.size();
        if (quantity.looksBack()
                && (threshold.over() % window.size() != 0 || windows < 1 || windows > MOST_WINDOWS_OF_A_RISE)) {
            throw test.get("over").expected("1 to " + MOST_WINDOWS_OF_A_RISE + " times the rule's window");
        }
        return threshold;
    }

    private static void checkSubAggregation(Threshold threshold, Node test, Aggregation.TopK topk) {
        List<String> known = new ArrayList<>(List.of("count", "weight", "share", "rise", "fall"));
        topk.aggs().forEach((name, aggregation) -> {
            if (aggregation instanceof Aggregation.Percentiles percentiles) {
                known.addAll(percentiles.paths(name));
            } else if (!(aggregation instanceof Aggregation.Top)) {
                known.add(name);
            }
        });
        if (!known.contains(threshold.name())) {
            throw test.error("the list has no such number; use one of " + String.join(", ", known));
        }
    }

    private static Map<String, String> labels(Node given) {
        Map<String, String> labels = new TreeMap<>();
        given.entries().forEach((name, value) -> {
            if (OWN_LABELS.contains(name)) {
                throw value.error("toplog sets this label itself");
            }
            labels.put(name, value.text());
        });
        return Collections.unmodifiableMap(labels);
    }
}
