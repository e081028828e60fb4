package io.toplog.job.cli.run;

import io.toplog.config.Job;
import io.toplog.connectors.file.follow.FileEvents;
import io.toplog.connectors.kafka.KafkaEvents;
import io.toplog.connectors.kafka.KafkaProbe;
import io.toplog.connectors.kafka.client.KafkaOutput;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.plan.Plan;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.Storage;
import io.toplog.history.write.StreamStart;
import io.toplog.history.write.TopicSet;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Failures;
import io.toplog.job.cli.console.StopRequests;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.print.TransitionPrinter;
import io.toplog.job.embedded.FlinkMetrics;
import io.toplog.job.embedded.MetricsServer;
import io.toplog.job.embedded.SavedState;
import io.toplog.job.embedded.StateFolder;
import io.toplog.job.topology.ApplicationMode;
import io.toplog.job.topology.FlinkClient;
import io.toplog.job.topology.StreamOutputs;
import io.toplog.job.topology.Topology;
import java.net.InetSocketAddress;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** Follows the job's source until it is stopped. */
final class StreamingRun {

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LOOK_FOR_STATE = Duration.ofSeconds(1);
    private static final Duration SAVE_LIMIT = Duration.ofSeconds(25);

    private final Plan plan;
    private final Job job;
    private final PreparedRun run;
    private final Console console;

    StreamingRun(PreparedRun run) {
        this.run = run;
        plan = run.plan();
        job = plan.job();
        console = run.console();
    }

