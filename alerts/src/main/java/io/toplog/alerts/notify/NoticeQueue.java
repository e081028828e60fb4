package io.toplog.alerts.notify;

import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one receiver is still to be told. It remembers the last transition of each alert that was delivered, and that
 * memory is also stored apart from checkpoints, so what a restored job finds out again is not told twice.
 */
public final class NoticeQueue {
    private static final int LONGEST = 50_000;

    /** What a checkpoint holds. */
    public record QueueState(List<Transition> waiting, List<Transition> told) {
        public static final QueueState NOTHING = new QueueState(List.of(), List.of());
    }

    /** A delivered transition, and when its alert was last of any concern. */
    private record LastNotice(Transition transition, long touched) {}

    private final long maxAge;
    private final Deque<Transition> waiting;
    private final Map<Transition.AlertedKey, LastNotice> told = new LinkedHashMap<>();
    private Map<Transition.AlertedKey, FiringAlert> firing = Map.of();
    private List<Decision> silences = List.of();
    private boolean changed;

    NoticeQueue(long maxAge, QueueState saved, long now) {
        this.maxAge = maxAge;
        waiting = new ArrayDeque<>(saved.waiting);
        saved.told.forEach(transition -> told.put(transition.subject(), new LastNotice(transition, now)));
    }

    /** Takes what the store says was delivered, where that is later than what the checkpoint says. */
    synchronized void recall(List<Transition> delivered, long now) {
        for (Transition transition : delivered) {
            told.merge(
                    transition.subject(),
                    new LastNotice(transition, now),
                    (known, stored) -> stored.transition.window() > known.transition.window() ? stored : known);
        }
    }

    synchronized void offer(List<Transition> transitions, List<FiringAlert> nowFiring) {
        waiting.addAll(transitions);
        while (waiting.size() > LONGEST) {
            waiting.remove();
        }
        firing = new LinkedHashMap<>();
        nowFiring.forEach(alert -> firing.put(alert.began().subject(), alert));
        changed = true;
        notifyAll();
    }

    synchronized void silence(List<Decision> decisions) {
        silences = decisions;
    }

    private boolean isSilenced(Transition transition, long now) {
        return silences.stream().anyMatch(one -> one.silences(transition.alert(), transition.key(), now));
    }

    /** What the receiver takes to be firing, and may go on hearing of. */
    synchronized List<Transition> renewable(long now) {
        return told().stream()
                .filter(one -> one.firing() && !isSilenced(one, now))
                .toList();
    }

    synchronized void awaitChange(long millis) throws InterruptedException {
        long deadline = System.nanoTime() + millis * 1_000_000;
        while (!changed && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        changed = false;
    }

    /** What still matters, in order. It stays due until it is {@link #delivered}. */
    synchronized List<Transition> due(long now) {
        told.replaceAll((subject, one) -> firing.containsKey(subject) ? new LastNotice(one.transition, now) : one);
        Map<Transition.AlertedKey, Transition> last = new HashMap<>();
        told.forEach((subject, one) -> last.put(subject, one.transition));
        List<Transition> due = new ArrayList<>();
        for (Transition transition : waiting) {
            if (matters(transition, last.get(transition.subject()), now)) {
                due.add(transition);
                last.put(transition.subject(), transition);
            }
        }
        // It began too long ago, as in a backlog or while the receiver was down, but it goes on.
        firing.forEach((subject, alert) -> {
            Transition before = last.get(subject);
            if (now - alert.seen() <= maxAge
                    && !isSilenced(alert.began(), now)
                    && (before == null || (!before.firing() && alert.overUntil() > before.at()))) {
                due.add(alert.began());
            }
        });
        waiting.clear();
        waiting.addAll(due);
        Set<Transition.AlertedKey> concerned =
                due.stream().map(Transition::subject).collect(Collectors.toSet());
        told.entrySet().removeIf(one -> now - one.getValue().touched > maxAge && !concerned.contains(one.getKey()));
        return due;
    }

    /** An alert that resolves in one window and is firing again in the next has not ended, for a receiver. */
    private boolean matters(Transition transition, @Nullable Transition before, long now) {
        boolean follows =
                before != null && before.firing() != transition.firing() && before.window() < transition.window();
        return transition.firing()
                ? (before == null || follows) && now - transition.at() <= maxAge && !isSilenced(transition, now)
                : follows && !firing.containsKey(transition.subject());
    }

    synchronized void delivered(List<Transition> transitions, long now) {
        waiting.removeAll(new HashSet<>(transitions));
        transitions.forEach(transition -> told.put(transition.subject(), new LastNotice(transition, now)));
    }

    synchronized List<Transition> told() {
        return told.values().stream().map(LastNotice::transition).toList();
    }

    synchronized QueueState save() {
        return new QueueState(List.copyOf(waiting), told());
    }
}
