package io.toplog.job.cli.run;

import io.toplog.connectors.file.FileRange;
import io.toplog.core.StopException;
import io.toplog.core.plan.Plan;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.result.Result;
import io.toplog.job.cli.check.Diagnosis;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Exit;
import io.toplog.job.cli.console.ProgressBar;
import io.toplog.job.cli.console.Screen;
import io.toplog.job.cli.console.StopRequests;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.threads.Intake;
import io.toplog.job.threads.OpenCount;
import io.toplog.job.threads.ThreadedCount;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Reads pipes until they end or it is stopped. In a terminal it keeps a table of each list's newest
 * window up to date; anywhere else it prints finals and supplements as they come.
 */
final class OpenRun implements OpenCount.Audience {
    private static final int INTERRUPTED = 130;

    private final Plan plan;
    private final ResultPrinter printer;
    private final Console console;
    private final RunReport report;
    private final RuleTrial trial;

    private final Screen screen;
    private final boolean follow;
    private final boolean drawn;

    private final NewestWindows newest;

    private Runnable hideProgress = () -> {};

    OpenRun(PreparedRun run, boolean follow) {
        plan = run.plan();
        printer = run.printer();
        console = run.console();
        this.follow = follow;
        report = new RunReport(plan, printer, console);
        trial = new RuleTrial(plan, printer, console);

        screen = console.screen();
        drawn = console.terminal() && printer.format() == OutputFormat.TABLE;
        newest = new NewestWindows(plan.job(), printer);
    }

    /** Returns the exit status. To stop a live log is the way to end it; to stop anything else is to give up on it. */
    int run(List<FileRange> inputs, int threads)
            throws IOException, InterruptedException, ReflectiveOperationException {
        try (ThreadedCount count = new ThreadedCount(plan, threads);
                StopRequests stop = new StopRequests()) {
            CompletableFuture<Void> unused = stop.second.thenRun(() -> Exit.with(INTERRUPTED));
            OpenCount open = new OpenCount(plan, count, this, stop.first::isDone);
            Intake intake;
            try (ProgressBar bar = new ProgressBar(console, open::bytesRead, OptionalLong.empty())) {
                hideProgress = bar::close;
                if (follow) {
                    bar.close();
                }
                intake = open.read(inputs, follow);
            }
            boolean stopped = stop.first.isDone();
            boolean keepsTables = drawn && stopped && (follow || open.isLive());
            if (keepsTables) {
                open.refresh();
            }
            screen.erase();
            RunReport.judge(plan, intake, count.rejections().orElse(null), console);
            if (keepsTables) {
                newest.tables().forEach(console.out()::print);
                return 0;
            }
            report.begin(intake);
            trial.begin(intake);
            open.finish(new RankOutput(report, trial::judge));
            report.end();
            trial.print();
            return stopped && !follow && !open.isLive() ? INTERRUPTED : 0;
        } catch (OutOfMemoryError e) {
            throw PreparedRun.outOfMemory(inputs, e);
        }
    }

    /** What is wrong with the first records may not be with the next, so it ends nothing. */
    @Override
    public void goneLive(Intake soFar) {
        hideProgress.run();
        report.printHeader();
        try {
            if (soFar.anyEvent()) {
                new Diagnosis(plan, soFar).notices(List.of()).forEach(line -> notice("so far, " + line));
            }
        } catch (StopException e) {
            notice("so far, " + e.getMessage());
        }
    }

    @Override
    public boolean wantsLiveResults() {
        return drawn;
    }

    @Override
    public RankOutput output() {
        return new RankOutput(this::show, trial::judge);
    }

    private synchronized void show(Result result) {
        if (result.status() == Result.Status.LIVE) {
            newest.offer(result);
        } else if (!(drawn && follow)) {
            // A pipe may yet end, and then all of its finals must have been printed.
            if (drawn) {
                screen.erase();
            }
            report.accept(result);
        }
    }

    @Override
    public synchronized void refreshed() {
        if (trial.hasTransitions()) {
            screen.erase();
            trial.print();
        }
        if (drawn) {
            screen.draw(newest.tables());
        }
        console.flush();
    }

    @Override
    public synchronized void notice(String line) {
        screen.erase();
        console.say("toplog: " + line);
    }
}
