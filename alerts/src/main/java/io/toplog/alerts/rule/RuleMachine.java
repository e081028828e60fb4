package io.toplog.alerts.rule;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.ban.Protection;
import io.toplog.config.Job;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The alerts of one rule.
 *
 * <p>Closed windows come in order, and decide everything: a key fires once it has been over in neighbouring windows for
 * the rule's {@code for}, and resolves in a whole window in which it is under. An open window can only bring forward the
 * firing that its closing would cause, as what is over in a part of a window is over in all of it. So the transitions
 * do not depend on when live results come, unless a key passes in a later window before it does in an earlier one,
 * or more keys are over than the limit. Late events can only make a key fire.
 */
final class RuleMachine {
    /** In an open window, keys overtake each other all the time. There a key must be so many times as large to displace another. */
    private static final int CLEARLY_LARGER = 2;

    /** So many times the limit are followed from window to window. */
    private static final int FOLLOWED = 4;

    private final Job job;
    private final AlertRule rule;
    private final List<Protection> protections;
    private final Selector selector;
    private final @Nullable Baseline baseline;
    private final FiringAlerts firing;
    private final ClosedWindows closed;
    /** Of the open windows, for the details of keys that fire later. */
    private final NavigableMap<Long, Verdicts> judged = new TreeMap<>();

    private final NavigableMap<Long, Map<Key, Sighting>> open = new TreeMap<>();
    private final NavigableSet<Long> incomplete;
    private final RuleBans bans;
    private Map<Key, Long> streaks = new HashMap<>();
    private long lastClosed;
    private long closedUntil;
    private long firstClosed = Long.MAX_VALUE;
    private long inputEnd = Long.MAX_VALUE;

    RuleMachine(Job job, AlertRule rule, RuleState saved, Selector selector, Consumer<Transition> transitions) {
        this.job = job;
        this.rule = rule;
        protections = rule.bans() && rule.topk().ofNetworks() ? Protection.of(job) : List.of();
        this.selector = selector;
        lastClosed = saved.lastClosed();
        closedUntil = end(lastClosed);
        saved.streaks().forEach(streak -> streaks.put(streak.key(), streak.first()));
        firing = new FiringAlerts(rule, saved.firing(), transitions);
        closed = new ClosedWindows(rule, FOLLOWED * rule.limit(), selector);
        saved.open().forEach((start, sightings) -> open.put(start, byKey(sightings)));
        incomplete = new TreeSet<>(saved.incomplete());
        bans = new RuleBans(job, rule, saved.bans());
        baseline = rule.when().stream()
                .filter(threshold -> threshold.quantity().looksBack())
                .findAny()
                .map(rise -> new Baseline(
                        rule.window().size(),
                        rise.over(),
                        job.time().finalAfter().toMillis(),
                        selector,
                        saved.baseline()))
                .orElse(null);
    }

    AlertRule rule() {
        return rule;
    }

    /** Takes over an alert from a job that has left no state, unless this one has been through its time. */
    void adopt(FiringAlert alert) {
        if (firstClosed > alert.began().window() || lastClosed < alert.began().window()) {
            firing.adopt(alert);
        }
    }

    /** In a window that reaches beyond the input, any key may seem to have fallen, or to be under. */
    void inputEnds(long time) {
        inputEnd = time;
    }

    /** An old window that is still open belongs to a replay, whose transitions must come in order. */
    void live(long start, Summary rows, long now) {
        if (start <= lastClosed || isStale(end(start), now) || rule.waitsForItsWindow()) {
            return;
        }
        Map<Key, Sighting> known = open.getOrDefault(start, Map.of());
        Verdicts verdicts = verdicts(start, rows, false);
        Map<Key, Sighting> sightings = sightings(verdicts, known, Math.min(now, end(start)));
        if (!sightings.isEmpty()) {
            judged.put(start, verdicts);
            // After a restore, the first results of a window may lack what some subtasks have.
            Map<Key, Sighting> all = new LinkedHashMap<>(sightings);
            if (known.size() <= FOLLOWED * rule.limit()) {
                known.forEach(all::putIfAbsent);
            }
            open.put(start, all);
            // This window may have been what a later one's streak lacked.
            open.subMap(start, true, start + rule.pendingFor() + rule.window().slide() - 1, true)
                    .forEach((later, seen) -> fire(later, seen, false, now));
        }
    }

