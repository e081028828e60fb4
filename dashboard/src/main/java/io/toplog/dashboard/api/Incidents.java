package io.toplog.dashboard.api;

import static io.toplog.dashboard.api.AnswerJson.writeTime;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.key.Key;
import io.toplog.core.result.JsonFields;
import io.toplog.core.time.Interval;
import io.toplog.history.question.AddressText;
import io.toplog.history.store.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The alerts that fire now or fired in some time, and the bans that hold now. */
public final class Incidents {

    private static final int MOST_TOLD = 100;

    /** One alert from its start to its end, which is 0 while it fires. */
    private record Episode(Transition last, boolean firing, long until) {}

    private final Job job;
    private final Map<String, AlertRule> rules = new HashMap<>();
    private final List<Episode> episodes;
    private final List<BanList.BannedRange> bans;

    /** Those in force, newest first. */
    private final List<Decision> decisions;

    private Incidents(Job job, List<Episode> episodes, List<BanList.BannedRange> bans, List<Decision> decisions) {
        this.decisions = decisions;
        this.job = job;
        this.episodes = episodes;
        this.bans = bans;
        job.alerting().rules().forEach(rule -> rules.put(rule.name(), rule));
    }

    /** Where no rule is judged. */
    public static Incidents none(Job job) {
        return new Incidents(job.withLists(job.lists()), List.of(), List.of(), List.of());
    }

    public static Incidents read(Job job, Storage storage, Interval time, long now) throws InterruptedException {
        AlertNotes notes = new AlertNotes(storage);
        List<Decision> decisions = notes.decisions();
        List<Decision> inForce = decisions.stream()
                .filter(one -> one.end() > now)
                .sorted(Comparator.comparingLong(Decision::at).reversed())
                .toList();
        if (job.alerting().isEmpty()) {
            return new Incidents(job, List.of(), BanList.of(job, List.of(), decisions, now), inForce);
        }
        AlertBoard board = notes.board();
        record Start(Transition.AlertedKey subject, long since) {}
        Map<Start, Episode> found = new HashMap<>();
        Consumer<Episode> add = episode -> found.put(new Start(episode.last.subject(), episode.last.since()), episode);
        notes.touching(time)
                .forEach(transition ->
                        add.accept(new Episode(transition, false, transition.firing() ? 0 : transition.at())));
        board.firing().forEach(alert -> add.accept(new Episode(alert.began(), true, 0)));
        List<Episode> episodes = found.values().stream()
                .sorted(Comparator.comparing(Episode::firing)
                        .thenComparingLong(episode -> episode.last.since())
                        .thenComparingDouble(episode -> episode.last.value())
                        .reversed()
                        .thenComparing(episode ->
                                episode.last.alert() + ", " + episode.last.key().parts()))
                .toList();
        return new Incidents(job, episodes, BanList.of(job, board.bans(), decisions, now), inForce);
    }

    /** Those of the rules that watch this list. */
    Incidents ofRulesOn(ListSpec list) {
        Set<String> names = job.alerting().rulesOn(list.name()).stream()
                .map(AlertRule::name)
                .collect(Collectors.toSet());
        return where(
                alert -> names.contains(alert.alert()),
                ban -> names.contains(ban.alert()),
                one -> names.contains(one.rule()));
    }

    /** Those of this key in any list, and of the addresses and networks that overlap it. */
    Incidents ofKey(Aggregation.TopK topk, Key key) {
        return about(alert -> isOf(alert, topk, key), AddressText.in(key).toList());
    }

    /** Those whose key passes the test, and those that overlap one of the networks. */
    Incidents about(Predicate<Transition> test, List<Cidr> networks) {
        Predicate<Cidr> overlaps = other -> networks.stream().anyMatch(own -> AddressText.overlap(own, other));
        return where(
                alert -> test.test(alert) || AddressText.in(alert.key()).anyMatch(overlaps),
                ban -> overlaps.test(ban.range()),
                one -> AddressText.in(one.key()).anyMatch(overlaps));
    }

