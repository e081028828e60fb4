package io.toplog.alerts.rule;

import static java.util.Objects.requireNonNull;

import io.toplog.config.settings.AlertRule;
import io.toplog.core.key.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The alerts of one rule that are firing: no more than its limit, and of the keys that are over, the largest. One further
 * alert tells how many were left out.
 */
final class FiringAlerts {
    static final Key OVERFLOW = Key.NONE;

    private final AlertRule rule;
    private final Consumer<Transition> transitions;
    private final Map<Key, FiringAlert> firing = new LinkedHashMap<>();
    /** The window of each recent displacement, which the key's next transition must come after. */
    private final Map<Key, Long> displacedIn = new HashMap<>();

    FiringAlerts(AlertRule rule, List<FiringAlert> saved, Consumer<Transition> transitions) {
        this.rule = rule;
        this.transitions = transitions;
        saved.forEach(this::adopt);
    }

    void adopt(FiringAlert alert) {
        firing.putIfAbsent(alert.began().key(), alert);
    }

    Collection<FiringAlert> all() {
        return firing.values();
    }

    boolean has(Key key) {
        return firing.containsKey(key);
    }

    /**
     * Lets the keys fire that there is room for, and returns those that are firing then.
     *
     * @param due the largest first
     * @param toBeat the value above which a key takes the place of an alert
     */
    List<Sighting> fire(
            long start,
            List<Sighting> due,
            ToDoubleFunction<FiringAlert> toBeat,
            Function<Key, Map<String, String>> details) {
        List<Sighting> fired = new ArrayList<>();
        Deque<FiringAlert> weakest = null;
        long latest = Long.MIN_VALUE;
        for (Sighting sighting : due) {
            if (!has(sighting.key()) && isFull()) {
                if (weakest == null) {
                    weakest = firing.values().stream()
                            .filter(alert -> !alert.began().key().isEmpty())
                            .sorted(Comparator.comparingDouble(toBeat))
                            .collect(Collectors.toCollection(ArrayDeque::new));
                }
                if (weakest.isEmpty() || sighting.value() <= toBeat.applyAsDouble(weakest.element())) {
                    latest = Math.max(latest, sighting.at());
                    continue;
                }
                displace(requireNonNull(firing.remove(weakest.remove().began().key())), start, sighting.at());
            }
            note(start, sighting, details);
            fired.add(sighting);
        }
        if (fired.size() < due.size()) {
            note(start, new Sighting(OVERFLOW, due.size() - fired.size(), latest), key -> Map.of());
        }
        return fired;
    }

    private boolean isFull() {
        return firing.size() - (has(OVERFLOW) ? 1 : 0) >= rule.limit();
    }

    private void displace(FiringAlert alert, long start, long at) {
        long window = Math.max(start, alert.began().window() + 1);
        displacedIn.put(alert.began().key(), window);
        transitions.accept(alert.displaced(Math.max(at, alert.began().at()), window));
    }

    private void note(long start, Sighting sighting, Function<Key, Map<String, String>> details) {
        Key key = sighting.key();
        FiringAlert alert = firing.get(key);
        if (alert == null) {
            long window = Math.max(start, displacedIn.getOrDefault(key, Long.MIN_VALUE) + 1);
            Transition began = new Transition(
                            rule.name(), key, true, sighting.at(), window, sighting.at(), sighting.value())
                    .withDetails(details.apply(key));
            firing.put(key, new FiringAlert(began, sighting.at(), end(start)));
            transitions.accept(began);
        } else {
            firing.put(key, alert.seenAgain(sighting.value(), sighting.at()));
        }
    }

    /** The alerts of these keys do not resolve before a window that ends at this time. */
    void hold(Predicate<Key> keys, long until) {
        firing.replaceAll((key, alert) -> keys.test(key) ? alert.heldUntil(until) : alert);
    }

    /** Ends the alerts of the keys that are under in a window that has closed, and returns whether there were any. */
    boolean resolve(long start, Predicate<Key> under) {
        displacedIn.values().removeIf(window -> window < start);
        List<FiringAlert> ended = firing.values().stream()
                .filter(alert -> alert.began().window() < start
                        && end(start) - alert.overUntil() >= rule.keepFiringFor()
                        && under.test(alert.began().key()))
                .toList();
        for (FiringAlert alert : ended) {
            firing.remove(alert.began().key());
            transitions.accept(alert.resolved(end(start), start));
        }
        return !ended.isEmpty();
    }

    private long end(long start) {
        return start + rule.window().size();
    }
}
