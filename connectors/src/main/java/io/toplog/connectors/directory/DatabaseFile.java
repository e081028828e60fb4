package io.toplog.connectors.directory;

import io.toplog.core.StopException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file in a job's folder: how it is made, and its format. */
record DatabaseFile(Path folder) {

    private static final int FORMAT = 1;

    /** With less room than this, a disk is taken to be full. */
    private static final long LEAST_ROOM = 256 << 10;

    /**
     * A result's bytes are apart from its entry, so that a scan reads few pages. The last two indexes let a survey find
     * the ends of each series without reading what lies between them.
     */
    private static final String TABLES = """
            CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT NOT NULL, version TEXT NOT NULL);
            CREATE TABLE tagged (note INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
            CREATE TABLE tags (
                note INTEGER NOT NULL REFERENCES tagged ON DELETE CASCADE, position INTEGER NOT NULL, tag TEXT NOT NULL,
                PRIMARY KEY (note, position)) WITHOUT ROWID;
            CREATE INDEX tags_by_tag ON tags (tag);
            CREATE TABLE series (
                series INTEGER PRIMARY KEY, list TEXT NOT NULL, size INTEGER NOT NULL, slide INTEGER NOT NULL,
                meaning TEXT NOT NULL, run INTEGER NOT NULL, UNIQUE (list, size, slide, meaning, run));
            CREATE TABLE entries (
                entry INTEGER PRIMARY KEY, list TEXT NOT NULL, size INTEGER NOT NULL, slide INTEGER NOT NULL,
                start INTEGER NOT NULL, id TEXT NOT NULL, series INTEGER NOT NULL, kind TEXT NOT NULL,
                number INTEGER NOT NULL, partial INTEGER NOT NULL, total INTEGER NOT NULL, written INTEGER NOT NULL,
                shown INTEGER NOT NULL, buckets INTEGER NOT NULL, version INTEGER NOT NULL);
            CREATE TABLE results (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, bytes BLOB NOT NULL);
            CREATE INDEX entries_by_slot ON entries (list, size, slide, start);
            CREATE INDEX entries_by_kind ON entries (series, partial, kind, start);
            CREATE INDEX entries_by_write ON entries (series, written);
            """;

    Path path() {
        return folder.resolve("results.db");
    }

    /** What tells the file from another that takes its place. A writer makes it if it is absent. */
    Object key(boolean writes) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(path(), BasicFileAttributes.class).fileKey(), path());
        } catch (NoSuchFileException e) {
            if (!writes) {
                throw absent();
            }
            create();
            return Objects.requireNonNullElse(
                    Files.readAttributes(path(), BasicFileAttributes.class).fileKey(), path());
        }
    }

    /** SQLite gives the files beside this one the same mode. */
    private void create() throws IOException {
        // Closing a file drops the whole process's locks on it, so no other thread may have opened it by then.
        synchronized (DatabaseFile.class) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try {
                Files.createFile(
                        path(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } catch (FileAlreadyExistsException madeByAnother) {
                // Either will do.
            }
        }
    }

    Session open(Object key, boolean writes) throws SQLException {
        NativeLibrary.load(folder);
        Session session;
        synchronized (DatabaseFile.class) {
            session = new Session(path(), key);
        }
        try {
            session.script("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"
                    + " PRAGMA journal_size_limit = 4194304; PRAGMA query_only = " + !writes);
            if (!hasTables(session)) {
                if (!writes) {
                    throw absent();
                }
                session.script("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
                session.script(hasTables(session) ? "COMMIT" : TABLES + "PRAGMA user_version = " + FORMAT + "; COMMIT");
            }
            return session;
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private boolean hasTables(Session session) throws SQLException {
        long format = session.number("PRAGMA user_version").orElseThrow();
        if (format > FORMAT) {
            throw stop("has format " + format + ", which needs a newer toplog", null);
        }
        return format == FORMAT;
    }

    /** Fails unless this user could write the file, or make it. */
    void checkRights() {
        Path nearest = path();
        while (!Files.exists(nearest)) {
            nearest = Objects.requireNonNull(nearest.getParent());
        }
        if (!nearest.equals(path()) && !Files.isDirectory(nearest)) {
            throw stop("cannot be made, as " + nearest + " is not a folder", null);
        }
        if (!Files.isWritable(nearest)) {
            throw stop(
                    "cannot be written, as this user may not write to " + nearest
                            + ": run as its owner, or name another sink.directory",
                    null);
        }
    }

    boolean isDiskFull() {
        return Files.exists(folder) && folder.toFile().getUsableSpace() < LEAST_ROOM;
    }

    private StopException absent() {
        return StopException.of("there is no store in " + folder
                + " yet: start toplog run with this job file, or check its name and sink.directory");
    }

    StopException unusable(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return stop("is for its owner alone: run as the user that the job runs as", null);
        }
        return stop(
                "cannot be used: "
                        + (cause instanceof FileSystemException refusal && refusal.getReason() != null
                                ? refusal.getReason()
                                : cause.toString()),
                null);
    }

    String describe(String predicate) {
        return "the store in " + folder + " " + predicate;
    }

    StopException stop(String predicate, @Nullable Throwable cause) {
        return StopException.of(describe(predicate), cause);
    }
}
