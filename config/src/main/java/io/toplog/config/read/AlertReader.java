package io.toplog.config.read;

import io.toplog.config.address.Cidr;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.AlertRule;
import io.toplog.config.settings.AlertRule.Quantity;
import io.toplog.config.settings.AlertRule.Threshold;
import io.toplog.config.settings.Alerting;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.text.NearestWord;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads {@code alerts} and {@code notify}. */
final class AlertReader {
    private static final int USUAL_LIMIT = 500;
    private static final int MOST_WINDOWS_OF_A_RISE = 288;

    /** The labels that toplog sets itself. */
    private static final Set<String> OWN_LABELS = Set.of("alertname", "job", "aggregation", "key", "overflow");

    private AlertReader() {}

    static Alerting read(Node root, List<ListSpec> lists, TimeSettings time, Environment environment) {
        Node notify = root.get("notify");
        if (!root.has("alerts")) {
            if (root.has("notify")) {
                throw notify.error("has nothing to send without alerts");
            }
            return Alerting.NONE;
        }
        List<AlertRule> rules = new ArrayList<>();
        root.get("alerts").entries().forEach((name, rule) -> rules.add(rule(name, rule, lists)));
        List<Alerting.Receiver> receivers = new ArrayList<>();
        for (String name : List.of("alertmanager", "webhook")) {
            if (notify.has(name)) {
                receivers.add(receiver(name, notify.get(name), environment));
            }
        }
        Duration maxAge = atLeastASecond(notify.get("max_age"), Alerting.NONE.maxAge());
        for (AlertRule rule : rules) {
            boolean waits = rule.when().stream()
                    .anyMatch(one -> one.quantity() == Quantity.SHARE || one.quantity() == Quantity.SUB_AGGREGATION);
            if (waits && maxAge.compareTo(time.finalAfter()) <= 0) {
                throw root.get("alerts")
                        .get(rule.name())
                        .error("may have to wait for closed windows, so notify.max_age must be above time.final_after");
            }
        }
        return new Alerting(
                List.copyOf(rules),
                List.copyOf(receivers),
                maxAge,
                atLeastASecond(notify.get("stall_after"), Alerting.NONE.stallAfter()));
    }

    private static AlertRule rule(String name, Node rule, List<ListSpec> lists) {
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
        if (topk.ofNetworks()) {
            throw named.error("each network around a key would fire with it; use a topk list on a subnet field");
        }
        WindowSpec window = window(rule, list);
        List<Threshold> when = new ArrayList<>();
        rule.get("when").entries().forEach((what, test) -> when.add(threshold(what, test, topk, window)));
        if (rule.has("ban") && topk.fields().size() > 1) {
            throw rule.get("ban").error("needs a list whose key is one address or network, not several fields");
        }
        if (rule.has("ban_anyway") && !rule.has("ban")) {
            throw rule.get("ban_anyway").error("has no effect without ban");
        }
        List<Node> except = rule.get("except").each();
        return new AlertRule(
                name,
                list,
                window,
                List.copyOf(when),
                rule.get("for").durationOr(Duration.ZERO).toMillis(),
                rule.get("keep_firing_for").durationOr(Duration.ZERO).toMillis(),
                rule.get("except").texts(),
                except.stream()
                        .flatMap(item -> exceptedRange(item, rule.has("ban")).stream())
                        .toList(),
                rule.has("ban") ? atLeastASecond(rule.get("ban"), Duration.ZERO).toMillis() : 0,
                rule.get("ban_anyway").distinct(AlertReader::range),
                rule.get("limit").wholeOr(USUAL_LIMIT),
                labels(rule.get("labels")));
    }

    /** Where bans are at stake, a mistyped address must not pass for some other key. */
    private static Optional<Cidr> exceptedRange(Node item, boolean bans) {
        return bans ? Optional.of(range(item)) : item.range();
    }

    private static Cidr range(Node item) {
        return item.range().orElseThrow(() -> item.expected("an address or a CIDR range"));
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
        Quantity quantity = switch (name) {
            case "count" -> Quantity.COUNT;
            case "weight" -> Quantity.WEIGHT;
            case "share" -> Quantity.SHARE;
            case "rise" -> Quantity.RISE;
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
        if (test.has("over") != (quantity == Quantity.RISE)) {
            throw test.error(test.has("over") ? "only rise takes the key 'over'" : "needs the key 'over'");
        }
        long windows = threshold.over() / window.size();
        if (quantity == Quantity.RISE
                && (threshold.over() % window.size() != 0 || windows < 1 || windows > MOST_WINDOWS_OF_A_RISE)) {
            throw test.get("over").expected("1 to " + MOST_WINDOWS_OF_A_RISE + " times the rule's window");
        }
        return threshold;
    }

    private static void checkSubAggregation(Threshold threshold, Node test, Aggregation.TopK topk) {
        List<String> known = new ArrayList<>(List.of("count", "weight", "share", "rise"));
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

    private static Alerting.Receiver receiver(String name, Node receiver, Environment environment) {
        URI url = url(receiver.get("url"));
        // A chat hook's path is its password.
        environment.hide(receiver.get("url").text());
        environment.hidePart(receiver.get("url"), url.getHost());
        receiver.refuseBoth("username", "token");
        if (receiver.has("username") != receiver.has("password")) {
            throw receiver.error("username and password go together");
        }
        String authorization = null;
        if (receiver.has("token")) {
            String token = receiver.get("token").text().strip();
            if (!token.matches("\\p{Graph}+")) {
                throw receiver.get("token").error("expected one word");
            }
            environment.hide(token);
            authorization = "Bearer " + token;
        } else if (receiver.has("password")) {
            authorization = "Basic " + environment.hideLogin(receiver);
        }
        Alerting.Protocol protocol = name.equals("alertmanager")
                ? Alerting.Protocol.ALERTMANAGER
                : receiver.get("format").text().equalsIgnoreCase("slack")
                        ? Alerting.Protocol.SLACK
                        : Alerting.Protocol.WEBHOOK;
        return new Alerting.Receiver(
                name, protocol, url, authorization, atLeastASecond(receiver.get("ends_after"), Duration.ofMinutes(5)));
    }

    /** No error quotes the URL. */
    private static URI url(Node node) {
        String expected = "expected a URL that starts with http:// or https://";
        try {
            URI url = new URI(node.text().strip());
            if (url.getRawUserInfo() != null) {
                throw node.error("must not hold credentials; give them as username and password");
            }
            if (!("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    || url.getHost() == null
                    || url.getPort() > 65_535) {
                throw node.error(expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw node.error(expected);
        }
    }

    private static Duration atLeastASecond(Node node, Duration fallback) {
        Duration duration = node.durationOr(fallback);
        if (duration.toSeconds() < 1) {
            throw node.expected("at least 1s");
        }
        return duration;
    }
}
