package io.toplog.job.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.finite.InputReading;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.formats.RecordParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run counts each file that it was given once, whatever its names are, and become. */
final class RotatedFilesTest {

    private static final Job JOB = JobFile.parse(
            "{aggs: {top: {topk: {field: ip}, aggs: {line: {top_hits: {size: 1, sort: n, _source: true}}}}}}",
            new Options(Map.of(), true, true, List.of()));
    private static final Plan PLAN = new Plan(JOB, Bounds.EVERYTHING, 0, false);

    @TempDir
    Path folder;

    private static byte[] lines(String ip, int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "{\"ip\":\"" + ip + "\",\"n\":" + n + "}\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    private static byte[] gzip(byte[] text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        return packed.toByteArray();
    }

    private Path write(String name, byte[] bytes) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), bytes);
    }

    private List<FileRange> named(String... names) {
        return FileRange.whole(Stream.of(names).map(name -> folder + "/" + name).toList());
    }

    /** Each key with its count, once its hit has proved to be one of its own lines. */
    private static List<String> count(List<FileRange> files) throws Exception {
        List<Result> results = new ArrayList<>();
        try (ThreadedCount count = new ThreadedCount(PLAN, 2)) {
            count.read(files);
            count.results(RankOutput.of(results::add));
        }
        List<String> counts = new ArrayList<>();
        for (Body.Bucket bucket : ((Body.Ranking) results.get(0).body()).buckets()) {
            String key = bucket.key().parts().get(0);
            assertThat(((Body.Hits) bucket.aggs().get("line").measured())
                            .hits()
                            .get(0)
                            .sourceTexts())
                    .anyMatch(text -> text.contains(key));
            counts.add(key + "=" + bucket.docCount());
        }
        return counts;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followsFilesThatAreRotatedAfterTheyWereNamed(boolean copyTruncate) throws Exception {
        Path log = write("log", lines("NEW", 50_000));
        write("log.1.gz", gzip(lines("OLD", 7)));
        write("quiet", new byte[0]);
        List<FileRange> files = named("log", "log.1.gz", "quiet");

        Files.move(folder.resolve("log.1.gz"), folder.resolve("log.2.gz"));
        write("log.1.gz", gzip(lines("XXX", 9)));
        write("quiet", lines("XXX", 9));
        if (copyTruncate) {
            Files.copy(log, folder.resolve("log.1"));
        } else {
            Files.move(log, folder.resolve("log.1"));
        }
        write("log", lines("XXX", 60_000));

        assertThat(count(files)).containsExactly("NEW=50000", "OLD=7");
    }

    @Test
    void failsIfTheBytesAreGone() throws Exception {
        write("log", lines("NEW", 50_000));
        List<FileRange> files = named("log");
        write("log", lines("XXX", 60_000));

        assertThatThrownBy(() -> count(files)).hasMessageContaining("rotated or rewritten during the run");
    }

    @Test
    void failsIfAFileIsEmptiedAndGrowsBackWhileItIsOpen() throws Exception {
        write("log", lines("NEW", 30_000));
        EventBatch batch = new EventBatch(PLAN.layout().names().size());
        try (InputReading reading =
                named("log").get(0).open(new RecordParser(JOB, PLAN.layout()), batch, bytes -> {})) {
            assertThat(reading.readSome(events -> {})).isTrue();
            write("log", lines("XXX", 40_000));

            assertThatThrownBy(() -> {
                        for (boolean more = true; more; ) {
                            more = reading.readSome(events -> {});
                        }
                    })
                    .hasMessageContaining("rotated or rewritten during the run");
        }
    }

    @Test
    void countsAFileOnceUnderAllItsNames() throws Exception {
        Path log = write("log", lines("A", 5));
        Files.createSymbolicLink(folder.resolve("soft"), log);
        Files.createLink(folder.resolve("hard"), log);
        write("log.gz", gzip(lines("A", 5)));

        assertThat(count(named("log.gz", "soft", "log", "./log", "hard"))).containsExactly("A=5");
    }

    @Test
    void countsTheLongerOfAFileAndItsArchive() throws Exception {
        byte[] packed = gzip(lines("A", 50_000));
        write("packing", lines("A", 50_000));
        write("packing.gz", Arrays.copyOf(packed, packed.length / 2));
        write("unpacking", lines("B", 3));
        write("unpacking.gz", gzip(lines("B", 8)));

        assertThat(count(named("packing", "packing.gz", "unpacking", "unpacking.gz")))
                .containsExactly("A=50000", "B=8");
    }

    @Test
    void addsOtherFilesEvenIfTheirLinesAreEqual() throws Exception {
        write("web1/log", lines("A", 5));
        write("web2/log", lines("A", 5));
        write("web3/log.gz", gzip(lines("A", 5)));
        write("web1/log.gz", gzip(lines("B", 2)));

        assertThat(count(named("web1/log", "web2/log", "web3/log.gz", "web1/log.gz")))
                .containsExactly("A=15", "B=2");
    }

    @Test
    void leavesOutARotatedCopyOfTheBeginningOfAnotherFile() throws Exception {
        write("a.log", lines("A", 9_000));
        write("a.log.1", lines("A", 3));
        write("a.log.2.gz", gzip(lines("A", 5_000)));
        write("b.log", lines("B", 1));
        write("b.log.1", lines("C", 7));
        write("b.log.bak", lines("C", 4));
        write("c.log", lines("B", 1));

        assertThat(count(named("a.log.2.gz", "a.log.1", "a.log", "b.log.bak", "b.log.1", "b.log", "c.log")))
                .containsExactly("A=9000", "C=7", "B=2");
    }
}
