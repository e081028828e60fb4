package io.toplog.config.read;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.NamedRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.config.settings.StoreSettings;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Grammar;
import io.toplog.config.tree.Node;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Job} of a job file's top level. */
final class JobReader {

    private JobReader() {}

    static Job read(Node written, Path file, Environment environment, Options options, NamedRanges inherited) {
        Grammar.JOB.check(written);
        Node root = Expressions.expand(written);
        // A short form may stand for what is out of bounds, as p101(bytes) does.
        Grammar.JOB.check(root);
        Node source = root.get("source");
        KafkaSettings kafka =
                source.has("kafka") ? KafkaReader.read(source.get("kafka"), root, file, environment) : null;
        Node sink = root.get("sink");
        if (root.has("sink") && sink.entries().isEmpty()) {
            throw sink.error("needs the key 'directory', 'elasticsearch' or 'kafka'");
        }
        StoreSettings store = StoreReader.read(sink, file, environment);
        RangeReader ranges = RangeReader.of(root.get("ranges"), file, inherited);
        Map<String, DerivedField> fields = DerivedFieldReader.read(root.get("fields"), file, environment, ranges);
        FormatSettings format = FormatReader.format(root.get("format"), file, environment);
        Map<String, FormatSettings> formats = new HashMap<>(Map.of("", format));
        if (kafka != null) {
            kafka.topics().forEach(topic -> formats.put(topic, format));
            kafka.formats().forEach((topic, own) -> formats.put(topic, own.format()));
        }
        List<ListSpec> lists =
                new ListReader(root, fields, ranges, root.has("alerts") ? windowed(options) : options).read(formats);
        TimeSettings time = FormatReader.time(root.get("time"));
        return new Job(
                name(root.get("name")),
                kafka,
                source.has("files") ? source.get("files").distinct(path -> logPath(path, file)) : List.of(),
                format,
                time,
                ranges.named(),
                fields,
                refresh(root.get("refresh")),
                memory(root.get("memory")),
                lists,
                store,
                sink.has("kafka") ? KafkaReader.output(sink.get("kafka"), kafka, environment) : null,
                NotifyReader.read(
                        root,
                        new AlertReader(lists, fields, ranges, formats.values()).read(root.get("alerts")),
                        time,
                        environment),
                environment.secrets());
    }

    /** Rules that are tried on a file must see the windows that they would see in a stream. */
    private static Options windowed(Options options) {
        return new Options(options.environment(), false, options.printed(), options.filters());
    }

    private static String logPath(Node path, Path jobFile) {
        if (path.text().equals("-") || path.text().contains("**") || path.text().contains("\0")) {
            throw path.expected("a file's path, in which * stands for any part of one name");
        }
        return jobFile.toAbsolutePath().resolveSibling(path.text()).toString();
    }

    private static String name(Node name) {
        String text = name.textOr("toplog");
        if (Pattern.matches(".*-(windows|buckets)(-.*)?", text)) {
            throw name.error("must not hold -windows or -buckets, or another job's index pattern would match it");
        }
        return text;
    }

    private static Duration refresh(Node node) {
        Duration refresh = node.durationOr(Duration.ofSeconds(1));
        if (refresh.toMillis() < 100 || refresh.compareTo(Duration.ofHours(1)) > 0) {
            throw node.expected("a duration from 100ms to 1h");
        }
        return refresh;
    }

    private static @Nullable Long memory(Node memory) {
        if (memory.kind() == Node.NodeType.EMPTY) {
            return null;
        }
        String unit = memory.text().replaceFirst(Grammar.MEMORY_SYNTAX, "$2").toLowerCase(Locale.ROOT);
        double amount = Double.parseDouble(memory.text().replaceFirst(Grammar.MEMORY_SYNTAX, "$1"));
        long bytes = (long) Math.scalb(amount, 10 * ("kmgt".indexOf(unit) + 1));
        if (bytes < 1024) {
            throw memory.expected("at least 1k");
        }
        return bytes;
    }
}
