package io.toplog.alerts.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.config.settings.AlertRule;
import io.toplog.config.settings.Alerting;
import io.toplog.core.key.Key;
import io.toplog.core.result.ResultJson;
import io.toplog.core.time.Interval;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;

/** The bodies that receivers get. */
final class AlertMessages {
    private static final int CHAT_LINES = 20;
    private static final int WINDOWS_AROUND = 10;
    private static final int LONGEST_KEY_IN_A_LINK = 500;
    private static final int LONGEST_KEY_IN_TEXT = 200;

    /** How Alertmanager spells the end of an alert that is firing. */
    private static final String NO_END = "0001-01-01T00:00:00Z";

    private final Job job;
    private final Alerting.Receiver receiver;
    private final Map<String, AlertRule> rules = new HashMap<>();

    AlertMessages(Job job, Alerting.Receiver receiver) {
        this.job = job;
        this.receiver = receiver;
        job.alerting().rules().forEach(rule -> rules.put(rule.name(), rule));
    }

    /** But for Alertmanager, the transitions are of one rule and one status. Their group {@code goesOn} while any of its alerts does. */
    String body(List<Transition> transitions, boolean goesOn, long now) {
        return switch (receiver.protocol()) {
            case ALERTMANAGER -> alertmanager(transitions, now).toString();
            case WEBHOOK -> webhook(transitions, goesOn).toString();
            case SLACK -> chat(transitions).toString();
        };
    }

    private JsonNode alertmanager(List<Transition> transitions, long now) {
        ArrayNode alerts = ResultJson.MAPPER.createArrayNode();
        for (Transition transition : transitions) {
            long end = transition.firing() ? now + receiver.endsAfter().toMillis() : transition.at();
            describe(transition, alerts.addObject()).put("endsAt", time(Math.max(end, transition.since())));
        }
        return alerts;
    }

    private JsonNode webhook(List<Transition> transitions, boolean goesOn) {
        Transition first = transitions.get(0);
        ObjectNode body = ResultJson.MAPPER
                .createObjectNode()
                .put("version", "4")
                .put("groupKey", "{}:{alertname=\"" + first.alert() + "\", job=\"" + job.name() + "\"}")
                .put("truncatedAlerts", 0)
                .put("status", goesOn ? "firing" : "resolved")
                .put("receiver", receiver.name())
                .put("externalURL", requireNonNullElse(job.alerting().dashboard(), ""));
        body.putObject("groupLabels").put("alertname", first.alert()).put("job", job.name());
        ObjectNode common = body.putObject("commonLabels");
        ruleLabels(first).forEach(common::put);
        body.putObject("commonAnnotations");
        ArrayNode alerts = body.putArray("alerts");
        for (Transition transition : transitions) {
            byte[] subject = new TreeMap<>(labels(transition)).toString().getBytes(UTF_8);
            describe(transition, alerts.addObject())
                    .put("status", transition.status())
                    .put("endsAt", transition.firing() ? NO_END : time(transition.at()))
                    .put("generatorURL", link(transition).orElse(""))
                    .put(
                            "fingerprint",
                            HexFormat.of()
                                    .toHexDigits(UUID.nameUUIDFromBytes(subject).getLeastSignificantBits()))
                    .put("id", transition.id(job.name()));
        }
        return body;
    }

    private JsonNode chat(List<Transition> transitions) {
        StringJoiner text = new StringJoiner("\n");
        transitions.stream().limit(CHAT_LINES).forEach(transition -> text.add(chatLine(transition)));
        if (transitions.size() > CHAT_LINES) {
            text.add("and " + (transitions.size() - CHAT_LINES) + " more");
        }
        return ResultJson.MAPPER
                .createObjectNode()
                .put("text", text.toString())
                .put("unfurl_links", false)
                .put("unfurl_media", false);
    }

