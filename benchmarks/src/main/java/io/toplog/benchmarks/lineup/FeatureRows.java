package io.toplog.benchmarks.lineup;

import static io.toplog.benchmarks.answer.Top.MINUTES;
import static io.toplog.benchmarks.answer.Top.PLAIN;

import io.toplog.benchmarks.answer.CheckedMeasure;
import io.toplog.benchmarks.answer.SqlKey;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.Contender;
import io.toplog.benchmarks.contender.Streaming;
import io.toplog.benchmarks.contender.Task;
import io.toplog.benchmarks.input.CountryDatabase;
import io.toplog.benchmarks.input.Input;
import io.toplog.benchmarks.input.Input.Packing;
import io.toplog.benchmarks.input.RangeList;
import io.toplog.benchmarks.input.Spelling;
import io.toplog.benchmarks.row.Row;
import io.toplog.benchmarks.row.Row.Race;
import io.toplog.benchmarks.row.Score;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a feature or a kind of input costs, beside the plain list. */
final class FeatureRows extends RowFamily {

    FeatureRows(double scale) {
        super(scale);
    }

    @Override
    List<Row> rows() {
        return Stream.of(features(), rankings(), inputs(), formats())
                .flatMap(List::stream)
                .toList();
    }

    private List<Row> features() {
        SqlKey subnet = SqlKey.derived("subnet", "regexp_replace(ip, '[0-9]+$', '0/24')");
        SqlKey route = SqlKey.derived("route", "regexp_replace(path, '/[0-9]+', '/{id}', 'g')");
        Top filtered = PLAIN.where(
                "{bool: {must: [{range: {status: {lt: 500}}}, {terms: {method: [GET, POST]}}], must_not: [{prefix: {path: /assets}}]}}",
                "status < 500 AND method IN ('GET', 'POST') AND path NOT LIKE '/assets%'");
        CheckedMeasure[] metrics = Stream.of("sum", "min", "max", "avg")
                .map(name -> CheckedMeasure.metric(name, "bytes"))
                .toArray(CheckedMeasure[]::new);
        return List.of(
                feature(
                        "subnet",
                        "Derived field: subnet",
                        Task.of(medium, Top.by(subnet)).with("fields: {subnet: {subnet: {field: ip}}}")),
                feature(
                        "route",
                        "Derived field: route",
                        Task.of(medium, Top.by(route)).with("fields: {route: {route: {field: path}}}")),
                feature(
                        "client",
                        "Derived field: the client behind proxies",
                        spelled(Spelling.PROXIED, SqlKey.derived("client", "ip"))),
                derived(
                        "geoip",
                        "Derived field: `geoip`, from a million networks",
                        "{geoip: {field: ip, database: '" + CountryDatabase.file() + "'}}",
                        CountryDatabase.SQL,
                        0.7),
                derived(
                        "user-agent",
                        "Derived field: `user_agent`, of seven agents",
                        "{user_agent: {field: user_agent, property: os}}",
                        "CASE WHEN user_agent LIKE '%Windows%' THEN 'Windows' WHEN user_agent LIKE '%Macintosh%' THEN 'Mac OS X' WHEN user_agent LIKE '%Android%' THEN 'Android' WHEN user_agent LIKE '%Linux%' THEN 'Linux' WHEN user_agent LIKE '%iOS%' THEN 'iOS' ELSE 'Other' END",
                        0.6),
                bots(),
                feature("filter", "A filter of three conditions", filtered),
                filter(
                        "wildcard",
                        "A `wildcard` filter on the path",
                        "{bool: {must_not: {wildcard: {path: '/images/*.webp'}}}}",
                        "path NOT LIKE '/images/%.webp'"),
                filter(
                        "regexp",
                        "A `regexp` filter on the user agent, in any case",
                        "{bool: {must_not: {regexp: {user_agent: {value: '.*(bot|crawl|firefox/1[0-9]+).*', case_insensitive: true}}}}}",
                        "NOT regexp_matches(user_agent, '(?i)bot|crawl|firefox/1[0-9]+')"),
                filter(
                        "regexp-path",
                        "A `regexp` filter on paths with half a million ids",
                        "{bool: {must_not: {regexp: {path: '/api/v[0-9]+/(users|carts)/[0-9]+(/.*)?'}}}}",
                        "NOT regexp_matches(path, '^/api/v[0-9]+/(users|carts)/[0-9]+(/.*)?$')"),
                feature("fields", "A key of two fields", Top.by(SqlKey.of("ip", "host"))),
                feature("weight", "Ranked by `weight`", PLAIN.ranked(Top.Ranking.BYTES)),
                feature(
                        "windows",
                        "Windows of 1m, 5m and 1h at once",
                        PLAIN.over(MINUTES, tumbling(300), tumbling(3600))),
                feature("metrics", "`sum`, `min`, `max` and `avg`", PLAIN.with(metrics)),
                feature("percentiles", "`percentiles`", PLAIN.with(CheckedMeasure.MEDIAN)),
                feature("nested-topk", "A nested `topk`", PLAIN.with(CheckedMeasure.TOP_HOSTS)),
                feature("top-hits", "`top_hits` under each bucket", PLAIN.with(CheckedMeasure.TOP_HITS)),
                rules(),
                except(),
                feature("approximate", "`accuracy: approximate`", PLAIN.ranked(Top.Ranking.APPROXIMATE)));
    }

