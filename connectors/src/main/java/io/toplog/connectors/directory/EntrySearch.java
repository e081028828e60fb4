package io.toplog.connectors.directory;

import io.toplog.config.list.WindowSpec;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.Extent;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.ResultEntry.ResultKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds entries, within one transaction. No query reads more than it returns, so a year of minutes slows none down.
 * {@code CROSS JOIN} fixes the order of the tables for that.
 */
record EntrySearch(Session session) {

    private static final String COLUMNS =
            "SELECT id, meaning, start, run, kind, number, partial, total, written, shown, buckets, version ";
    private static final String SLOTS = " e.list = ?1 AND e.size = ?2 AND e.slide = ?3 ";
    private static final String BY_SLOT = COLUMNS + "FROM entries e CROSS JOIN series USING (series) WHERE" + SLOTS;

    /** The first and the last window of each kind in each series. */
    private static final String SURVEY = """
            WITH kinds (kind) AS (VALUES ('LIVE'), ('FINAL'), ('SUPPLEMENT'), ('EARLY')),
                wholeness (partial) AS (VALUES (0), (1))
            SELECT list, meaning, run, size, slide, partial, kind,
                (SELECT min(start) FROM entries WHERE series = s.series AND partial = w.partial AND kind = k.kind) AS first,
                (SELECT max(start) FROM entries WHERE series = s.series AND partial = w.partial AND kind = k.kind),
                (SELECT max(written) FROM entries WHERE series = s.series)
            FROM series s CROSS JOIN wholeness w CROSS JOIN kinds k
            WHERE first IS NOT NULL
            """;

    List<Extent> survey(@Nullable String list) throws SQLException {
        List<Extent> parts = list == null
                ? session.all(SURVEY, EntrySearch::extent)
                : session.all(SURVEY + "AND list = ?", EntrySearch::extent, list);
        return Extent.joined(parts.stream());
    }

    private static Extent extent(ResultSet row) throws SQLException {
        WindowSpec window = new WindowSpec(row.getLong(4), row.getLong(5));
        Interval time = new Interval(row.getLong(8), row.getLong(9) + window.size());
        boolean whole = !row.getBoolean(6);
        ResultKind kind = ResultKind.valueOf(row.getString(7));
        return new Extent(
                row.getString(1),
                row.getString(2),
                false,
                row.getLong(3),
                window,
                time,
                whole ? time : new Interval(0, 0),
                whole && (kind == ResultKind.FINAL || kind == ResultKind.SUPPLEMENT) ? time.end() : 0,
                row.getLong(10));
    }

    /**
     * The entries of the first slots that start from {@code first} to {@code last}, and a multiple of {@code step} after
     * the first. They are {@code least} or more, unless there are no more; no slot is cut.
     */
    List<ResultEntry> page(String list, WindowSpec window, long first, long last, long step, int least)
            throws SQLException {
        String within = "AND start BETWEEN ?4 AND ?5 AND (start - ?4) % ?6 = 0 ORDER BY start";
        long end = session.number(
                        "SELECT start FROM entries e WHERE" + SLOTS + within + " LIMIT 1 OFFSET ?7",
                        list,
                        window.size(),
                        window.slide(),
                        first,
                        last,
                        step,
                        least - 1)
                .orElse(last);
        return session.all(
                BY_SLOT + within,
                row -> entry(list, window, row),
                list,
                window.size(),
                window.slide(),
                first,
                end,
                step);
    }

    List<ResultEntry> after(String list, WindowSpec window, Result.Lineage lineage) throws SQLException {
        return session.all(
                BY_SLOT + "AND run = ?4 AND start > ?5 UNION " + COLUMNS + """
                        FROM series s CROSS JOIN entries INDEXED BY entries_by_kind USING (series)
                        WHERE s.list = ?1 AND s.size = ?2 AND s.slide = ?3 AND run = ?4
                            AND partial IN (0, 1) AND kind IN ('SUPPLEMENT', 'EARLY') AND number >= ?6
                        ORDER BY start
                        """,
                row -> entry(list, window, row),
                list,
                window.size(),
                window.slide(),
                lineage.run(),
                lineage.lastFinalEnd() - window.size(),
                lineage.supplements());
    }

    private static ResultEntry entry(String list, WindowSpec window, ResultSet row) throws SQLException {
        return new ResultEntry(
                row.getString(1),
                list,
                row.getString(2),
                window,
                row.getLong(3),
                row.getLong(4),
                ResultKind.valueOf(row.getString(5)),
                row.getLong(6),
                row.getBoolean(7),
                row.getLong(8),
                row.getLong(9),
                row.getBoolean(10),
                row.getInt(11),
                row.getLong(12));
    }

    boolean hasSupplement(String list, long run, Spans time) throws SQLException {
        for (Interval part : time.parts()) {
            if (session.number("""
                            SELECT 1 FROM series s CROSS JOIN entries INDEXED BY entries_by_kind USING (series)
                            WHERE s.list = ? AND run = ? AND partial IN (0, 1) AND kind = 'SUPPLEMENT'
                                AND start BETWEEN ? AND ? - s.size LIMIT 1
                            """, list, run, part.start(), part.end()).isPresent()) {
                return true;
            }
        }
        return false;
    }

    Optional<Long> lastStart(String list, WindowSpec window, long limit) throws SQLException {
        return session.number(
                "SELECT start FROM entries e WHERE" + SLOTS + "AND start <= ?4 ORDER BY start DESC LIMIT 1",
                list,
                window.size(),
                window.slide(),
                limit);
    }
}
