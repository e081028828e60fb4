package io.toplog.job.embedded;

import static java.util.Objects.requireNonNull;

import io.toplog.core.StopException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.slf4j.LoggerFactory;

/**
 * Where an embedded run keeps its state. Each start writes into a numbered folder of its own, so the newest state is
 * found without trusting a clock, and the state that it resumed from stays whole until it has made its own. State
 * holds addresses, so these folders are for their owner alone.
 */
public final class StateFolder implements AutoCloseable {

    private static final String START = "start-";
    private static final Pattern START_NAME = Pattern.compile(START + "\\d{1,18}");
    private static final String CHECKPOINT = "chk-";
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    /** One start of the job: what it resumes from, and where it writes. */
    public record StartFolder(Optional<Path> resume, Path folder) {

        /** Deletes what this start resumed from if it has state of its own by now. False while that is still to do. */
        public boolean deleteOutdated() {
            if (resume.isEmpty()) {
                return true;
            }
            try {
                if (newestIn(folder).isEmpty()) {
                    return false;
                }
            } catch (IOException | UncheckedIOException changedByFlinkMeanwhile) {
                return false;
            }
            try {
                for (Path start : starts(requireNonNull(folder.getParent()))) {
                    if (!start.endsWith(name(folder))) {
                        delete(start);
                    }
                }
            } catch (IOException e) {
                warn("cannot look for old state beside", folder, e);
            }
            return true;
        }
    }

    private final Path root;
    private final FileChannel lock;

    private StateFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Takes the folder for this process alone. The system lets go of it however the process ends. */
    public static StateFolder lock(Path folder) throws IOException {
        FileChannel lock;
        try {
            Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
            lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw StopException.of("cannot keep state in " + folder + ": name a writable folder with --state", e);
        }
        if (!tryLock(lock)) {
            lock.close();
            throw StopException.of("another run is using the state in " + folder + ": stop it, or give --state");
        }
        return new StateFolder(folder.toAbsolutePath(), lock);
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    /** Finds the newest complete state, and deletes every other start's. */
    public StartFolder nextStart() throws IOException {
        List<Path> newestFirst = starts(root);
        Optional<Path> resume = Optional.empty();
        for (Path start : newestFirst) {
            Optional<Path> found = resume.isPresent() ? Optional.empty() : newestIn(start);
            if (found.isPresent()) {
                resume = found;
                // The folder itself may be shared on purpose, but what an earlier release left in it is ours.
                makePrivate(start);
            } else {
                delete(start);
            }
        }
        long last = newestFirst.isEmpty() ? 0 : number(newestFirst.get(0), START);
        Path folder = root.resolve(START + (last + 1));
        return new StartFolder(resume, Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE)));
    }

    private static void makePrivate(Path start) {
        try {
            Files.setPosixFilePermissions(start, PRIVATE);
        } catch (IOException e) {
            warn("others may be able to read the state in", start, e);
        }
    }

    private static void delete(Path start) {
        try {
            FileUtils.deleteDirectory(start.toFile());
        } catch (IOException e) {
            warn("cannot delete the old state in", start, e);
        }
    }

    /** State may belong to another user of its group, or lie on a file system without modes. That must stop no job. */
    private static void warn(String what, Path path, IOException cause) {
        LoggerFactory.getLogger(StateFolder.class).warn("{} {}: {}", what, path, cause.toString());
    }

    /** The same for each run that holds this lock, and for no other: not for a copy of the folder, nor on another machine. */
    public String identity() throws IOException {
        BasicFileAttributes file = Files.readAttributes(root.resolve("lock"), BasicFileAttributes.class);
        return root + " " + file.fileKey() + " " + file.lastModifiedTime();
    }

    /** The state that the next start would resume from. This changes nothing, and needs no lock. */
    public static Optional<Path> newest(Path root) throws IOException {
        // A running job deletes each checkpoint once it has the next, so one look can miss both.
        Optional<Path> before = look(root);
        for (Optional<Path> now = look(root); !now.equals(before); now = look(root)) {
            before = now;
        }
        return before;
    }

    private static Optional<Path> look(Path root) throws IOException {
        while (true) {
            try {
                for (Path start : Files.isDirectory(root) ? starts(root) : List.<Path>of()) {
                    Optional<Path> found = newestIn(start);
                    if (found.isPresent()) {
                        return found;
                    }
                }
                return Optional.empty();
            } catch (NoSuchFileException | UncheckedIOException e) {
                if (e instanceof UncheckedIOException wrapped && !(wrapped.getCause() instanceof NoSuchFileException)) {
                    throw wrapped.getCause();
                }
            }
        }
    }

    /** Newest first. */
    private static List<Path> starts(Path root) throws IOException {
        try (Stream<Path> entries = Files.list(root)) {
            return entries.filter(entry -> START_NAME.matcher(name(entry)).matches())
                    .sorted(Comparator.comparingLong(entry -> -number(entry, START)))
                    .toList();
        }
    }

    /** Flink writes {@code _metadata} last and atomically. A savepoint ends a start, so it is newer than any checkpoint. */
    private static Optional<Path> newestIn(Path start) throws IOException {
        try (Stream<Path> found = Files.find(start, 3, (file, attributes) -> file.endsWith("_metadata"))) {
            return found.map(Path::getParent)
                    .max(Comparator.comparingLong(
                            state -> name(state).startsWith(CHECKPOINT) ? number(state, CHECKPOINT) : Long.MAX_VALUE));
        }
    }

    private static long number(Path folder, String prefix) {
        return Long.parseLong(name(folder).substring(prefix.length()));
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
