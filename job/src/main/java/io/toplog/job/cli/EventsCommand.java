package io.toplog.job.cli;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.history.question.NamedTexts;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.console.ReadingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that may read a job's events again, from its topics or from files. */
abstract class EventsCommand extends ConsoleCommand {

    @Option(names = "--config", paramLabel = "JOB", description = "The job file.")
    @Nullable
    Path config;

    @Option(
            names = "--filter",
            paramLabel = "CONDITION",
            description = "Only such events: status=404, 'ip!=10.0.0.0/8', 'status>=500', 'path~^/api'. Repeatable.")
    private List<String> filters = new ArrayList<>();

    @Mixin
    ReadingOptions reading = new ReadingOptions();

    EventsCommand(Console console) {
        super(console);
    }

    /** The job file's, or else one that reads these files. */
    final Job job(List<String> files) {
        require(config != null || !files.isEmpty(), "name a job file with --config, or the files to read");
        return console.guard(JobFile.of(config, reading.with(null, null), Options.forKafka(console.environment())));
    }

    /** The command's time and filters. */
    final NamedTexts texts(Job job, @Nullable String from, @Nullable String to) {
        NamedTexts texts = times(job, from, to);
        filters.forEach(filter -> texts.with("filter", filter));
        return texts;
    }

    final void requireEvents(Job job, List<String> files) {
        require(
                job.hasSource() || !files.isEmpty(),
                "this needs the events, and the job file has no source: name the files to read");
    }

    final void requireStore(Job job) {
        require(job.store() != null, "the job file has no sink.directory or sink.elasticsearch to read from");
    }
}
