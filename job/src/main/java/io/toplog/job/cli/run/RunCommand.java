package io.toplog.job.cli.run;

import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.list.ListSpec;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.follow.NamedLogs;
import io.toplog.connectors.kafka.KafkaProbe;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.count.Shards;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.time.Interval;
import io.toplog.formats.RecordParser;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.input.Overlap;
import io.toplog.history.question.NamedTexts;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.console.JobOptions;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.topology.ApplicationMode;
import io.toplog.job.topology.FlinkClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the options of {@code toplog run}, checks the input, and hands over to the kind of run that they describe. */
@Command(
        name = "run",
        description = "Count files or a range of time, or follow a job's source: its files or Kafka.",
        footer = {
            "",
            "Examples:",
            "  toplog run access.log.gz --field path --filter 'status>=500' -n 20",
            "  toplog run access.log --field ip/24 --filter 'user_agent!~Googlebot'",
            "  toplog run access.log --field 'route(path)' --agg 'p99(request_time)'",
            "  toplog run access.log --weight bytes --window 1h --output json",
            "  toplog run access.log --from 14:00 --to 14:20 --compare previous",
            "  toplog run --follow access.log --window 5m/10s",
            "  toplog run --config job.yaml",
            "  toplog run --config job.yaml --from now-6h --to now --write"
        })
public final class RunCommand extends ConsoleCommand {

