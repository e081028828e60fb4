package io.toplog.config.read;

import static io.toplog.config.read.JobFileTest.EVERYTHING;
import static io.toplog.config.read.JobFileTest.ONE_LIST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import io.toplog.config.list.Aggregation;
import io.toplog.config.text.Secrets;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SecretsTest {

    @Test
    void fillsInTheEnvironment() {
        Options options = Options.forKafka(Map.of("N", "25", "ODD", "a: $1 \\ ${N} #", "BLANK", ""));

        Aggregation.TopK topk =
                (Aggregation.TopK) JobFile.parse("""
                aggs:
                  top:
                    topk:
                      size: ${N}
                      fields: ["x${ODD}", "$${N}", "${UNSET:-ip}", "${BLANK:-url}"]
                """, options).lists().get(0).top();

        assertThat(topk.size()).isEqualTo(25);
        assertThat(topk.fields()).containsExactly("xa: $1 \\ ${N} #", "${N}", "ip", "url");
    }

    @Test
    void noValueFromTheEnvironmentShowsWhereverItIsUsed() {
        List<MatchResult> values = Pattern.compile("(?<=: |\\[|, )[\\w./-]+(?=[,\\]}\\n])")
                .matcher(EVERYTHING)
                .results()
                .toList();
        assertThat(values).hasSizeGreaterThan(40);

        for (String planted : List.of("planted", "Planted secret/1:@", "7654321")) {
            Options options = Options.forKafka(Map.of("X", planted));
            for (MatchResult value : values) {
                String text = EVERYTHING.substring(0, value.start()) + "\"${X}\"" + EVERYTHING.substring(value.end());
                String shown;
                try {
                    Job job = JobFile.parse(text, options);
                    shown = List.of(job, job.kafka(), job.store(), job.secrets(), options)
                            .toString();
                } catch (JobFileException e) {
                    shown = e.getMessage();
                }
                assertThat(shown).as("in place of %s", value.group()).doesNotContain(planted);
            }
        }
    }

    @Test
    void redactsPasswordsKeysAndPartsOfValues() {
        Options options = Options.forKafka(Map.of("URL", "https://hidden.example:9200", "SIZE", "10"));
        Secrets secrets = JobFile.parse("""
                source:
                  kafka:
                    topics: [logs]
                    properties:
                      ssl.key.password: key-password
                      sasl.jaas.config: Module required username="reader" password="jaas password";
                sink: {elasticsearch: {url: "${URL}", username: writer, password: "p.*$1"}}
                aggs: {top: {topk: {field: ip, size: "${SIZE}"}}}
                """, options).secrets();

        assertThat(secrets.redact("GET https://hidden.example:9200/x: hidden.example is unknown"))
                .isEqualTo("GET ${URL}/x: *** is unknown");
        assertThat(secrets.redact("key-password, jaas password, p.*$1, Basic d3JpdGVyOnAuKiQx"))
                .isEqualTo("***, ***, ***, Basic ***");
        assertThat(secrets.redact("10 of 1000 in logs")).isEqualTo("${SIZE} of 1000 in logs");
    }

    @Test
    void aPasswordThatBreaksTheSyntaxIsNotQuoted() {
        for (String password : List.of("*planted", "@planted", "\"planted", "planted: x", "!planted!x", "[planted")) {
            String text = ONE_LIST + "sink:\n  elasticsearch:\n    password: " + password + "\n";

            assertThatThrownBy(() -> JobFile.parse(text, JobFileTest.KAFKA))
                    .isInstanceOf(JobFileException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("planted");
        }
    }
}
