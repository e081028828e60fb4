package io.toplog.job.cli.run;

import io.toplog.job.embedded.EmbeddedFlink;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** {@code --parallelism} and {@code -D}. */
record FlinkOptions(@Nullable Integer parallelism, Map<String, String> settings) {

    private static final int MOST_BY_DEFAULT = 16;

    /** The parallelism inside this JVM. */
    int threads() {
        return Objects.requireNonNullElse(
                parallelism, Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors()));
    }

    /** The cluster that {@code flink run} submits to. */
    StreamExecutionEnvironment cluster() {
        Configuration all = new Configuration();
        if (parallelism != null) {
            all.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
        }
        all.addAll(Configuration.fromMap(settings));
        return StreamExecutionEnvironment.getExecutionEnvironment(all);
    }

    /** One thread reads all of a job's files, and further subtasks would mostly cost memory. */
    StreamExecutionEnvironment embedded(Configuration ofRun, boolean ofFiles) {
        MemoryWatch.begin();
        return new EmbeddedFlink(ofFiles && parallelism == null ? 1 : threads(), settings).environment(ofRun);
    }
}
