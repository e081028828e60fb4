package io.toplog.benchmarks.flink;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The CPU seconds of this JVM's live threads, by the stage that Flink names them after. */
public record StageTimes(Map<String, Double> seconds, Cost whole) {
    public static final List<String> STAGES =
            List.of("parse", "count", "merge", "rank", "alert", "sink", "coordinator");

    public static StageTimes soFar() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Map<String, Double> seconds = new HashMap<>();
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
            if (thread != null) {
                seconds.merge(
                        stage(thread.getThreadName()),
                        Math.max(0, threads.getThreadCpuTime(thread.getThreadId())) / 1e9,
                        Double::sum);
            }
        }
        return new StageTimes(seconds, Cost.soFar());
    }

    private static String stage(String thread) {
        if (thread.startsWith("SourceCoordinator")) {
            return "coordinator";
        } else if (thread.startsWith("Source")) {
            return "parse";
        } else if (thread.startsWith("toplog") || thread.startsWith("I/O dispatcher")) {
            return "sink";
        }
        return STAGES.stream().filter(thread::startsWith).findFirst().orElse("");
    }

    public double of(String stage) {
        return seconds.getOrDefault(stage, 0.0);
    }

    public StageTimes minus(StageTimes earlier) {
        Map<String, Double> since = new HashMap<>();
        STAGES.forEach(stage -> since.put(stage, of(stage) - earlier.of(stage)));
        return new StageTimes(since, whole.minus(earlier.whole));
    }
}
