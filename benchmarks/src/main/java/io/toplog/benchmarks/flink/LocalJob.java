package io.toplog.benchmarks.flink;

import io.toplog.job.embedded.EmbeddedFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One job on a Flink of its own in this JVM. The clock starts when the planned job is submitted to the running cluster,
 * so neither planning nor the cluster's start counts for anybody.
 */
public final class LocalJob implements AutoCloseable {

    /** Reached only by a job that hangs, or whose answer never becomes complete. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final long POLL_MILLIS = 10;

    private final MiniCluster cluster;
    private final JobID id;
    private final Cost start;
    private final CompletableFuture<JobResult> ended;

    /** The environment of {@code toplog run}, with a checkpoint every 10 s into the folder, and the settings on top. */
    public static StreamExecutionEnvironment environment(int parallelism, Path folder, Map<String, String> settings) {
        Configuration ofRun = Configuration.fromMap(Map.of(
                "restart-strategy.type", "none",
                "rest.bind-port", "0",
                "pipeline.object-reuse", "true",
                "execution.checkpointing.interval", "10 s",
                "execution.checkpointing.dir", "file:" + folder,
                "execution.checkpointing.savepoint-dir", "file:" + folder));
        // Flink SQL and RocksDB work in managed memory, which toplog itself does not use.
        ofRun.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(128L * parallelism));
        return new EmbeddedFlink(parallelism, settings).environment(ofRun);
    }

    public LocalJob(StreamExecutionEnvironment environment) throws Exception {
        JobGraph graph = environment.getStreamGraph().getJobGraph();
        Configuration settings =
                Configuration.fromMap(environment.getConfiguration().toMap());
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumTaskManagers(settings.get(TaskManagerOptions.MINI_CLUSTER_NUM_TASK_MANAGERS))
                .setNumSlotsPerTaskManager(settings.get(TaskManagerOptions.NUM_TASK_SLOTS))
                .build());
        cluster.start();
        id = graph.getJobID();
        start = Cost.start();
        ended = cluster.submitJob(graph).thenCompose(submitted -> cluster.requestJobResult(id));
    }

    /** Waits for the condition, and returns the job's cost until then. */
    public Cost await(BooleanSupplier done) throws Exception {
        if (!reaches(done, PATIENCE)) {
            throw new IllegalStateException("the job's results never covered its input");
        }
        return Cost.soFar().minus(start);
    }

    /** Whether the condition comes to hold in time. Throws the job's failure, if it has one. */
    public boolean reaches(BooleanSupplier done, Duration limit) throws Exception {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!done.getAsBoolean()) {
            if (hasEnded() || System.nanoTime() - deadline > 0) {
                return done.getAsBoolean();
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }

    /** Throws the job's failure, if it has one. */
    public boolean hasEnded() throws Exception {
        boolean done = ended.isDone();
        if (done) {
            awaitEnd();
        }
        return done;
    }

    public void awaitEnd() throws Exception {
        ended.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .toJobExecutionResult(getClass().getClassLoader());
    }

    /** Takes a checkpoint now. */
    public CompletableFuture<?> checkpoint() {
        return cluster.triggerCheckpoint(id);
    }

    /** Ends an unbounded job so that every window becomes final, and is committed. */
    public void drain() throws Exception {
        cluster.stopWithSavepoint(id, null, true, SavepointFormatType.NATIVE)
                .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        awaitEnd();
    }

    /** The bytes that each task of an ended job took from the others, by Flink's own count. */
    public Map<String, Long> received() throws Exception {
        Map<String, Long> bytes = new HashMap<>();
        for (var task : graph().getVerticesTopologically()) {
            if (task.getName().startsWith("Source")) {
                // What a source takes in comes from Kafka.
                continue;
            }
            for (var subtask : task.getTaskVertices()) {
                long in = subtask.getCurrentExecutionAttempt().getIOMetrics().getNumBytesIn();
                bytes.merge(task.getName(), in, Long::sum);
            }
        }
        return bytes;
    }

    /** The full size of the last completed checkpoint; 0 before the first. */
    public long checkpointBytes() throws Exception {
        CompletedCheckpointStats last =
                graph().getCheckpointStatsSnapshot().getHistory().getLatestCompletedCheckpoint();
        return last == null ? 0 : last.getStateSize();
    }

    private ArchivedExecutionGraph graph() throws Exception {
        return cluster.getArchivedExecutionGraph(id).get();
    }

    @Override
    public void close() {
        // Cancelled first, or the tasks would report the cluster's end as their failure.
        cluster.cancelJob(id)
                .thenCompose(cancelled -> ended)
                .handle((result, failure) -> true)
                .completeOnTimeout(false, 1, TimeUnit.MINUTES)
                .thenComposeAsync(unused -> cluster.closeAsync())
                .join();
    }
}
