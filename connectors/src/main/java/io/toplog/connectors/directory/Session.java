package io.toplog.connectors.directory;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** One connection with its prepared statements, for one thread at a time. */
final class Session {

    /** SQLite's own wait for a lock is deaf to interrupts, so it is short, and {@link Database} repeats it. */
    private static final int BUSY_MILLIS = 50;

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Tells the file that was opened from a later one of the same name. */
    final Object fileKey;

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Session(Path file, Object fileKey) throws SQLException {
        this.fileKey = fileKey;
        SQLiteConfig config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        // As a URI, since the driver takes what follows a question mark for settings.
        connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    /** Runs statements that have no parameters. */
    void script(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    /** Returns the number of rows that have changed. */
    int change(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = bound(sql, values);
        int changed = statement.executeUpdate();
        statement.clearParameters();
        return changed;
    }

    <T> List<T> all(String sql, RowReader<T> reader, @Nullable Object... values) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bound(sql, values).executeQuery()) {
            while (rows.next()) {
                found.add(reader.read(rows));
            }
        }
        return found;
    }

    <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... values) throws SQLException {
        return all(sql, reader, values).stream().findFirst();
    }

    Optional<Long> number(String sql, @Nullable Object... values) throws SQLException {
        return first(sql, row -> row.getLong(1), values);
    }

    private PreparedStatement bound(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }

    /** Takes back what is not committed. */
    void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            // All that was committed is in the log, where the next connection finds it.
        }
    }
}
