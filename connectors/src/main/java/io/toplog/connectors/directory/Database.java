package io.toplog.connectors.directory;

import io.toplog.config.Job;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/** Runs transactions on a job's database, for any number of threads. Every wait ends at an interrupt. */
final class Database implements AutoCloseable {

    private static final int MOST_IDLE_SESSIONS = 4;
    private static final Duration FIRST_WARNING = Duration.ofSeconds(5);
    private static final Duration WARN_EVERY = Duration.ofSeconds(30);

    /** Who uses it, and how long they wait for another process's lock. */
    enum Use {
        READER(Duration.ofSeconds(30)),
        IMPORT(Duration.ofMinutes(5)),
        /** It also waits for a full disk to get room. */
        STREAM(Duration.ofNanos(Long.MAX_VALUE));

        private final Duration patience;

        Use(Duration patience) {
            this.patience = patience;
        }
    }

    /** It may be run again, so it has no effect outside the database. */
    @FunctionalInterface
    interface Work<T> {
        T in(Session session) throws SQLException;
    }

    final DatabaseFile file;
    final LongAdder retries = new LongAdder();
    private final Use use;
    private final Deque<Session> idle = new ArrayDeque<>();
    private boolean closed;

    Database(Job job, Use use) {
        file = new DatabaseFile(job.folder().orElseThrow());
        this.use = use;
    }

    /** Sees the database at one moment, and keeps no writer waiting. */
    <T> T read(Work<T> work) throws InterruptedException {
        return transaction("BEGIN", work);
    }

    /** All or nothing of it happens, and it is on the disk when this returns. */
    <T> T write(Work<T> work) throws InterruptedException {
        return transaction("BEGIN IMMEDIATE", work);
    }

    private <T> T transaction(String begin, Work<T> work) throws InterruptedException {
        return persist(session -> {
            session.change(begin);
            T result = work.in(session);
            session.change("COMMIT");
            return result;
        });
    }

    /** Repeats the work until it succeeds, fails for good, or has been in vain for too long. */
    <T> T persist(Work<T> work) throws InterruptedException {
        long began = System.nanoTime();
        long nextWarning = FIRST_WARNING.toNanos();
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                return attempt(work);
            } catch (IOException | SQLException e) {
                boolean busy = is(e, SQLiteErrorCode.SQLITE_BUSY) || is(e, SQLiteErrorCode.SQLITE_PROTOCOL);
                boolean full = !busy && (is(e, SQLiteErrorCode.SQLITE_FULL) || file.isDiskFull());
                if (e instanceof IOException refusal && !full) {
                    throw file.unusable(refusal);
                }
                String trouble =
                        busy ? "is locked by another process" : full ? "has no room: its disk is full" : trouble(e);
                long waited = System.nanoTime() - began;
                if (!(busy || (full && use == Use.STREAM)) || waited > use.patience.toNanos()) {
                    throw file.stop(trouble, null);
                }
                if (waited > nextWarning) {
                    LoggerFactory.getLogger(Database.class).warn("{}; trying again", file.describe(trouble));
                    nextWarning = waited + WARN_EVERY.toNanos();
                }
                retries.increment();
                Thread.sleep(full ? 1_000 : ThreadLocalRandom.current().nextLong(1, 10));
            }
        }
    }

    private static boolean is(Exception failure, SQLiteErrorCode code) {
        return failure instanceof SQLException sql && (sql.getErrorCode() & 0xff) == code.code;
    }

    private static String trouble(Exception failure) {
        if (is(failure, SQLiteErrorCode.SQLITE_CORRUPT) || is(failure, SQLiteErrorCode.SQLITE_NOTADB)) {
            return "is damaged: restore it from a backup, or move that folder away to start afresh";
        } else if (is(failure, SQLiteErrorCode.SQLITE_CANTOPEN) || is(failure, SQLiteErrorCode.SQLITE_READONLY)) {
            return "cannot be opened: even to read it, a user must be able to write to that folder and its files";
        }
        return "cannot be used: " + failure.getMessage();
    }

    /** A session that has failed is closed, which ends its transaction whatever state that is in. */
    private <T> T attempt(Work<T> work) throws IOException, SQLException {
        Session session = borrow();
        boolean kept = false;
        try {
            T result = work.in(session);
            kept = keep(session);
            return result;
        } finally {
            if (!kept) {
                session.close();
            }
        }
    }

    /** A dashboard may outlive the file, as when someone deletes the folder and starts the job anew. */
    private Session borrow() throws IOException, SQLException {
        Object key = file.key(use != Use.READER);
        for (Session session = take(); session != null; session = take()) {
            if (session.fileKey.equals(key)) {
                return session;
            }
            session.close();
        }
        return file.open(key, use != Use.READER);
    }

    private synchronized @Nullable Session take() {
        return idle.poll();
    }

    private synchronized boolean keep(Session session) {
        return !closed && idle.size() < MOST_IDLE_SESSIONS && idle.offerFirst(session);
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(Session::close);
        idle.clear();
    }
}
