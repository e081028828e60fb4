package io.toplog.job.cli;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.CurrentJob;
import io.toplog.config.read.JobFile;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ReadingOptions;
import io.toplog.job.cli.standard.StandardLists;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say what {@code serve} and {@code report} show: a job file's lists, or the standard ones of some files. */
final class ShownJob {
    @Option(names = "--config", paramLabel = "JOB", description = "The job file. Default: the standard lists.")
    private @Nullable Path config;

    @Option(names = "--geoip", paramLabel = "FILE", description = "An MMDB file, for a standard list of countries.")
    private @Nullable Path geoip;

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    boolean isStandard() {
        return config == null;
    }

    Job read(List<String> files, Console console, CommandLine command) {
        Options options = Options.forKafka(console.environment());
        if (config == null && files.isEmpty()) {
            throw new ParameterException(command, "name the files to read, or a job file with --config");
        }
        if (config != null && geoip != null) {
            throw new ParameterException(
                    command, "--geoip is for the standard lists; a job file names its database itself");
        }
        AdHoc given =
                reading.with(null, geoip == null ? null : geoip.toAbsolutePath().toString());
        return console.guard(
                config == null
                        ? JobFile.parse(StandardLists.jobFile(files, given), options)
                        : JobFile.of(config, given, options));
    }

    /** The job as its file is now, for the bans. */
    Supplier<Job> current(Job first, List<String> files, Console console, CommandLine command) {
        return config == null
                ? () -> first
                : new CurrentJob(config, first, () -> read(files, console, command), console::say);
    }
}
