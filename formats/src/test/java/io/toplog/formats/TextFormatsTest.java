package io.toplog.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.JobFileException;
import io.toplog.config.settings.FormatSettings;
import io.toplog.core.fixture.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormatsTest {

    private static final Pattern LOGGED = Pattern.compile(
            "(\\S+) \\S+ (\\S+) \\[(.+?)] \"(\\S+) +(.*?)(?: +(HTTP/\\S+))? *\" (\\d{3}) (\\S+)(?: \"(.*?)\"(?: \"(.*)\")?.*)?");

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
                    h - - [T] "GET /a?b HTTP/1.1" 200 -                      => h|~|GET|/a|HTTP/1.1|200|~|~|~
                    h id bob [T] "GET /a" 200 5 "-" "" "192.0.2.1, ::1" 0.1  => h|bob|GET|/a|~|200|5||192.0.2.1, ::1
                    h - Jo [x] Smith [T] "GET /a b HTTP/1.0" 200 5           => h|Jo [x] Smith|GET|/a b|HTTP/1.0|200|5|~|~
                    h - - [x] [T] "GET http://x:1?a/b HTTP/1.1" 200 5        => h|- [x]|GET|/|HTTP/1.1|200|5|~|~
                    h - "" [T] "GET /\\" 1 \\\\ HTTP/1.1" 200 5 "r" "\\"\\\\" => h||GET|/" 1 \\|HTTP/1.1|200|5|"\\|~
                    h - - [T] "GET /a" HTTP/1.0" 404 5                       => h|~|GET|/a"|HTTP/1.0|404|5|~|~
                    h - - [T] "\\x16\\x03\\x01 \\xFC" 400 0 "-" "-"          => h|~|~|~|~|400|0|~|~
                    h - - [T] "-" 408 - "-" "\\xfc"                          => h|~|~|~|~|408|~|\\xFC|~
                    h - - [T] "" 400 0 0.25                                  => h|~|~|~|~|400|0|~|~
                    h - - [T] "GET / HTTP/1.1" 200 5 "-" "Mozi               => h|~|GET|/|HTTP/1.1|200|5|~|~
                    h - - [T] "GET /cu                                       => h|~|~|~|~|~|~|~|~
                    h - - [15/Jan/2026:10:0                                  => wrong_format
                    h - - [35/Jan/2026:10:00:10 +0000] "GET /" 200 5         => bad_time
                    """)
    void readsAccessLines(String line, String expected) {
        ParserProbe reading = ParserProbe.timed(
                ParserProbe.AUTO, "ip user method path protocol status bytes user_agent forwarded_for".split(" ", -1));

        assertThat(reading.show(line.replace("[T]", ParserProbe.TIME))).isEqualTo(expected);
    }

    @Test
    void aLineThatIsDamagedBeforeAllWantedFieldsIsRejected() {
        assertThat(ParserProbe.timed(ParserProbe.AUTO, "url").show("h - - " + ParserProbe.TIME + " \"GET /cu"))
                .isEqualTo("damaged_line");
    }

    @Test
    void readsAlbLinesWithMoreOrFewerFieldsThanDocumented() {
        ParserProbe reading = ParserProbe.timed(
                ParserProbe.format(FormatSettings.Type.ALB),
                "ip host path protocol request_time target_status_code domain_name conn_trace_id".split(" ", -1));
        String start = "https 2026-01-15T10:00:10.5Z app/shop/1 ";

        assertThat(reading.show(start + "192.0.2.1:2817 10.0.0.1:80 0.001 1.048 0.002 200 201 0 57"
                        + " \"GET https://example.com:443/a?b HTTP/1.1\" \"curl\" AES TLSv1.2 arn \"Root=1\""
                        + " \"example.com\" \"cert\" 1 2026-01-15T10:00:09Z \"forward\" \"-\" \"-\" \"10.0.0.1:80 10.0.0.2:80\""
                        + " \"200\" \"-\" \"-\" TID_1 \"-\" \"new field\" another"))
                .isEqualTo("192.0.2.1|example.com|/a|HTTP/1.1|1.051|201|example.com|TID_1");
        assertThat(reading.show(start + "[2001:db8::1]:2817 - -1 -1 -1 400 - 0 0 \"- - - \" \"-\" - -"))
                .isEqualTo("2001:db8::1|~|~|~|~|~|~|~");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
                    $status $uri $http_host $server_name     => 200 /a h s            => ~|/a|h|~
                    $status $uri$is_args$args $host          => 200 /a?b h            => /a?b|/a|h|~
                    $status "$request" $request_uri          => 200 "GET /x" /a?b     => /a?b|/a|~|~
                    $status ${sent_http_x}ms                 => 200 - 5ms             => ~|~|~|- 5
                    $status $host "$sent_http_x" $url        => 200 h "cu             => ~|~|h|~
                    $host $status                            => h 200 and more        => ~|~|h|~
                    $host $status                            => h is not it           => wrong_format
                    """)
    void readsPatterns(String pattern, String line, String expected) {
        assertThat(ParserProbe.of(ParserProbe.pattern(pattern), "url", "path", "host", "sent_http_x")
                        .show(line))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "combined, has no variable",
        "%h %Y, %Y is no directive",
        "log_format a '$msec; x, with each of its quotes closed",
        "$msec $ x, must start a variable",
        "$msec ${status, must start a variable",
        "$msec $a$b, where $a ends and $b starts"
    })
    void refusesAPatternThatItCannotUse(String pattern, String message) {
        assertThatThrownBy(() -> ParserProbe.timed(ParserProbe.pattern(pattern), "ip"))
                .isInstanceOf(JobFileException.class)
                .hasMessageContainingAll("format.pattern", message);
    }

    @ParameterizedTest
    @CsvSource({"apache-combined.log, 10000", "nasa-common.log, 30969"})
    void publicLogsAgreeWithARegularExpression(String name, int lineCount) throws IOException {
        Path log = SharedData.file(name);
        String[] fields = "ip user method url protocol status bytes referer user_agent".split(" ", -1);
        List<ParserProbe> readings = List.of(
                ParserProbe.timed(ParserProbe.AUTO, fields),
                ParserProbe.timed(
                        ParserProbe.pattern(
                                "$remote_addr - $remote_user [$time_local] \"$request\" $status $body_bytes_sent"
                                        + (name.contains("combined") ? " \"$http_referer\" \"$http_user_agent\"" : "")),
                        fields));
        DateTimeFormatter clock = DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss xx", Locale.ENGLISH);
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        assertThat(lines).hasSize(lineCount);
        for (String line : lines) {
            Matcher parts = LOGGED.matcher(line);
            assertThat(parts.matches()).as(line).isTrue();
            ParserProbe.Outcome expected = new ParserProbe.Outcome(
                    "",
                    OffsetDateTime.parse(parts.group(3), clock).toInstant().toEpochMilli(),
                    IntStream.of(1, 2, 4, 5, 6, 7, 8, 9, 10)
                            .mapToObj(group -> values(parts.group(group)))
                            .toList());
            for (ParserProbe reading : readings) {
                assertThat(reading.read(line.getBytes(ISO_8859_1))).as(line).isEqualTo(expected);
            }
        }
    }

    /** The only escapes in these logs are of backslashes, and of bytes that are not UTF-8. */
    private static List<String> values(String logged) {
        if (logged == null || logged.equals("-")) {
            return List.of();
        }
        return List.of(
                logged.contains("\\x")
                        ? Pattern.compile("(?<=\\\\x)..")
                                .matcher(logged)
                                .replaceAll(digits -> digits.group().toUpperCase(Locale.ROOT))
                        : logged.replace("\\\\", "\\"));
    }
}
