package io.toplog.formats;

import static io.toplog.formats.AwkwardInputsTest.expand;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Inputs that invite a wrong value, and their kin. A, B and C are addresses, R the rest of an access line, and H a syslog
 * header.
 */
class MisreadsTest {
    private static ParserProbe probe(String format, boolean timed, String fields) {
        return ParserProbe.ofJob("format: " + format + "\ntime: {zone: UTC}", timed, fields.split(" ", -1));
    }

    private static void check(String format, String fields, String text, String expected) {
        List<String> outcomes = List.of(expand(expected).split(" ; ", -1));
        assertThat(probe(format, false, fields).show(expand(text)).split(" ; ", -1))
                .as("in Kafka")
                .containsExactlyInAnyOrderElementsOf(outcomes);
        assertThat(probe(format, false, fields).showFile(expand(text)).split(" ; ", -1))
                .as("in a file")
                .containsExactlyInAnyOrderElementsOf(outcomes);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {} => records.properties.clientIP => {"records":[{"time":1,"properties":{"clientIP":"A"}},{"time":2,"properties":{"clientIP":"A"}},{"time":3,"properties":{"clientIP":"B"}}]} => A ; A ; B
            {} => ip status => {"records":[{"resourceId":"r","properties":{"clientIP":"A","httpStatus":200}},{"resourceId":"r","properties":{"clientIP":"B","httpStatus":404}}]} => A|200 ; B|404
            {} => sourceIPAddress => {"Records":[{"eventTime":"x","sourceIPAddress":"A"},{"eventTime":"y","sourceIPAddress":"B"}]} => A ; B
            {} => ip logGroup => {"logGroup":"web","logEvents":[{"timestamp":1,"message":"A - - [T] \\"GET /\\" 200 5"},{"timestamp":2,"message":"B - - [T] \\"GET /\\" 200 5"}]} => A|web ; B|web
            {} => ip records.type => {"ip":"A","records":[{"type":"MX"},{"type":"TXT"}]} => A|MX,TXT
            {records: data.items} => ip site => {"site":"s","data":{"items":[{"ip":"A"},{"ip":"B","site":"own"}]}} => A|s ; B|own
            {} => records.ip => H app: {"records":[{"ip":"A"},{"ip":"B"}]} => A ; B
            {records: data.items} => ip => 2026-01-15T10:00:10Z stdout F {"data":{"items":[{"ip":"A"},{"ip":"B"}]}} => A ; B
            {} => ip => {"message":"{\\"records\\":[{\\"ip\\":\\"A\\"},{}]}"} => missing_records
            {} => ip => H app: {"ip":"A","l":[{"a":1},{"b":2}]}{"ip":"B"} => A ; damaged_line
            {} => ip => {"log":"{\\"ip\\":\\"A\\"}\\n{\\"ip\\":\\"B\\"}"} => A ; damaged_line
            {} => path status => {"message":"level=error path=/a status=500\\njava.lang.Error: boom\\n\\tat a.B.c(B.java:1)"} => /a|500
            {envelope: m} => ip n envelope.k => {"k":1,"m":"ip=A a=1\\r\\nip=B n=2\\n\\nip=C n=3"} => A|~|1 ; damaged_line ; damaged_line
            {} => ip bytes => {"log":"A - - [T] \\"GET /\\" 200 5\\nupstream said no"} => A|5
            {} => ip n => {"log":"{\\n  \\"ip\\": \\"A\\",\\n  \\"n\\": 1\\n}"} => A|1
            {} => k => {"resourceLogs":[{"instrumentationLibraryLogs":[{"logRecords":[{"attributes":[{"key":"k","value":{"stringValue":"old"}}]}]}]}]} => old
            {} => k => {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"attributes":[{"key":"k","value":{"stringValue":"a"}}],"body":{"kvlistValue":{"values":[{"key":"k","value":{"stringValue":"b"}}]}}}]}]}]} => b
            {} => ip => <38>1 2026-01-15T10:00:10Z h nginx 12 - - \uFEFFA R => A
            {} => ip => <38>1 2026-01-15T10:00:10Z h app 12 - [a b="c"] \uFEFF{"ip":"A"} => A
            {} => ip => {"message":"[{\\"ip\\":\\"A\\"},{\\"ip\\":\\"B\\"}]"} => missing_records
            {} => ip => {"log":"H app: [ {\\"ip\\":\\"A\\"} ]"} => missing_records
            {} => ip n => {"ip":"C","message":"[{\\"ip\\":\\"A\\"}]"} => C|~
            {} => ip => {"message":["ip=A a=1","ip=B a=1"]} => A ; damaged_line
            {envelope: message} => ip => {"message":["ip=A a=1", "ip=B a=1"]} => A ; damaged_line
            {} => k => {"MESSAGE":[97,61,49,32,107,61,118,13]} => v
            {} => ip => {"log":"starting\\nip=A a=1\\nip=B a=1"} => ~ ; damaged_line ; damaged_line
            {} => ip => {"records":[{"time":1,"records":[{"time":2,"ip":"A"}]},{"time":3,"ip":"B"}]} => missing_records ; B
            {} => ip => {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"kvlistValue":{"values":[{"key":"records","value":{"arrayValue":{"values":[{"kvlistValue":{"values":[{"key":"time","value":{"intValue":"1"}}]}}]}}}]}}}]}]}]} => missing_records
            {records: items} => ip => {"ip":"A"} => missing_records
            {} => ip => {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"A - - [T] \\"GET /\\" 200 5"}},{"body":{"stringValue":"B - - [T] \\"GET /\\" 200 5"}}]}]}]} => A ; B
            {envelope: resourceLogs.scopeLogs.logRecords.body.stringValue} => ip => {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"ip=A a=1"}},{"body":{"stringValue":"ip=B a=1"}},{"body":{"stringValue":"ip=C a=1"}}]}]}]} => A ; B ; C
            """)
    void aBatchCountsAsItsRecords(String format, String fields, String text, String expected) {
        check(format, fields, text, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            host envelope.host => {"host":"node-17","message":"shop.example.com A - - [T] \\"GET /a\\" 200 5"} => shop.example.com|node-17
            path status => {"path":"/var/log/access.log","status":"info","message":"A - - [T] \\"GET /a\\" 200 5"} => /a|200
            ip status   => {"ip":"B","status":500,"message":"A - - [T] \\"GET /a\\" 200 5"} => B|500
            ip host     => H nginx.access A R => A|~
            ip host     => H nginx: shop.example.com A R => A|shop.example.com
            syslog_host program => H nginx[7]: A R => web1|nginx
            host        => sHoP.eXample.com A R¶shop.example.com B R¶{"host":"SHOP.example.com"} => shop.example.com ; shop.example.com ; shop.example.com
            ip bytes    => H nginx: message repeated 3 times: [ A R] => A|5 ; A|5 ; A|5
            ip          => {"ident":"nginx","message":"message repeated 2 times: [ A - - [T] \\"GET /\\" 200 5]"} => A ; A
            site        => {"site":"s","message":"H nginx: message repeated 2 times: [ A - - [T] \\"GET /\\" 200 5]"} => s ; s
            site status => {"site":"s","message":"H nginx: message repeated 2 times: [ A - - [T] \\"GET /\\" 200 5]"} => s|200 ; s|200
            site        => {"site":"s","message":"message repeated 2 times: [ Failed password]"} => s ; s
            site        => {"site":"s","ip":"A","message":"message repeated 9 times: [ a=1 b=2]"} => s
            ip a        => {"ip":"A","message":"message repeated 9 times: [ a=1 b=2]"} => A|1
            ip          => <38>1 2026-01-15T10:00:07Z h nginx 5 - - A R¶2026-01-15T10:00:09+00:00 h last message repeated 2 times => A ; A ; A
            ip          => H nginx: A R¶<38>1 2026-01-15T10:00:11Z web1 - - - - last message repeated 2 times => A ; A ; A
            ip          => <38>1 2026-01-15T10:00:07Z web1 nginx 5 - - A R¶H last message repeated 2 times => A ; ambiguous
            ip          => H nginx: A R¶H last message repeated 2 times¶H nginx: B R => A ; A ; A ; B
            ip          => H nginx: A R¶Jan 15 10:00:10 web2 last message repeated 2 times => A ; ambiguous
            ip          => H nginx: message repeated 99999999 times: [ A R] => too_large
            ip referer user_agent => A R "Mozilla/5.0 (compatible; Googlebot/2.1)" => A|~|~
            referer     => A R "https://example.org/" => https://example.org/
            ip          => A R "-" "curl"B R "-" "curl" => A ; damaged_line
            ip          => 2026-01-15T10:00:11.000Z {name=web1} A R => A
            ip path     => "A - - [T] \\"GET /a HTTP/1.1\\" 200 5" => A|/a
            SRC ip      => H kernel: [81234.567890] DROP IN=eth0 OUT= SRC=A DST=B => A|A
            SRC         => H kernel: [UFW BLOCK] IN=eth0 OUT= SRC=A DST=B DF SYN => A
            user        => Login failed (user=bob, tries=3) from the office¶the job of user=al ended, code=2. => wrong_format ; wrong_format
            ip status   => {"downstream_remote_address":"A:4711","response_code":503} => A|503
            ip path     => {"time_local":"15/Jan/2026:10:00:10 +0000","remote_addr":"A","request_uri":"/a?x=1","status":"200"} => A|/a
            ip status bytes user_agent => {"remote":"A","code":"200","size":"5","agent":"curl/8"} => A|200|5|curl/8
            ip status   => {"host":"db1","code":7} => ~|~
            ip status time_total time_response => H haproxy[1]: A:5 [15/Jan/2026:10:00:10.000] in db/s 1/2/5007 212 -- 1/1/1/1/0 0/0 => A|~|5007|~
            id.orig_h   => #separator \\x09¶#fields→ts→id.orig_h¶#types→time→addr¶1768471210.1→A¶#close→2026-01-15 => A
            forwarded_for => #Fields: c-ip X-Forwarded-For¶B A:33000,+10.0.3.1:49000 => A:33000, 10.0.3.1:49000
            path host   => #Fields: c-ip cs-uri¶A www.example.com/page.php => /page.php|www.example.com
            size time   => ip;time;size¶A;0,25;1.228 => 1228|0.25
            size        => ip,size¶A,"1,228" => 1228
            size        => ip;size¶A;1 228¶B;2\u202f500\u202f000,5¶C;1 22 => 1228 ; 2500000.5 ; 1 22
            ports version => ports;version;time¶80,443;1.100;0,25 => 80,443|1.100
            size time   => size;time¶1.250;0.25¶1.250;1 => 1.250|0.25 ; ambiguous
            bytes       => ip;bytes¶A;1.250 => 1250
            request_time => Client,Request Time¶A,0.5 => 0.5
            """)
    void noFieldGetsAValueThatIsNotItsOwn(String fields, String text, String expected) {
        check("{}", fields, text, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {pattern: 'Invalid user $user from $remote_addr port $port'} => ip user program => H sshd[16378]: Invalid user admin from A port 53502 => A|admin|sshd
            {regexp: '^Invalid user (?P<user>.*) from (?P<ip>\\S+) port \\d+$'} => ip user => H sshd[1]: Invalid user x from B port 1 from A port 2¶H sshd[1]: Accepted => A|x from B port 1 ; unmatched
            {regexp: ['^a (?P<ip>\\S+)', '^b (?P<n>\\d) (?P<ip>\\S+)']} => ip n => a A¶b 7 B¶c C => A|~ ; B|7 ; unmatched
            {regexp: '^bad (?P<ip>\\S+)$'} => ip => H app: message repeated 2 times: [ bad A] => A ; A
            {regexp: '^bad (?P<ip>\\S+)$', envelope: MESSAGE} => ip => {"MESSAGE":"bad A"} => A
            {regexp: '^bad (?P<ip>\\S+)$'} => ip => H app: bad A  ¶bad B => A ; B
            {fields: {url: target}} => url path => {"target":"/a?x=1"} => /a?x=1|/a
            """)
    void anyLineIsReadByAPatternOrAnExpression(String format, String fields, String text, String expected) {
        check(format, fields, text, expected);
    }

    private static List<String> times(ParserProbe probe, String file, int start) {
        return probe.readFile(expand(file), start, Integer.MAX_VALUE).stream()
                .map(outcome -> outcome.reason().isEmpty()
                        ? Instant.ofEpochMilli(outcome.time()).toString()
                        : outcome.reason())
                .toList();
    }

    @Test
    void eachRecordOfABatchHasItsOwnTime() {
        assertThat(times(probe("{}", true, "ip"), """
                {"records":[{"time":"2026-01-15T10:00:00Z","resourceId":"r"},{"time":"2026-01-15T11:00:00Z","resourceId":"r"}]}
                {"items":[{"@timestamp":1768471200},{"@timestamp":1768471300}]}
                """, 0))
                .containsExactly("2026-01-15T10:00:00Z", "2026-01-15T11:00:00Z", "missing_time");
    }

    @Test
    void aHeaderWithoutAYearGivesTheLatestSuchTime() {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
        for (int days : List.of(0, 1, 200, 355)) {
            ZonedDateTime then = now.minusDays(days);
            String header = DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.ENGLISH)
                    .format(then);
            assertThat(times(probe("{pattern: 'from $remote_addr'}", true, "ip"), header + " web1 sshd[1]: from A", 0))
                    .containsExactly(then.toInstant().toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{regexp: '^from (?P<ip>.*)'}", "{pattern: 'from $remote_addr'}"})
    void linesThatAreNoEventsTellOfTheRepeatedHourToo(String format) {
        String day = "2025-10-26";
        String file = Stream.of("10:00 h a: from A", "55:00 h cron: run", "05:00 h cron: run", "40:00 h a: from B")
                .map(line -> day + "T02:" + line)
                .collect(Collectors.joining("¶"))
                .replace(":00 h", ":00.0 h");

        assertThat(times(ParserProbe.ofJob("time: {zone: Europe/Paris}\nformat: " + format, true, "ip"), file, 0))
                .startsWith(day + "T00:10:00Z")
                .endsWith(day + "T01:40:00Z");
    }

    @Test
    void aDateAloneIsNoTime() {
        ParserProbe probe = probe("{}", true, "ip");
        assertThat(times(probe, "date,ip¶2026-01-15,A", 0)).containsExactly("bad_time");
        assertThat(probe.explanation()).contains("date");
    }

    @Test
    void theHourThatComesTwiceIsToldApartFromWhereverAFileIsRead() {
        ZoneId paris = ZoneId.of("Europe/Paris");
        StringBuilder file = new StringBuilder();
        List<String> truth = new ArrayList<>();
        List<Integer> starts = new ArrayList<>();
        for (int line = 0; line < 4 * 60; line++) {
            Instant time = Instant.parse("2025-10-25T23:00:00Z").plusSeconds(60L * line);
            starts.add(file.length());
            truth.add(time.toString());
            file.append("192.0.2.1:5 [%s] in b/s 0/0/0/0/0 200 1 - - ---- 1/1/1/1/0 0/0 \"GET / HTTP/1.1\"\n"
                    .formatted(DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss.SSS", Locale.ENGLISH)
                            .format(time.atZone(paris))));
        }
        for (int first : List.of(0, 70, 119, 120, 150, 200)) {
            assertThat(times(
                            ParserProbe.ofJob("time: {zone: Europe/Paris}", true, "ip"),
                            file.toString(),
                            starts.get(first)))
                    .as("from line %d", first)
                    .isEqualTo(truth.subList(first, truth.size()));
        }
    }
}