    /** Some of a window's events have come apart from the rest. If it is open, its final will lack them. */
    void supplement(long start, Summary rows, long now) {
        if (start > lastClosed && end(start) > closedUntil) {
            incomplete.add(start);
            live(start, rows, now);
        } else if (awaitsLateEvents(start, now)) {
            late(start, rows, now);
        }
    }

    private boolean awaitsLateEvents(long start, long now) {
        return !rule.waitsForItsWindow() && !isStale(end(start), now);
    }

    /** The windows that close next lack a late shipper's events too, so they must not resolve what those have fired. */
    private void late(long start, Summary rows, long now) {
        Map<Key, Double> before = closed.over(start);
        Verdicts verdicts = closed.add(start, rows);
        List<Sighting> due = sightings(verdicts, Map.of(), end(start)).values().stream()
                .filter(one -> firing.has(one.key())
                        ? one.value() > before.getOrDefault(one.key(), 0.0)
                        : !before.containsKey(one.key()) && closed.hasLasted(one.key(), start))
                .toList();
        List<Sighting> fired = firing.fire(
                start,
                due,
                alert -> CLEARLY_LARGER
                        * largest(alert.began().key(), alert.began().value()),
                verdicts::details);
        fired.forEach(sighting -> bans.ban(sighting.key(), now, now, true));
        firing.hold(byKey(fired)::containsKey, closedUntil + 2 * rule.window().size() + 1);
    }

    void closed(long start, Summary rows, boolean partial, long now) {
        if (start <= lastClosed) {
            return;
        }
        long end = end(start);
        closedUntil = Math.max(closedUntil, end);
        boolean whole = !partial && !incomplete.contains(start);
        Verdicts verdicts = verdicts(start, rows, whole);
        Map<Key, Sighting> sightings = sightings(verdicts, open.getOrDefault(start, Map.of()), Math.min(now, end));
        firstClosed = Math.min(firstClosed, start);
        judged.put(start, verdicts);
        boolean freed = firing.resolve(
                start,
                key -> !key.isEmpty()
                        && (Verdicts.isExcepted(rule, key) || (end <= inputEnd && verdicts.isUnder(key))));
        boolean overflows = fire(start, sightings, whole, now);
        firing.resolve(start, key -> key.isEmpty() && whole && end <= inputEnd && !overflows);
        firing.hold(key -> key.isEmpty() ? overflows : sightings.containsKey(key), end);
        closed.forgetBefore(
                now - job.alerting().maxAge().toMillis() - rule.window().size() - rule.pendingFor());
        if (awaitsLateEvents(start, now)) {
            closed.put(start, rows, verdicts.over());
        }

        Map<Key, Long> continued = new HashMap<>();
        if (rule.pendingFor() > 0) {
            followed(sightings).keySet().forEach(key -> continued.put(key, streakStart(key, start)));
        }
        streaks = continued;
        // The events may have begun at any moment of the first window.
        boolean isFirst = lastClosed == Long.MIN_VALUE;
        lastClosed = start;
        open.headMap(start, true).clear();
        judged.headMap(start, true).clear();
        incomplete.headSet(start, true).clear();
        if (baseline != null && whole && !isFirst) {
            baseline.add(start, rows);
        }
        if (freed || !streaks.isEmpty()) {
            open.forEach((later, seen) -> fire(later, seen, false, now));
        }
    }

    /** Every window that ends by then has come, or has no events. */
    void advance(long watermark) {
        closedUntil = Math.max(closedUntil, watermark);
    }

    private Verdicts verdicts(long start, Summary rows, boolean whole) {
        if (rule.topk().ofNetworks()) {
            return new NetworkVerdicts(rule, protections, rows, whole, selector);
        }
        boolean cutShort = end(start) > inputEnd
                && rule.when().stream().anyMatch(one -> one.quantity() == AlertRule.Quantity.FALL);
        return new KeyVerdicts(
                rule,
                rows,
                whole,
                baseline == null || cutShort
                        ? null
                        : baseline.before(start, closedUntil).orElse(null));
    }

