package io.toplog.config.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.Cidr;
import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.ElasticsearchSettings;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.config.settings.RetentionSettings;
import io.toplog.config.settings.ServerUrl;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.settings.TopicFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFileTest {

    static final Options KAFKA = Options.forKafka(Map.of());
    static final Path CERTIFICATE = Path.of("src/test/resources/certificate.pem");
    static final String ONE_LIST = "aggregations: {top: {topk: {field: ip}}}\n";

    static final String EVERYTHING = """
            name: edge
            source:
              kafka:
                bootstrap_servers: [a.example:9092, "[::1]:9093"]
                topics: [access-logs]
                start: latest
                properties: {max.poll.records: 500}
            format:
              pattern: '$remote_addr [$time_local] "$request" ${request_time}s'
              envelope: message
            time: {field: ts, zone: Europe/Paris, final_after: 30s}
            fields:
              subnet: {subnet: {field: client, v4: 16}}
              client: {ip: {field: remote_addr, forwarded_for: xff, trusted_proxies: [10.1.2.3/8, "2001:db8::/32"]}}
              route: {route: {field: path}}
            windows: [1h, 1m, {size: 5m, slide: 10s}]
            refresh: 250ms
            memory: 1.5g
            aggregations:
              heavy_errors:
                filter: {range: {status: {gte: 500}}}
                topk: {fields: [subnet, route], size: 20, weight: bytes, accuracy: approximate, missing: none}
                aggs:
                  slow: {percentiles: {field: request_time, percents: [99.9, 50]}}
                  urls:
                    topk: {field: url, size: 30}
                    aggs: {least: {min: {field: bytes}}}
              slowest:
                windows: 1d
                top_hits: {size: 10, sort: {request_time: desc}, _source: [ip, url]}
            sink:
              elasticsearch: {url: "http://localhost:9200", username: writer, password: hunter22, retention: 2w}
            """;

    @Test
    void fillsInEveryDefault() {
        Job job = JobFile.parse(ONE_LIST, KAFKA);

        assertThat(job.name()).isEqualTo("toplog");
        assertThat(job.kafka()).isNull();
        assertThat(job.store()).isNull();
        assertThat(job.memory()).isNull();
        assertThat(job.refresh()).isEqualTo(Duration.ofSeconds(1));
        assertThat(job.format())
                .isEqualTo(new FormatSettings(FormatSettings.Type.AUTO, null, null, Map.of(), List.of()));
        assertThat(job.time()).isEqualTo(new TimeSettings("@timestamp", null, Duration.ofMinutes(2)));
        assertThat(job.lists().get(0).windows()).containsExactly(new WindowSpec(60_000, 60_000));
        assertThat(job.lists().get(0).top())
                .isEqualTo(new Aggregation.TopK(List.of("ip"), 10, null, Accuracy.AUTO, null, null, Map.of()));
        assertThat(JobFile.parse(ONE_LIST, new Options(Map.of(), true, true, List.of()))
                        .lists()
                        .get(0)
                        .windows())
                .containsExactly(WindowSpec.WHOLE_INPUT);
    }

    @Test
    void aTopicHasItsOwnFormatAndTheJobsTimeWhereItNamesNone() {
        Job job = JobFile.parse("""
                source:
                  kafka:
                    topics:
                      - plain
                      - {name: app, format: {fields: {ip: peer}}, time: {field: ts}}
                      - {name: edge, format: {pattern: '${msec}s'}}
                format: {type: alb}
                time: {zone: UTC}
                aggs: {top: {topk: {field: ip}}}
                """, KAFKA);

        assertThat(job.kafka().topics()).containsExactly("plain", "app", "edge");
        assertThat(job.kafka().formats()).containsOnlyKeys("app", "edge");
        assertThat(job.kafka().formats().get("app"))
                .isEqualTo(new TopicFormat(
                        new FormatSettings(FormatSettings.Type.AUTO, null, null, Map.of("ip", "peer"), List.of()),
                        new TimeSettings("ts", ZoneId.of("UTC"), Duration.ofMinutes(2))));
    }

    @Test
    void readsEverySetting() {
        Job job = JobFile.parse(EVERYTHING, KAFKA);

        assertThat(job.kafka())
                .isEqualTo(new KafkaSettings(
                        "a.example:9092,[::1]:9093",
                        List.of("access-logs"),
                        null,
                        KafkaSettings.StartPosition.LATEST,
                        Map.of("max.poll.records", "500"),
                        Map.of()));
        assertThat(job.format().pattern()).endsWith("${request_time}s");
        assertThat(job.time()).isEqualTo(new TimeSettings("ts", ZoneId.of("Europe/Paris"), Duration.ofSeconds(30)));
        assertThat(job.memory()).isEqualTo(3L << 29);
        assertThat(job.refresh()).isEqualTo(Duration.ofMillis(250));
        assertThat(job.store())
                .isEqualTo(new ElasticsearchSettings(
                        List.of(new ServerUrl("http://localhost:9200", "http", "localhost", 9200, "")),
                        "writer",
                        "hunter22",
                        null,
                        null,
                        new RetentionSettings(Duration.ofDays(14), Map.of()),
                        Map.of()));
        assertThat(job.fields().keySet()).containsExactly("client", "subnet", "route");
        assertThat(job.fields().get("client"))
                .isEqualTo(new DerivedField.Ip(
                        "remote_addr",
                        "xff",
                        List.of(new Cidr(0, 0xFFFF_0A00_0000L, 104), new Cidr(0x2001_0DB8_0000_0000L, 0, 32))));
        assertThat(job.fields().get("subnet")).isEqualTo(new DerivedField.Subnet("client", 16, 64));
    }

    @Test
    void readsEveryKindOfList() {
        List<ListSpec> lists = JobFile.parse(EVERYTHING, KAFKA).lists();

        assertThat(lists.get(0).windows()).map(WindowSpec::label).containsExactly("1m", "5m/10s", "1h");
        Aggregation urls = new Aggregation.TopK(
                List.of("url"),
                30,
                null,
                Accuracy.APPROXIMATE,
                null,
                null,
                Map.of("least", new Aggregation.Metric(Aggregation.Metric.Operation.MIN, "bytes")));
        Aggregation slow = new Aggregation.Percentiles("request_time", List.of(50.0, 99.9));
        assertThat(lists.get(0).top())
                .isEqualTo(new Aggregation.TopK(
                        List.of("subnet", "route"),
                        20,
                        "bytes",
                        Accuracy.APPROXIMATE,
                        10_000,
                        "none",
                        Map.of("slow", slow, "urls", urls)));
        assertThat(lists.get(1).windows()).map(WindowSpec::label).containsExactly("1d");
        assertThat(lists.get(1).top())
                .isEqualTo(new Aggregation.TopHits(
                        10, new Aggregation.Sort("request_time", true), List.of("ip", "url"), false));
    }

    @Test
    void survivesSerialization() {
        Job job = JobFile.parse(EVERYTHING, KAFKA);

        assertThat(SerializationUtils.roundtrip(job)).isEqualTo(job);
    }

    @Test
    void readsFilesAsEditorsSaveThem(@TempDir Path folder) throws IOException {
        String json =
                "{\n\t\"aggs\":\t{\n\t\t\"top\":{\"topk\":{\"field\":\"\\u0069p\",\"missing\":\"\\/😀\"}}\n\t}\n}";
        String yaml = "---\n# " + "😀".repeat(2000) + "\naggregations:\n  top:\n    topk: {field: ip, missing: /😀}\n";
        Job expected = JobFile.parse(yaml, KAFKA);

        for (String text : List.of(json, yaml)) {
            String windows = "\uFEFF" + text.replace("\n", "\r\n");
            for (byte[] bytes : List.of(
                    text.getBytes(StandardCharsets.UTF_8),
                    windows.getBytes(StandardCharsets.UTF_8),
                    windows.getBytes(StandardCharsets.UTF_16LE))) {
                assertThat(JobFile.of(Files.write(folder.resolve("job"), bytes), AdHoc.NONE, KAFKA))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void takesOnlyTheCertificatesOfABundleBesideTheJobFile(@TempDir Path folder) throws IOException {
        String certificate = Files.readString(CERTIFICATE);
        Files.writeString(folder.resolve("ca.pem"), "other text\n" + certificate + "more text\n" + certificate);
        Path file = Files.writeString(
                folder.resolve("job.yaml"), ONE_LIST + "sink: {elasticsearch: {url: 'https://a', ca_file: ca.pem}}");

        assertThat(((ElasticsearchSettings) JobFile.of(file, AdHoc.NONE, KAFKA).store()).caCertificates())
                .isEqualTo(certificate + certificate);
    }

    @Test
    void takesSortInEachOfItsShapes() {
        for (String sort : List.of("{t: desc}", "[{t: DESC}]", "{t: {order: desc}}", "[{t: {order: desc}}]")) {
            assertThat(hits("sort: " + sort).sort()).isEqualTo(new Aggregation.Sort("t", true));
        }
        for (String sort : List.of("t", "[t]", "{t: asc}")) {
            assertThat(hits("sort: " + sort).sort()).isEqualTo(new Aggregation.Sort("t", false));
        }
    }

    @Test
    void takesSourceInEachOfItsShapes() {
        assertThat(hits("_source: true")).isEqualTo(new Aggregation.TopHits(3, null, List.of(), true));
        for (String source : List.of("", "_source: false", "_source: []")) {
            assertThat(hits(source)).isEqualTo(new Aggregation.TopHits(3, null, List.of(), false));
        }
        for (String source : List.of("url", "[url]", "{includes: [url]}")) {
            assertThat(hits("_source: " + source).source()).containsExactly("url");
        }
    }

    private static Aggregation.TopHits hits(String settings) {
        return (Aggregation.TopHits) JobFile.parse("aggs: {top: {top_hits: {" + settings + "}}}", KAFKA)
                .lists()
                .get(0)
                .top();
    }

    @Test
    void readsSeveralNodesAndIndexSettings() {
        ElasticsearchSettings sink =
                (ElasticsearchSettings) JobFile.parse(ONE_LIST + """
                        sink:
                          elasticsearch:
                            url: ["http://es_01:9200/es/, HTTP://[::1]/es", "http://10.0.0.3:9201/es"]
                            index_settings: {index.number_of_replicas: 2, codec: best_compression}
                        """, KAFKA).store();

        assertThat(sink.urls())
                .map(url -> url.scheme() + " " + url.host() + " " + url.port() + " " + url.prefix())
                .containsExactly("http es_01 9200 /es", "http [::1] -1 /es", "http 10.0.0.3 9201 /es");
        assertThat(sink.indexSettings()).isEqualTo(Map.of("number_of_replicas", "2", "codec", "best_compression"));
    }
}
