package io.toplog.job.cli.run;

import static java.util.Objects.requireNonNull;

import io.toplog.alerts.rule.AlertEngine;
import io.toplog.alerts.rule.Transition;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.job.cli.check.CdnNotice;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.print.TransitionPrinter;
import io.toplog.job.threads.Intake;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tries a job's rules in a run that ends or reads a pipe. It prints what would have fired, and sends nothing. */
final class RuleTrial {
    static final String TITLE = "alerts that would have fired";

    private final @Nullable AlertEngine engine;
    private final TransitionPrinter printer;
    private final Console console;
    private final List<Transition> transitions = new ArrayList<>();
    private final Map<String, ListPlan> lists = new HashMap<>();
    private final CdnNotice cdn;
    private boolean printed;

    RuleTrial(Plan plan, ResultPrinter results, Console console) {
        this.console = console;
        cdn = new CdnNotice(plan.job());
        if (!plan.job().alerting().isEmpty()) {
            plan.lists().forEach(list -> lists.put(list.name(), list));
        }
        printer = new TransitionPrinter(plan.job().name(), results);
        engine = plan.job().alerting().isEmpty()
                ? null
                : new AlertEngine(plan, AlertEngine.EngineState.NOTHING, System.currentTimeMillis(), transitions::add);
    }

    /** Once all of an input that ends has been read. */
    void begin(Intake intake) {
        if (engine != null) {
            intake.spans().stream()
                    .mapToLong(TimeSpan::last)
                    .max()
                    .ifPresent(last -> engine.inputEnds(
                            new Interval(last, last + 1).widenedTo(1_000).end()));
        }
    }

    /** Takes evidence in order of its start. Only a job with rules has any. */
    void judge(Evidence evidence) {
        long now = System.currentTimeMillis();
        long start = evidence.window().start();
        if (evidence.status() == Result.Status.FINAL) {
            requireNonNull(engine).settle(window -> window.start() < start, now);
            ListPlan list = requireNonNull(lists.get(evidence.list()));
            cdn.add(list, list.decode(evidence.rows()));
        }
        requireNonNull(engine).accept(evidence, now);
    }

    /** Between two refreshes of a run that reads a live pipe: whether there is anything to {@link #print}. */
    boolean hasTransitions() {
        if (engine != null) {
            engine.settle(window -> true, System.currentTimeMillis());
        }
        return !transitions.isEmpty();
    }

    /** Prints what is new; or that nothing fired, if nothing ever has. */
    void print() {
        if (hasTransitions() || (engine != null && !printed)) {
            transitions.sort(Comparator.comparingLong(Transition::at));
            printer.print(TITLE, transitions, console);
            transitions.clear();
            if (!printed) {
                cdn.lines().forEach(console::say);
            }
            printed = true;
        }
    }
}
