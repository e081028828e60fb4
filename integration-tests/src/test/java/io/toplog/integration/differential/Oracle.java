package io.toplog.integration.differential;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;

/** DuckDB's answers to a job file. It parses the files itself, and shares no code with toplog. */
final class Oracle implements AutoCloseable {

    /** The label, and the start, of the window of a list that has none. */
    static final String WHOLE_INPUT = "";

    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String MACROS = """
            CREATE MACRO texts(j) AS list_filter(
                if(json_type(j) = 'ARRAY', j ->> '$[*]', [j ->> '$']), lambda t: t IS NOT NULL);
            CREATE MACRO numbers(l) AS list_filter(
                list_transform(l, lambda t: try_cast(t AS DOUBLE)), lambda n: n IS NOT NULL);
            CREATE MACRO weight_of(l) AS
                CASE WHEN len(l) = 0 THEN 0 WHEN regexp_full_match(l[1], '[0-9]+') THEN l[1]::BIGINT END;
            CREATE MACRO bits(a) AS split_part(a, '.', 1)::BIGINT * 16777216 + split_part(a, '.', 2)::BIGINT * 65536
                + split_part(a, '.', 3)::BIGINT * 256 + split_part(a, '.', 4)::BIGINT;
            CREATE MACRO within(a, base, prefix) AS (bits(a) >> (32 - prefix)) = (bits(base) >> (32 - prefix));
            """;

    private static final String EVENTS = """
            CREATE TABLE events AS
            WITH parsed AS (
                SELECT (json ->> 'id')::INT AS id, json ->> '@timestamp' AS stamp, %s,
                    texts(coalesce(json -> '$."user.name"', json -> '$.user.name')) AS "user.name"
                FROM read_ndjson_objects(%s))
            SELECT *,
                coalesce(try_cast(stamp AS BIGINT), epoch_ms(try_cast(stamp AS TIMESTAMP))) AS millis,
                if(%s, millis, NULL) AS shown_time,
                list_concat(flatten(list_transform(xff, lambda h: string_split(h, ', '))), ip) AS hops,
                list_filter(hops, lambda h: NOT within(h, '10.0.0.0', 8)) AS strangers,
                if(len(ip) = 0, [], [coalesce(strangers[-1], hops[1])]) AS client,
                list_transform(client, lambda a: regexp_replace(a, '[0-9]+$', '0/24')) AS subnet,
                list_transform(path, lambda p: regexp_replace(split_part(p, '?', 1), '/[0-9]+', '/{id}', 'g')) AS route,
                route AS "route(path)",
                list_transform(ip, lambda a: regexp_replace(a, '[0-9]+$', '0/24')) AS "ip/24"
            FROM parsed
            """;

    /**
     * The truth about one {@code topk} in each <i>scope</i>: a window's start, followed by the outer key if it is
     * nested.
     *
     * @param rows best first, each with {@code key}, {@code events}, {@code ranked} and its sub-aggregations' facts
     * @param missing for every scope that has events
     */
    record Rankings(
            Map<List<String>, List<JsonNode>> rows, Map<List<String>, Long> missing, Map<String, Rankings> nested) {}

    private final Connection connection;

    /** Hits have a time only if {@code timed}, as a job without windows reads none. */
    Oracle(List<Path> files, boolean timed) throws SQLException {
        connection = connect();
        String fields = List.of(
                        "ip", "xff", "path", "method", "status", "cached", "tags", "visit", "bytes", "latency", "steps")
                .stream()
                .map(field -> "texts(json -> '" + field + "') AS " + Sql.column(field))
                .collect(joining(", "));
        String paths = files.stream().map(file -> Sql.text(file.toString())).collect(joining(", ", "[", "]"));
        try (Statement statement = connection.createStatement()) {
            statement.execute(MACROS);
            statement.execute(EVENTS.formatted(fields, paths, timed));
        }
    }

    /** An empty database that downloads nothing. */
    static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    Rankings rankings(JsonNode list, String window) throws SQLException, IOException {
        return rankings(list, windowed(list, window), false);
    }

    /** Of the events that pass this SQL, in steps of so many milliseconds. Without steps, the scope is {@link #WHOLE_INPUT}. */
    Rankings rankings(JsonNode list, String condition, long step) throws SQLException, IOException {
        String scope = step == 0 ? "''" : "(millis // " + step + " * " + step + ")::VARCHAR";
        String passed = condition + " AND " + Sql.filter(list.path("filter"));
        return rankings(list, "(SELECT *, [" + scope + "] AS scope FROM events WHERE " + passed + ")", false);
    }

