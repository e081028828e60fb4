package io.toplog.job.embedded;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A Flink inside this JVM, for a job that follows Kafka.
 *
 * @param settings from the command line; they come last
 */
public record EmbeddedFlink(int parallelism, Map<String, String> settings) {

    private static final String LOOPBACK = "127.0.0.1";

    public StreamExecutionEnvironment environment(Configuration ofRun) {
        Configuration all = embedded();
        all.addAll(ofRun);
        all.addAll(Configuration.fromMap(settings));
        return all.contains(RestOptions.BIND_PORT)
                ? StreamExecutionEnvironment.getExecutionEnvironment(all)
                : PortlessCluster.environment(all);
    }

    private Configuration embedded() {

        // Two timers of Flink's calls would otherwise wake a hundred times a second. Flink has no setting for them.
        System.getProperties().putIfAbsent("pekko.scheduler.tick-duration", "200ms");
        Configuration embedded = new Configuration();
        String scratch = ScratchFolder.path().toString();
        embedded.set(CoreOptions.TMP_DIRS, scratch);
        embedded.set(WebOptions.TMP_DIR, scratch);
        embedded.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
        embedded.set(TaskManagerOptions.NUM_TASK_SLOTS, parallelism);

        embedded.set(JobManagerOptions.ADDRESS, LOOPBACK);
        embedded.set(JobManagerOptions.BIND_HOST, LOOPBACK);
        embedded.set(TaskManagerOptions.HOST, LOOPBACK);
        embedded.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        embedded.set(RestOptions.ADDRESS, LOOPBACK);
        embedded.set(RestOptions.BIND_ADDRESS, LOOPBACK);
        // Both ends of a heartbeat are in this JVM, so a long pause or a suspended laptop is no failure.
        embedded.setString("heartbeat.timeout", "365 d");

        // Four all-to-all exchanges, and room for each subtask to run ahead of the next.
        // Their buffers grow with the square of the parallelism, and what each has to carry shrinks.
        long buffer = parallelism > 16 ? 8 << 10 : 32 << 10;
        embedded.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, new MemorySize(buffer));
        MemorySize network = new MemorySize(buffer * parallelism * (8L * parallelism + 128));
        embedded.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
        embedded.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);

        return embedded;
    }
}
