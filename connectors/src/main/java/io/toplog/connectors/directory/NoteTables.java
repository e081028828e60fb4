package io.toplog.connectors.directory;

import io.toplog.history.store.Storage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** The notes, within one transaction. */
record NoteTables(Session session) {

    Optional<Storage.Note> get(String name) throws SQLException {
        return session.first(
                "SELECT text, version FROM notes WHERE name = ?",
                row -> new Storage.Note(row.getString(1), row.getString(2)),
                name);
    }

    /** A counter would begin again after a deletion, and so repeat a version. */
    boolean put(String name, String text) throws SQLException {
        return session.change(
                        "INSERT INTO notes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET text = ?2, version = ?3",
                        name,
                        text,
                        UUID.randomUUID().toString())
                > 0;
    }

    int delete(String name) throws SQLException {
        return session.change("DELETE FROM notes WHERE name = ?", name);
    }

    /** Returns how many were deleted. */
    int changeTagged(List<Storage.TaggedNote> stored, List<String> deleted) throws SQLException {
        for (Storage.TaggedNote note : stored) {
            deleteTagged(note.name());
            long number = session.number(
                            "INSERT INTO tagged (name, text) VALUES (?, ?) RETURNING note", note.name(), note.text())
                    .orElseThrow();
            int position = 0;
            for (String tag : note.tags()) {
                session.change("INSERT INTO tags VALUES (?, ?, ?)", number, position++, tag);
            }
        }
        int gone = 0;
        for (String name : deleted) {
            gone += deleteTagged(name);
        }
        return gone;
    }

    private int deleteTagged(String name) throws SQLException {
        return session.change("DELETE FROM tagged WHERE name = ?", name);
    }

    List<Storage.TaggedNote> findTagged(Collection<String> tags, boolean withTags) throws SQLException {
        Set<Long> numbers = new TreeSet<>();
        for (String tag : tags) {
            numbers.addAll(session.all("SELECT note FROM tags WHERE tag = ?", row -> row.getLong(1), tag));
        }
        List<Storage.TaggedNote> found = new ArrayList<>();
        for (long number : numbers) {
            List<String> own = withTags
                    ? session.all(
                            "SELECT tag FROM tags WHERE note = ? ORDER BY position", row -> row.getString(1), number)
                    : List.of();
            found.addAll(session.all(
                    "SELECT name, text FROM tagged WHERE note = ?",
                    row -> new Storage.TaggedNote(row.getString(1), row.getString(2), own),
                    number));
        }
        return found;
    }
}
