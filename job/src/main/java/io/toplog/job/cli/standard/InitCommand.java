package io.toplog.job.cli.standard;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.DerivedField;
import io.toplog.config.read.JobFile;
import io.toplog.config.tree.YamlText;
import io.toplog.connectors.file.FileRange;
import io.toplog.formats.derive.DerivedFields;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.console.ReadingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toplog init}. */
@Command(
        name = "init",
        description = "Print a job file with the standard lists for these logs, to edit and run.",
        footer = {
            "",
            "Examples:",
            "  toplog init /var/log/nginx/access.log* > job.yaml",
            "  toplog init access.log --geoip GeoLite2-Country.mmdb > job.yaml"
        })
public final class InitCommand extends ConsoleCommand {
    private static final String HEAD = """
            # A job file for toplog, to edit. If you save it as job.yaml:
            #   toplog run --config job.yaml      follows the log and stores the results
            #   toplog serve --config job.yaml    shows them

            name: %s

            source:
              files:
            %s
            # The results and the job's state are kept in this folder, which is relative to this file. Single minutes take the
            # most room, so they go after two weeks. Hours and days stay for ever.
            sink:
              directory: {path: toplog-data, retention: {1m: 14d}}
            """;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "The logs, with their rotated files if those are to count.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--geoip", paramLabel = "FILE", description = "An MMDB file, for a list of countries.")
    private @Nullable Path geoip;

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    public InitCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        String lists = StandardLists.jobFile(
                files,
                reading.with(null, geoip == null ? null : geoip.toAbsolutePath().toString()));
        List<Path> logs = files.stream()
                .map(file -> Path.of(FileRange.whole(file).path()))
                .toList();
        String paths = SourcePaths.of(logs).stream()
                .map(path -> "    - " + YamlText.scalar(path) + "\n")
                .collect(Collectors.joining());
        String text = HEAD.formatted(YamlText.scalar(name(logs.get(0))), paths) + lists;
        // A database that is missing or has no countries is refused now, and not when the job starts.
        Job job = JobFile.parse(text, Options.forKafka(Map.of()));
        job.fields().values().stream()
                .filter(DerivedField.Geoip.class::isInstance)
                .forEach(DerivedFields::valuesOf);
        console.out().print(text);
        return 0;
    }

    /** Jobs for two logs may be saved in one folder, and must not share their results. */
    private static String name(Path log) {
        String name = log.getFileName()
                .toString()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("(?s)\\.(log|gz|zst|json|csv|txt)\\b.*", "")
                .replaceAll("[^a-z0-9.]+", "_")
                .replaceAll("^[_.]+|[_.]+$", "");
        return name.isEmpty() || name.length() > 100 ? "toplog" : name;
    }
}
