package io.toplog.alerts.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.core.key.Key;
import io.toplog.core.result.ResultJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class AlertMessagesTest {
    private static final String HOSTILE = "<!channel> `@all`\n<http://x|y>";

    private static JsonNode body(String receiver) throws IOException {
        Job job = JobFile.parse("""
                aggregations: {top: {topk: {field: user_agent.original}}}
                alerts: {bots: {aggregation: top, when: {count: {gte: 1}}, labels: {severity: page}}}
                notify: {%s}
                """.formatted(receiver), Options.forKafka(Map.of()));
        return ResultJson.MAPPER.readTree(
                new AlertMessages(job, job.alerting().receivers().get(0))
                        .body(List.of(new Transition("bots", Key.of(HOSTILE), true, 0, 0, 0, 7)), true, 0));
    }

    @Test
    void aFieldsLabelHasNoDots() throws IOException {
        JsonNode alert = body("alertmanager: {url: 'http://127.0.0.1:1'}").get(0);
        assertThat(alert.at("/labels/user_agent_original").asText()).isEqualTo(HOSTILE);
        assertThat(alert.at("/labels/severity").asText()).isEqualTo("page");
        assertThat(alert.get("endsAt").asText()).isEqualTo("1970-01-01T00:05:00Z");
    }

    @Test
    void inAChatAKeyStaysText() throws IOException {
        assertThat(body("webhook: {url: 'http://127.0.0.1:1', format: slack}")
                        .get("text")
                        .asText())
                .isEqualTo(
                        "[FIRING] toplog, bots: `&lt;!channel&gt; ?@all??&lt;http://x|y&gt;` has reached count 7 in 1m");
    }
}
