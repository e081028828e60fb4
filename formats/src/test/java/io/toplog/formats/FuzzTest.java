package io.toplog.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.formats.LogSample.Hit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No input makes a parser throw, hang or give invalid text. {@code -Dtoplog.fuzz.rounds=100000} is the long form. */
class FuzzTest {

    private static final int ROUNDS = Integer.getInteger("toplog.fuzz.rounds", 300);

    @ParameterizedTest
    @EnumSource
    void survivesMutations(LogSample sample) {
        Random random = new Random(sample.name().hashCode() ^ ROUNDS);
        List<String> fields = new ArrayList<>(sample.fields());
        fields.addAll(List.of("user", "referer", "upstream_response_time"));
        ParserProbe file = sample.probe(true, fields);
        ParserProbe topic = sample.probe(true, fields);
        file.showFile(sample.header + sample.line(Hit.random(random)));
        Hit hit = Hit.random(random);
        for (int round = 0; round < ROUNDS; round++) {
            hit = round % 20 == 0 ? Hit.random(random) : hit;
            boolean whole = round % 8 == 0;
            byte[] bytes = FormatContractTest.mutate((whole ? sample.header : "") + sample.line(hit), random);
            ParserProbe probe = whole ? topic : file;
            try {
                probe.readAll(bytes, 0, bytes.length);
                if (round % 25 == 0) {
                    probe.parser.describe(bytes, 0);
                    probe.parser
                            .takeBadRecord()
                            .ifPresent(bad -> assertThat(bad.explanation()).matches("[ -~\n]+"));
                }
            } catch (RuntimeException e) {
                throw new AssertionError(new String(bytes, ISO_8859_1), e);
            }
        }
    }

    /** Quadratic work on these would take minutes. */
    @ParameterizedTest
    @EnumSource
    @Timeout(120)
    void readsALongRunOfOneSeparatorWithoutGoingBack(LogSample sample) {
        Random random = new Random(sample.name().hashCode());
        List<String> units = List.of(
                "\\", "\\\"", "\" ", "\"", "]", " ", "[", "0", ",", "{", "{}", " - ", "=", "a=\"", ":", "\t", "#",
                ", 1", "\0", "a ", "<1>");
        String line = sample.line(Hit.random(random));
        ParserProbe probe = sample.probe(true, sample.fields());
        for (int round = 0; round < ROUNDS / 100 && round < units.size(); round++) {
            String unit = units.get((sample.name().length() + 7 * round + round / 3) % units.size());
            int at = random.nextInt(3) == 0 ? 0 : random.nextInt(line.length());
            String text = line.substring(0, at) + unit.repeat(200_000 / unit.length()) + line.substring(at);

            assertThat(probe.showFile(sample.header + text)).doesNotContain("too_large");
        }
    }
}
