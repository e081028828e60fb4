package io.toplog.config.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class AlertReaderTest {
    private static final String LISTS = """
            source: {kafka: {topics: [logs], properties: {sasl.mechanism: PLAIN, group.id: mine}}}
            aggregations:
              top: {topk: {field: ip}}
              pairs: {topk: {fields: [ip, path]}, windows: [1m, 1h]}
              events: {top_hits: {size: 1}}
            """;

    private static Job parse(String more) {
        return JobFile.parse(LISTS + more, new Options(Map.of(), true, true, List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregation: tpo, when: {count: {gte: 1}}                                   | no such list
            aggregation: events, when: {count: {gte: 1}}                                | top_hits list has none
            aggregation: pairs, when: {count: {gte: 1}}                                 | has several: 1m, 1h
            aggregation: top, window: 5m, when: {count: {gte: 1}}                       | one of the windows
            aggregation: top, when: {count: {gte: 0}}                                   | every key would pass
            aggregation: top, when: {weight: {gte: 1}}                                  | has no weight
            aggregation: top, when: {share: {gte: 25}}                                  | a part of 1
            aggregation: top, when: {bytes: {gte: 1}}                                   | no such number
            aggregation: top, when: {rise: {gte: 5, over: 90s}}                         | times the rule
            aggregation: top, when: {count: {gte: 1}}, labels: {a.b: c}                 | without dots
            aggregation: top, when: {count: {gte: 1}}, ban: 1h, except: [10.0.0/8]      | an address or a CIDR range
            """)
    void aRuleThatCannotWorkIsRefused(String rule, String cause) {
        assertThatThrownBy(() -> parse("alerts: {rule: {" + rule + "}}"))
                .isInstanceOf(JobFileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aRuleOnAFileHasTheStreamsWindowsAndItsReceiversAreSecret() {
        Job job = parse("""
                alerts: {rule: {aggregation: top, window: 60s, when: {count: {gte: 1}}}}
                notify: {webhook: {url: "https://chat.example.com/T0/hush", token: letmein}}
                """);
        assertThat(job.alerting().rules().get(0).window().label()).isEqualTo("1m");
        assertThat(job.secrets().redact("https://chat.example.com/T0/hush letmein") + job.alerting())
                .doesNotContain("hush", "letmein");
    }

    @Test
    void theSourcesLoginGoesOnlyToItsOwnServers() {
        assertThat(parse("sink: {kafka: {topic: out}}").kafkaOutput().properties())
                .containsOnlyKeys("sasl.mechanism");
        assertThat(parse("sink: {kafka: {topic: out, bootstrap_servers: 'other:9092'}}")
                        .kafkaOutput()
                        .properties())
                .isEmpty();
        assertThatThrownBy(() -> parse("sink: {kafka: {topic: logs}}")).hasMessageContaining("its own results");
    }
}
