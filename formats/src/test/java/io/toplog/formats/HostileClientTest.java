package io.toplog.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.settings.FormatSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever a client sends, its line counts for it, at its time and with its status. Values are limited and escaped as
 * nginx 1.22 and Apache 2.4 do it.
 */
class HostileClientTest {

    private static final int ROUNDS = Integer.getInteger("toplog.hostile.rounds", 300);
    private static final String COMMON =
            "$remote_addr - $remote_user [$time_local] \"$request\" $status $body_bytes_sent";
    private static final String COMBINED = COMMON + " \"$http_referer\" \"$http_user_agent\" \"$http_x_forwarded_for\"";
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final List<String> PIECES = List.of("""
            ¦ ¦ ¦ ¦-¦ - ¦ - - ¦[¦]¦ [¦] ¦"¦" ¦ "¦] "¦\\¦\\x22¦{¦}¦{"¦,¦, ¦:¦ : ¦|¦ | ¦=¦\t¦é¦a¦x [y]¦a - b¦404¦ 404 7 ¦1/a¦\
            198.51.100.9¦ 198.51.100.9 ¦198.51.100.9 - - ¦2001:db8::9¦evil.example.com¦localhost¦#Fields:¦<1>¦\
            [01/Jan/2020:00:00:00 +0000]¦ [01/Jan/2020:00:00:00 +0000] ¦[01/Jan/2020:00:00:00 +0000] 198.51.100.9 ¦\
            [01/Jan/2020-00-00-00 +0000] 198.51.100.9 ¦ [1577836800] ¦ 1577836800.000 ¦2020-01-01T00:00:00Z¦GET / HTTP/1.1¦\
            198.51.100.9 - - [01/Jan/2020:00:00:00 +0000] "GET / HTTP/1.1" 404 7""".split("¦", -1));

    private enum Escaping {
        NGINX,
        NGINX_JSON,
        APACHE
    }

