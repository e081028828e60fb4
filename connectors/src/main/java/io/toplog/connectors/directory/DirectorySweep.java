package io.toplog.connectors.directory;

import io.toplog.config.Job;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.history.erase.Erasure;
import io.toplog.history.erase.Sweep;
import io.toplog.history.store.ResultEntry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Sweeps a job's database. A result is read again in the transaction that rewrites it. */
public final class DirectorySweep implements Sweep {

    private static final int RESULTS_IN_A_PAGE = 100;
    private static final String RESULTS =
            "SELECT entry, list, start, bytes FROM results CROSS JOIN entries USING (entry) ";

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(long number, String list, long start, byte[] bytes) {

        static Stored of(ResultSet row) throws SQLException {
            return new Stored(row.getLong(1), ResultEntry.listOf(row.getString(2)), row.getLong(3), row.getBytes(4));
        }
    }

    private final Database database;
    private final boolean writes;
    private final Findings findings = new Findings();

    public DirectorySweep(Job job, boolean writes) {
        database = new Database(job, writes ? Database.Use.IMPORT : Database.Use.READER);
        this.writes = writes;
    }

    @Override
    public void run(Erasure erasure) throws InterruptedException {
        for (List<Stored> page = after(0); !page.isEmpty(); page = after(page.get(page.size() - 1).number)) {
            List<Stored> holders = page.stream()
                    .filter(stored -> erased(stored, erasure).isPresent())
                    .toList();
            if (writes && !holders.isEmpty()) {
                database.write(session -> rewrite(holders, erasure, session));
            }
            holders.forEach(stored -> findings.results().merge(stored.list, 1L, Long::sum));
        }
    }

    private List<Stored> after(long number) throws InterruptedException {
        return database.read(session ->
                session.all(RESULTS + "WHERE entry > ? ORDER BY entry LIMIT ?", Stored::of, number, RESULTS_IN_A_PAGE));
    }

    private List<Stored> rewrite(List<Stored> holders, Erasure erasure, Session session) throws SQLException {
        for (Stored holder : holders) {
            Optional<Result> rest = session.first(RESULTS + "WHERE entry = ?", Stored::of, holder.number)
                    .flatMap(current -> erased(current, erasure));
            if (rest.isPresent()) {
                new ResultTables(session).put(holder.number, rest.get());
            }
        }
        return holders;
    }

    /** Absent if the result holds none of the values. */
    private Optional<Result> erased(Stored stored, Erasure ofAllTime) {
        Erasure erasure = ofAllTime.at(stored.start);
        Result result = ResultTables.decode(stored.bytes, database.file);
        Result.Reserve reserve = Objects.requireNonNull(result.reserve());
        Body body = erasure.from(result.body());
        byte[] summary = erasure.from(stored.list, reserve.summary());
        if (body.equals(result.body()) && Arrays.equals(summary, reserve.summary())) {
            return Optional.empty();
        }
        return Optional.of(new Result(
                result.aggregation(),
                result.window(),
                result.status(),
                result.partial(),
                result.lineage(),
                body,
                new Result.Reserve(reserve.meaning(), summary, reserve.rollup(), reserve.early(), reserve.quiet())));
    }

    /**
     * SQLite overwrites what is deleted, but not the copy that stays behind when it moves a row to another page. So the
     * file is written anew. The log, which has earlier versions of pages, is then emptied.
     */
    @Override
    public void purge() throws InterruptedException {
        emptyLog();
        database.persist(session -> session.change("VACUUM"));
        emptyLog();
    }

    private void emptyLog() throws InterruptedException {
        database.persist(session -> {
            if (session.number("PRAGMA wal_checkpoint(TRUNCATE)").orElseThrow() != 0) {
                throw new SQLiteException("the log is in use", SQLiteErrorCode.SQLITE_BUSY);
            }
            return true;
        });
    }

    @Override
    public Findings findings() {
        return findings;
    }

    @Override
    public void close() {
        database.close();
    }
}
