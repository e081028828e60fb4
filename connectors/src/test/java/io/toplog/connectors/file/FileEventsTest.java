package io.toplog.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.finite.FiniteEvents;
import io.toplog.connectors.finite.InputReading;
import io.toplog.core.StopException;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.formats.RecordParser;
import io.toplog.operators.WireTypes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FileEventsTest {

    private static final Job JOB =
            JobFile.parse("aggs: {top: {topk: {field: n}}}", new Options(Map.of(), true, true, List.of()));

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void readsEachRecordOnceFromEveryKindOfInput(RuntimeExecutionMode mode) throws Exception {
        String tooLong = "x".repeat(3 << 20) + "\n";
        String plain = write("plain", (events(0, 30_000) + tooLong + events(30_000, 40_000)).getBytes(UTF_8));
        String gzip = write("gzip", Archives.gzip(events(40_000, 50_000), "", events(50_000, 50_010)));
        String zstd = write("zstd", Archives.zstd(events(50_010, 70_020), events(70_020, 70_030)));
        String windows = write(
                "windows",
                ("\uFEFF" + events(70_030, 70_040).replace("\n", "\r\n \r\n").strip()).getBytes(UTF_8));
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Process writer = new ProcessBuilder(
                        "cp", write("piped", Archives.gzip(events(70_040, 70_050))), pipe.toString())
                .start();
        InputStream standardInput = System.in;
        System.setIn(new ByteArrayInputStream(Archives.zstd(events(70_050, 70_060))));
        try {
            List<String> seen =
                    run(source(plain, gzip, zstd, windows, write("empty", new byte[0]), pipe.toString(), "-"), mode);

            List<String> expected =
                    new ArrayList<>(List.of("too_large at " + events(0, 30_000).length()));
            IntStream.range(0, 70_060).forEach(number -> expected.add(Integer.toString(number)));
            assertThat(seen.stream().sorted().toList())
                    .isEqualTo(expected.stream().sorted().toList());
        } finally {
            System.setIn(standardInput);
            writer.destroy();
        }
    }

    @Test
    void progressEndsAtTheSizeOnDisk() throws Exception {
        String plain = write("plain", events(0, 50_000).getBytes(UTF_8));
        String gzip = write("gzip", Archives.gzip(events(0, 1_000)));
        long size = Files.size(Path.of(plain)) + Files.size(Path.of(gzip));
        List<FileRange> files = FileRange.whole(List.of(plain, gzip));
        FieldLayout layout = FieldLayout.of(JOB.lists());
        LongAdder read = new LongAdder();

        for (FileRange part :
                files.stream().flatMap(file -> file.divide(3).stream()).toList()) {
            try (InputReading reading = part.open(
                    new RecordParser(JOB, layout), new EventBatch(layout.names().size()), read::add)) {
                for (boolean more = true; more; ) {
                    more = reading.readSome(batch -> {});
                }
            }
        }

        assertThat(FileRange.diskBytes(files)).hasValue(size);
        assertThat(read.sum()).isEqualTo(size);
        assertThat(FileRange.diskBytes(FileRange.whole(List.of(plain, "-")))).isEmpty();
    }

    @Test
    void aCutArchiveStopsTheJob() throws IOException {
        String path = write("cut", Arrays.copyOf(Archives.gzip(events(0, 50_000)), 50_000));

        assertThatThrownBy(() -> run(source(path), RuntimeExecutionMode.STREAMING))
                .rootCause()
                .isInstanceOf(StopException.class)
                .hasMessage("cannot read " + path + ": the archive is cut short");
    }

    @Test
    void noCutInsideAMemberPassesForTheEnd() throws IOException {
        String first = events(0, 5);
        String second = events(5, 9);
        Map<Integer, byte[]> byFirstMembersEnd = Map.of(
                Archives.gzip(first).length, Archives.gzip(first, second),
                Archives.zstd(first).length, Archives.zstd(first, second));
        for (Map.Entry<Integer, byte[]> archive : byFirstMembersEnd.entrySet()) {
            for (int length = 4; length < archive.getValue().length; length++) {
                String path = write("cut", Arrays.copyOf(archive.getValue(), length));
                if (length != archive.getKey()) {
                    assertThatThrownBy(() -> FileRecords.first(path, 100), "cut at %d", length)
                            .isInstanceOf(StopException.class);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE"})
    void namesUtf16(String charset) throws IOException {
        assertRefused(write("log", events(0, 3).getBytes(Charset.forName(charset))), "UTF-16");
    }

    @Test
    void saysWhyAPathCannotBeRead() throws IOException {
        assertRefused(folder.resolve("absent").toString(), "no such file");
        assertRefused(folder.toString(), "it is a folder");

        assertRefused(write("log.xz", new byte[] {(byte) 0xFD, '7', 'z', 'X', 'Z', 0, 0}), "xz -dc");
        assertThatThrownBy(() -> FileRange.whole(List.of("-", "-"))).hasMessageContaining("named twice");
    }

    @Test
    void samplesTheFirstRecords() throws IOException {
        assertThat(FileRecords.first(write("log", Archives.gzip("a\r\n\nb\nc\n")), 2))
                .map(bytes -> new String(bytes, UTF_8))
                .containsExactly("a", "b");
    }

    private static void assertRefused(String path, String cause) {
        assertThatThrownBy(() -> FileRange.whole(List.of(path)))
                .isInstanceOf(StopException.class)
                .hasMessageContaining(path)
                .hasMessageContaining(cause);
    }

    private static String events(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "{\"n\":" + n + "}\n").collect(Collectors.joining());
    }

    private String write(String name, byte[] bytes) throws IOException {
        return Files.write(folder.resolve(name), bytes).toString();
    }

    private static FiniteEvents source(String... paths) {
        return new FiniteEvents(JOB, FieldLayout.of(JOB.lists()), FileRange.whole(List.of(paths)));
    }

    private static List<String> run(FiniteEvents source, RuntimeExecutionMode mode) throws Exception {
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(
                3, new Configuration().set(RestOptions.BIND_ADDRESS, "127.0.0.1"));
        flink.setRuntimeMode(mode).getConfig().enableObjectReuse();
        return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "files", WireTypes.EVENTS)
                .flatMap(FileEventsTest::describe, Types.STRING)
                .executeAndCollect(100_000);
    }

    private static void describe(EventBatch batch, Collector<String> out) {
        for (int event = 0; event < batch.size(); event++) {
            out.collect(batch.column(0).text(batch.column(0).first(event)));
        }
        for (int rejection = 0; rejection < batch.rejected(); rejection++) {
            out.collect(batch.rejectedReason(rejection) + " at " + batch.rejectedOffset(rejection));
        }
    }
}
