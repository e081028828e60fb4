package io.toplog.job.cli.console;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say what the job is, for {@code run} and {@code check}: a job file, and short forms of its keys. */
public final class JobOptions {

    @Option(names = "--config", paramLabel = "JOB", description = "The job file.")
    private @Nullable Path config;

    @Option(
            names = "--filter",
            paramLabel = "CONDITION",
            description =
                    "Count only such events: status=404, 'ip!=10.0.0.0/8', 'status>=500', 'path~^/api', 'user_agent!~*bot'. Repeatable.")
    private List<String> filters = new ArrayList<>();

    @Option(
            names = "--field",
            paramLabel = "NAME",
            description =
                    "The key: a field, a subnet as in ip/24, or 'route(path)'. Repeatable. Default: ip. Beside --config, this list takes the place of the file's.")
    private List<String> fields = new ArrayList<>();

    @Option(
            names = {"-n", "--size"},
            paramLabel = "N",
            description = "How many keys. Default: 10.")
    private @Nullable Integer size;

    @Option(names = "--window", paramLabel = "SIZE", description = "Such as 1m or 5m/10s. Default: the whole input.")
    private List<String> windows = new ArrayList<>();

    @Option(names = "--weight", paramLabel = "NAME", description = "Rank by the sum of this field.")
    private @Nullable String weight;

    @Option(
            names = "--agg",
            paramLabel = "CALL",
            description =
                    "A column: sum, min, max, avg, distinct, median, p99 or top of a field, as in 'sum(bytes)'; or 'ratio(status>=500)'. Repeatable.")
    private List<String> aggs = new ArrayList<>();

    @Option(
            names = "--order",
            paramLabel = "CALL",
            description = "Rank by such a column: 'p99(request_time)', 'cardinality(path)', 'avg(bytes) asc'.")
    private @Nullable String order;

    @Option(names = "--networks", description = "List the addresses and networks that have a share of the traffic.")
    private boolean networks;

    @Option(names = "--min-share", paramLabel = "SHARE", description = "That share. Default: 0.02.")
    private @Nullable String minShare;

    @Option(names = "--min-count", paramLabel = "N", description = "Show the keys with at least N events.")
    private @Nullable Integer minCount;

    @Option(names = "--accuracy", paramLabel = "auto|exact|approximate", description = "Default: auto.")
    private @Nullable String accuracy;

    @Option(names = "--capacity", paramLabel = "N", description = "Counters for each window.")
    private @Nullable Integer capacity;

    @Option(
            names = "--geoip",
            paramLabel = "FILE",
            description = "An MMDB file, which gives the fields country, city, asn and organization.")
    private @Nullable Path geoip;

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    public @Nullable Path config() {
        return config;
    }

    /** Whether the options describe a list of their own. */
    public boolean hasList() {
        return !fields.isEmpty()
                || size != null
                || !windows.isEmpty()
                || weight != null
                || !aggs.isEmpty()
                || minCount != null
                || order != null
                || networks
                || minShare != null
                || accuracy != null
                || capacity != null;
    }

    /** The zone that tables show times in. */
    public @Nullable ZoneId shownZone(Job job) {
        return reading.shownZone(job);
    }

    /** The flags are those of {@link Options}. */
    public Job read(Console console, CommandLine command, boolean files, boolean printed) {
        return console.guard(
                JobFile.of(config, adHoc(command), new Options(console.environment(), files, printed, filters)));
    }

    /** The job file that says the same. */
    public String spell(Console console, CommandLine command, boolean files, boolean printed) {
        return JobFile.spell(config, adHoc(command), new Options(console.environment(), files, printed, filters));
    }

    private AdHoc adHoc(CommandLine command) {
        if (config != null && hasList() && fields.isEmpty()) {
            throw new ParameterException(
                    command,
                    "with --config, describe the lists in the job file, or name a list of your own with --field");
        }
        if (networks
                && (fields.size() > 1 || !aggs.isEmpty() || order != null || minCount != null || accuracy != null)) {
            throw new ParameterException(
                    command, "--networks takes one --field, and no --agg, --order, --min-count or --accuracy");
        }
        if (minShare != null && !networks) {
            throw new ParameterException(command, "--min-share needs --networks");
        }
        AdHoc.OneList list = new AdHoc.OneList(
                fields, size, windows, weight, aggs, minCount, accuracy, capacity, order, networks, minShare);
        return reading.with(
                hasList() ? list : null,
                geoip == null ? null : geoip.toAbsolutePath().toString());
    }

    /** Whether the command line narrows the lists, which makes them other lists. */
    public boolean hasFilter() {
        return !filters.isEmpty();
    }
}
