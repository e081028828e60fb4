package io.toplog.job.cli.run;

import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.Comparison;
import io.toplog.history.question.NamedTexts;
import io.toplog.job.cli.write.WriteRun;
import io.toplog.job.topology.FlinkClient;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The ways to run, each with the options that it takes beside those of all. */
sealed interface RunMode {

    Set<String> options();

    /** Returns the exit status. */
    int run(PreparedRun run) throws Exception;

    /** Follows Kafka or the job's files on an embedded Flink. */
    record EmbeddedStream(@Nullable Path state, @Nullable InetSocketAddress metrics) implements RunMode {
        @Override
        public Set<String> options() {
            return Set.of("--add", "--replace", "--state", "--metrics-port");
        }

        @Override
        public int run(PreparedRun run) throws Exception {
            Job job = run.plan().job();
            Path usual = job.folder().map(own -> own.resolve("state")).orElse(Path.of(".toplog", job.name()));
            new StreamingRun(run).follow(requireNonNullElse(state, usual), metrics);
            return 0;
        }
    }

    /** Submits a job that follows Kafka, unless this job manager has {@code recovered} it. */
    record ClusterStream(boolean recovered) implements RunMode {
        @Override
        public Set<String> options() {
            return Set.of("--add", "--replace");
        }

        @Override
        public int run(PreparedRun run) throws Exception {
            if (recovered) {
                new StreamingRun(run).rejoin();
            } else {
                new StreamingRun(run).submit();
            }
            return 0;
        }
    }

    /** Prints the results of files or of a range of Kafka; if it {@code follows} the files, as they grow. */
    record Printing(boolean follows, List<String> named) implements RunMode {
        @Override
        public Set<String> options() {
            return follows ? Set.of("--from", "--follow") : Set.of("--from");
        }

        @Override
        public int run(PreparedRun run) throws Exception {
            if (follows && !run.plan().job().alerting().isEmpty()) {
                run.console()
                        .say(
                                "toplog: --follow only tries the rules: `notify` tells nobody, and `ban` bans nobody; for those, name the logs in source.files, and run the job without --follow");
            }
            if (follows && !run.readsPipe()) {
                new FollowingRun(run)
                        .follow(
                                named.isEmpty()
                                        ? run.plan().job().files()
                                        : named.stream()
                                                .map(name ->
                                                        FileRange.whole(name).path())
                                                .toList());
                return 0;
            }
            // A pipe may turn out to be a live log.
            if (run.readsPipe() && !FlinkClient.isSubmitting()) {
                return new OpenRun(run, follows).run(run.files(), run.flink().threads());
            }
            RunReport report = new RunReport(run.plan(), run.printer(), run.console());
            RuleTrial trial = new RuleTrial(run.plan(), run.printer(), run.console());
            run.count(
                    run.plan(),
                    run.files(),
                    run.console(),
                    intake -> {
                        report.begin(intake);
                        trial.begin(intake);
                    },
                    new RankOutput(report, trial::judge));
            report.end();
            trial.print();
            return 0;
        }
    }

    /** Prints how the keys of files have changed since an earlier time. */
    record Comparing(Function<Job, NamedTexts> texts, boolean falling, CommandLine command) implements RunMode {
        @Override
        public Set<String> options() {
            return Set.of("--from", "--compare", "--falling");
        }

        @Override
        public int run(PreparedRun run) throws Exception {
            NamedTexts given = texts.apply(run.plan().job());
            Interval range = given.range(0, given.now());
            require(run.plan().job().lists().stream().anyMatch(Comparison::suits), "--compare is for lists of keys");
            require(!run.readsPipe(), "--compare reads its input twice, so it needs files and not a pipe");
            new ComparingRun(run).print(range, given.earlier(range), falling, run.printer());
            return 0;
        }

        private void require(boolean holds, String otherwise) {
            if (!holds) {
                throw new CommandLine.ParameterException(command, otherwise);
            }
        }
    }

    /** Stores the results of files or of a range of Kafka, for the lists of these names or else for all. */
    record Storing(List<String> lists) implements RunMode {
        @Override
        public Set<String> options() {
            return Set.of("--from", "--write", "--replace", "--add", "--list");
        }

        @Override
        public int run(PreparedRun run) throws Exception {
            WriteRun.InputCounter counter = (part, ranges, results) ->
                    run.count(part, ranges, run.console(), intake -> {}, RankOutput.of(results));
            new WriteRun(run.plan(), lists, run.overlap(), run.shows(), counter, run.console())
                    .store(run.files(), run.printer());
            return 0;
        }
    }
}
