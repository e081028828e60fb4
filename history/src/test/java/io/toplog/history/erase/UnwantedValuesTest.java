package io.toplog.history.erase;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnwantedValuesTest {
    private static final Job JOB = JobFile.parse("aggs: {top: {topk: {field: user}}}", Options.forKafka(Map.of()));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        josé            | - jos\\xC3\\xA9 [
        josé            | - jos\\xc3\\xa9 [
        josé            | {"user":"jos\\u00e9"}
        josé            | {"message":"- jos\\\\xC3\\\\xA9 ["}
        CORP\\ann       | - CORP\\x5Cann [
        CORP\\ann       | - CORP\\\\ann [
        evil "bot"      | "evil \\x22bot\\x22"
        evil "bot"      | "evil \\"bot\\""
        evil "bot"      | 1,"evil ""bot""!",2
        ann@example.com | "GET /?to=ann%40example.com HTTP/1.1" "\\x22"
        2001:db8::1     | /?ip=2001%3ADB8%3A0%3A%3A1&a
        2001:db8::1     | src:2001:0DB8::1.
        192.0.2.1       | from 192.000.002.001 on
        Ann Lee         | /?name=Ann+Lee&a=%C3
        ann😀           | "ann\\ud83d\\ude00"
        """)
    void aValueIsFoundBehindTheEscapesOfLogs(String value, String logged) {
        assertThat(UnwantedValues.of(value, false, JOB).areIn(logged)).isTrue();
        assertThat(UnwantedValues.of(value + "x", false, JOB).areIn(logged)).isFalse();
    }
}
