package io.toplog.config.settings;

import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code alerts} and {@code notify}.
 *
 * @param maxAge what is older notifies and bans nobody
 * @param stallAfter a job without events for so long raises an alert
 * @param dashboard the address of the page, which ends in a slash
 */
public record Alerting(
        List<AlertRule> rules,
        List<Receiver> receivers,
        Duration maxAge,
        Duration stallAfter,
        @Nullable String dashboard)
        implements Serializable {
    public static final Alerting NONE =
            new Alerting(List.of(), List.of(), Duration.ofMinutes(10), Duration.ofMinutes(5), null);

    /** What a receiver expects. */
    public enum Protocol {
        ALERTMANAGER,
        WEBHOOK,
        SLACK
    }

    /**
     * Who is told.
     *
     * @param name its key under {@code notify}
     * @param authorization the value of that header
     * @param endsAfter how long Alertmanager keeps an alert that is not sent again
     */
    public record Receiver(
            String name,
            Protocol protocol,
            URI url,
            @Nullable String authorization,
            Duration endsAfter) implements Serializable {
        /** The URL may be a secret. */
        @Override
        public String toString() {
            return name;
        }
    }

    public boolean isEmpty() {
        return rules.isEmpty();
    }

    public List<AlertRule> rulesOn(String list) {
        return rules.stream().filter(rule -> rule.list().name().equals(list)).toList();
    }
}
