package io.toplog.connectors.directory;

import io.toplog.core.result.Result;
import io.toplog.core.result.ResultCodec;
import io.toplog.history.store.Change;
import io.toplog.history.store.ResultEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Optional;

/** Reads and changes results, within one transaction. */
record ResultTables(Session session) {

    /** What a change has come to, by the name of the metric that counts such. */
    enum Outcome {
        WRITTEN("documentsWritten"),
        DELETED("documentsDeleted"),
        SUPERSEDED("documentsSuperseded");

        final String metric;

        Outcome(String metric) {
            this.metric = metric;
        }
    }

    private record Row(long number, long version) {}

    private static final String OF_ENTRY = " WHERE list = ? AND size = ? AND slide = ? AND start = ? AND id = ?";

    private static Object[] address(ResultEntry entry) {
        return new Object[] {entry.list(), entry.window().size(), entry.window().slide(), entry.start(), entry.id()};
    }

    Optional<byte[]> bytes(ResultEntry entry) throws SQLException {
        return session.first(
                "SELECT bytes FROM entries CROSS JOIN results USING (entry)" + OF_ENTRY,
                row -> row.getBytes(1),
                address(entry));
    }

    Outcome apply(Change change) throws SQLException {
        ResultEntry entry = change.entry();
        Row row = session.first(
                        "SELECT entry, version FROM entries" + OF_ENTRY,
                        found -> new Row(found.getLong(1), found.getLong(2)),
                        address(entry))
                .orElse(null);
        if (row != null && row.version > entry.version()) {
            return Outcome.SUPERSEDED;
        }
        if (row != null && change instanceof Change.Flip) {
            session.change(
                    "UPDATE entries SET shown = ?, buckets = ? WHERE entry = ?",
                    entry.shown(),
                    entry.buckets(),
                    row.number);
            return Outcome.WRITTEN;
        }
        if (change instanceof Change.Put put) {
            put(row == null ? insert(entry) : update(row.number, entry), put.result());
            return Outcome.WRITTEN;
        }
        if (row == null) {
            return Outcome.SUPERSEDED;
        }
        session.change("DELETE FROM entries WHERE entry = ?", row.number);
        return Outcome.DELETED;
    }

    private long insert(ResultEntry entry) throws SQLException {
        return session.number(
                        "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING entry",
                        entry.list(),
                        entry.window().size(),
                        entry.window().slide(),
                        entry.start(),
                        entry.id(),
                        series(entry),
                        entry.kind().name(),
                        entry.number(),
                        entry.partial(),
                        entry.total(),
                        entry.written(),
                        entry.shown(),
                        entry.buckets(),
                        entry.version())
                .orElseThrow();
    }

    /** The rest of an entry follows from its id. */
    private long update(long number, ResultEntry entry) throws SQLException {
        session.change(
                "UPDATE entries SET kind = ?, partial = ?, total = ?, written = ?, shown = ?, buckets = ?, version = ?"
                        + " WHERE entry = ?",
                entry.kind().name(),
                entry.partial(),
                entry.total(),
                entry.written(),
                entry.shown(),
                entry.buckets(),
                entry.version(),
                number);
        return number;
    }

    private long series(ResultEntry entry) throws SQLException {
        Object[] key = {entry.list(), entry.window().size(), entry.window().slide(), entry.meaning(), entry.run()};
        Optional<Long> known = session.number(
                "SELECT series FROM series WHERE list = ? AND size = ? AND slide = ? AND meaning = ? AND run = ?", key);
        return known.isPresent()
                ? known.get()
                : session.number("INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?) RETURNING series", key)
                        .orElseThrow();
    }

    void put(long number, Result result) throws SQLException {
        try {
            session.change(
                    "INSERT INTO results VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2",
                    number,
                    ResultCodec.encode(result));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Result decode(byte[] bytes, DatabaseFile file) {
        try {
            return ResultCodec.decode(bytes);
        } catch (IOException | RuntimeException e) {
            throw file.stop("has a result that cannot be read: " + e.getMessage(), null);
        }
    }

    /** Deletes up to so many results whose windows start before this time, and returns how many. */
    int dropBefore(long time, int most) throws SQLException {
        int dropped = session.change("""
                DELETE FROM entries WHERE entry IN (
                    SELECT entry FROM (SELECT DISTINCT list, size, slide FROM series)
                    CROSS JOIN entries USING (list, size, slide) WHERE start < ? LIMIT ?)
                """, time, most);
        session.change("DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM entries WHERE series = series.series)");
        return dropped;
    }
}