    @Parameters(
            paramLabel = "FILE",
            description = "Logs: plain, gzip or zstd; - is standard input. Without any, the job's source.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private JobOptions jobOptions = new JobOptions();

    @Option(
            names = "--from",
            paramLabel = "T",
            description = "Count from this event time: now-15m, 14:05, '2026-01-15 14:05' or ISO 8601.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "Count up to this event time, and end.")
    private @Nullable String to;

    @Option(
            names = "--compare",
            paramLabel = "WHEN",
            description = "Of files, rank by growth since an earlier time: " + EarlierTime.HELP)
    private @Nullable String compare;

    @Option(names = "--falling", description = "With --compare, rank by loss.")
    private boolean falling;

    @Option(
            names = {"-f", "--follow"},
            description =
                    "Read the files, and then what is written to them, until stopped. Stores nothing, and only tries rules.")
    private boolean follow;

    @Option(names = "--write", description = "In a run that ends, store the results: of files, those of new lines.")
    private boolean write;

    @Option(names = "--list", paramLabel = "NAME", description = "With --write, store only this list. May be repeated.")
    private List<String> lists = new ArrayList<>();

    @Option(names = "--add", description = "Add to what others have stored for the same time: these are other events.")
    private boolean add;

    @Option(names = "--replace", description = "Count known files again, or show files in the place of Kafka's counts.")
    private boolean replace;

    @Option(names = "--output", paramLabel = OutputFormat.CHOICES, description = "Default: table.")
    private OutputFormat output = OutputFormat.TABLE;

    @Option(names = "--print-config", description = "Print the job file that says the same, and end.")
    private boolean printConfig;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Where to keep state. Default: in sink.directory, or else .toplog/<name>.")
    private @Nullable Path state;

    @Option(names = "--metrics-port", paramLabel = "P", description = "Serve /metrics for Prometheus, and /health.")
    private @Nullable Integer metricsPort;

    @Option(names = "--metrics-host", paramLabel = "H", description = "Their address. Default: 127.0.0.1.")
    private @Nullable String metricsHost;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "Default: the number of cores, up to 16; 1 for following files.")
    private @Nullable Integer parallelism;

    @Option(
            names = "-D",
            paramLabel = "KEY=VALUE",
            description = "A Flink setting, for following a job's source or for a cluster.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--verbose", description = "Show Flink's log.")
    private boolean verbose;

    public RunCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws Exception {
        if (verbose) {
            System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
        }
        boolean ends = to != null || !files.isEmpty() || follow;
        // Storing needs windows, so it takes Kafka's default, and not the whole input.
        boolean wholeInput = !files.isEmpty() && !write;
        if (printConfig) {
            console.out().print(jobOptions.spell(console, spec.commandLine(), wholeInput, ends && !write));
            return 0;
        }
        RunMode mode = mode(ends);
        checkUsage(mode, ends);
        Job job = jobOptions.read(console, spec.commandLine(), wholeInput, ends && !write);
        require(
                output != OutputFormat.KEYS
                        || job.lists().stream().allMatch(list -> list.top().hasKeys()),
                "--output keys is for lists of keys, and a top_hits list has none");
        require(
                !follow || !files.isEmpty() || !job.files().isEmpty(),
                "--follow is for files; without any, a job follows Kafka by itself");
        List<String> names = job.lists().stream().map(ListSpec::name).toList();
        lists.forEach(name -> require(
                names.contains(name), "there is no list " + name + "; the job has " + String.join(", ", names)));
        ResultPrinter printer = new ResultPrinter(output, job.lists(), jobOptions.shownZone(job));
        NamedTexts times = times(job, from, to);
        Instant now = Instant.ofEpochMilli(times.now());
        Bounds bounds = ends ? bounds(times.range(0, Bounds.FAR_FUTURE)) : null;
        if (bounds != null && files.isEmpty() && !follow && (job.kafka() != null || !write)) {
            // Stragglers of the last windows may be yet to come.
            bounds = new Bounds(
                    bounds.from(),
                    bounds.to(),
                    now.minus(job.time().finalAfter()).toEpochMilli());
        }
        Plan plan = new Plan(job, bounds, now.toEpochMilli(), bounds == null ? job.store() != null : write);
        // A wrong pattern shows only when it is compiled, which should be here and not in the cluster.
        RecordParser unused = new RecordParser(job, plan.layout());
        List<FileRange> inputs = FileRange.whole(ends && !follow ? NamedLogs.or(files, job) : files);
        require(
                !follow
                        || inputs.stream()
                                        .map(file -> file.medium() == FileRange.Medium.PIPE)
                                        .distinct()
                                        .count()
                                < 2,
                "--follow takes files or pipes, but not both");
        // A job that has been recovered must not fail because a server is down.
        if (!(mode instanceof RunMode.ClusterStream stream && stream.recovered())) {
            checkEnds(plan);
        }
        if (ends && !settings.isEmpty() && !FlinkClient.isSubmitting()) {
            console.say("toplog: -D is ignored, as a run that ends uses Flink only under flink run");
        }
        Overlap overlap = add ? Overlap.ADD : replace ? Overlap.REPLACE : Overlap.REFUSE;
        boolean shows = !jobOptions.hasFilter();
        if (plan.stored() && !shows) {
            console.say(
                    "toplog: with --filter these are other lists than the job file's, and are stored apart; to query them, put the filter into a job file");
        }
        return mode.run(new PreparedRun(
                plan, inputs, new FlinkOptions(parallelism, settings), printer, console, overlap, shows));
    }

    /** Options that do not go together choose a mode that refuses one of them. */
    private RunMode mode(boolean ends) {
        String when = compare;
        if (!ends) {
            return FlinkClient.isSubmitting()
                    ? new RunMode.ClusterStream(ApplicationMode.hasRecoveredJob())
                    : new RunMode.EmbeddedStream(state, metricsAddress());
        } else if (write) {
            return new RunMode.Storing(lists);
        } else if (follow && to == null && settings.isEmpty() && !FlinkClient.isSubmitting()) {
            return new RunMode.Printing(true, files);
        } else if (when != null && !files.isEmpty() && from != null) {
            return new RunMode.Comparing(
                    job -> times(job, from, to).with("compare", when), falling, spec.commandLine());
        }
        return new RunMode.Printing(false, files);
    }

    /** What is said of each option that only some modes take, when it is given to another. */
    private List<Map.Entry<String, String>> refusals() {
        return List.of(
                Map.entry("--follow", "--follow goes with neither --write, --to nor Flink"),
                Map.entry(
                        "--compare",
                        "--compare needs files and --from, and goes with neither --write nor --follow; for stored results, see toplog query"),
                Map.entry("--falling", "--falling goes with --compare"),
                Map.entry("--from", "--from needs --to"),
                Map.entry("--write", "--write is for a run that ends; one that follows a job's source always writes"),
                Map.entry("--list", "--list goes with --write"),
                Map.entry("--add", "--add and --replace go with --write"),
                Map.entry("--replace", "--add and --replace go with --write"),
                Map.entry("--state", "--state is for following a job's source without a cluster"),
                Map.entry(
                        "--metrics-port",
                        "--metrics-port is for following a job's source without a cluster; a cluster has its own reporters"));
    }

    private @Nullable InetSocketAddress metricsAddress() {
        require(
                metricsPort == null || (metricsPort >= 0 && metricsPort <= 65_535),
                "--metrics-port goes from 0 to 65535");
        return metricsPort == null
                ? null
                : new InetSocketAddress(Objects.requireNonNullElse(metricsHost, "127.0.0.1"), metricsPort);
    }

    private void checkUsage(RunMode mode, boolean ends) {
        boolean named = jobOptions.config() != null;
        require(named || !files.isEmpty(), "name a file to read, - for standard input, or a job file with --config");
        require(
                !named || !jobOptions.hasList() || (ends && !write),
                "a list of the command line is for files or a range of time, and is not stored; describe the lists in the job file");
        require(!(add && replace), "give either --add or --replace");
        for (Map.Entry<String, String> refusal : refusals()) {
            Object given = spec.findOption(refusal.getKey()).getValue();
            require(
                    given == null
                            || given.equals(false)
                            || given.equals(List.of())
                            || mode.options().contains(refusal.getKey()),
                    refusal.getValue());
        }
        require(metricsPort != null || metricsHost == null, "--metrics-host goes with --metrics-port");

        require(
                parallelism == null || (parallelism >= 1 && parallelism <= Shards.COUNT),
                "--parallelism goes from 1 to " + Shards.COUNT);
    }

    private Bounds bounds(Interval range) {
        return new Bounds(
                range.start(),
                range.end(),
                Long.MAX_VALUE,
                (follow || !files.isEmpty()) && !write && (from != null || to != null));
    }

    private void checkEnds(Plan plan) throws IOException, InterruptedException {
        Job job = plan.job();
        if (write && job.store() == null) {
            throw new JobFileException("--write needs a job file with sink.directory or sink.elasticsearch");
        }
        if (plan.stored() && FlinkClient.isSubmitting() && job.folder().isPresent()) {
            throw new JobFileException(
                    "sink.directory is on one machine, and cannot be used under flink run: use sink.elasticsearch, or toplog run");
        }
        if (files.isEmpty() && !job.hasSource()) {
            throw new JobFileException(
                    jobOptions.config() + " has no source: add source.files or source.kafka, or name files to read");
        }
        if (files.isEmpty() && job.kafka() != null) {
            KafkaProbe.check(job);
        } else if (files.isEmpty() && plan.streaming() && FlinkClient.isSubmitting()) {
            throw new JobFileException(
                    "source.files is on one machine, and cannot be followed under flink run: use source.kafka, or toplog run");
        } else if (files.isEmpty()) {
            NamedLogs.check(job.files(), line -> console.say("toplog: " + line));
        }
        if (plan.stored()) {
            Stores.checkWritable(job);
        }
    }
}
