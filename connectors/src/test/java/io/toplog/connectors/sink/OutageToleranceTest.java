package io.toplog.connectors.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageToleranceTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                |       |   | PT1H   | 0
                                | 10min |   | PT10M | 5
                                | 10min | 3 | PT10M | 3
            kafka: {topic: out} |       |   | PT10M | 0
            """)
    void aCheckpointOutlastsAnHourUnlessTheClusterOrATransactionForbids(
            String otherSink, String timeout, Integer failures, Duration waited, int tolerated) {
        Job job = JobFile.parse("""
                source: {kafka: {topics: [logs]}}
                aggregations: {top: {topk: {field: ip}}}
                sink:
                  elasticsearch: {url: "http://127.0.0.1:9200"}
                  %s
                """.formatted(Objects.toString(otherSink, "")), Options.forKafka(Map.of()));
        Configuration cluster = new Configuration();
        Optional.ofNullable(timeout).ifPresent(text -> cluster.setString("execution.checkpointing.timeout", text));
        Optional.ofNullable(failures)
                .ifPresent(count -> cluster.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, count));
        Configuration settings = new Configuration();

        OutageTolerance.apply(job, cluster, settings);

        assertThat(settings.get(CheckpointingOptions.CHECKPOINTING_TIMEOUT)).isEqualTo(waited);
        assertThat(settings.get(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER)).isEqualTo(tolerated);
    }
}