    /** The largest first, so that they are the ones within the limit. */
    private static Map<Key, Sighting> sightings(Verdicts verdicts, Map<Key, Sighting> known, long at) {
        List<Sighting> sightings = new ArrayList<>();
        verdicts.over().forEach((key, value) -> {
            Sighting earlier = known.get(key);
            sightings.add(earlier != null && earlier.value() >= value ? earlier : new Sighting(key, value, at));
        });
        sightings.sort(Comparator.comparingDouble(Sighting::value)
                .reversed()
                .thenComparing(one -> one.key().joined("\0")));
        return byKey(sightings);
    }

    private static Map<Key, Sighting> byKey(Collection<Sighting> sightings) {
        Map<Key, Sighting> byKey = new LinkedHashMap<>();
        sightings.forEach(sighting -> byKey.put(sighting.key(), sighting));
        return byKey;
    }

    private Map<Key, Sighting> followed(Map<Key, Sighting> sightings) {
        return byKey(sightings.values().stream()
                .limit((long) FOLLOWED * rule.limit())
                .toList());
    }

    /** Returns whether the limit left any key out. */
    private boolean fire(long start, Map<Key, Sighting> sightings, boolean whole, long now) {
        List<Sighting> due = sightings.values().stream()
                .filter(one -> firing.has(one.key())
                        || rule.pendingFor() == 0
                        || start - streakStart(one.key(), start) >= rule.pendingFor())
                .toList();
        Set<Key> beginning =
                due.stream().map(Sighting::key).filter(key -> !firing.has(key)).collect(Collectors.toSet());
        Verdicts verdicts = judged.get(start);
        List<Sighting> fired = firing.fire(
                start,
                due,
                alert -> whole
                        ? largest(alert.began().key(), valueOf(alert.began().key(), sightings))
                        : CLEARLY_LARGER
                                * largest(alert.began().key(), alert.began().value()),
                key -> verdicts == null ? Map.of() : verdicts.details(key));
        // A ban runs from when the rule could first know, and not from the end of the window that it had to wait for.
        long wait = rule.waitsForItsWindow() ? job.time().finalAfter().toMillis() : 0;
        fired.stream()
                .filter(sighting -> !isStale(sighting.at(), now))
                .forEach(sighting ->
                        bans.ban(sighting.key(), sighting.at() + wait, now, beginning.contains(sighting.key())));
        return fired.size() < due.size();
    }

    /** At least this, and the key's value in each open window. */
    private double largest(Key key, double least) {
        return open.values().stream()
                .mapToDouble(sightings -> valueOf(key, sightings))
                .reduce(least, Math::max);
    }

    private static double valueOf(Key key, Map<Key, Sighting> sightings) {
        Sighting sighting = sightings.get(key);
        return sighting == null ? Double.NEGATIVE_INFINITY : sighting.value();
    }

    /** The first of the neighbouring windows, up to this one, in which a key is over; or one early enough to fire. */
    private long streakStart(Key key, long start) {
        long slide = rule.window().slide();
        long first = start;
        while (start - first < rule.pendingFor()
                && open.getOrDefault(first - slide, Map.of()).containsKey(key)) {
            first -= slide;
        }
        return first - slide == lastClosed ? streaks.getOrDefault(key, first) : first;
    }

    private boolean isStale(long time, long now) {
        return now - time > job.alerting().maxAge().toMillis();
    }

    private long end(long start) {
        return start + rule.window().size();
    }

    Collection<FiringAlert> firing() {
        return firing.all();
    }

    List<Ban> bans(long now) {
        return bans.inForce(now);
    }

    RuleState save() {
        Map<Long, List<Sighting>> sightings = new TreeMap<>();
        open.forEach(
                (start, seen) -> sightings.put(start, List.copyOf(followed(seen).values())));
        return new RuleState(
                RuleState.identityOf(rule),
                lastClosed,
                streaks.entrySet().stream()
                        .map(streak -> new RuleState.Streak(streak.getKey(), streak.getValue()))
                        .toList(),
                List.copyOf(firing.all()),
                sightings,
                Set.copyOf(incomplete),
                bans.saved(),
                baseline == null ? Map.of() : baseline.saved());
    }
}
