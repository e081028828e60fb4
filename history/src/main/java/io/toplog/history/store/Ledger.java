package io.toplog.history.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import io.toplog.config.MeaningClaim;
import io.toplog.config.list.ListSpec;
import io.toplog.core.StopException;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job's results cannot say of themselves. It is one note, changed by compare-and-swap, which is what makes an
 * import all or nothing. Its JSON is part of the format of stored results.
 */
@JsonAutoDetect(
        fieldVisibility = JsonAutoDetect.Visibility.ANY,
        getterVisibility = JsonAutoDetect.Visibility.NONE,
        isGetterVisibility = JsonAutoDetect.Visibility.NONE)
public final class Ledger {

    private static final StoredNote<Ledger> NOTE =
            new StoredNote<>("ledger", Ledger.class, Ledger::new, "the ledger of stored results");
    private static final int FORMAT = 3;

    /** A write that is under way, was given up, or has yet to be tidied. It may take some imports back. */
    public record Attempt(
            long id,
            List<String> lists,
            Interval time,
            @Nullable List<Long> undoes) {}

    /**
     * The time, by {@linkplain #key list}, for which the write of this id has taken the place of others.
     *
     * @param by a range or an import; absent in format 2, where it took the place of every earlier run
     * @param layer that of the topics whose events an import has
     */
    public record Replacement(long at, Map<String, Spans> replaced, LedgerRun.@Nullable RunKind by, long layer) {}

    /**
     * The stream that last began under the job's name.
     *
     * @param topics a hash of the topics' names or pattern
     * @param home a hash of where its state is
     */
    public record Owner(String topics, String home) {}

    /** Changes a ledger, and returns something. It may be called again, with a newer one. */
    @FunctionalInterface
    public interface LedgerEdit<T> {
        T apply(Ledger ledger) throws InterruptedException;
    }

    private int format = FORMAT;

    /** By id. A run that is not here is older than the ledger. */
    public final NavigableMap<Long, LedgerRun> runs = new TreeMap<>();

    public final List<Replacement> replacements = new ArrayList<>();
    public final List<Attempt> pending = new ArrayList<>();
    public final NavigableSet<Long> abandoned = new TreeSet<>();
    public final List<Attempt> untidy = new ArrayList<>();

    /** By list, the meaning that {@linkplain Extent#inherited inherited} results have for good. */
    public final Map<String, String> adopted = new TreeMap<>();

    /** What each list's results of each id mean, oldest first. */
    public final List<MeaningClaim> meanings = new ArrayList<>();

    /** By window label, the time before which larger windows stand in. */
    public final Map<String, Long> thinned = new TreeMap<>();

    /** By id, the imports that were taken back, and out of which lists. Once all is deleted, they are only abandoned. */
    public final Map<Long, Set<String>> undone = new TreeMap<>();

    /** The layer of each topic and pattern that has been read, by a hash of its name. */
    public final Map<String, Long> layers = new TreeMap<>();

    /** By stream. */
    public final Map<Long, Watch> watches = new TreeMap<>();

    /** The id of the last attempt that was completed. */
    public long lastImport;

    /** The id under which all imports of format 2 are one; 0 if there were none. */
    public long formerImport;

    /** How many imports have been given a number. */
    public long imports;

    /** When a stream last took over from another, whose open windows will never close. */
    public long takenOverAt;

    /** Counts the changes but those to {@link #watches}, which come every minute and make no answer wrong. */
    private long revision;

    public @Nullable Owner owner;

    private transient String version = "";

    /** A list as what it counts now. */
    public static String key(String list, String meaning) {
        return list + ":" + meaning;
    }

    public static String listOf(String key) {
        return key.substring(0, key.lastIndexOf(':'));
    }

    /** The list must have the id that it has {@linkplain #meanings claimed}. */
    public static String key(ListSpec list) {
        return key(list.name(), list.meaning().id());
    }

    public static Ledger read(Storage storage) throws InterruptedException {
        return of(storage.note(NOTE.name()));
    }

    private static Ledger of(Optional<Storage.Note> note) {
        Ledger ledger = NOTE.parse(note).understood();
        ledger.version = note.map(Storage.Note::version).orElse("");
        return ledger;
    }

    private Ledger understood() {
        if (format > FORMAT) {
            throw StopException.of("the stored results have format " + format + ", which needs a newer toplog");
        }
        if (format < FORMAT) {
            format = FORMAT;
            Map<String, Long> first = new HashMap<>();
            runs.replaceAll((id, run) -> new LedgerRun(
                    id,
                    run.kind(),
                    run.source().equals(LedgerRun.FILES)
                            ? run.layer()
                            : first.computeIfAbsent(run.source(), absent -> run.layer()),
                    run.source(),
                    run.atEnd(),
                    run.imported()));
            imports = runs.values().stream().anyMatch(run -> run.kind() == LedgerRun.RunKind.FILES) ? 1 : 0;
            formerImport = imports * lastImport;
            takenOverAt = lastStream(Long.MAX_VALUE).map(LedgerRun::id).orElse(0L);
        }
        return this;
    }

