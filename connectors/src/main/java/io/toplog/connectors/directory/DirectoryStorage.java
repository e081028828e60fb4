package io.toplog.connectors.directory;

import io.toplog.config.Job;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.erase.ErasingWriter;
import io.toplog.history.store.Change;
import io.toplog.history.store.Extent;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job's folder in its {@code sink.directory}. Nothing is opened until something is asked. Long work goes in short
 * transactions, and callers are called between them, so that no process keeps another waiting.
 */
public final class DirectoryStorage implements Storage {

    private static final int ENTRIES_IN_A_PAGE = 2_000;
    private static final int RESULTS_IN_A_PAGE = 16;
    private static final int DROPPED_AT_ONCE = 200;

    private final Database database;
    private final ErasingWriter erasing;
    private final Map<String, LongAdder> counters = new HashMap<>();

    private DirectoryStorage(Job job, Database.Use use) {
        database = new Database(job, use);
        erasing = new ErasingWriter(this, job, this::write);
        counters.put("sinkRetries", database.retries);
        for (ResultTables.Outcome outcome : ResultTables.Outcome.values()) {
            counters.put(outcome.metric, new LongAdder());
        }
    }

    public static DirectoryStorage forReading(Job job) {
        return new DirectoryStorage(job, Database.Use.READER);
    }

    /** It fails when the disk is full. */
    public static DirectoryStorage forImport(Job job) {
        return new DirectoryStorage(job, Database.Use.IMPORT);
    }

    /** It waits when the disk is full. */
    public static DirectoryStorage forStream(Job job) {
        return new DirectoryStorage(job, Database.Use.STREAM);
    }

    /** False also if this user may not look. */
    public static boolean isAbsent(Path folder) {
        return Files.notExists(new DatabaseFile(folder).path());
    }

    public static void checkReadable(Job job) throws InterruptedException {
        try (Storage probe = forReading(job)) {
            Optional<Note> unused = probe.note("");
        }
    }

    /** It makes nothing, so the store may be absent. */
    public static void checkWritable(Job job) throws InterruptedException {
        DatabaseFile file = new DatabaseFile(job.folder().orElseThrow());
        file.checkRights();
        if (Files.exists(file.path())) {
            try (Storage probe = forImport(job)) {
                Optional<Note> unused = probe.note("");
            }
        }
    }

    /** What has been done, by the names of the metrics. */
    public Map<String, LongAdder> counters() {
        return counters;
    }

    @Override
    public Optional<Note> note(String name) throws InterruptedException {
        return database.persist(session -> new NoteTables(session).get(name));
    }

    @Override
    public boolean swapNote(String name, Optional<Note> expected, String text) throws InterruptedException {
        return database.write(session -> {
            NoteTables notes = new NoteTables(session);
            return notes.get(name).equals(expected) && notes.put(name, text);
        });
    }

    @Override
    public void putNote(String name, String text) throws InterruptedException {
        database.write(session -> new NoteTables(session).put(name, text));
    }

    @Override
    public void deleteNote(String name) throws InterruptedException {
        database.write(session -> new NoteTables(session).delete(name));
    }

    @Override
    public void changeTagged(List<TaggedNote> stored, List<String> deleted) throws InterruptedException {
        database.write(session -> new NoteTables(session).changeTagged(stored, deleted));
    }

    @Override
    public List<TaggedNote> findTagged(Collection<String> tags, boolean withTags) throws InterruptedException {
        return database.read(session -> new NoteTables(session).findTagged(tags, withTags));
    }

    /** Results and the ledger are in one file, so no time can be lost behind the ledger's back. */
    @Override
    public Spans checkReadable(Interval time) {
        return Spans.of(time);
    }

    @Override
    public List<Extent> survey(@Nullable String list) throws InterruptedException {
        return database.read(session -> new EntrySearch(session).survey(list));
    }

