package io.toplog.job.cli;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command about what a job has stored. */
abstract class StoreCommand extends ConsoleCommand {

    @Option(names = "--config", paramLabel = "JOB", required = true, description = "The job file.")
    Path config;

    StoreCommand(Console console) {
        super(console);
    }

    /** {@code zone} is the value of {@code --zone}. */
    final Job storedJob(@Nullable String zone) {
        Job job = console.guard(JobFile.of(
                config, new AdHoc(null, null, null, null, zone, null), Options.forKafka(console.environment())));
        require(job.store() != null, "the job file has no sink.directory or sink.elasticsearch to read from");
        return job;
    }

    final Job readJob() {
        return console.guard(JobFile.of(config, AdHoc.NONE, Options.forKafka(console.environment())));
    }

    final Job alertingJob(@Nullable String zone) {
        Job job = storedJob(zone);
        require(!job.alerting().isEmpty(), "the job file has no alerts");
        return job;
    }
}
