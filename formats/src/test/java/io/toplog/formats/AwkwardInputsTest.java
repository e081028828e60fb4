package io.toplog.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.core.StopException;
import io.toplog.core.event.Origin;
import io.toplog.formats.field.ClientWords;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that people have reported of log tools, and their kin. A, B and C are addresses, and R the rest of a line. */
class AwkwardInputsTest {

    static String expand(String text) {
        return text.replaceAll("(?<![a-zA-Z%-])H(?= )", "Jan 15 10:00:10 web1")
                .replaceAll("(?<![a-zA-Z/-])R(?![a-zA-Z])", "- - [T] \"GET /a HTTP/1.1\" 200 5")
                .replace("[T]", ParserProbe.TIME)
                .replaceAll("(?<![a-zA-Z])A(?![a-zA-Z])", "192.0.2.1")
                .replaceAll("(?<![a-zA-Z])B(?![a-zA-Z])", "192.0.2.2")
                .replaceAll("(?<![a-zA-Z])C(?![a-zA-Z])", "192.0.2.3")
                .replace("<NULs>", "\0".repeat(4096))
                .replace("¶", "\n")
                .replace("→", "\t");
    }

    private static ParserProbe probe(String fields) {
        return ParserProbe.of(ParserProbe.AUTO, fields.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            ip       => {"ip":"A"}{"ip":"B"}{"ip":"A"}                    => A ; B ; A
            ip       => {"ip":"A","x":{"y":"}{\\""}} {"ip":"B"},{"ip":"C"} => A ; B ; C
            ip       => [{"ip":"A"}, {"ip":"B"}]                          => A ; B
            ip       => {"ip":"A","u":"/cu{"ip":"B"}                      => A ; B
            ip       => {"ip":"A"}¶{"ip":"B"}¶C R¶                        => A ; B ; C
            ip       => A R¶B R¶¶A R                                      => A ; B ; A
            ip       => <NULs>A R¶A R¶B R<NULs>                           => A ; A ; B
            ip       => <NULs>{"ip":"A"}<NULs>{"ip":"B"}                  => A ; B
            ip       => C - - [15/Jan/20A R                               => C
            ip       => C - A R                                           => C
            ip       => unix: - A R¶INFO - A R¶A id a b [T] "GET /"       => unix: ; A ; A
            ip       => C A R                                             => ambiguous
            ip       => B, C A R                                          => ambiguous
            ip       => A example.com R                                   => ambiguous
            ip       => example.com A - [T] "GET /" 200 5                 => ambiguous
            ip       => 192.0.2 R¶192.0.2.256 R¶<b> R¶a..b R              => wrong_format ; wrong_format ; wrong_format ; wrong_format
            ip       => crawl-1.example.com R¶unix: R¶- R¶::1 R           => crawl-1.example.com ; unix: ; ~ ; ::1
            ip       => A - [A] R                                         => A
            ip       => logs/access.log.1:A R¶access.log:12:B R           => A ; B
            ip       => 2026/01/15 [error] request: "GET /x A R           => wrong_format
            ip host  => example.com:443 A R¶127.0.1.1:80 B R              => A|example.com ; B|127.0.1.1
            ip       => ` A R`                                            => A
            ip url   => A - - [T] "GET /cuB R                             => A|~ ; damaged_line
            ip bytes => {"ip":"A","score":NaN,"bytes":9}                  => A|9
            ip       => [¶{"ip":"A"},¶{"ip":"B"}¶]                        => A ; B
            upstream_response_time a => {"upstream_response_time":"1.000, - : 0.031","a":1}  => 1.000,0.031|1
            upstream_response_time a => {"upstream_response_time":1.000, 0.031,"a":1}        => 1.000,0.031|1
            ip status => {"ip":"A","status":null,"ClientIP":"B","EdgeResponseStatus":200}    => A|~
            ip        => {"ClientIP":"A","client":{"ip":"B"}}                                => ambiguous
            ip        => {"ClientIP":"A","client":{"ip":"A"}}                                => A
            bytes     => {"size":5,"duration":1}                                             => ~
            ip stream => {"log":"no request here","stream":"stdout"}                         => ~|stdout
            client url => client,time,url¶A,2026-01-15T10:00:10Z,"/a,b"                      => A|/a,b
            client url => client;time;url¶A;2026-01-15T10:00:10Z;/a,b                        => A|/a,b
            client url => client→time→url¶A→2026-01-15T10:00:10Z→/a,b                        => A|/a,b
            client t   => sep=;¶"Client";"T";¶A;0,25;¶;;¶Client;T¶B;"a ""b"" c:\\n"          => A|0.25 ; B|a "b" c:\\n
            client     => client¶A¶B                                                         => A ; B
            client     => client,url¶A,/a,b¶B¶C,/c                                           => C ; wrong_format ; wrong_format
            a c        => a,b;c¶1,2;3                                                        => ambiguous ; ambiguous
            user path  => #Fields: c-ip cs-username cs-uri-stem¶A EU\\nancy /a¶#Fields: cs-uri-stem c-ip¶/b B => EU\\nancy|/a ; ~|/b
            user msg   => level=info user=bob msg="said \\"hi\\" user=eve" user=al           => bob|said "hi" user=eve
            """)
    void readsTheSameInAFileAndInOneKafkaValue(String fields, String text, String expected) {
        List<String> outcomes = List.of(expand(expected).split(" ; ", -1));

        assertThat(probe(fields).show(expand(text)).split(" ; ", -1)).containsExactlyInAnyOrderElementsOf(outcomes);
        assertThat(probe(fields).showFile(expand(text)).split(" ; ", -1)).containsExactlyInAnyOrderElementsOf(outcomes);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            $msec $elapsed $remote_addr $rest => ip elapsed => 1768471210.123     45 A TCP_MISS/200 5 GET => A|45
            $status $args $http_user_agent    => args user_agent => 200  a b               => |a b
            $status $a $b $c                  => a b c   => 200 1  3                       => 1||3
            $remote_addr,$time,$url           => url     => client,time,url¶A,10,/a        => /a
            $a,$b,$url                        => url     => A,B,URL¶a,b,url¶x,y,/a         => URL ; /a
            $date $time $remote_addr $x       => ip      => #Version: 1.0¶#Fields: date time c-ip¶2026 10 A x => A
            $remote_addr:$remote_port $status => ip      => 2001:db8::1:443 200            => 2001:db8::1
            $status $uri $remote_addr         => path    => 200 /a /b                      => wrong_format
            $status $upstream_response_time $upstream_status $x => upstream_response_time upstream_status => 200 1.000, 0.031 : - 502, 200 : - x => 1.000,0.031|502,200
            `log_format main escape=json '$remote_addr [$time_local] '¶  '"$request" $status';` => ip path status => A [T] "GET /a HTTP/1.1" 200 => A|/a|200
            `'$remote_addr\\t' "\\"$uri\\"";` => ip path => A→"/a"                         => A|/a
            `%v:%p %h %l %u %t "%r" %>s %O "%{User-Agent}i" %D` => ip host bytes user_agent request_time => x.org:80 A R "a b" 1500 => A|x.org|5|a b|0.0015
            `LogFormat "%a \\"%m %U%q\\" %{ms}T 100%%" timed` => ip url path request_time => A "GET /a?b" 12 100% => A|/a?b|/a|0.012
            """)
    void readsPatterns(String pattern, String fields, String text, String expected) {
        ParserProbe probe = ParserProbe.of(ParserProbe.pattern(pattern.replace("¶", "\n")), fields.split(" ", -1));

        assertThat(probe.showFile(expand(text))).isEqualTo(expand(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            auto => Jan 15 09:00:00 web1 nginx: A R
            auto => A - - [15/JAN/2026:10:00:10 +0000] "GET /" 200 5
            auto => A - - [15/January/2026:10:00:10 +0000] "GET /" 200 5
            auto => date=2026-01-15 time=11:00:10+01:00 ip=A
            auto => 2026-01-15T10:00:10Z stdout F {"ip":"A"}
            auto => {"log":"ip=A level=info","time":"2026-01-15T10:00:10Z"}
            auto => 2026-01-15T12:00:11+02:00 lb haproxy[1]: A:5 [15/Jan/2026:12:00:10.000] in b/s 0/0/0/0/0 200 1 - - -- 1/1/1/1/0 0/0 "GET /"
            %{%Y-%m-%d %T}t.%{msec_frac}t %{%z}t %h => 2026-01-15 11:00:10.000 +0100 A
            %h %{sec}t => A 1768471210
            """)
    void takesTheLinesOwnTime(String pattern, String line) {
        ParserProbe probe =
                ParserProbe.timed(pattern.equals("auto") ? ParserProbe.AUTO : ParserProbe.pattern(pattern), "ip");

        assertThat(probe.read(expand(line)))
                .isEqualTo(new ParserProbe.Outcome("", ParserProbe.MILLIS, List.of(List.of("192.0.2.1"))));
    }

    @Test
    void readsSeptAsSeptember() {
        assertThat(ParserProbe.timed(ParserProbe.AUTO, "ip")
                        .read("::1 - - [15/Sept/2026:10:00:10 +0000] \"GET /\" 200 5")
                        .time())
                .isEqualTo(Instant.parse("2026-09-15T10:00:10Z").toEpochMilli());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            A - - [15/Okt/2026:10:00:10 +0000] "GET /" 200 5 => '15/Okt/2026:10:00:10 +0000', has a month that is not in English
            A - - [35/Oct/2026:10:00:10 +0000] "GET /" 200 5 => is not a valid one
            {"ip":"A","when":"2026-01-15T10:00:10Z"}         => --time-field 'when'
            ip,time¶A,2026-01-15 10:00:10                    => --zone UTC
            [¶  {¶    "ip": "A",¶    "tags": [¶      {"ip": "B"}¶    ]¶  }¶] => convert it: jq -c
            C A R                                            => the client may be C or A
            {"ClientIP":"A","client":{"ip":"B"}}             => ip may be Cloudflare's ClientIP or ECS's client.ip
            client,url¶A,/a,b                                => name a column with --field
            ip,url¶A,/a,b                                    => the header has 2 columns, and this row has more
            ip,url¶A,"/a¶b"                                  => cells with line breaks
            something else                                   => --pattern
            """)
    void aRefusalNamesItsCause(String text, String expected) {
        ParserProbe probe = ParserProbe.timed(ParserProbe.AUTO, "ip");

        assertThat(probe.readFile(expand(text), 0, Integer.MAX_VALUE))
                .noneMatch(outcome -> outcome.reason().isEmpty());
        assertThat(probe.explanation()).contains(expand(expected));
    }

    @Test
    void aRefusalEscapesTheLineAndPointsAtThePlace() {
        ParserProbe probe = ParserProbe.of(ParserProbe.pattern("$host $status $x"), "x");

        probe.showFile("\033[2Jé oops 1\nsecond bad line");

        assertThat(probe.explanation()).startsWith("""
                  \\x1B[2J\\xC3\\xA9 oops 1
                                  ^
                the pattern expects $status here: a status of three digits, and then ' '
                """);
        assertThat(probe.parser.takeBadRecord()).isEmpty();
    }

    @Test
    void aTitleAboveTheHeaderIsRejectedAndChangesNothingElse() {
        assertThat(probe("client").showFile(expand("Access report, January¶By client,,¶,,¶client,time,url¶A,1,/a")))
                .isEqualTo("wrong_format ; wrong_format ; 192.0.2.1");
    }

    @Test
    void aLaterRangeKnowsTheLastW3cHeaderBeforeIt() {
        String first = "#Fields: c-ip s-ip\n" + "192.0.2.1 10.0.0.1\n".repeat(5000);
        String file = (first + "#Fields: s-ip c-ip\n" + "10.0.0.1 192.0.2.1\n".repeat(5000)).repeat(2);
        ParserProbe probe = probe("ip");
        List<ParserProbe.Outcome> outcomes = new ArrayList<>();
        for (int start : new int[] {1, 4, 0, 2, 3, 7, 5, 6}) {
            int length = first.length() / 2 + 3;
            outcomes.addAll(probe.readFile(file, start * length, (start + 1) * length));
        }

        assertThat(outcomes)
                .hasSize(20_000)
                .extracting(ParserProbe.Outcome::show)
                .containsOnly("192.0.2.1");
    }

    @Test
    void aCsvFileThatGoesOnUnderAnotherHeaderIsRefused() {
        String text = expand("ip,peer¶A,B¶peer,ip¶B,A");

        assertThatThrownBy(() -> probe("ip").showFile(text))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("different header");
        assertThat(probe("ip").show(text)).isEqualTo("192.0.2.1 ; 192.0.2.1");
    }

    @Test
    void aSecondObjectIsFoundWhereverItStartsAndHoweverManyRecordsCameBefore() {
        ParserProbe probe = probe("n");
        for (int length = 0; length < 200; length++) {
            String first = "{\"n\":1,\"x\":\"" + "a".repeat(length) + "\"}";
            assertThat(probe.show(first)).isEqualTo("1");
            assertThat(probe.show(first + "{\"n\":2}")).isEqualTo("1 ; 2");
            assertThat(probe.show("{\"x\":{\"y\":1}}\n" + first)).isEqualTo("~ ; 1");
            assertThat(probe.show("{\"n\":2}{}" + first)).isEqualTo("2 ; ~ ; 1");
            assertThat(probe.show("n,x\n3,4")).isEqualTo("3");
            assertThat(probe.show("3,4")).isEqualTo("wrong_format");
        }
    }

    @Test
    void aValueMayHoldMoreRecordsThanABatch() {
        String value =
                IntStream.range(0, 3000).mapToObj(n -> "{\"n\":" + n + "}").collect(Collectors.joining());

        assertThat(probe("n").show(value))
                .isEqualTo(IntStream.range(0, 3000).mapToObj(Integer::toString).collect(Collectors.joining(" ; ")));
    }

    @Test
    void topicsOfDifferentFormatsFillTheSameFields() {
        Job job = JobFile.parse("""
                source:
                  kafka:
                    topics:
                      - web
                      - {name: app, format: {fields: {ip: peer}}, time: {field: at, zone: Europe/Paris}}
                      - {name: iis, format: {type: w3c, columns: [date, time, c-ip]}}
                      - {name: csv, format: {type: csv, columns: [time, ip]}}
                aggs: {top: {topk: {field: ip}}}
                """, new Options(Map.of(), true, true, List.of()));
        ParserProbe probe = new ParserProbe(job, true, List.of("ip"));
        Map<String, List<String>> values = Map.of(
                "web", List.of("#Fields: date time c-ip", "A R"),
                "app", List.of("{\"ip\":\"B\",\"peer\":\"A:80\",\"at\":\"2026-01-15 11:00:10\"}"),
                "iis", List.of("#Fields: c-ip date time", "2026-01-15 10:00:10 A"),
                "csv", List.of("time,ip", "1768471210,A"));

        values.forEach((topic, texts) -> {
            probe.batch.reset(new Origin.Partition(topic, 0));
            assertThat(texts.stream()
                            .map(text -> expand(text).getBytes(UTF_8))
                            .flatMap(bytes -> probe.readAll(bytes, 0, bytes.length).stream()))
                    .as(topic)
                    .containsExactly(new ParserProbe.Outcome("", ParserProbe.MILLIS, List.of(List.of("192.0.2.1"))));
        });
    }

    @Test
    void theQuickCheckOfAnAddressAgreesWithARegularExpression() {
        Pattern plain = Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");
        List<String> pieces = List.of(
                "0", "7", "00", "07", "10", "99", "010", "100", "199", "249", "255", "256", "300", "1000", "", "a",
                "1/", "é");
        Random random = new Random(4);
        for (int round = 0; round < 50_000; round++) {
            String text = random.ints(3 + random.nextInt(3), 0, 1 + random.nextInt(pieces.size()))
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining(round % 50 == 0 ? "/" : "."));
            byte[] bytes = (text + "1.1").getBytes(UTF_8);

            assertThat(ClientWords.isPlainV4(bytes, 0, bytes.length - 3))
                    .as(text)
                    .isEqualTo(plain.matcher(text).matches() && text.split("\\.", -1).length == 4);
        }
    }
}