    @Override
    public void scan(String list, WindowSpec window, List<Interval> rows, boolean endToEnd, SlotVisitor visitor)
            throws InterruptedException {
        long step = endToEnd && !window.isTumbling() ? window.size() : 1;
        List<ResultEntry> gathered = new ArrayList<>();
        for (Interval row : rows) {
            long next = row.start();
            List<ResultEntry> page;
            do {
                long first = next;
                page = database.read(session -> new EntrySearch(session)
                        .page(list, window, first, row.end() - window.size(), step, ENTRIES_IN_A_PAGE));
                gathered.addAll(page);
                if (gathered.size() >= ENTRIES_IN_A_PAGE) {
                    next = gathered.get(gathered.size() - 1).start() + step;
                    visitor.visit(slots(gathered));
                    gathered.clear();
                }
            } while (page.size() >= ENTRIES_IN_A_PAGE);
        }
        visitor.visit(slots(gathered));
    }

    private static List<List<ResultEntry>> slots(List<ResultEntry> entries) {
        return List.copyOf(entries.stream()
                .collect(Collectors.groupingBy(ResultEntry::start, TreeMap::new, Collectors.toList()))
                .values());
    }

    @Override
    public List<ResultEntry> after(String list, WindowSpec window, Result.Lineage lineage) throws InterruptedException {
        return database.read(session -> new EntrySearch(session).after(list, window, lineage));
    }

    @Override
    public boolean hasSupplement(String list, long run, Spans time) throws InterruptedException {
        return database.read(session -> new EntrySearch(session).hasSupplement(list, run, time));
    }

    @Override
    public OptionalLong lastStart(String list, WindowSpec window, long limit) throws InterruptedException {
        return database.read(session -> new EntrySearch(session).lastStart(list, window, limit))
                .map(OptionalLong::of)
                .orElse(OptionalLong.empty());
    }

    @Override
    public Optional<Progress> progress(List<String> lists) throws InterruptedException {
        List<Extent> extents = new ArrayList<>();
        for (String list : lists) {
            extents.addAll(survey(list));
        }
        return extents.stream()
                .map(extent -> new Progress(
                        extent.written(), extent.time().end() - extent.window().size()))
                .reduce((one, other) -> new Progress(
                        Math.max(one.updatedAt(), other.updatedAt()),
                        Math.max(one.windowStart(), other.windowStart())));
    }

    @Override
    public boolean blocksWrites(long time) {
        return database.file.isDiskFull();
    }

    @Override
    public void fetch(List<ResultEntry> entries, boolean buckets, BiConsumer<ResultEntry, Result> receiver)
            throws InterruptedException {
        for (int first = 0; first < entries.size(); first += RESULTS_IN_A_PAGE) {
            List<ResultEntry> page = entries.subList(first, Math.min(entries.size(), first + RESULTS_IN_A_PAGE));
            Iterator<Optional<byte[]>> found = database.read(session -> {
                List<Optional<byte[]>> bytes = new ArrayList<>();
                for (ResultEntry entry : page) {
                    bytes.add(new ResultTables(session).bytes(entry));
                }
                return bytes.iterator();
            });
            for (ResultEntry entry : page) {
                receiver.accept(
                        entry, ResultTables.decode(found.next().orElseThrow(() -> new Vanished(entry)), database.file));
            }
        }
    }

    @Override
    public void apply(List<Change> changes) throws InterruptedException {
        erasing.apply(changes);
    }

    private void write(List<Change> changes) throws InterruptedException {
        if (changes.isEmpty()) {
            return;
        }
        List<ResultTables.Outcome> outcomes = database.write(session -> {
            List<ResultTables.Outcome> each = new ArrayList<>();
            for (Change change : changes) {
                each.add(new ResultTables(session).apply(change));
            }
            return each;
        });
        outcomes.forEach(
                outcome -> Objects.requireNonNull(counters.get(outcome.metric)).increment());
    }

    @Override
    public void settle(Interval time) {}

    @Override
    public void dropBefore(long time) throws InterruptedException {
        while (database.write(session -> new ResultTables(session).dropBefore(time, DROPPED_AT_ONCE)) > 0) {
            // Those who wait for the lock only look for it now and then.
            Thread.sleep(10);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