    /** The {@code id} and {@code millis} of the events that pass this SQL, oldest first. */
    List<JsonNode> events(String condition) throws SQLException, IOException {
        return query("SELECT id, millis FROM events WHERE " + condition, "millis");
    }

    /** For a list of top events: all of each window's events, best first. */
    Map<List<String>, JsonNode> hits(JsonNode list, String window) throws SQLException, IOException {
        Map<List<String>, JsonNode> hits = new HashMap<>();
        String rows =
                "SELECT scope, " + Sql.facts(list) + " AS hits FROM " + windowed(list, window) + " GROUP BY scope";
        query(rows, "scope").forEach(row -> hits.put(texts(row.get("scope")), row.get("hits")));
        return hits;
    }

    long badWeights(JsonNode list) throws SQLException, IOException {
        String count = "SELECT count(*) AS n FROM " + windowed(list, WHOLE_INPUT) + " WHERE "
                + Sql.weight(list.path("topk")) + " IS NULL";
        return query(count, "n").get(0).get("n").asLong();
    }

    private static String windowed(JsonNode list, String window) {
        String passed = " WHERE " + Sql.filter(list.path("filter")) + ")";
        if (window.equals(WHOLE_INPUT)) {
            return "(SELECT *, [''] AS scope FROM events" + passed;
        }
        long slide = millis(window.substring(window.indexOf('/') + 1));
        return "(SELECT events.*, [((millis // " + slide + " - back) * " + slide + ")::VARCHAR] AS scope"
                + " FROM events, range(" + size(window) / slide + ") AS slides(back)" + passed;
    }

    static long size(String window) {
        return millis(window.split("/", -1)[0]);
    }

    private static long millis(String length) {
        return Duration.parse("PT" + length).toMillis();
    }

    private Rankings rankings(JsonNode owner, String source, boolean nested) throws SQLException, IOException {
        JsonNode topk = Sql.topk(owner);
        List<String> parts = Sql.keyParts(topk);
        String weighed = "(SELECT *, " + Sql.weight(topk) + " AS weight FROM " + source + ")";
        // A list rejects an event with a bad weight; a nested one counts it as having no key.
        String keyless = parts.stream().map(part -> " OR len(" + part + ") = 0").collect(joining());
        Map<List<String>, Long> missing = new HashMap<>();
        query(
                        "SELECT scope, count(*) FILTER (weight IS NULL" + keyless + ") AS n FROM " + weighed
                                + " WHERE weight IS NOT NULL OR " + nested + " GROUP BY scope",
                        "scope")
                .forEach(
                        row -> missing.put(texts(row.get("scope")), row.get("n").asLong()));

        String keyed = "(SELECT *, []::VARCHAR[] AS key FROM " + weighed + " WHERE weight IS NOT NULL)";
        for (String part : parts) {
            keyed = "(SELECT * EXCLUDE (part) REPLACE (list_append(key, part) AS key) FROM (SELECT *, unnest(" + part
                    + ") AS part FROM " + keyed + "))";
        }
        StringBuilder select = new StringBuilder("SELECT scope, key, count(*) AS events, sum(weight) AS ranked");
        Map<String, Rankings> inner = new HashMap<>();
        for (Map.Entry<String, JsonNode> aggregation : owner.path("aggs").properties()) {
            if (aggregation.getValue().has("topk")) {
                String within = "(SELECT * EXCLUDE (key, weight) REPLACE (list_concat(scope, key) AS scope) FROM ";
                inner.put(aggregation.getKey(), rankings(aggregation.getValue(), within + keyed + ")", true));
            } else {
                select.append(", ").append(Sql.facts(aggregation.getValue())).append(" AS " + aggregation.getKey());
            }
        }
        String order = IntStream.rangeClosed(1, parts.size())
                .mapToObj(part -> ", key[" + part + "]")
                .collect(joining("", "ranked DESC", ""));
        Map<List<String>, List<JsonNode>> rows = new HashMap<>();
        for (JsonNode row : query(select + " FROM " + keyed + " GROUP BY scope, key", order)) {
            rows.computeIfAbsent(texts(row.get("scope")), scope -> new ArrayList<>())
                    .add(row);
        }
        return new Rankings(rows, missing, inner);
    }

    private List<JsonNode> query(String select, String order) throws SQLException, IOException {
        List<JsonNode> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT to_json(answer)::VARCHAR FROM (" + select + ") AS answer ORDER BY " + order)) {
            while (result.next()) {
                rows.add(JSON.readTree(result.getString(1)));
            }
        }
        return rows;
    }

    /** An array's texts, or one text alone. */
    static List<String> texts(JsonNode node) {
        return node.isArray() ? node.valueStream().map(JsonNode::asText).toList() : List.of(node.asText());
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
