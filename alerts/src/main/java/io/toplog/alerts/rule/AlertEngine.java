package io.toplog.alerts.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.core.select.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a job's rules on {@link Evidence}, in a stream or on a file. The wall clock is passed in as {@code now}. */
public final class AlertEngine {
    /** A final that waits for the other lists' finals of its window. */
    @SuppressWarnings("ArrayRecordComponent") // Passed on, never compared or changed.
    record HeldFinal(String list, Result.Window window, boolean partial, byte[] rows) {}

    /** How much an open window was last known to have. */
    record Filling(String list, Result.Window window, long amount) {}

    private record WindowOfList(String list, Result.Window window) {}

    /** All that a checkpoint holds, as records that JSON can carry. */
    public record EngineState(
            Map<String, RuleState> rules,
            List<HeldFinal> closing,
            List<Filling> filling,
            @Nullable FiringAlert stall) {
        public static final EngineState NOTHING = new EngineState(Map.of(), List.of(), List.of(), null);
    }

    private final Job job;
    private final Consumer<Transition> transitions;
    private final Selector selector = new Selector();
    private final Map<String, ListPlan> lists = new HashMap<>();
    private final List<RuleMachine> machines = new ArrayList<>();
    private final NavigableMap<Result.Window, Map<String, HeldFinal>> closing =
            new TreeMap<>(Comparator.comparingLong(Result.Window::end).thenComparing(Result.Window::label));
    private final Map<WindowOfList, Filling> filling = new HashMap<>();
    /** Supplements that came while their finals were held. */
    private final List<Evidence> behindFinals = new ArrayList<>();

    private @Nullable FiringAlert stall;
    private long lastEvents;

    /** Resolves the saved alerts of rules that are gone, or that now watch something else. */
    public AlertEngine(Plan plan, EngineState saved, long now, Consumer<Transition> transitions) {
        this.transitions = transitions;
        job = plan.job();
        lastEvents = now;
        stall = saved.stall;
        plan.lists().forEach(list -> lists.put(list.name(), list));
        Map<String, RuleState> left = new TreeMap<>(saved.rules);
        for (AlertRule rule : job.alerting().rules()) {
            RuleState state = left.get(rule.name());
            if (state != null && state.isAboutTheSameKeys(rule)) {
                left.remove(rule.name());
                state = state.adapted(rule);
            } else {
                state = RuleState.fresh(rule);
            }
            machines.add(new RuleMachine(job, rule, state, selector, transitions));
        }
        for (RuleState gone : left.values()) {
            gone.firing()
                    .forEach(alert ->
                            transitions.accept(alert.resolved(now, alert.began().window() + 1)));
        }
        saved.closing.forEach(this::hold);
        saved.filling.forEach(one -> filling.put(new WindowOfList(one.list, one.window), one));
    }

    public void accept(Evidence evidence, long now) {
        String list = evidence.list();
        Result.Window window = evidence.window();
        if (evidence.status() == Result.Status.FINAL) {
            hold(new HeldFinal(list, window, evidence.partial(), evidence.rows()));
            heardOfEvents(now);
            return;
        }
        if (evidence.status() == Result.Status.SUPPLEMENT
                && closing.getOrDefault(window, Map.of()).containsKey(list)) {
            behindFinals.add(evidence);
            return;
        }
        Summary rows = requireNonNull(lists.get(list)).decode(evidence.rows());
        boolean live = evidence.status() == Result.Status.LIVE;
        // After a restore every open window is sent again, which is no sign of new events.
        Filling known = filling.get(new WindowOfList(list, window));
        long amount = rows.total() + rows.missing();
        if (!live || known == null || amount > known.amount) {
            heardOfEvents(now);
            if (live) {
                filling.put(new WindowOfList(list, window), new Filling(list, window, amount));
            }
        }
        for (RuleMachine machine : machines) {
            if (watches(machine.rule(), window) && machine.rule().list().name().equals(list)) {
                if (live) {
                    machine.live(window.start(), rows, now);
                } else {
                    machine.supplement(window.start(), rows, now);
                }
            }
        }
    }

