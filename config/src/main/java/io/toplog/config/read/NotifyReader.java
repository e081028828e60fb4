package io.toplog.config.read;

import io.toplog.config.settings.AlertRule;
import io.toplog.config.settings.Alerting;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code notify}. */
final class NotifyReader {
    private NotifyReader() {}

    static Alerting read(Node root, List<AlertRule> rules, TimeSettings time, Environment environment) {
        Node notify = root.get("notify");
        if (rules.isEmpty()) {
            if (root.has("notify")) {
                throw notify.error("has nothing to send without alerts");
            }
            return Alerting.NONE;
        }
        List<Alerting.Receiver> receivers = new ArrayList<>();
        for (String kind : List.of("alertmanager", "webhook")) {
            List<Node> urls = notify.get(kind).get("url").each();
            for (int index = 0; index < urls.size(); index++) {
                receivers.add(receiver(
                        index == 0 ? kind : kind + "-" + (index + 1),
                        notify.get(kind).with("url", urls.get(index)),
                        environment));
            }
        }
        Duration maxAge = atLeastASecond(notify.get("max_age"), Alerting.NONE.maxAge());
        for (AlertRule rule : rules) {
            if (rule.waitsForItsWindow() && maxAge.compareTo(time.finalAfter()) <= 0) {
                throw root.get("alerts")
                        .get(rule.name())
                        .error("has to wait for closed windows, so notify.max_age must be above time.final_after");
            }
        }
        return new Alerting(
                rules,
                List.copyOf(receivers),
                maxAge,
                atLeastASecond(notify.get("stall_after"), Alerting.NONE.stallAfter()),
                notify.has("dashboard_url") ? dashboard(notify.get("dashboard_url")) : null);
    }

    /** Links go to other people, so they must not bring a token along. */
    private static String dashboard(Node node) {
        URI url = url(node);
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw node.error("expected the page's address without ? or #");
        }
        return url.toString().replaceFirst("/*$", "/");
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
        Alerting.Protocol protocol = name.startsWith("alertmanager")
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

    static Duration atLeastASecond(Node node, Duration fallback) {
        Duration duration = node.durationOr(fallback);
        if (duration.toSeconds() < 1) {
            throw node.expected("at least 1s");
        }
        return duration;
    }
}
