package io.toplog.integration.differential;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The standard lists of a site's log, from the file and from the store, beside what DuckDB counts for its owner's questions. */
final class StandardListsIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Instant START = Instant.parse("2026-01-15T09:00:00Z");
    private static final String FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";
    private static final String CHROME =
            "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36";
    private static final String GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";

    private static final String EVENTS = """
            CREATE TABLE events AS SELECT *,
                regexp_replace(split_part(url, '?', 1), '/[0-9]+$', '/{id}') AS route,
                lower(regexp_extract(referer, '^https?://([^/:]+)', 1)) AS site,
                regexp_extract(user_agent, 'Firefox|Chrome|Googlebot|curl') AS agent
            FROM (SELECT json ->> 'ip' AS ip, json ->> 'host' AS host, json ->> 'url' AS url, json ->> 'referer' AS referer,
                json ->> 'user_agent' AS user_agent, (json ->> 'status')::INT AS status, (json ->> 'bytes')::BIGINT AS bytes,
                (json ->> 'request_time')::DOUBLE AS seconds FROM read_ndjson_objects(%s))
            """;

    /** Each gives a key, a count, and whatever else a row has. */
    private static final Map<String, String> QUESTIONS = Map.of(
            "top_ips", "ip, count(*), sum(bytes) FROM events GROUP BY 1 ORDER BY 2 DESC, 1",
            "routes", "route, count(*), sum(bytes) FROM events GROUP BY 1 ORDER BY 2 DESC, 1",
            "missing_pages",
                    "split_part(url, '?', 1), count(*) FROM events WHERE status = 404 GROUP BY 1 ORDER BY 2 DESC, 1",
            "server_errors",
                    "route || ' ' || status, count(*) FROM events WHERE status // 100 = 5 GROUP BY 1 ORDER BY 2 DESC, 1",
            "slowest_routes",
                    "route, count(*), quantile_disc(seconds, 0.5), quantile_disc(seconds, 0.95) FROM events"
                            + " WHERE status <> 101 AND seconds IS NOT NULL GROUP BY 1 HAVING count(*) >= 20 ORDER BY 4 DESC, 1",
            "statuses", "status, count(*) FROM events GROUP BY 1 ORDER BY 2 DESC, 1",
            "hosts", "lower(host), count(*), sum(bytes) FROM events GROUP BY 1 ORDER BY 2 DESC, 1",
            "referring_sites",
                    "site, count(*) FROM events WHERE site <> '' AND site NOT LIKE '%shop.example' GROUP BY 1 ORDER BY 2 DESC, 1",
            "bots",
                    "agent, count(*), sum(bytes) FROM events WHERE agent IN ('Googlebot', 'curl') GROUP BY 1 ORDER BY 3 DESC, 1",
            "browsers",
                    "agent, count(*) FROM events WHERE agent IN ('Firefox', 'Chrome') GROUP BY 1 ORDER BY 2 DESC, 1");

    @TempDir
    static Path folder;

    private static Path log;
    private static Path job;
    private static Connection duckDb;

    @BeforeAll
    static void writeAndImport() throws IOException, SQLException {
        Dice dice = new Dice(1);
        List<String> lines = new ArrayList<>();
        for (int line = 0; line < 7200; line++) {
            lines.add(request(dice)
                    .put("@timestamp", START.plusSeconds(line).toString())
                    .toString());
        }
        log = Files.write(folder.resolve("access.log"), lines);
        job = Files.writeString(
                folder.resolve("job.yaml"),
                Toplog.inThisJvm("init", log).succeeded().stdout());
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        duckDb = Oracle.connect();
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(EVENTS.formatted(Sql.text(log.toString())));
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    /** No route has so many requests that its percentiles are estimates. The slowest requests are rare, or WebSockets. */
    private static ObjectNode request(Dice dice) {
        int address = dice.oneIn(2) ? dice.skewed(30) : dice.below(1200);
        int status = dice.pick(List.of(200, 200, 200, 200, 304, 404, 410, 499, 500, 503, 999));
        ObjectNode request = JSON.createObjectNode()
                .put("ip", "198.18." + address / 200 + "." + address % 200)
                .put("host", dice.pick(List.of("shop.example", "Shop.Example", "www.shop.example", "api.shop.example")))
                .put(
                        "url",
                        "/part" + dice.below(12)
                                + dice.pick(List.of(
                                        "/",
                                        "/" + dice.below(5),
                                        "/A.PNG?v=1.2",
                                        ".html?q=Red+" + dice.below(3) + "%21&q2=x")))
                .put("status", status)
                .put("bytes", status == 304 ? 0 : dice.skewed(1 << 24))
                .put(
                        "referer",
                        dice.pick(List.of(
                                "-",
                                "",
                                "https://shop.example/",
                                "https://www.shop.example/part1/",
                                "https://Search.example:443/?q=http://a.example/",
                                "http://blog" + dice.skewed(30) + ".example/post")))
                .put("user_agent", dice.pick(List.of(FIREFOX, CHROME, CHROME, GOOGLEBOT, "curl/8.11.1")))
                .put("request_time", dice.below(4000) / 1000.0);
        if (dice.oneIn(50)) {
            request.put("url", "/socket").put("status", 101).put("request_time", 3600);
        } else if (dice.oneIn(500)) {
            request.put("url", "/export").put("request_time", 60);
        } else if (dice.oneIn(50)) {
            request.put("url", "/cached").remove(List.of("request_time", "referer", "user_agent"));
            request.put("request_time", dice.oneIn(20) ? Integer.valueOf(30) : null);
        }
        return request.put("path", request.get("url").asText().split("[?]", -1)[0]);
    }

    @Test
    void eachListAnswersItsQuestion() throws SQLException {
        Map<String, JsonNode> counted = new HashMap<>();
        Toplog.inThisJvm("run", log, "--config", job, "--output=json")
                .succeeded()
                .json()
                .forEach(result -> counted.put(result.get("aggregation").asText(), result));
        for (Map.Entry<String, String> question : QUESTIONS.entrySet()) {
            List<String> truth = select(question.getValue() + " LIMIT 20");
            assertThat(rows(requireNonNull(counted.get(question.getKey()))))
                    .as(question.getKey())
                    .isNotEmpty()
                    .isEqualTo(truth);
            JsonNode stored = query(question.getKey(), "--output=json").json().get(0);
            if (stored.get("exact").asBoolean() || !question.getKey().equals("top_ips")) {
                assertThat(rows(stored)).as("stored " + question.getKey()).isEqualTo(truth);
            }
        }
    }

    @Test
    void totalsAreTrueAndAnEstimateSaysSo() throws SQLException {
        String[] truth = select("count(*), sum(bytes), count(DISTINCT ip) FROM events")
                .get(0)
                .split(" ", -1);
        for (Toplog.Outcome outcome :
                List.of(query("totals", "--output=json"), query("totals", "--output=json", "--filter=status>0", log))) {
            JsonNode all = outcome.json().get(0).at("/buckets/0");
            assertThat(all.get("key")).isEmpty();
            assertThat(all.get("doc_count") + " " + all.at("/bytes/value")).isEqualTo(truth[0] + " " + truth[1]);
            assertThat(Long.parseLong(truth[2]))
                    .isGreaterThan(768)
                    .isBetween(
                            all.at("/addresses/bounds/min").asLong(),
                            all.at("/addresses/bounds/max").asLong());
        }
        assertThat(query("totals").stdout())
                .containsPattern("count +7,200\n +addresses +≈ [\\d,]+ +[\\d,]+ to [\\d,]+\n +bytes +[\\d,]+\n");
        assertThat(query("totals", "--output=csv").stdout())
                .contains("doc_count,max_error,certain,addresses,addresses.min,addresses.max,bytes\n")
                .containsPattern(",7200,0,true,\\d+,\\d+,\\d+," + truth[1] + "\n");
        assertThat(Toplog.inThisJvm("run", log, "--config", job, "--from=2026-01-15T10:00Z", "--to=2026-01-15T10:01Z")
                        .stdout())
                .contains("addresses")
                .doesNotContain("≈");
    }

    @Test
    void totalsAreComparedAndHaveNoKeys() {
        List<String> asked = List.of(
                "query", "totals", "--config", job.toString(), "--from=2026-01-15T10:00Z", "--to=2026-01-15T11:00Z");
        Function<String, Toplog.Outcome> with = options -> Toplog.inThisJvm(
                Stream.concat(asked.stream(), Stream.of(options.split(" ", -1))).toArray());
        assertThat(with.apply("--compare=previous").stdout())
                .containsPattern("all events +\\S+ +3,600 +3,600")
                .doesNotContain("key");
        assertThat(with.apply("--compare=previous --output=csv").stdout())
                .contains("totals,1,,3600,3600,3600,3600,0,0,true,false");
        for (String option : List.of("--key=a", "--output=keys", "--agg=sum(bytes)")) {
            assertThat(with.apply(option).exit()).as(option).isEqualTo(2);
        }
    }

    @Test
    void aKeyInLowerCaseIsFoundAndForgottenInAnyCase() throws IOException {
        assertThat(query("hosts", "--key=API.Shop.example", "--output=json").stdout())
                .contains("api.shop.example")
                .isEqualTo(query("hosts", "--key=api.shop.example", "--output=json")
                        .stdout());
        Path own = Files.writeString(folder.resolve("forgetful.yaml"), """
                sink: {directory: forgetful}
                fields: {site: {lower: {field: host}}}
                aggs: {hosts: {topk: {field: site}, windows: 1h}}
                """);
        Toplog.inThisJvm("run", log, "--config", own, "--write").succeeded();
        Toplog.inThisJvm("forget", "--config", own, "--key=API.Shop.example").succeeded();
        assertThat(Toplog.inThisJvm("query", "hosts", "--config", own, "--from=2026-01-15T09:00Z", "--output=keys")
                        .stdout()
                        .lines())
                .containsExactly("shop.example", "www.shop.example");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            host(referer)       | nullif(site, '')
            extension(url)      | nullif(lower(regexp_extract(split_part(url, '?', 1), '[.](\\w+)$', 1)), '')
            lower(host)         | lower(host)
            status_class(status) | if(status < 600, concat(status // 100, 'xx'), NULL)
            lower(param(url,q)) | nullif(lower(url_decode(replace(regexp_extract(url, '[?&]q=([^&]*)', 1), '+', ' '))), '')
            """)
    void aDerivedFieldAgreesWithSql(String call, String sql) throws SQLException {
        List<String> truth =
                select(sql + " AS key, count(*) FROM events WHERE key IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1");
        assertThat(rows(Toplog.inThisJvm("run", log, "--field", call, "--size=100", "--output=json")
                        .succeeded()
                        .json()
                        .get(0)))
                .isNotEmpty()
                .isEqualTo(truth);
        assertThat(rows(query("--field=" + call, "--size=100", "--output=json", log)
                        .json()
                        .get(0)))
                .isEqualTo(truth);
    }

    private static Toplog.Outcome query(Object... arguments) {
        return Toplog.inThisJvm(Stream.concat(
                                Stream.of(
                                        "query", "--config", job, "--from=2026-01-15T09:00Z", "--to=2026-01-15T11:00Z"),
                                Stream.of(arguments))
                        .toArray())
                .succeeded();
    }

    private static List<String> rows(JsonNode result) {
        return result.get("buckets")
                .valueStream()
                .map(bucket -> Stream.of(
                                Oracle.texts(bucket.get("key")).stream(),
                                Stream.of("/doc_count", "/weight", "/bytes/value")
                                        .map(bucket::at)
                                        .filter(JsonNode::isNumber)
                                        .map(JsonNode::asText),
                                bucket.at("/seconds/values")
                                        .valueStream()
                                        .map(value -> String.valueOf(value.asDouble())))
                        .flatMap(cells -> cells)
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static List<String> select(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
