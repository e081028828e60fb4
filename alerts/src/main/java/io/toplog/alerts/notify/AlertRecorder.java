package io.toplog.alerts.notify;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the store up to date, on a thread of its own. What is firing and banned is written at once; a transition enters
 * the history when its checkpoint is complete.
 */
final class AlertRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(AlertRecorder.class);
    private static final long PAUSE_AFTER_A_FAILURE = 2_000;
    private static final long BETWEEN_LOOKS_FOR_SILENCES = 900;

    private final AlertNotes notes;
    private final Map<String, NoticeQueue> queues;
    private final CountDownLatch recalled = new CountDownLatch(1);

    /** By their number in the order of arrival. */
    private final NavigableMap<Long, Transition> unwritten = new TreeMap<>();

    private final NavigableMap<Long, Long> arrivedByCheckpoint = new TreeMap<>();
    private long arrived;
    private long committed;
    private @Nullable AlertBoard board;
    /** What was firing when a job that left no state ended, until the board has it. */
    private List<FiringAlert> orphans = List.of();

    private boolean handedOver;
    private boolean changed;
    private boolean writing;

    // Of the thread alone.
    private final boolean withoutState;
    private long decisionsDue;
    private List<Ban> inherited = List.of();
    private @Nullable AlertBoard writtenBoard;
    private Map<String, List<Transition>> writtenTold = Map.of();

    AlertRecorder(AlertNotes notes, Map<String, NoticeQueue> queues, List<Transition> saved, boolean withoutState) {
        this.withoutState = withoutState;
        this.notes = notes;
        this.queues = queues;
        saved.forEach(transition -> unwritten.put(arrived++, transition));
        committed = arrived;
    }

    synchronized void offer(List<Transition> transitions, AlertBoard current) {
        transitions.forEach(transition -> unwritten.put(arrived++, transition));
        unwritten
                .headMap(arrived - (long) AlertNotes.PAGE * AlertNotes.MOST_PAGES)
                .clear();
        board = current;
        orphans = handedOver ? List.of() : orphans;
        wake();
    }

    /** The next board that is offered has these, or they have ended. */
    synchronized List<FiringAlert> handOverOrphans() {
        handedOver = !orphans.isEmpty();
        return orphans;
    }

    /** The transitions that had arrived by this checkpoint may enter the history. */
    synchronized void commit(long checkpoint) {
        Map<Long, Long> complete = arrivedByCheckpoint.headMap(checkpoint, true);
        if (!complete.isEmpty()) {
            committed = Math.max(committed, Collections.max(complete.values()));
            complete.clear();
            wake();
        }
    }

    synchronized void wake() {
        changed = true;
        notifyAll();
    }

    synchronized List<Transition> save(long checkpoint) {
        arrivedByCheckpoint.put(checkpoint, arrived);
        return List.copyOf(unwritten.values());
    }

    /** Gives the store a while to say what receivers have been told. Better twice than never, if it is down. */
    void awaitRecall(Duration limit) throws InterruptedException {
        boolean unused = recalled.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    synchronized void drain(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while ((changed || writing) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    /** Until it is interrupted. */
    void run() throws InterruptedException {
        boolean failing = false;
        while (true) {
            try {
                if (recalled.getCount() > 0) {
                    recall();
                }
                write();
                failing = false;
            } catch (RuntimeException e) {
                if (!failing && !Thread.currentThread().isInterrupted()) {
                    LOG.warn("Alerts could not be stored, and are tried again: {}", e.getMessage());
                }
                failing = true;
                wake();
                Thread.sleep(PAUSE_AFTER_A_FAILURE);
            }
        }
    }

    /** Bans outlive the state that made them. */
    private void recall() throws InterruptedException {
        Map<String, List<Transition>> told = notes.told();
        queues.forEach((name, queue) -> queue.recall(told.getOrDefault(name, List.of()), System.currentTimeMillis()));
        AlertBoard stored = notes.board();
        inherited = stored.bans();
        synchronized (this) {
            orphans = withoutState ? stored.firing() : List.of();
        }
        readSilences();
        recalled.countDown();
    }

    private void readSilences() throws InterruptedException {
        long now = System.currentTimeMillis();
        if (!queues.isEmpty() && now >= decisionsDue) {
            List<Decision> silences = notes.decisions().stream()
                    .filter(one -> one.kind() == Decision.DecisionKind.SILENCE && one.until() > now)
                    .toList();
            queues.values().forEach(queue -> queue.silence(silences));
            decisionsDue = now + BETWEEN_LOOKS_FOR_SILENCES;
        }
    }

    private void write() throws InterruptedException {
        AlertBoard current;
        NavigableMap<Long, Transition> due;
        synchronized (this) {
            writing = false;
            notifyAll();
            while (!changed) {
                wait();
            }
            changed = false;
            writing = true;
            current = orphans.isEmpty() ? board : null;
            due = new TreeMap<>(unwritten.headMap(committed));
        }
        readSilences();
        Map<String, List<Transition>> told = new TreeMap<>();
        queues.forEach((name, queue) -> told.put(name, queue.told()));
        if (!told.equals(writtenTold)) {
            notes.putTold(told);
            writtenTold = told;
        }
        AlertBoard whole = current == null ? null : withInherited(current);
        if (whole != null && !whole.equals(writtenBoard)) {
            notes.putBoard(whole);
            writtenBoard = whole;
        }
        if (!due.isEmpty()) {
            notes.append(List.copyOf(due.values()));
            synchronized (this) {
                unwritten.headMap(due.lastKey(), true).clear();
            }
        }
    }

    private AlertBoard withInherited(AlertBoard current) {
        long now = System.currentTimeMillis();
        inherited = inherited.stream().filter(ban -> ban.until() > now).toList();
        Map<Transition.AlertedKey, Ban> bans = new LinkedHashMap<>();
        Stream.concat(inherited.stream(), current.bans().stream())
                .forEach(ban -> bans.merge(
                        new Transition.AlertedKey(ban.alert(), ban.key()),
                        ban,
                        BinaryOperator.maxBy(Comparator.comparingLong(Ban::until))));
        return new AlertBoard(current.firing(), List.copyOf(bans.values()));
    }
}