    private Incidents where(
            Predicate<Transition> alert, Predicate<BanList.BannedRange> ban, Predicate<Decision> decision) {
        return new Incidents(
                job,
                episodes.stream().filter(episode -> alert.test(episode.last)).toList(),
                bans.stream().filter(ban).toList(),
                decisions.stream().filter(decision).toList());
    }

    private boolean isOf(Transition alert, Aggregation.TopK topk, Key key) {
        AlertRule rule = rules.get(alert.alert());
        return rule != null && alert.key().equals(key) && rule.topk().fields().equals(topk.fields());
    }

    private OptionalLong bannedUntil(Key key) {
        return AddressText.in(key)
                .flatMap(own -> bans.stream().filter(ban -> Networks.contains(ban.range(), own)))
                .mapToLong(BanList.BannedRange::until)
                .max();
    }

    /** The field {@code flags}: those of these keys that have an alert firing, or are banned. */
    void writeFlags(Aggregation.TopK topk, Collection<Key> keys, JsonGenerator json) throws IOException {
        List<Transition> firing =
                episodes.stream().filter(Episode::firing).map(Episode::last).toList();
        json.writeArrayFieldStart("flags");
        for (Key key : firing.isEmpty() && bans.isEmpty() ? List.<Key>of() : keys) {
            List<String> alerts = firing.stream()
                    .filter(alert -> isOf(alert, topk, key))
                    .map(Transition::alert)
                    .toList();
            OptionalLong until = bannedUntil(key);
            if (!alerts.isEmpty() || until.isPresent()) {
                json.writeStartObject();
                key.write(json);
                json.writeObjectField("firing", alerts);
                writeTime("banned_until", until.orElse(0), json);
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    /** The field {@code alerts}, in a job that has rules or decisions. */
    void write(JsonGenerator json) throws IOException {
        if (job.alerting().isEmpty() && decisions.isEmpty()) {
            return;
        }
        json.writeObjectFieldStart("alerts");
        json.writeNumberField(
                "firing_count", episodes.stream().filter(Episode::firing).count());
        json.writeNumberField("episode_count", episodes.size());
        json.writeNumberField("ban_count", bans.size());
        Set<Transition.AlertedKey> seen = new HashSet<>();
        List<Episode> told = episodes.stream().limit(MOST_TOLD).toList();
        JsonFields.array("episodes", told, json, episode -> write(episode, seen.add(episode.last.subject()), json));
        JsonFields.array("bans", bans.stream().limit(MOST_TOLD).toList(), json, ban -> {
            json.writeStringField("range", Networks.spell(ban.range()));
            json.writeStringField("alert", ban.alert());
            writeTime("until", ban.until(), json);
        });
        if (!decisions.isEmpty()) {
            json.writeNumberField("decision_count", decisions.size());
            JsonFields.array("decisions", decisions.stream().limit(MOST_TOLD).toList(), json, one -> one.write(json));
        }
        json.writeEndObject();
    }

    private void write(Episode episode, boolean newest, JsonGenerator json) throws IOException {
        Transition alert = episode.last;
        AlertRule rule = rules.get(alert.alert());
        json.writeStringField("alert", alert.alert());
        if (alert.key().isEmpty()) {
            json.writeNullField("key");
        } else {
            alert.key().write(json);
        }
        if (rule != null) {
            json.writeStringField("aggregation", rule.list().name());
            json.writeFieldName(alert.overflow() ? "left_out" : "value");
            json.writeNumber(alert.shownValue());
            if (newest && rule.bans()) {
                writeTime("banned_until", bannedUntil(alert.key()).orElse(0), json);
            }
        }
        json.writeBooleanField("firing", episode.firing);
        if (alert.displaced()) {
            json.writeBooleanField("displaced", true);
        }
        writeTime("since", alert.since(), json);
        writeTime("until", episode.until, json);
    }
}
