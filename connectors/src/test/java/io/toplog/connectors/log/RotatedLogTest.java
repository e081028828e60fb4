package io.toplog.connectors.log;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.file.FileRange;
import io.toplog.core.result.Hit;
import io.toplog.core.time.Interval;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.NewestLines;
import io.toplog.history.explore.ReadProgress;
import io.toplog.history.question.Narrowing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rotates a served log in each of logrotate's ways, and after every single step expects each line that was written once. */
class RotatedLogTest {
    private static final Job JOB =
            JobFile.parse("aggs: {top: {topk: {field: n}}}", new Options(Map.of(), true, true, List.of()));

    @TempDir
    Path folder;

    private final List<String> expected = new ArrayList<>();
    private int written;
    private Explorer explorer;

    @ParameterizedTest
    @CsvSource({"1,false,false", "2,true,false", "3,false,true", "4,true,true"})
    void eachLineCountsOnceAtEveryStep(long seed, boolean copies, boolean dated)
            throws IOException, InterruptedException {
        Random random = new Random(seed);
        Path log = folder.resolve("access.log");
        Files.write(folder.resolve(dated ? "access.log-20251231" : "access.log.1"), lines(200));
        Files.write(folder.resolve("error.log"), lines(5));
        append(log, 3);
        serve(log);
        for (int day = 1; day <= 6; day++) {
            boolean watched = day != 3 && day != 4;
            for (int age = day; age >= 1 && !dated; age--) {
                for (String ending : List.of("", ".gz")) {
                    Path old = folder.resolve("access.log." + age + ending);
                    if (Files.exists(old)) {
                        Files.move(old, folder.resolve("access.log." + (age + 1) + ending));
                        check(watched);
                    }
                }
            }
            Path rotated = folder.resolve(dated ? "access.log-2026010" + day : "access.log.1");
            if (copies) {
                writeInHalves(rotated, Files.readAllBytes(log), watched);
                Files.write(log, new byte[0]);
            } else {
                Files.move(log, rotated);
                check(watched);
                append(rotated, 2);
            }
            check(watched);
            append(log, random.nextBoolean() ? 2 : 300);
            check(watched);
            if (day != 2) {
                writeInHalves(Path.of(rotated + ".gz"), packed(rotated), watched);
                Files.delete(rotated);
                check(watched);
            }
        }
    }

    @Test
    void aRotatedFileThatIsNamedAloneStaysAlone() throws IOException, InterruptedException {
        Path log = Files.write(folder.resolve("access.log"), lines(3));
        Path rotated = folder.resolve("access.log.1");
        append(rotated, 5);
        serve(rotated);
        Files.write(folder.resolve("access.log.2.gz"), packed(rotated));
        Files.write(log, lines(3), APPEND);
        Files.move(log, rotated, StandardCopyOption.REPLACE_EXISTING);
        Files.write(log, lines(4));
        check(true);
    }

    @Test
    void anArchiveWithTheDateInsideItsNameKeepsItsLines() throws IOException, InterruptedException {
        Path log = folder.resolve("access.log");
        append(log, 5);
        serve(log);
        Files.write(folder.resolve("access-2026-01-15T10-00-00.000.log.gz"), packed(log));
        Files.delete(log);
        append(log, 2);
        check(true);
    }

    @Test
    void twoServersWithEqualLinesBothCount() throws IOException, InterruptedException {
        Path one = folder.resolve("web1.log");
        append(one, 4);
        expected.addAll(List.copyOf(expected));
        serve(one, Files.copy(one, folder.resolve("web2.log")));
    }

    @Test
    void aWriterThatDoesNotAppendLosesNoFileToItsZeros() throws IOException, InterruptedException {
        Path log = folder.resolve("access.log");
        append(log, 300);
        serve(log);
        for (int day = 1; day <= 3; day++) {
            Files.copy(log, folder.resolve("access.log-2026010" + day));
            Files.write(log, new byte[(int) Files.size(log)]);
            append(log, 300);
            check(true);
        }
    }

    @Test
    void anOlderCopyDoesNotStandInForALongerArchive() throws IOException, InterruptedException {
        Path log = folder.resolve("access.log");
        append(log, 200);
        Files.copy(log, folder.resolve("access.log.bak"));
        append(log, 20);
        serve(log);
        Files.write(folder.resolve("access.log.1.gz"), packed(log));
        Files.delete(log);
        append(log, 3);
        check(true);
    }

    private void serve(Path... files) throws IOException, InterruptedException {
        FileLog log = FileLog.served(
                JOB, FileRange.whole(Stream.of(files).map(Path::toString).toList()));
        explorer = new Explorer(JOB, log, () -> UnwantedValues.NONE, Explorer.Use.SERVING);
        check(true);
    }

    private void check(boolean watched) throws InterruptedException {
        if (watched) {
            NewestLines all = new NewestLines.Finder(explorer, Narrowing.none(JOB))
                    .next(Interval.ALWAYS, 10_000, 0, new ReadProgress((progress, ahead) -> {}));
            assertThat(all.hits().stream().map(Hit::shown).sorted().toList())
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    private void writeInHalves(Path file, byte[] bytes, boolean watched) throws IOException, InterruptedException {
        for (int length : new int[] {0, 1, bytes.length / 2, bytes.length}) {
            Files.write(file, Arrays.copyOf(bytes, length));
            check(watched);
        }
    }

    private static byte[] packed(Path file) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            Files.copy(file, out);
        }
        return bytes.toByteArray();
    }

    private void append(Path file, int count) throws IOException {
        List<String> lines = lines(count);
        Files.write(file, lines, StandardOpenOption.CREATE, APPEND);
        expected.addAll(lines);
    }

    private List<String> lines(int count) {
        return Stream.generate(() -> "{\"@timestamp\":\"2026-01-15T10:00:00Z\",\"n\":" + written++ + "}")
                .limit(count)
                .toList();
    }
}
