package io.toplog.sandbox.server;

import io.toplog.sandbox.process.Tuning;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link FlinkCluster} is made of.
 *
 * @param slots per task manager
 * @param heapMegabytes each task manager's task heap
 * @param settings entries of Flink's {@code config.yaml}, which replace the sandbox's own
 * @param environment variables for every process, the command-line client included
 * @param lib the {@code lib} folder of a Flink distribution, or null for Flink's jars from Maven
 */
public record ClusterSpec(
        int taskManagers,
        int slots,
        int heapMegabytes,
        Tuning tuning,
        Map<String, String> settings,
        Map<String, String> environment,
        @Nullable Path lib) {

    /** The system properties {@code toplog.flink.lib} and {@code toplog.flink.version} move every such cluster onto a real distribution, or another release. */
    public static ClusterSpec of(int taskManagers, int slots) {
        String lib = System.getProperty("toplog.flink.lib");
        String version = System.getProperty("toplog.flink.version");
        ClusterSpec spec = new ClusterSpec(
                taskManagers, slots, 512, Tuning.QUICK_START, Map.of(), Map.of(), lib == null ? null : Path.of(lib));
        return version == null ? spec : spec.onFlink(version);
    }

    public ClusterSpec onFlink(String version) {
        return new ClusterSpec(
                taskManagers, slots, heapMegabytes, tuning, settings, environment, Distribution.FLINK.folder(version));
    }

    public ClusterSpec withSetting(String key, String value) {
        return new ClusterSpec(
                taskManagers, slots, heapMegabytes, tuning, plus(settings, key, value), environment, lib);
    }

    public ClusterSpec withVariable(String name, String value) {
        return new ClusterSpec(
                taskManagers, slots, heapMegabytes, tuning, settings, plus(environment, name, value), lib);
    }

    private static Map<String, String> plus(Map<String, String> entries, String key, String value) {
        Map<String, String> copy = new HashMap<>(entries);
        copy.put(key, value);
        return Map.copyOf(copy);
    }
}
