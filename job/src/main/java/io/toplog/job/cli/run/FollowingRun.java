package io.toplog.job.cli.run;

import io.toplog.alerts.rule.Transition;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.follow.FileEvents;
import io.toplog.core.StopException;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.job.cli.check.Diagnosis;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Exit;
import io.toplog.job.cli.console.Screen;
import io.toplog.job.cli.console.StopRequests;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.RejectionTally;
import io.toplog.job.cli.print.TransitionPrinter;
import io.toplog.job.threads.Intake;
import io.toplog.job.threads.ThreadedCount;
import io.toplog.job.topology.StreamOutputs;
import io.toplog.job.topology.Topology;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * {@code run --follow}: a stream of files with no state and no sink, whose rules are only tried. In a terminal it keeps a
 * table of each list's newest window up to date; anywhere else it prints finals and supplements as they come.
 */
final class FollowingRun {

    private static final int INTERRUPTED = 130;
    private static final int SAMPLE_BYTES = 256 << 10;

    /** Flink copies what it is given to its tasks, which find their run again by its number. */
    private static final Map<Long, FollowingRun> RUNNING = new ConcurrentHashMap<>();

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final PreparedRun run;
    private final Plan plan;
    private final Console console;
    private final Screen screen;
    private final NewestWindows newest;
    private final boolean drawn;
    private volatile boolean stopped;

    FollowingRun(PreparedRun run) {
        this.run = run;
        plan = Plan.following(
                run.plan().job().withoutOutlets(),
                run.plan().bounds(),
                run.plan().run());
        console = run.console();
        screen = console.screen();
        newest = new NewestWindows(plan.job(), run.printer());
        drawn = console.terminal() && run.printer().format() == OutputFormat.TABLE;
    }

    /** Follows these absolute paths and globs until it is stopped. */
    void follow(List<String> patterns) throws Exception {
        long number = NUMBERS.incrementAndGet();
        RUNNING.put(number, this);
        try (StopRequests stop = new StopRequests()) {
            var unusedFirst = stop.first.thenRun(() -> stopped = true);
            var unusedSecond = stop.second.thenRun(() -> Exit.with(INTERRUPTED));
            diagnose();
            console.out().print(run.printer().header());
            console.flush();
            StreamExecutionEnvironment environment = run.flink()
                    .embedded(new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none"), true);
            Link link = new Link(
                    number,
                    new StreamPresenter(
                            run.printer(), new TransitionPrinter(plan.job().name(), run.printer()), false));
            StreamOutputs.attach(
                    Topology.ranked(environment, plan, FileEvents.until(link::isStopped, plan, patterns)),
                    plan,
                    false,
                    link);
            environment.getCheckpointConfig().disableCheckpointing();
            await(environment.executeAsync(console.safe(plan.job().name())).getJobExecutionResult());
        } finally {
            stopped = true;
            RUNNING.remove(number);
        }
    }

    private void await(CompletableFuture<?> ended) throws InterruptedException, ExecutionException {
        while (!ended.isDone()) {
            try {
                ended.get(plan.job().refresh().toMillis() / 2, TimeUnit.MILLISECONDS);
            } catch (TimeoutException running) {
                draw();
            }
        }
        ended.get();
        if (drawn) {
            screen.erase();
            newest.tables().forEach(console.out()::print);
        }
        console.flush();
    }

    /** What is wrong with the first records may not be with the next, so it ends nothing. */
    private void diagnose() throws IOException, InterruptedException {
        List<FileRange> sample = run.files().stream()
                .filter(file -> file.medium() == FileRange.Medium.PLAIN)
                .limit(4)
                .map(file -> file.between(0, SAMPLE_BYTES))
                .toList();
        Plan whole = new Plan(plan.job(), Bounds.EVERYTHING, plan.run(), false);
        try (ThreadedCount count = new ThreadedCount(whole, 1)) {
            Intake intake = sample.isEmpty() ? Intake.NOTHING : count.read(sample);
            if (intake.anyEvent()) {
                new Diagnosis(whole, intake)
                        .notices(List.of())
                        .forEach(line -> console.say("toplog: in the first records, " + line));
            }
        } catch (StopException e) {
            console.say("toplog: in the first records, " + e.getMessage());
        }
    }

    private synchronized void draw() {
        if (drawn) {
            screen.draw(newest.tables());
        }
    }

    private synchronized void show(Result result) {
        boolean live = result.status() == Result.Status.LIVE;
        if (RejectionTally.isRejections(result)) {
            if (!live && !drawn) {
                RejectionTally.lines(result).forEach(console::say);
            }
        } else if (drawn && result.status() != Result.Status.SUPPLEMENT) {
            newest.offer(result);
        } else if (!drawn && !live) {
            console.out().print(run.printer().render(result));
            console.flush();
        }
    }

    /** The end of the input resolves every alert, which says nothing of the traffic. */
    private synchronized void show(Transition transition, TransitionPrinter printer) {
        if (!stopped || transition.firing()) {
            screen.erase();
            printer.print(RuleTrial.TITLE, List.of(transition), console);
        }
    }

    private record Link(long number, StreamPresenter spelling) implements StreamOutputs.Presenter {

        private Optional<FollowingRun> run() {
            return Optional.ofNullable(RUNNING.get(number));
        }

        boolean isStopped() {
            return run().map(run -> run.stopped).orElse(true);
        }

        @Override
        public String json(Result result) {
            return spelling.json(result);
        }

        @Override
        public String json(Transition transition) {
            return spelling.json(transition);
        }

        @Override
        public void print(Result result) {
            run().ifPresent(run -> run.show(result));
        }

        @Override
        public void print(Transition transition) {
            run().ifPresent(run -> run.show(transition, spelling.alerts()));
        }
    }
}
