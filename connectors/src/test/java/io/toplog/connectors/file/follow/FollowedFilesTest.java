package io.toplog.connectors.file.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.connectors.file.LogNames;
import io.toplog.core.event.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class FollowedFilesTest {

    @TempDir
    Path folder;

    private Path write(String name, String... values) throws IOException {
        return Files.writeString(folder.resolve(name), text(values), CREATE, APPEND);
    }

    private static String text(String... values) {
        return Stream.of(values)
                .map(value -> "{\"n\":\"" + value + "\",\"@timestamp\":" + Follower.START + "}\n")
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource({
        "a.log.1,a.log",
        "a.log.12.gz,a.log",
        "a.log-20260115.zst,a.log",
        "a.log.2026-01-15,a.log",
        "a.1.log.gz,a.log",
        "a-2026-01-15T10-00-00.000-size.log.gz,a.log",
        "a.log.old,a.log",
        "web-1.log,web-1.log",
        "10.0.0.1.log,10.0.0.1.log",
        "a.log.ssl,a.log.ssl"
    })
    void rotatedNames(String name, String stem) {
        assertThat(LogNames.stem(name)).isEqualTo(stem);
    }

    @Test
    void aBacklogOfManyLogsIsNeverLate() throws IOException {
        for (int site = 0; site < 40; site++) {
            for (int day = 0; day < 3; day++) {
                long start = Follower.START + Duration.ofDays(20L * day).toMillis();
                String lines = IntStream.range(0, 300)
                        .mapToObj(minute -> "{\"n\":\"a\",\"@timestamp\":" + (start + 60_000L * minute) + "}\n")
                        .collect(Collectors.joining());
                Path file = Files.write(
                        folder.resolve("site" + site + ".log." + (3 - day) + ".gz"),
                        Follower.gzip(lines.getBytes(UTF_8)));
                Files.setLastModifiedTime(file, FileTime.fromMillis(start));
            }
        }
        try (Follower job = new Follower("windows: 1m", folder.resolve("*"))) {
            job.files.look();
            while (job.counted.size() < 30_000) {
                assertThat(job.step()).isTrue();
            }
            assertThat(job.files.watermark())
                    .as("windows close on the way")
                    .isGreaterThan(Follower.START + Duration.ofDays(40).toMillis());
            job.catchUp();
            assertThat(job.counted).hasSize(36_000);
            assertThat(job.late + job.rejected).isZero();
        }
    }

    @Test
    void olderFilesThatNoGlobNamesAreLeftAndMakeTheFirstWindowsPartial() throws IOException {
        write("log.1", "old");
        try (Follower job = new Follower("windows: 1m", write("log", "a"))) {
            assertThat(job.catchUp()).containsExactly("a");
            assertThat(job.missedUntil).isEqualTo(Follower.START);
            Files.write(folder.resolve("log.2.gz"), Follower.gzip(Files.readAllBytes(folder.resolve("log.1"))));
            Files.delete(folder.resolve("log.1"));
            job.restart(job.save());
            assertThat(job.catchUp()).isEmpty();
        }
    }

    @Test
    void aFileThatIsDeletedOrReplacedByALongerOneLosesAndRepeatsNothing() throws IOException {
        Path log = write("log", "a");
        try (Follower job = new Follower("", log, Files.createSymbolicLink(folder.resolve("link"), log))) {
            assertThat(job.catchUp()).containsExactly("a");
            Files.move(write("new", "a", "b"), log, StandardCopyOption.REPLACE_EXISTING);
            assertThat(job.catchUp()).containsExactly("b");
            Files.delete(write("log", "c"));
            assertThat(job.catchUp()).containsExactly("c");
        }
    }

    @Test
    void aCopyInAnotherFolderAndAHoleBeforeTheText() throws IOException {
        Path log = write("log", "a");
        Path old = Files.createDirectory(folder.resolve("old"));
        try (Follower job = new Follower("", log, old.resolve("*"))) {
            assertThat(job.catchUp()).containsExactly("a");
            Files.copy(log, old.resolve("log.1"));
            assertThat(job.catchUp()).isEmpty();
            Files.writeString(log, "\0".repeat(100_000) + text("b"));
            assertThat(job.catchUp()).containsExactly("b");
            Files.write(old.resolve("log.2.gz"), Follower.gzip(Files.readAllBytes(write("log", "c"))));
            Files.writeString(log, "");
            assertThat(job.catchUp()).containsExactly("c");
        }
    }

    @Test
    void whatCannotBeReadIsToldOnceAndHoldsNothingUp() throws IOException {
        Files.writeString(folder.resolve("log.1.bz2"), "BZh91AY&SY");
        try (Follower job = new Follower("", write("log", "a").resolveSibling("log*"))) {
            assertThat(job.catchUp()).containsExactly("a");
            job.catchUp();
            assertThat(job.notices).singleElement().asString().contains("log.1.bz2", "only gzip and zstd");
        }
    }

    @Test
    void aHitIsReadFromItsOwnFileOrNotAtAll() throws IOException {
        Path log = write("log", "a");
        try (Follower job = new Follower("", log)) {
            job.catchUp();
            Origin.File origin = (Origin.File) job.origins.get(0);
            List<String> lines = new ArrayList<>();
            Files.move(log, folder.resolve("log.1"));
            write("log", "b");
            FollowedLines.read(origin, new TreeSet<>(Set.of(0L)), (line, offset) -> lines.add(new String(line, UTF_8)));
            Files.delete(folder.resolve("log.1"));
            FollowedLines.read(origin, new TreeSet<>(Set.of(0L)), (line, offset) -> lines.add(new String(line, UTF_8)));
            assertThat(lines).containsExactly(text("a").strip());
            assertThat(origin.name()).isEqualTo(log.toString());
        }
    }
}
