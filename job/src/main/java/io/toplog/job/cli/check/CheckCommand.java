package io.toplog.job.cli.check;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.FileRecords;
import io.toplog.connectors.file.follow.NamedLogs;
import io.toplog.connectors.kafka.KafkaProbe;
import io.toplog.connectors.kafka.client.KafkaOutput;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.console.JobOptions;
import io.toplog.job.embedded.SavedState;
import io.toplog.job.embedded.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toplog check}. */
@Command(
        name = "check",
        description =
                "Validate a job, try its rights on its servers, and show how the first records parse. Writes nothing.",
        footer = {
            "",
            "Examples:",
            "  toplog check access.log",
            "  toplog check --config job.yaml",
            "  toplog check --config job.yaml sample.log"
        })
public final class CheckCommand extends ConsoleCommand {

    private static final int RECORDS_TRIED = 200;
    private static final int FILES_TRIED = 3;

    @Mixin
    private JobOptions jobOptions = new JobOptions();

    @Parameters(paramLabel = "FILE", description = "Try these logs, and leave the job's servers alone.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Say what a restart from this state would do to each list.")
    private @Nullable Path state;

    public CheckCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws Exception {
        if (jobOptions.config() == null && files.isEmpty()) {
            throw usage("name a file to try, or a job file with --config");
        }
        Job job = jobOptions.read(console, spec.commandLine(), !files.isEmpty(), false);
        Trial trial = new Trial(new Plan(job, Bounds.EVERYTHING, 0, false), this::print);
        if (jobOptions.config() != null) {
            print("job " + job.name() + ": valid");
        }
        if (state != null) {
            foretellRestart(state);
        }
        if (files.isEmpty()) {
            reachServers(job, trial);
        }
        List<String> logs = NamedLogs.or(files, job);
        // Of the job's own files, the newest show how the log is written now.
        for (FileRange file : FileRange.whole(
                files.isEmpty() ? logs.subList(Math.max(0, logs.size() - FILES_TRIED), logs.size()) : logs)) {
            Origin origin = new Origin.File(file.path());
            List<Trial.TriedRecord> samples = new ArrayList<>();
            for (byte[] record : FileRecords.first(file.path(), RECORDS_TRIED)) {
                samples.add(new Trial.TriedRecord("record " + (samples.size() + 1), origin, samples.size(), record));
            }
            trial.read(file.name(), samples);
        }
        trial.conclude().forEach(notice -> console.say("toplog: " + notice));
        trial.cdnAdvice().forEach(console::say);
        return 0;
    }

    private void foretellRestart(Path folder) throws IOException {
        for (Optional<Path> saved = saved(folder); saved.isPresent(); saved = saved(folder)) {
            Job streaming = jobOptions.read(console, spec.commandLine(), false, false);
            try {
                List<String> outlook = SavedState.outlook(saved.get(), new Plan(streaming, null, 0, false));
                print("state: " + saved.get());
                outlook.forEach(line -> print("  " + line));
                return;
            } catch (IOException | UncheckedIOException | StopException e) {
                // Otherwise a running job has deleted it, as it has a newer one.
                if (saved(folder).equals(saved)) {
                    throw e;
                }
            }
        }
        print("state: none in " + folder + "; every list starts afresh");
    }

    private static Optional<Path> saved(Path folder) throws IOException {
        return Files.exists(folder.resolve("_metadata")) ? Optional.of(folder) : StateFolder.newest(folder);
    }

    private void reachServers(Job job, Trial trial) throws Exception {
        Map<String, ServerCheck> checks = new LinkedHashMap<>();
        if (job.store() != null) {
            checks.put(Stores.rehearsed(job), new ServerCheck(() -> Stores.rehearse(job)));
        }
        if (job.kafkaOutput() != null) {
            checks.put("sink.kafka: reached; rights tried", new ServerCheck(() -> {
                KafkaOutput.rehearse(job);
                return List.of();
            }));
        }
        if (job.kafka() != null) {
            Map<String, List<Trial.TriedRecord>> topics = new TreeMap<>();
            KafkaProbe.check(job).forEach(partition -> topics.put(partition.topic(), new ArrayList<>()));
            print("kafka: reached");
            checks.put("kafka: consumer group tried", new ServerCheck(() -> KafkaProbe.rights(job)));
            for (KafkaProbe.TopicRecord record : KafkaProbe.sample(job, RECORDS_TRIED)) {
                String position = "partition " + record.origin().partition() + " offset " + record.offset();
                topics.computeIfAbsent(record.origin().topic(), topic -> new ArrayList<>())
                        .add(new Trial.TriedRecord(position, record.origin(), record.offset(), record.value()));
            }
            topics.forEach((topic, samples) -> trial.read("topic " + topic, samples));
        }
        for (Map.Entry<String, ServerCheck> check : checks.entrySet()) {
            check.getValue().notices().forEach(notice -> console.say("toplog: " + notice));
            print(check.getKey());
        }
    }

    private void print(String line) {
        console.out().println(console.safe(line));
        console.out().flush();
    }
}