    private List<Row> rankings() {
        Top widest = PLAIN.orderedBy(CheckedMeasure.CARDINALITY);
        return List.of(
                ranking("order", "Ranked by `avg`", PLAIN.orderedBy(CheckedMeasure.metric("avg", "bytes")), 0.7),
                ranking("order-p99", "Ranked by a percentile", PLAIN.orderedBy(CheckedMeasure.P99), 0.7),
                ranking("order-cardinality", "Ranked by `cardinality`", widest, 0.7),
                besideSql("order-sql", "The same, beside Flink SQL", 4, medium, widest),
                ranking("networks", "A list of `networks`", PLAIN.ranked(Top.Ranking.NETWORKS), 0.6));
    }

    private List<Row> inputs() {
        SqlKey ip = PLAIN.key();
        Contender json = Streaming.of("plain list", Task.of(medium, PLAIN));
        return List.of(
                new Race(
                        "access",
                        "Access logs",
                        Streaming.of("access", spelled(Spelling.ACCESS, ip)),
                        json,
                        Score.BYTES,
                        0.7),
                new Race(
                        "filebeat",
                        "Access logs in a Filebeat envelope",
                        Streaming.of("filebeat", spelled(Spelling.FILEBEAT, ip)),
                        json,
                        Score.BYTES,
                        0.7),
                feature("alb", "ALB logs", spelled(Spelling.ALB, ip)),
                feature("pattern", "An nginx `pattern`, address last", spelled(Spelling.PATTERN, ip)),
                feature("reordered", "JSON with the address and the time last", spelled(Spelling.REORDERED, ip)),
                feature("nested-json", "Nested JSON", spelled(Spelling.NESTED, SqlKey.derived("client.ip", "ip"))),
                feature(
                        "long-keys",
                        "Keys of 200 bytes",
                        spelled(Spelling.LONG_KEYS, SqlKey.derived("ip", "'" + Spelling.LONG_PREFIX + "' || ip"))),
                feature("ipv6", "IPv6 addresses", Task.of(input(10, 10, ZIPF.overIpv6()), PLAIN)),
                feature("zstd-topic", "A topic in zstd", Task.of(medium.packed(Packing.ZSTD), PLAIN)));
    }