    private final Random random = new Random(23);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "shop.example.com:443 ",
                "access.log:",
                "<190>Jan  5 09:59:00 10.0.0.5 nginx[7]: ",
                "2026-01-05T11:00:00.123456+01:00 web1 nginx: ",
                "<190>1 2026-01-05T10:00:00Z web1 nginx 7 - - ",
                "2026-01-05T10:00:00.123456789Z stdout F ",
                "web-1    | ",
                "[pod/web-6f9c/nginx] ",
                "[2026-01-05 10:00:00] - INFO - "
            })
    void withNoSetting(String prefix) {
        check(ParserProbe.AUTO, prefix + COMMON, true);
        check(ParserProbe.AUTO, prefix + COMBINED, true);
    }

    @ParameterizedTest
    @CsvSource({"AUTO", "ACCESS", "INGRESS_NGINX"})
    void inIngressNginxsFormat(FormatSettings.Type type) {
        check(
                ParserProbe.format(type),
                COMMON
                        + " \"$http_referer\" \"$http_user_agent\" 456 $request_time [web] [] $upstream_addr 5 0.1 200 c0ffee",
                true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COMMON,
                COMBINED,
                "$host " + COMBINED,
                "$host:$server_port " + COMMON,
                "\"$http_host\" " + COMMON,
                "$remote_addr $ident $remote_user [$time_local] \"$request\" $status",
                "$remote_addr $http_host $remote_user [$time_local] \"$request\" $status",
                "$remote_addr - $remote_user [$time_local] $host \"$request\" $status",
                "$remote_addr - $remote_user [$time_iso8601] \"$request\" $status",
                "$remote_user $remote_addr $msec \"$request\" $status",
                "$http_x_forwarded_for - $remote_addr [$time_local] \"$request\" $status",
                "$remote_addr [$time_local] $http_x_forwarded_for \"$request\" $status",
                "$remote_addr ($http_x_forwarded_for) [$time_local] \"$request\" $status",
                "$time_iso8601 $http_host $remote_addr $status \"$http_user_agent\"",
                "$remote_addr [$time_local] $request $status $body_bytes_sent",
                "$remote_addr $msec $uri $status $upstream_addr $request_time",
                "$remote_addr $msec $http_host $server_port $upstream_addr $status \"$request\"",
                "$msec|$http_user_agent|$remote_addr|$status",
                "$host|$remote_addr|$time_local|$status",
                "$remote_user\t$http_user_agent\t$remote_addr\t$time_local\t$request\t$status",
                "ua=\"$http_user_agent\" user=$remote_user ip=$remote_addr t=$time_iso8601 status=$status",
                "\"$request\",\"$http_user_agent\",$remote_addr,$msec,$status,\"$http_referer\"",
                "{\"r\":\"$request\",\"u\":\"$http_referer\",\"a\":\"$remote_addr\",\"t\":$msec,\"s\":$status}"
            })
    void underAPattern(String pattern) {
        check(ParserProbe.pattern(pattern), pattern, true);
    }

    /** Between two of the client's texts, only the colons that a name of Basic authentication lacks tell the time. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "$remote_addr - $remote_user [$time_local] $http_host \"$request\" $status",
                "$remote_addr - $remote_user [$time_local] $request $status $body_bytes_sent",
                "$remote_addr $remote_user $time_iso8601 $uri $status"
            })
    void underAPatternWithTwoBareTexts(String pattern) {
        check(ParserProbe.pattern(pattern), pattern, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "{a", "#fields", "[", "<1>", "198.51.100.9", "a=b"})
    void aHostBeforeTheLineSpoilsNeitherItNorTheNext(String host) {
        String rest = " - - " + ParserProbe.TIME + " \"GET /{ HTTP/1.1\" 200 5\n";

        assertThat(ParserProbe.timed(ParserProbe.AUTO, "ip")
                        .showFile(host + ":80 192.0.2.1" + rest + "a.example:80 192.0.2.2" + rest))
                .isEqualTo("192.0.2.1 ; 192.0.2.2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/{\"a\":1}", "/a\"b", "/{", "/a]"})
    void aUrlThatEnvoyLeavesUnescaped(String url) {
        String line = "[2026-01-15T10:00:10.000Z] \"GET " + url
                + " HTTP/1.1\" 200 - 1 2 3 - \"192.0.2.1\" \"a\" \"b\" \"c\" \"d\"";

        assertThat(ParserProbe.timed(ParserProbe.AUTO, "ip", "url").show(line)).isEqualTo("192.0.2.1|" + url);
    }

    private void check(FormatSettings format, String layout, boolean digest) {
        List<ParserProbe> probes = List.of(
                ParserProbe.timed(format, "ip", "status"),
                ParserProbe.timed(format, "ip", "status", "user", "url", "user_agent", "host", "request_time"));
        for (int round = 0; round < ROUNDS; round++) {
            Escaping escaping = Escaping.values()[random.nextInt(Escaping.values().length)];
            String client =
                    List.of("192.0.2.1", "192.0.2.200", "2001:db8::1", "::1").get(random.nextInt(4));
            Map<String, String> values = new HashMap<>(Map.of(
                    "remote_addr", client,
                    "time_local", "15/Jan/2026:10:00:10 +0000",
                    "time_iso8601", "2026-01-15T10:00:10+00:00",
                    "msec", "1768471210.000",
                    "status", "200",
                    "body_bytes_sent", "512",
                    "server_port", "443",
                    "request_time", "0.250",
                    "upstream_addr",
                            List.of("-", "10.0.0.1:80", "10.0.0.1:80, 10.0.0.2:80 : 10.0.0.3:80")
                                    .get(random.nextInt(3))));
            String line = VARIABLE.matcher(layout)
                    .replaceAll(variable -> Matcher.quoteReplacement(
                            values.computeIfAbsent(variable.group(1), name -> sent(name, escaping, digest))));
            for (ParserProbe probe : probes) {
                List<ParserProbe.Outcome> outcomes = probe.readFile(line, 0, 1);
                assertThat(outcomes.stream()
                                .map(one -> one.reason().isEmpty()
                                        ? one.time() + " " + one.values().subList(0, 2)
                                        : one.reason()))
                        .as("%s", line)
                        .containsExactly(ParserProbe.MILLIS + " [[" + client + "], [200]]");
            }
        }
    }

    private String sent(String name, Escaping escaping, boolean digest) {
        String text = random.ints(random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
        text = random.nextInt(100) == 0 ? text.repeat(6000 / (text.length() + 1)) : text;
        text = switch (name) {
            case "host", "ident" -> text.replaceAll("[ \t/]", "");
            case "remote_user" -> digest && escaping == Escaping.APACHE ? text : text.replace(":", "");
            case "request" -> random.nextBoolean() ? text : "GET /" + text + (random.nextBoolean() ? " HTTP/1.1" : "");
            case "uri" -> "/" + text;
            default -> text.strip();
        };
        if (text.isEmpty() && escaping == Escaping.APACHE && name.equals("remote_user")) {
            return "\"\"";
        }
        StringBuilder logged = new StringBuilder();
        text.chars()
                .forEach(character -> logged.append(
                        switch (character) {
                            case '"', '\\' ->
                                escaping == Escaping.NGINX ? "\\x%02X".formatted(character) : "\\" + (char) character;
                            case '\t' -> escaping == Escaping.NGINX ? "\\x09" : "\\t";
                            case 'é' -> escaping == Escaping.NGINX_JSON ? "é" : "\\xC3\\xA9";
                            default -> Character.toString(character);
                        }));
        return logged.toString();
    }
}
