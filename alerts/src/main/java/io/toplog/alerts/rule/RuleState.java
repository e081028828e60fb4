package io.toplog.alerts.rule;

import io.toplog.config.settings.AlertRule;
import io.toplog.core.key.Key;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** All that a checkpoint holds of one rule. {@code identity} tells whether it is about the same keys and windows. */
record RuleState(
        String identity,
        long lastClosed,
        List<Streak> streaks,
        List<FiringAlert> firing,
        Map<Long, List<Sighting>> open,
        Set<Long> incomplete,
        Map<String, Long> bans,
        Map<Long, byte[]> baseline) {

    /** A key has been over in each window from the one with this start to the last that closed. */
    record Streak(Key key, long first) {}

    static RuleState fresh(AlertRule rule) {
        return new RuleState(
                identityOf(rule), Long.MIN_VALUE, List.of(), List.of(), Map.of(), Set.of(), Map.of(), Map.of());
    }

    /** What was seen under other thresholds must not fire under these. Alerts that are firing are judged anew. */
    RuleState adapted(AlertRule rule) {
        boolean sameTerms = identity.endsWith(terms(rule));
        return new RuleState(
                identityOf(rule),
                lastClosed,
                sameTerms ? streaks : List.of(),
                firing,
                sameTerms ? open : Map.of(),
                incomplete,
                bans,
                baseline);
    }

    boolean isAboutTheSameKeys(AlertRule rule) {
        int at = identity.indexOf('@');
        return rule.list().meaning().matches(identity.substring(0, at))
                && identity.startsWith(rule.window().label() + " ", at + 1);
    }

    static String identityOf(AlertRule rule) {
        return rule.list().meaning().fingerprint() + terms(rule);
    }

    private static String terms(AlertRule rule) {
        return "@" + rule.window().label() + " "
                + rule.when().stream()
                        .map(one -> one.name() + (one.inclusive() ? ">=" : ">") + one.value() + "/" + one.over())
                        .collect(Collectors.joining(" "))
                + " except " + rule.exceptKeys().hashCode();
    }
}
