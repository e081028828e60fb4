package io.toplog.job.cli.standard;

import io.toplog.config.AdHoc;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.config.tree.YamlText;
import io.toplog.connectors.file.FileRange;
import io.toplog.formats.field.Rejection;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out how a log must be read for it to have times and the shared fields, and says so as a job file does. */
final class LogLayout {
    /** A shared field, and what JSON that is written from a template calls it: first of all, nginx's variable. */
    private static final List<List<String>> USUAL_NAMES = List.of(
            List.of("ip", "remote_addr", "remote_ip", "client_ip", "clientip"),
            List.of("forwarded_for", "http_x_forwarded_for", "x_forwarded_for"),
            List.of("host", "http_host"),
            List.of("url", "request_uri", "uri"),
            List.of("status", "status_code", "response_code"),
            List.of("bytes", "body_bytes_sent", "bytes_sent"),
            List.of("referer", "http_referer", "http_referrer", "referrer"),
            List.of("user_agent", "http_user_agent"));

    private static final List<String> USUAL_TIMES =
            List.of("time_iso8601", "time_local", "timestamp", "time", "ts", "msec", "datetime", "start_time");

    private final List<FileRange> files;
    private final AdHoc options;
    private final Map<String, String> renames = new LinkedHashMap<>();
    private List<String> fields = SampledLog.SHARED_FIELDS;
    private @Nullable String timeField;
    private @Nullable String zone;
    private SampledLog log;

    /** Each thing that the sample lacks is tried in turn, so a log that lacks nothing is read once. */
    LogLayout(List<FileRange> files, AdHoc options) {
        this.files = files;
        this.options = options;
        timeField = options.timeField();
        zone = options.zone();
        // So that a wrong option is reported as an option.
        JobFile.of(
                null,
                new AdHoc(null, options.format(), options.pattern(), timeField, zone, null),
                Options.forKafka(Map.of()));
        log = sample();
        if (log.events().isEmpty() && !log.names().isEmpty()) {
            readOwnFieldsToo();
        }
        if (log.events().isEmpty() && timeField == null && log.rejects(Rejection.MISSING_TIME)) {
            timeField = firstThere(USUAL_TIMES).orElse(null);
            log = sample();
        }
        if (log.rejects(Rejection.TIME_WITHOUT_ZONE)) {
            zone = ZoneId.systemDefault().getId();
            log = sample();
        }
        for (List<String> names : USUAL_NAMES) {
            if (!log.names().contains(names.get(0)) && !log.has(names.get(0))) {
                firstThere(names).ifPresent(own -> renames.put(names.get(0), own));
            }
        }
        if (!renames.isEmpty()) {
            log = sample();
        }
        if (!log.events().isEmpty() && !log.hasSharedFields()) {
            readOwnFieldsToo();
        }
    }

    private Optional<String> firstThere(List<String> names) {
        return names.stream().filter(log.names()::contains).findFirst();
    }

    /** This also has a CSV header accepted that names no shared field. */
    private void readOwnFieldsToo() {
        fields = Stream.concat(fields.stream(), log.names().stream()).distinct().toList();
        log = sample();
    }

    private SampledLog sample() {
        return SampledLog.of(
                files, JobFile.parse(text() + "aggs: {all: {aggs: {}}}", Options.forKafka(Map.of())), fields);
    }

    SampledLog log() {
        return log;
    }

    /** The sections {@code format} and {@code time}, as far as they say anything. */
    String text() {
        String type = options.format() == null ? null : options.format().replace('-', '_');
        String renamed = renames.entrySet().stream()
                .map(name -> "    " + name.getKey() + ": " + name.getValue() + "\n")
                .collect(Collectors.joining());
        return section(
                        "format",
                        entry("type", type)
                                + entry("pattern", options.pattern())
                                + (renamed.isEmpty() ? "" : "  fields:\n" + renamed))
                + section(
                        "time",
                        entry("field", timeField)
                                + (Objects.equals(zone, options.zone())
                                        ? ""
                                        : "  # The log's times name no zone, so this is the machine's.\n")
                                + entry("zone", zone));
    }

    static String section(String name, String entries) {
        return entries.isEmpty() ? "" : "\n" + name + ":\n" + entries;
    }

    private static String entry(String key, @Nullable String value) {
        return value == null ? "" : "  " + key + ": " + YamlText.scalar(value) + "\n";
    }
}
