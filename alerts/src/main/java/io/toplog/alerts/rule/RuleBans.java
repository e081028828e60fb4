package io.toplog.alerts.rule;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.ban.BanList;
import io.toplog.config.Job;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.key.Key;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The addresses that one rule has banned, and until when. */
final class RuleBans {
    private static final int MOST = 50_000;

    private static final long LONGEST_STEP = Duration.ofMinutes(1).toMillis();

    private final Job job;
    private final AlertRule rule;
    /** The one that was renewed last is last. */
    private final Map<String, Long> ends;

    RuleBans(Job job, AlertRule rule, Map<String, Long> saved) {
        this.job = job;
        this.rule = rule;
        ends = new LinkedHashMap<>(saved);
    }

    /**
     * A key that goes on is banned for longer, in steps, so that a flood does not rewrite the list at each refresh. An alert that
     * {@code begins} waits for no step, as its earlier ban may have been lifted by hand.
     */
    void ban(Key key, long from, long now, boolean begins) {
        long length = rule.banning().length();
        String address = key.parts().get(rule.addressPart());
        Long known = ends.get(address);
        if (length > 0
                && from + length > now
                && (known == null
                        ? BanList.network(job, rule, address).isPresent()
                        : from + length - known >= (begins ? 1 : Math.min(length / 10, LONGEST_STEP)))) {
            ends.remove(address);
            ends.put(address, from + length);
            if (ends.size() > MOST) {
                ends.remove(ends.keySet().iterator().next());
            }
        }
    }

    /** Forgets those that have run out. */
    List<Ban> inForce(long now) {
        ends.values().removeIf(until -> until <= now);
        return ends.entrySet().stream()
                .map(ban -> new Ban(rule.name(), Key.of(ban.getKey()), ban.getValue()))
                .toList();
    }

    Map<String, Long> saved() {
        return new LinkedHashMap<>(ends);
    }
}