    /** This ledger if nobody has changed the stored one, and else that one. */
    public Ledger current(Storage storage) throws InterruptedException {
        Optional<Storage.Note> note = storage.note(NOTE.name());
        return note.map(Storage.Note::version).orElse("").equals(version) ? this : of(note);
    }

    public boolean isSameAs(Ledger other) {
        return version.equals(other.version) || (revision > 0 && revision == other.revision);
    }

    /** Applies the edit to the stored ledger, as one step. */
    public static <T> T edit(Storage storage, LedgerEdit<T> edit) throws InterruptedException {
        AtomicReference<T> outcome = new AtomicReference<>();
        NOTE.edit(storage, ledger -> {
            String before = NoteJson.write(ledger);
            outcome.set(edit.apply(ledger.understood()));
            ledger.revision += NoteJson.write(ledger).equals(before) ? 0 : 1;
            return ledger;
        });
        return requireNonNull(outcome.get());
    }

    /** Changes what a stream has seen, and returns it. One that is older than this record may have seen all until {@code from}. */
    public static Watch see(Storage storage, long stream, long from, UnaryOperator<Watch> change)
            throws InterruptedException {
        return requireNonNull(NOTE.edit(storage, ledger -> {
                    ledger.understood()
                            .watches
                            .put(
                                    stream,
                                    change.apply(ledger.watches.getOrDefault(stream, Watch.unrecordedBefore(from))));
                    return ledger;
                })
                .watches
                .get(stream));
    }

    /** The run of this id. One that is not listed reads what the stream before it read. */
    public LedgerRun run(long id) {
        LedgerRun listed = runs.get(id);
        if (listed != null) {
            return listed;
        }
        Optional<LedgerRun> before = lastStream(id);
        return new LedgerRun(
                id,
                LedgerRun.RunKind.STREAM,
                before.map(LedgerRun::layer).orElse(0L),
                before.map(LedgerRun::source).orElse(""),
                false,
                Map.of());
    }

    /** The last stream that began without state, no later than this. */
    public Optional<LedgerRun> lastStream(long until) {
        return runs.headMap(until, true).descendingMap().values().stream()
                .filter(run -> run.kind() == LedgerRun.RunKind.STREAM)
                .findFirst();
    }

    /** An id above all that were given out, whatever this machine's clock says. */
    public long nextId(long now) {
        LongStream used = Stream.of(
                        runs.keySet(),
                        abandoned,
                        List.of(lastImport),
                        pending.stream().map(Attempt::id).toList())
                .flatMap(Collection::stream)
                .mapToLong(Long::longValue);
        return Math.max(now, used.max().orElseThrow() + 1);
    }

    /**
     * Whether the entry is of an attempt that has not ended, as far as this ledger knows. That includes one that began
     * after it was read, whose sums would displace the results that they are built on. A run that it has never heard of
     * is from a ledger that was lost.
     */
    public boolean isPending(ResultEntry entry) {
        return entry.written() > lastImport
                && entry.isImported()
                && !abandoned.contains(entry.written())
                && (runs.containsKey(entry.run())
                        || pending.stream().anyMatch(attempt -> attempt.id() == entry.written()));
    }

    /** Whether the entry is of an attempt that was given up, or of an import that was taken back. */
    public boolean isVoid(ResultEntry entry) {
        if (!entry.isImported()) {
            return false;
        }
        boolean own = !undone.isEmpty() && run(entry.run()).kind() == LedgerRun.RunKind.FILES;
        return abandoned.contains(entry.written())
                || (own
                        && isUndone(
                                Math.max(entry.member(), formerImport),
                                key(ResultEntry.listOf(entry.list()), entry.meaning())));
    }

    /** The import that has made a replacement, or 0 if a range has. */
    public long importOf(Replacement replacement) {
        LedgerRun.RunKind by =
                requireNonNullElse(replacement.by, run(replacement.at).kind());
        return by == LedgerRun.RunKind.FILES ? Math.max(replacement.at, formerImport) : 0;
    }

    private boolean isUndone(long importId, String list) {
        return undone.getOrDefault(importId, Set.of()).contains(list);
    }

    /** Whether an import has been completed, and is still in this {@linkplain #key list}. */
    public boolean counts(long importId, String list) {
        return importId <= lastImport
                && !isUndone(importId, list)
                && (importId == formerImport || !abandoned.contains(importId));
    }
}
