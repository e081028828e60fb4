package io.toplog.alerts.ban;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.core.key.Key;
import io.toplog.history.question.AddressText;
import io.toplog.history.read.Marks;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a person has decided. Its JSON is part of the format of the store. Times are in milliseconds since the epoch.
 *
 * @param rule the one that is silenced; empty otherwise
 * @param key the address or network; or the key that is silenced, which is empty for all of the rule's
 * @param until the end of a ban, of a silence, or of the time in which an unbanned range may not be banned
 * @param lifted by rule, the end of the longest ban that an unban has lifted. One that the rule makes later ends later.
 */
public record Decision(
        DecisionKind kind,
        String rule,
        Key key,
        long at,
        long until,
        String by,
        String reason,
        Map<String, Long> lifted) {
    /** What stands for a rule's name in a ban by hand. No rule's name has a space. */
    public static final String BY_HAND = "by hand";

    /** Each is a command. */
    public enum DecisionKind {
        BAN,
        UNBAN,
        SILENCE
    }

    /** That of a ban or an unban. */
    public Cidr range() {
        return Networks.parse(key.first()).orElseThrow();
    }

    /** When it has no effect any more. */
    public long end() {
        return lifted.values().stream().mapToLong(Long::longValue).reduce(until, Math::max);
    }

    /** As it stands after a later one. That ends it if it is about the very same range, or lifts all of its ban. */
    public Decision after(Decision later) {
        boolean ends = kind != DecisionKind.SILENCE
                && later.kind != DecisionKind.SILENCE
                && until > later.at
                && (key.equals(later.key)
                        || (kind == DecisionKind.BAN
                                && later.kind == DecisionKind.UNBAN
                                && Networks.contains(later.range(), range())));
        return ends ? new Decision(kind, rule, key, at, later.at, by, reason, lifted) : this;
    }

    public boolean silences(String alert, Key alerted, long now) {
        return kind == DecisionKind.SILENCE
                && now < until
                && rule.equals(alert)
                && (key.isEmpty() || spelled(key).equals(spelled(alerted)));
    }

    private static List<String> spelled(Key key) {
        return key.parts().stream().map(AddressText::usual).toList();
    }

    public String word() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** Fills a JSON object that is open. */
    public void write(JsonGenerator json) throws IOException {
        json.writeStringField("decision", word());
        if (!rule.isEmpty()) {
            json.writeStringField("alert", rule);
        }
        if (!key.isEmpty()) {
            key.write(json);
        }
        json.writeStringField("at", Marks.spell(at));
        if (until > at) {
            json.writeStringField("until", Marks.spell(until));
        }
        json.writeStringField("by", by);
        json.writeStringField("reason", reason);
    }
}