    /** Files whose format is recognised, each beside as many bytes of plain JSON. */
    private List<Row> formats() {
        return List.of(
                format("vhost", "Access logs after a virtual host", Spelling.VHOST),
                format("syslog", "Access logs after a syslog header", Spelling.SYSLOG),
                format("ingress-nginx", "ingress-nginx", Spelling.INGRESS),
                format("auto-alb", "ALB, recognised", Spelling.AUTO_ALB),
                format("haproxy", "HAProxy, through rsyslog", Spelling.HAPROXY),
                format("envoy", "Envoy", Spelling.ENVOY),
                format("squid", "Squid", Spelling.SQUID),
                format("s3", "S3", Spelling.S3),
                format("iis", "IIS", Spelling.IIS),
                format("cloudfront", "CloudFront", Spelling.CLOUDFRONT),
                format("csv", "CSV", Spelling.CSV),
                format("logfmt", "logfmt", Spelling.LOGFMT),
                format("caddy", "Caddy", Spelling.CADDY),
                format("traefik", "Traefik", Spelling.TRAEFIK),
                format("cloudflare", "Cloudflare", Spelling.CLOUDFLARE),
                format("google", "Google's load balancer", Spelling.GOOGLE),
                format("ecs", "ECS", Spelling.NESTED),
                format("auto-filebeat", "Filebeat's envelope, recognised", Spelling.AUTO_FILEBEAT),
                format("docker", "Docker's envelope", Spelling.DOCKER));
    }

    /** From a thousand to half a million events a minute: the lowest has some dozens of keys firing, the highest none. */
    private Race rules() {
        String yaml = IntStream.range(0, 10)
                .mapToObj(rule -> "  r%d: {aggregation: %s, when: {count: {gte: %d}}}\n"
                        .formatted(rule, Top.name(0), 1_000 << rule))
                .collect(Collectors.joining("", "alerts:\n", ""));
        return feature("rules", "Ten alert rules", Task.of(medium, PLAIN).with(yaml), Score.EVENTS, 0.95);
    }

    /** Dozens of keys fire, and every key that is over the threshold is looked up. */
    private Race except() {
        String yaml = """
                ranges: {many: {file: '%s'}}
                alerts: {flood: {aggregation: %s, when: {count: {gte: 1000}}, except: ['@many']}}
                """.formatted(RangeList.file(), Top.name(0));
        return feature(
                "except",
                "A rule with 100,000 ranges in `except`",
                Task.of(medium, PLAIN).with(yaml),
                Score.EVENTS,
                0.8);
    }

    private Race bots() {
        Input input = medium.spelled(Spelling.AGENTS);
        String name =
                "CASE WHEN user_agent LIKE '%ExampleBot%' THEN 'Other' WHEN user_agent LIKE 'okhttp%' THEN 'okhttp' END";
        Top bots = Top.by(SqlKey.derived("made", name)).where("{exists: {field: made}}", name + " IS NOT NULL");
        return new Race(
                "bot",
                "Derived field: `bot`, of 50,000 agents",
                Streaming.of("bot", Task.of(input, bots).with("fields: {made: {bot: {field: user_agent}}}")),
                Streaming.of("plain list", Task.of(input, PLAIN)),
                Score.EVENTS,
                0.8);
    }

    private Race ranking(String name, String work, Top list, double target) {
        return feature(name, work, Task.of(medium, list), Score.EVENTS, target);
    }

    private Race format(String name, String work, Spelling spelling) {
        return new Race(
                name,
                "A file: " + work,
                file(name, Task.of(small.spelled(spelling), PLAIN)),
                file("plain file", Task.of(small, PLAIN)),
                Score.BYTES,
                0.6);
    }

    private Task spelled(Spelling spelling, SqlKey key) {
        return Task.of(medium.spelled(spelling), Top.by(key));
    }

    private Race derived(String name, String work, String yaml, String sql, double target) {
        Task task = Task.of(medium, Top.by(SqlKey.derived("made", sql))).with("fields: {made: " + yaml + "}");
        return feature(name, work, task, Score.EVENTS, target);
    }

    private Race filter(String name, String work, String yaml, String sql) {
        return feature(name, work, Task.of(medium, PLAIN.where(yaml, sql)), Score.BYTES, 0.6);
    }

    private Race feature(String name, String work, Top list) {
        return feature(name, work, Task.of(medium, list));
    }

    private Race feature(String name, String work, Task task) {
        return feature(name, work, task, Score.EVENTS, null);
    }

    private Race feature(String name, String work, Task task, Score score, @Nullable Double target) {
        return new Race(
                name,
                work,
                Streaming.of(name, task),
                Streaming.of("plain list", Task.of(medium, PLAIN)),
                score,
                target);
    }
}
