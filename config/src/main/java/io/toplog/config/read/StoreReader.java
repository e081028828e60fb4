package io.toplog.config.read;

import io.toplog.config.settings.DirectorySettings;
import io.toplog.config.settings.RetentionSettings;
import io.toplog.config.settings.StoreSettings;
import io.toplog.config.text.Durations;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the store that {@code sink} names, if it names one. */
final class StoreReader {

    private StoreReader() {}

    static @Nullable StoreSettings read(Node sink, Path jobFile, Environment environment) {
        sink.refuseBoth("directory", "elasticsearch");
        if (sink.has("elasticsearch")) {
            Node cluster = sink.get("elasticsearch");
            return ElasticsearchReader.read(cluster, retention(cluster.get("retention")), jobFile, environment);
        }
        if (!sink.has("directory")) {
            return null;
        }
        Node directory = sink.get("directory");
        return directory.kind() == Node.NodeType.SCALAR
                ? new DirectorySettings(path(directory, jobFile), RetentionSettings.FOR_EVER)
                : new DirectorySettings(path(directory.get("path"), jobFile), retention(directory.get("retention")));
    }

    private static String path(Node node, Path jobFile) {
        if (node.text().startsWith("~")) {
            throw node.error("only a shell knows ~; write ${HOME}, or the whole path");
        }
        try {
            return jobFile.toAbsolutePath().resolveSibling(node.text()).toString();
        } catch (InvalidPathException e) {
            throw node.expected("the path of a folder");
        }
    }

    private static RetentionSettings retention(Node node) {
        Map<Long, Duration> bySize = new TreeMap<>();
        node.entries().forEach((size, period) -> {
            if (bySize.put(Durations.parse(size).toMillis(), period(period)) != null) {
                throw period.error("repeats an earlier size");
            }
        });
        return new RetentionSettings(node.kind() == Node.NodeType.SCALAR ? period(node) : null, bySize);
    }

    private static Duration period(Node node) {
        Duration retention = Durations.parse(node.text());
        if (retention.toHours() < 1) {
            throw node.expected("at least 1h (m is minutes; a month is 30d)");
        }
        return retention;
    }
}
