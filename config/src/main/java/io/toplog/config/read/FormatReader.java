package io.toplog.config.read;

import io.toplog.config.settings.AvroSchemas;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.ServerUrl;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.settings.TopicFormat;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code format} and {@code time}, of the job and of single topics. */
final class FormatReader {

    private FormatReader() {}

    static FormatSettings format(Node format, Path jobFile, Environment environment) {
        FormatSettings.Type type = format.get("type").choiceOr(FormatSettings.Type.AUTO);
        format.refuseBoth("pattern", "regexp");
        boolean decodes = type == FormatSettings.Type.OTLP || type == FormatSettings.Type.AVRO;
        if (!decodes || !format.has("envelope")) {
            format.refuseBoth("type", "pattern");
            format.refuseBoth("type", "regexp");
        }

        Node pattern = format.get("pattern");
        if (format.has("pattern")
                && !pattern.text().contains("$")
                && !pattern.text().contains("%")) {
            throw pattern.expected("an nginx log_format with variables such as $remote_addr,"
                    + " or an Apache LogFormat with directives such as %h");
        }
        if (format.has("columns")
                && !Set.of(FormatSettings.Type.CSV, FormatSettings.Type.W3C, FormatSettings.Type.ZEEK)
                        .contains(type)) {
            throw format.get("columns").error("needs type: csv, w3c or zeek beside it");
        }
        boolean ofLines = format.has("pattern")
                || format.has("regexp")
                || (type != FormatSettings.Type.AUTO
                        && type != FormatSettings.Type.JSON
                        && type != FormatSettings.Type.AVRO);
        if (format.has("records") && (type == FormatSettings.Type.OTLP || (ofLines && !format.has("envelope")))) {
            throw format.get("records")
                    .error("is for batches of JSON or Avro records; beside a format of lines it needs envelope");
        }
        Map<String, String> fields = new LinkedHashMap<>();
        format.get("fields").entries().forEach((name, source) -> fields.put(name, source.text()));
        return new FormatSettings(
                type,
                pattern.textOrNull(),
                format.get("envelope").textOrNull(),
                Collections.unmodifiableMap(fields),
                format.get("columns").texts(),
                format.get("regexp").each().stream().map(FormatReader::regexp).toList(),
                format.get("records").textOrNull(),
                avro(format, type, jobFile, environment));
    }

    private static String regexp(Node expression) {
        if (Regexps.compile(expression).namedGroups().isEmpty()) {
            throw expression.expected("a regular expression with a named group, such as (?P<ip>\\S+)");
        }
        return expression.text();
    }

    private static @Nullable AvroSchemas avro(
            Node format, FormatSettings.Type type, Path jobFile, Environment environment) {
        format.refuseBoth("schema", "schema_registry");
        if ((type == FormatSettings.Type.AVRO) != (format.has("schema") || format.has("schema_registry"))) {
            throw format.error(
                    type == FormatSettings.Type.AVRO
                            ? "avro needs format.schema_registry or format.schema in a job file"
                            : "a schema needs type: avro beside it");
        }
        if (format.has("schema")) {
            Node file = format.get("schema");
            try {
                return new AvroSchemas.Given(JobFile.text(
                        jobFile.resolveSibling(file.text()), cause -> file.error(file.quoted() + ": " + cause)));
            } catch (InvalidPathException e) {
                throw file.expected("a file's path");
            }
        }
        if (!format.has("schema_registry")) {
            return null;
        }
        Node registry = format.get("schema_registry");
        if (registry.has("username") != registry.has("password")) {
            throw registry.error("username and password go together");
        }
        Node written = registry.has("url") ? registry.get("url") : registry;
        ServerUrl url = ServerUrl.parse(written.text().strip())
                .orElseThrow(() -> written.error(
                        written.text().contains("@")
                                ? "must not hold credentials; give them as username and password"
                                : "expected a URL such as http://localhost:8081, without a query"));
        environment.hidePart(written, url.host());
        return new AvroSchemas.Registry(url, registry.has("password") ? environment.hideLogin(registry) : null);
    }

    static TimeSettings time(Node time) {
        Duration finalAfter = time.get("final_after").durationOr(Duration.ofMinutes(2));
        if (finalAfter.compareTo(Duration.ofDays(30)) > 0) {
            throw time.get("final_after").expected("at most 30d");
        }
        return time(time, new TimeSettings(TimeSettings.DEFAULT_FIELD, null, finalAfter));
    }

    /** A topic's {@code format} replaces the job's whole, and its {@code time} key by key. */
    static TopicFormat ofTopic(Node topic, Node job, Path jobFile, Environment environment) {
        return new TopicFormat(
                format((topic.has("format") ? topic : job).get("format"), jobFile, environment),
                time(topic.get("time"), time(job.get("time"))));
    }

    private static TimeSettings time(Node time, TimeSettings defaults) {
        return new TimeSettings(
                time.get("field").textOr(defaults.field()),
                time.has("zone") ? zone(time.get("zone")) : defaults.zone(),
                defaults.finalAfter());
    }

    private static ZoneId zone(Node zone) {
        try {
            return ZoneId.of(zone.text());
        } catch (DateTimeException e) {
            throw zone.expected("a time zone such as Europe/Paris, UTC or +02:00");
        }
    }
}