    private String chatLine(Transition transition) {
        StringBuilder line =
                new StringBuilder("[" + transition.status().toUpperCase(Locale.ROOT) + "] " + summary(transition, "`"));
        transition
                .details()
                .forEach((name, text) -> line.append("; ")
                        .append(name)
                        .append(" `")
                        .append(printable(text))
                        .append('`'));
        return escaped(line.toString())
                + link(transition).map(url -> " <" + escaped(url) + "|open>").orElse("");
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}`]", "?");
    }

    /** The page of the key, from a while before the alert began to a while after this transition. */
    private Optional<String> link(Transition transition) {
        String page = job.alerting().dashboard();
        AlertRule rule = rules.get(transition.alert());
        if (page == null || rule == null) {
            return Optional.ofNullable(page);
        }
        long margin = WINDOWS_AROUND * rule.window().size();
        Interval time = new Interval(transition.since() - margin, transition.at() + margin)
                .widenedTo(rule.window().slide());
        StringBuilder url = new StringBuilder(page + "?list=" + rule.list().name());
        if (transition.key().bytes().length <= LONGEST_KEY_IN_A_LINK) {
            transition.key().parts().forEach(part -> url.append("&key=").append(URLEncoder.encode(part, UTF_8)));
        }
        return Optional.of(url + "&from=" + time(time.start()) + "&to=" + time(time.end()));
    }

    private ObjectNode describe(Transition transition, ObjectNode alert) {
        ObjectNode labels = alert.putObject("labels");
        labels(transition).forEach(labels::put);
        ObjectNode annotations = alert.putObject("annotations").put("summary", summary(transition, "\""));
        if (!transition.alert().equals(Transition.STALL)) {
            annotations.put(transition.overflow() ? "left_out" : "value", transition.shownValue());
        }
        transition
                .details()
                .forEach((name, text) ->
                        annotations.putIfAbsent(labelName(name), annotations.textNode(printable(text))));
        link(transition).ifPresent(url -> alert.put("generatorURL", url));
        return alert.put("startsAt", time(transition.since()));
    }

    private Map<String, String> ruleLabels(Transition transition) {
        Map<String, String> labels = new LinkedHashMap<>();
        labels.put("alertname", transition.alert());
        labels.put("job", job.name());
        AlertRule rule = rules.get(transition.alert());
        if (rule != null) {
            labels.put("aggregation", rule.list().name());
            labels.putAll(rule.labels());
        }
        return labels;
    }

    private Map<String, String> labels(Transition transition) {
        Map<String, String> labels = ruleLabels(transition);
        Key key = transition.key();
        if (transition.overflow()) {
            labels.put("overflow", "true");
        } else if (!key.isEmpty()) {
            labels.put(
                    "key",
                    key.parts().size() == 1
                            ? key.first()
                            : ResultJson.MAPPER.valueToTree(key.parts()).toString());
            AlertRule rule = rules.get(transition.alert());
            List<String> fields = rule == null ? List.of() : rule.topk().fields();
            for (int part = 0; part < Math.min(key.parts().size(), fields.size()); part++) {
                labels.putIfAbsent(labelName(fields.get(part)), key.parts().get(part));
            }
        }
        return labels;
    }

    /** Alertmanager refuses a whole request for one name with a dot, and keeps those that start with __ for itself. */
    private static String labelName(String field) {
        return field.replaceAll("[^A-Za-z0-9]+", "_").replaceFirst("^(?=[0-9])", "_");
    }

    /** The key is a stranger's text. In a chat's code span, which it cannot close, it mentions and links nobody. */
    private String summary(Transition transition, String quote) {
        String name = job.name() + ", " + transition.alert() + ": ";
        if (transition.alert().equals(Transition.STALL)) {
            return name + (transition.firing() ? "the job gets no events" : "events are coming again");
        }
        if (transition.overflow()) {
            return name + "at least " + transition.shownValue()
                    + (transition.value() == 1 ? " more key was" : " more keys were")
                    + " over the threshold, and left out";
        }
        String key = printable(transition.key().joined(" "));
        if (key.codePointCount(0, key.length()) > LONGEST_KEY_IN_TEXT) {
            key = key.substring(0, key.offsetByCodePoints(0, LONGEST_KEY_IN_TEXT)) + "...";
        }
        AlertRule rule = rules.get(transition.alert());
        return name
                + quote
                + key
                + quote
                + (rule == null
                        ? ""
                        : (transition.firing() ? " has reached " : " had reached ")
                                + rule.when().get(0).name() + " " + transition.shownValue() + " in "
                                + rule.window().label())
                + (transition.displaced() ? ", and has made room for a larger key" : "");
    }

    private static String time(long millis) {
        return Instant.ofEpochMilli(millis).toString();
    }
}
