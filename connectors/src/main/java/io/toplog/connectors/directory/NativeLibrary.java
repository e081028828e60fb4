package io.toplog.connectors.directory;

import io.toplog.core.StopException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite, which its driver must first unpack into a file. Left to itself, the driver deletes that file when the
 * JVM ends, so each process that is killed would leave a megabyte for good. Here it goes as soon as it is loaded.
 */
final class NativeLibrary {

    private static boolean loaded;

    private NativeLibrary() {}

    /** {@code spare} is tried if the temporary folder is full, or is mounted without the right to run programs. */
    static synchronized void load(Path spare) {
        if (loaded) {
            return;
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        Exception failure = null;
        for (Path place : List.of(temporary, spare)) {
            try {
                loadIn(Files.createTempDirectory(place, "toplog-sqlite-"));
                loaded = true;
                return;
            } catch (Exception e) {
                failure = e;
            }
        }
        throw StopException.of(
                "cannot load SQLite from " + temporary
                        + ": name a folder that has room and may hold programs with TMPDIR",
                failure);
    }

    private static void loadIn(Path folder) throws Exception {
        try {
            System.setProperty("org.sqlite.tmpdir", folder.toString());
            SQLiteJDBCLoader.initialize();
        } finally {
            delete(folder);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
            Files.delete(folder);
        } catch (IOException stillInUse) {
            // NFS keeps a file that is loaded. The driver deletes it when the JVM ends.
        }
    }
}