    private void hold(HeldFinal result) {
        closing.computeIfAbsent(result.window, window -> new HashMap<>()).put(result.list, result);
    }

    private static boolean watches(AlertRule rule, Result.Window window) {
        return rule.window().label().equals(window.label());
    }

    /** All finals of the windows that end by {@code watermark} have come. */
    public void advance(long watermark, long now) {
        settle(window -> window.end() <= watermark, now);
        machines.forEach(machine -> machine.advance(watermark));
        filling.values().removeIf(one -> one.window.end() <= watermark);
    }

    /** Judges the windows of which all finals have come. */
    public void settle(Predicate<Result.Window> complete, long now) {
        for (Result.Window window : closing.keySet().stream().filter(complete).toList()) {
            Map<String, HeldFinal> finals = requireNonNull(closing.remove(window));
            Map<String, Summary> decoded = new HashMap<>();
            finals.keySet().forEach(list -> filling.remove(new WindowOfList(list, window)));
            for (RuleMachine machine : machines) {
                ListPlan list = requireNonNull(lists.get(machine.rule().list().name()));
                HeldFinal own = finals.get(list.name());
                HeldFinal pulse = list.spec().filter() == null ? null : finals.get(Evidence.PULSE);
                if (!watches(machine.rule(), window)) {
                    continue;
                }
                if (own != null) {
                    machine.closed(
                            window.start(),
                            decoded.computeIfAbsent(own.list, name -> list.decode(own.rows)),
                            own.partial,
                            now);
                } else if (pulse != null) {
                    machine.closed(
                            window.start(), new Counter(list.shape(), 1, selector).summary(), pulse.partial, now);
                }
            }
        }
        List<Evidence> waiting = List.copyOf(behindFinals);
        behindFinals.clear();
        waiting.forEach(supplement -> accept(supplement, now));
    }

    /** For a run that ends: no event is later than this. */
    public void inputEnds(long time) {
        machines.forEach(machine -> machine.inputEnds(time));
    }

    /** Takes over what was firing when a job that has left no state ended, so that each of those alerts has an end. */
    public void adopt(List<FiringAlert> alerts, long now) {
        for (FiringAlert alert : alerts) {
            Transition began = alert.began();
            Optional<RuleMachine> machine = machines.stream()
                    .filter(one -> one.rule().name().equals(began.alert())
                            && (began.overflow()
                                    || one.rule().topk().fields().size()
                                            == began.key().parts().size()))
                    .findAny();
            if (machine.isPresent()) {
                machine.get().adopt(alert);
            } else if (began.alert().equals(Transition.STALL)) {
                stall = requireNonNullElse(stall, alert);
            } else {
                transitions.accept(alert.resolved(now, began.window() + 1));
            }
        }
    }

    private void heardOfEvents(long now) {
        lastEvents = now;
        if (stall != null) {
            transitions.accept(stall.resolved(now, stall.began().window() + 1));
            stall = null;
        }
    }

    /** Raises the job's own alert when no events have come for too long. */
    public void checkPulse(long now) {
        if (stall != null) {
            stall = stall.seenAgain(0, now);
        } else if (now - lastEvents >= job.alerting().stallAfter().toMillis()) {
            stall = new FiringAlert(new Transition(Transition.STALL, Key.NONE, true, now, now, now, 0), now, now);
            transitions.accept(stall.began());
        }
    }

    public AlertBoard board(long now) {
        return new AlertBoard(
                Stream.concat(Stream.ofNullable(stall), machines.stream().flatMap(machine -> machine.firing().stream()))
                        .toList(),
                machines.stream().flatMap(machine -> machine.bans(now).stream()).toList());
    }

    public EngineState save() {
        Map<String, RuleState> rules = new TreeMap<>();
        machines.forEach(machine -> rules.put(machine.rule().name(), machine.save()));
        return new EngineState(
                rules,
                closing.values().stream()
                        .flatMap(finals -> finals.values().stream())
                        .toList(),
                List.copyOf(filling.values()),
                stall);
    }
}
