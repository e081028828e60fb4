package io.toplog.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.toplog.formats.LogSample.Hit;
import io.toplog.formats.ParserProbe.Outcome;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every format gives the shared fields with no setting, however its lines arrive. */
class RecognitionTest {

    private final Random random = new Random(3);
    private final List<Hit> hits =
            Stream.generate(() -> Hit.random(random)).limit(40).toList();

    @ParameterizedTest
    @EnumSource
    void givesEachSharedFieldAloneAndTogether(LogSample sample) {
        Stream.concat(Stream.of(sample.fields()), sample.fields().stream().map(List::of))
                .forEach(fields -> assertThat(sample.probe(true, fields).readFile(file(sample), 0, Integer.MAX_VALUE))
                        .as("%s", fields)
                        .isEqualTo(expected(fields)));
    }

    @ParameterizedTest
    @EnumSource
    void describesWhatItCounts(LogSample sample) {
        ParserProbe probe = sample.probe(true, sample.fields());
        probe.showFile(file(sample));
        byte[] line = sample.line(hits.get(0)).getBytes(UTF_8);

        Map<String, List<String>> description = probe.parser.describe(line, 0);

        assertThat(sample.fields())
                .allSatisfy(field -> assertThat(description)
                        .containsEntry(field, List.of(hits.get(0).parts().get(field))));
    }

    @ParameterizedTest
    @EnumSource
    void readsTheSameAsOneKafkaValueAndAsWindowsSavesIt(LogSample sample) {
        String saved = "\uFEFF" + file(sample).replace("\n", "\r\n\r\n");
        byte[] value = saved.getBytes(UTF_8);

        assertThat(sample.probe(true, sample.fields()).readAll(value, 0, value.length))
                .isEqualTo(expected(sample.fields()));
        assertThat(sample.probe(true, sample.fields()).readFile(saved, 0, Integer.MAX_VALUE))
                .isEqualTo(expected(sample.fields()));
    }

    @ParameterizedTest
    @EnumSource
    void readsTheSameInRangesOfAnyLength(LogSample sample) {
        String file = file(sample);
        List<ParserProbe> readers = List.of(sample.probe(true, sample.fields()), sample.probe(true, sample.fields()));
        List<Outcome> outcomes = new ArrayList<>();
        for (int start = 0; start < file.length(); ) {
            int end = start + 1 + random.nextInt(1 << random.nextInt(11));
            outcomes.addAll(readers.get(random.nextInt(2)).readFile(file, start, end));
            start = end;
        }
        assertThat(outcomes).isEqualTo(expected(sample.fields()));
    }

    @Test
    void oneFileMayMixAllFormatsWithoutAHeader() {
        List<String> fields = List.of("ip", "path", "status");
        List<LogSample> samples = Stream.of(LogSample.values())
                .filter(sample -> sample.header.isEmpty() && sample.fields().containsAll(fields))
                .toList();
        for (int round = 0; round < 20; round++) {
            String file = hits.stream()
                    .map(hit -> samples.get(random.nextInt(samples.size())).line(hit))
                    .collect(Collectors.joining("\n"));

            assertThat(LogSample.COMBINED.probe(true, fields).readFile(file, 0, Integer.MAX_VALUE))
                    .isEqualTo(expected(fields));
        }
    }

    @ParameterizedTest
    @EnumSource
    void allocatesNothingPerRecord(LogSample sample) {
        ParserProbe probe = sample.probe(true, sample.fields());
        probe.showFile(file(sample));
        byte[][] lines =
                hits.stream().map(hit -> sample.line(hit).getBytes(UTF_8)).toArray(byte[][]::new);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            probe.batch.reset(ParserProbe.FILE);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (byte[] line : lines) {
                probe.parser.parse(line, 0, line.length, 0, probe.batch);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(probe.batch.size()).isEqualTo(lines.length);
        assertThat(least).isZero();
    }

    private String file(LogSample sample) {
        return sample.header + hits.stream().map(sample::line).collect(Collectors.joining("\n"));
    }

    private List<Outcome> expected(List<String> fields) {
        return hits.stream()
                .map(hit -> new Outcome(
                        "",
                        hit.millis(),
                        fields.stream()
                                .map(field -> List.of(hit.parts().get(field)))
                                .toList()))
                .toList();
    }
}