    /** Hands the job to the cluster, which then sees to state and restarts. */
    void submit() throws Exception {
        KafkaOutput.ensureTopic(job);
        StreamExecutionEnvironment environment = run.flink().cluster();
        ReadableConfig cluster = environment.getConfiguration();
        String home = ApplicationMode.identity(cluster);
        build(environment, claim(home, cluster.get(StateRecoveryOptions.SAVEPOINT_PATH) != null));
        if (environment.getConfiguration().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) == null) {
            console.say("toplog: execution.checkpointing.dir is not set, so Flink allows only 5 MiB of state");
        }
        environment.execute(console.safe(job.name()));
    }

    /** Runs the job here, with its state in a folder. */
    void follow(Path stateFolder, @Nullable InetSocketAddress metricsAddress) throws Exception {
        KafkaOutput.ensureTopic(job);
        try (StateFolder state = StateFolder.lock(stateFolder);
                MetricsServer metrics = metricsAddress == null ? null : new MetricsServer(metricsAddress, job);
                StopRequests stop = new StopRequests()) {
            if (metrics != null) {
                console.say("toplog: /metrics and /health are on port " + metrics.port());
            }
            if (!plan.stored() && job.kafkaOutput() == null) {
                console.out().print(run.printer().header());
                console.flush();
            }
            Optional<Path> saved = StateFolder.newest(stateFolder);
            if (saved.isPresent()) {
                SavedState.requireSource(saved.get(), stateFolder, job);
            }
            supervise(claim(state.identity(), saved.isPresent()), state, metrics, stop);
        }
    }

    private boolean ofFiles() {
        return job.kafka() == null;
    }

    /** Waits for the job that this job manager has recovered, and asks no server, as one may be down. */
    void rejoin() throws Exception {
        StreamExecutionEnvironment environment = run.flink().cluster();
        build(environment, plan);
        environment.execute(console.safe(job.name()));
    }

    /** The plan to go on with, unless another job has the name. */
    private Plan claim(String home, boolean resumes) throws InterruptedException {
        if (!plan.stored()) {
            return plan;
        }
        try (Storage storage = Stores.forImport(job)) {
            StreamStart.Granted granted = new StreamStart(
                            job,
                            ofFiles()
                                    ? TopicSet.ofFiles(job.files())
                                    : new TopicSet(job.kafka(), KafkaProbe.topicIds(job)),
                            home,
                            resumes,
                            run.overlap(),
                            run.shows())
                    .claim(storage, System::currentTimeMillis);
            return new Plan(job.under(Ledger.read(storage).meanings), null, granted.run(), true, granted.afterGap());
        }
    }

    /** Restarts are ours and not Flink's, so that each gets one line, and resumes just as a new process would. */
    private void supervise(Plan granted, StateFolder state, @Nullable MetricsServer metrics, StopRequests stop)
            throws Exception {
        Duration pause = Duration.ofSeconds(1);
        for (boolean again = false; !stop.first.isDone(); again = true) {
            long began = System.nanoTime();
            try {
                runOnce(granted, state.nextStart(), metrics, stop);
                return;
            } catch (ExecutionException | FileSystemException failure) {
                // The full disk that failed a checkpoint may have no room for the next start's folder either.
                if (failure instanceof FileSystemException ? !again : Failures.isPermanent(failure)) {
                    throw failure;
                }
                boolean ranWell = System.nanoTime() - began > 2 * LONGEST_PAUSE.toNanos();
                pause = Duration.ofSeconds(ranWell ? 1 : Math.min(LONGEST_PAUSE.toSeconds(), 2 * pause.toSeconds()));
                console.say("toplog: resuming in " + pause.toSeconds() + " s after " + Failures.describe(failure));
                await(pause, stop.first);
            }
        }
    }

    private void runOnce(
            Plan granted, StateFolder.StartFolder start, @Nullable MetricsServer metrics, StopRequests stop)
            throws Exception {
        if (start.resume().isPresent()) {
            SavedState.verify(start.resume().get());
        }
        Configuration settings = Configuration.fromMap(metrics == null ? Map.of() : FlinkMetrics.SETTINGS);
        settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file:" + start.folder());
        start.resume().ifPresent(path -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, "file:" + path));
        // The sink and the fetching of hits come and go with the job file, and hold nothing that a count rests on.
        settings.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
        StreamExecutionEnvironment environment = run.flink().embedded(settings, ofFiles());
        build(environment, granted);
        if (metrics != null) {
            metrics.starting(environment.getCheckpointInterval());
        }
        JobClient client = environment.executeAsync(console.safe(job.name()));
        console.say("toplog: following " + (ofFiles() ? String.join(" and ", job.files()) : "Kafka") + ", "
                + (start.resume().isPresent() ? "resuming from" : "with new state in") + " "
                + start.folder().getParent());
        CompletableFuture<?> ended = client.getJobExecutionResult();
        CompletableFuture<?> over = CompletableFuture.anyOf(ended, stop.first);
        while (!over.isDone() && !start.deleteOutdated()) {
            await(LOOK_FOR_STATE, over);
        }
        over.get();
        if (!ended.isDone()) {
            saveAndStop(client, start.folder(), stop);
            start.deleteOutdated();
        }
    }

    private void saveAndStop(JobClient client, Path folder, StopRequests stop) throws Exception {
        long deadline = System.nanoTime() + SAVE_LIMIT.toNanos();
        CompletableFuture<?> ended = client.getJobExecutionResult();
        // A savepoint is refused until every task runs, which they may not yet do just after the start.
        while (System.nanoTime() < deadline && !stop.second.isDone() && !ended.isDone()) {
            CompletableFuture<String> saved =
                    client.stopWithSavepoint(false, "file:" + folder, SavepointFormatType.NATIVE);
            await(Duration.ofNanos(deadline - System.nanoTime()), saved, stop.second);
            if (saved.isDone() && !saved.isCompletedExceptionally()) {
                SavedState.seal(Path.of(new org.apache.flink.core.fs.Path(saved.get()).getPath()));
                console.say("toplog: stopped, with state saved");
                return;
            }
            await(Duration.ofMillis(200), stop.second);
        }
        if (!ended.isDone()) {
            await(Duration.ofSeconds(3), client.cancel().thenCompose(cancelled -> ended));
        }
        console.say("toplog: stopped; the next start resumes from the last checkpoint");
    }

    private void build(StreamExecutionEnvironment environment, Plan granted) {
        ResultPrinter printer = run.printer();
        boolean live = console.terminal() && printer.format() == OutputFormat.TABLE && !FlinkClient.isSubmitting();
        var ranked = Topology.ranked(
                environment, granted, ofFiles() ? FileEvents.stream(granted) : KafkaEvents.stream(granted));
        StreamOutputs.attach(
                ranked,
                granted,
                run.shows(),
                new StreamPresenter(printer, new TransitionPrinter(job.name(), printer), live));
    }

    /** Waits until one of the events has happened, well or badly, or the time is up. */
    private static void await(Duration limit, CompletableFuture<?>... events) {
        CompletableFuture.anyOf(events)
                .handle((value, failure) -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
