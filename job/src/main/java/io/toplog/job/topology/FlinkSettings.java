package io.toplog.job.topology;

import io.toplog.config.JobFileException;
import io.toplog.connectors.sink.OutageTolerance;
import io.toplog.core.count.Shards;
import io.toplog.core.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The Flink settings that the promises rest on, and defaults for those that the cluster leaves open. */
final class FlinkSettings {

    private record Setting<T>(ConfigOption<T> option, T value) {
        void putInto(Configuration settings) {
            settings.set(option, value);
        }
    }

    private FlinkSettings() {}

    static void apply(StreamExecutionEnvironment environment, Plan plan) {
        if (environment.getParallelism() > Shards.COUNT) {
            throw new JobFileException("the parallelism can be " + Shards.COUNT + " at most");
        }
        ReadableConfig cluster = environment.getConfiguration();
        if (!cluster.get(DeploymentOptions.PROGRAM_CONFIG_ENABLED)) {
            require(cluster, needed(plan, cluster));
            return;
        }
        Configuration settings = new Configuration();
        needed(plan, cluster).forEach(setting -> setting.putInto(settings));
        preferred(plan).stream()
                .filter(setting -> cluster.getOptional(setting.option).isEmpty())
                .forEach(setting -> setting.putInto(settings));
        if (plan.streaming()) {
            OutageTolerance.apply(plan.job(), cluster, settings);
        }
        environment.configure(settings);
        if (!plan.streaming()) {
            environment.getCheckpointConfig().disableCheckpointing();
        }
    }

    private static List<Setting<?>> needed(Plan plan, ReadableConfig cluster) {
        List<Setting<?>> settings = new ArrayList<>(List.of(
                new Setting<>(PipelineOptions.MAX_PARALLELISM, Shards.COUNT),
                new Setting<>(PipelineOptions.OBJECT_REUSE, true),
                new Setting<>(PipelineOptions.OPERATOR_CHAINING, true),
                new Setting<>(
                        ExecutionOptions.RUNTIME_MODE,
                        plan.sorted() ? RuntimeExecutionMode.BATCH : RuntimeExecutionMode.STREAMING)));
        if (plan.streaming()) {
            settings.add(
                    new Setting<>(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE));
            settings.add(new Setting<>(CheckpointingOptions.ENABLE_UNALIGNED, false));
            settings.add(new Setting<>(
                    CheckpointingOptions.CHECKPOINTING_INTERVAL,
                    cluster.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                            .orElse(Duration.ofSeconds(10))));
        } else {
            // What was printed or read from standard input cannot be taken back.
            settings.add(new Setting<>(RestartStrategyOptions.RESTART_STRATEGY, "none"));
            settings.add(new Setting<>(BatchExecutionOptions.ADAPTIVE_AUTO_PARALLELISM_ENABLED, false));
        }
        return settings;
    }

    private static List<Setting<?>> preferred(Plan plan) {
        List<Setting<?>> settings = new ArrayList<>(List.of(
                new Setting<>(PipelineOptions.GENERIC_TYPES, false),
                new Setting<>(
                        ExecutionOptions.BUFFER_TIMEOUT, plan.job().refresh().dividedBy(40))));
        if (plan.streaming()) {
            settings.add(new Setting<>(
                    CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                    ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION));
        }
        return settings;
    }

    private static void require(ReadableConfig cluster, List<Setting<?>> needed) {
        String lacking = needed.stream()
                .filter(setting -> !setting.value.equals(cluster.get(setting.option)))
                .map(setting -> setting.option.key() + "="
                        + (setting.value instanceof Duration time ? time.toSeconds() + "s" : setting.value))
                .collect(Collectors.joining(", "));
        if (!lacking.isEmpty()) {
            throw new JobFileException("this cluster allows a job no settings of its own, so it must have " + lacking);
        }
    }
}
