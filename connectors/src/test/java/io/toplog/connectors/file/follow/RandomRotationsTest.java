package io.toplog.connectors.file.follow;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Servers write, logrotate rotates, and a job reads, crashes and resumes, with their steps in random order, on real
 * files. Every line must be counted once, but for those that copytruncate destroys, which count once at most.
 */
final class RandomRotationsTest {

    private interface Action {
        void run() throws IOException;
    }

    @TempDir
    Path folder;

    private Random random = new Random(0);
    private Follower job = new Follower("");
    private final List<String> written = new ArrayList<>();
    private final Set<String> destroyed = new HashSet<>();
    private final List<Follower.Saved> checkpoints = new ArrayList<>();
    private boolean csv;
    private int lookOneIn;

    /** The further ones have files that begin alike for long, and an archive of one byte. */
    static IntStream seeds() {
        return IntStream.concat(
                IntStream.range(0, Integer.getInteger("toplog.seeds", 25)), IntStream.of(64, 66, 86, 151, 244, 264));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyLineCountsOnce(int seed) throws IOException {
        random = new Random(7919L * seed);
        csv = random.nextBoolean();
        lookOneIn = List.of(1, 3, 40).get(random.nextInt(3));
        List<Server> servers = List.of(new Server("a.log"), new Server("b.log"));
        String glob = random.nextBoolean() ? "*" : "";
        job = new Follower(
                csv ? "format: {type: csv}" : "format: {type: json}",
                folder.resolve("a.log" + glob),
                folder.resolve("[b].log" + glob));
        try {
            job.files.look();
            checkpoints.add(job.save());
            for (int turn = 0; turn < 250; turn++) {
                job.now += random.nextInt(20) == 0 ? 70_000 : 1 + random.nextInt(500);
                servers.get(random.nextInt(2)).act();
                follow();
            }
            for (Server server : servers) {
                server.finish();
            }
            job.catchUp();
            job.now += 2 * ListedFile.QUIET_MILLIS;
            job.catchUp();
        } finally {
            job.close();
        }

        Map<String, Integer> excess = new TreeMap<>();
        job.counted.forEach(line -> excess.merge(line, 1, Integer::sum));
        written.forEach(line -> excess.merge(line, -1, Integer::sum));
        excess.entrySet()
                .removeIf(line -> line.getValue() == 0 || (line.getValue() == -1 && destroyed.contains(line.getKey())));
        assertThat(excess).as("counted, less written").isEmpty();
        assertThat(job.rejected).isZero();
    }

    private void follow() throws IOException {
        if (random.nextInt(lookOneIn) == 0) {
            job.files.look();
        }
        for (int steps = random.nextInt(3); steps > 0; steps--) {
            job.step();
        }
        switch (random.nextInt(25)) {
            case 0, 1 -> checkpoints.add(job.save());
            case 2 -> {
                checkpoints
                        .subList(1 + random.nextInt(checkpoints.size()), checkpoints.size())
                        .clear();
                job.restart(checkpoints.get(checkpoints.size() - 1));
            }
            default -> {}
        }
    }

    /** One log, with its writer and its rotation. */
    private final class Server {

        private final Path live;
        private final boolean dated = random.nextBoolean();
        private final Deque<Action> rotation = new ArrayDeque<>();
        private final List<Path> rotated = new ArrayList<>();
        private Path writing;
        private String restOfLine = "";
        private boolean copied;
        private int rotations;

        Server(String name) throws IOException {
            live = folder.resolve(name);
            writing = live;
            begin();
        }

        void act() throws IOException {
            if (random.nextInt(3) == 0) {
                write();
            } else if (!rotation.isEmpty()) {
                rotation.remove().run();
            } else if (random.nextInt(3) == 0) {
                plan();
            }
        }

        void finish() throws IOException {
            while (!rotation.isEmpty()) {
                rotation.remove().run();
            }
            endLine();
        }

        /** All files begin alike, at times for longer than the lines by which a file is first told. */
        private void begin() throws IOException {
            writing = live;
            int equal = List.of(0, 1, 3, 40).get(random.nextInt(4));
            written.addAll(Collections.nCopies(equal, "same"));
            append((csv ? "n,other\n" : "") + line("same").repeat(equal) + (equal > 0 ? newLine() : ""));
        }

        private String line(String value) {
            return csv ? value + ",x\r\n" : "{\"n\":\"" + value + "\"}\n";
        }

        private String newLine() {
            String value = "line" + written.size();
            written.add(value);
            if (copied) {
                destroyed.add(value);
            }
            return line(value);
        }

        private void write() throws IOException {
            StringBuilder text = new StringBuilder(restOfLine);
            for (int lines = 1 + random.nextInt(random.nextBoolean() ? 3 : 60); lines > 0; lines--) {
                text.append(newLine());
            }
            int cut = copied || !writing.equals(live) || random.nextBoolean()
                    ? text.length()
                    : text.length() - random.nextInt(6);
            restOfLine = text.substring(cut);
            append(text.substring(0, cut));
        }

        private void endLine() throws IOException {
            append(restOfLine);
            restOfLine = "";
        }

        private void append(String text) throws IOException {
            touch(Files.writeString(writing, text, CREATE, APPEND));
        }

        /** The system's own times are too coarse for steps as quick as these. */
        private void touch(Path file) throws IOException {
            Files.setLastModifiedTime(file, FileTime.fromMillis(++job.now));
        }

        private void plan() {
            if (random.nextInt(6) == 0) {
                Path away = folder.resolve("away" + live.getFileName());
                rotation.add(() -> {
                    endLine();
                    writing = Files.move(live, away);
                });
                rotation.add(() -> writing = Files.move(away, live));
                return;
            }
            Path next = Path.of(live + (dated ? "-" + (20260101 + rotations++) : ".1"));
            for (int index = 0; !dated && index < rotated.size(); index++) {
                int shifted = index;
                String name = live + "." + (rotated.size() - index + 1);
                rotation.add(() -> rotated.set(
                        shifted,
                        Files.move(
                                rotated.get(shifted),
                                Path.of(name + (rotated.get(shifted).toString().endsWith(".gz") ? ".gz" : "")))));
            }
            if (random.nextBoolean()) {
                rename(next);
            } else {
                copyAndTruncate(next);
            }
            rotation.add(() -> rotated.add(next));
            if (random.nextInt(3) > 0) {
                pack(next);
            }
        }

        private void rename(Path next) {
            rotation.add(() -> {
                endLine();
                writing = Files.move(live, next);
            });
            rotation.add(() -> touch(Files.createFile(live)));
            rotation.add(() -> {
                if (random.nextBoolean()) {
                    // The old file never gets its last newline.
                    append(newLine().strip());
                }
                begin();
            });
        }

        private void copyAndTruncate(Path next) {
            rotation.add(() -> {
                endLine();
                writeInTwo(next, Files.readAllBytes(live));
                copied = true;
            });
            rotation.add(() -> {
                Files.write(live, new byte[0]);
                copied = false;
                begin();
            });
        }

        /** Deleting frees inodes, which the system hands out again. */
        private void pack(Path plain) {
            Path archive = Path.of(plain + ".gz");
            rotation.add(() -> writeInTwo(archive, Follower.gzip(Files.readAllBytes(plain))));
            rotation.add(() -> {
                Files.delete(plain);
                rotated.set(rotated.size() - 1, archive);
            });
        }

        private void writeInTwo(Path file, byte[] bytes) throws IOException {
            int cut = random.nextInt(bytes.length + 1);
            touch(Files.write(file, Arrays.copyOf(bytes, cut)));
            rotation.addFirst(() -> touch(Files.write(file, Arrays.copyOfRange(bytes, cut, bytes.length), APPEND)));
        }
    }
}
