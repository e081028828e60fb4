package io.toplog.history.write;

import static java.util.Objects.requireNonNull;

import io.toplog.config.list.ListSpec;
import io.toplog.core.StopException;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.input.NewLines;
import io.toplog.history.input.Overlap;
import io.toplog.history.rules.Cover;
import io.toplog.history.rules.Precedence;
import io.toplog.history.rules.RangeLayout;
import io.toplog.history.store.ImportRecord;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One import of files: it is refused if it is in another source's way, and otherwise added to a line for each list. */
final class FileImport implements BoundedWrite.Planned {
    private static final int NAMED_FILES = 1_000;

    /**
     * What some lists have counted together.
     *
     * @param lines absent for an excerpt
     * @param notes what to remember of its files, under an import's id
     */
    record Tally(
            List<ListSpec> lists,
            List<String> files,
            long events,
            Spans seen,
            @Nullable NewLines lines,
            LongFunction<Stream<Storage.TaggedNote>> notes) {}

    private final BoundedWrite write;
    private final Storage storage;
    private final List<Tally> tallies;
    private final PendingResults results;
    private final long now;
    private final long number;
    private final boolean added;
    private final Undo undo;

    /** That of the topics in whose place it is shown. */
    private final long hiddenLayer;

    /** By list, the time that it covers, and that in which it is shown in the place of topics. */
    private final Map<ListSpec, Spans> seen = new LinkedHashMap<>();

    private final Map<ListSpec, Spans> masks = new HashMap<>();
    private final Map<ListSpec, Long> lines = new HashMap<>();

    FileImport(BoundedWrite write, Ledger ledger, List<Tally> tallies, PendingResults results, long now)
            throws InterruptedException {
        this.write = write;
        this.tallies = tallies;
        this.results = results;
        this.now = now;
        storage = write.attempts().storage();
        number = ledger.imports + 1;
        List<ImportRecord> redone = new ArrayList<>();
        for (Tally tally : tallies) {
            redone.addAll(new Trespass(storage, ledger, tally, write.overlap()).redone());
        }
        undo = new Undo(write.attempts(), ledger, write.lists(), redone);
        // What has been said of a file holds until it is taken back.
        ImportRecord wasAdded =
                redone.stream().filter(ImportRecord::added).findAny().orElse(null);
        added = write.overlap() == Overlap.ADD || wasAdded != null;
        if (write.overlap() != Overlap.ADD) {
            refuseMixed(ledger, redone, wasAdded);
        }
        for (Tally tally : tallies) {
            for (ListSpec list : tally.lists) {
                String key = Ledger.key(list);
                Spans own = tally.seen.within(Interval.since(write.retention().keptFrom(List.of(list), now)));
                Spans hidden = Spans.of(ledger.replacements.stream()
                        .filter(old -> undo.ids(key).contains(ledger.importOf(old)))
                        .flatMap(old -> old.replaced().getOrDefault(key, Spans.NONE).parts().stream()));
                if (own.hasAny()) {
                    seen.put(list, own);
                    masks.put(
                            list,
                            added
                                    ? Spans.NONE
                                    : write.retention()
                                            .replaceable(
                                                    list,
                                                    write.overlap() == Overlap.REPLACE ? own : own.within(hidden),
                                                    now));
                }
                if (!added && write.overlap() == Overlap.REFUSE) {
                    Spans again = Spans.of(redone.stream().flatMap(made -> made.seen(key).parts().stream()));
                    new Trespass(storage, ledger, tally, write.overlap())
                            .refuseTopics(
                                    list,
                                    results.counted(list.windows().get(0))
                                            .plus(results.partial(list.windows().get(0)))
                                            .within(own.widenedTo(
                                                    list.windows().get(0).slide()))
                                            .minus(again),
                                    !write.attempts().job().files().isEmpty());
                }
            }
        }
        OptionalLong said = ledger.replacements.stream()
                .filter(old -> undo.ids().contains(ledger.importOf(old)))
                .mapToLong(Ledger.Replacement::layer)
                .findFirst();
        hiddenLayer = said.isPresent() ? said.getAsLong() : Trespass.soleLayer(storage, ledger, masks);
    }

    /** An import is added as a whole or not at all, and so is a file. */
    private void refuseMixed(Ledger ledger, List<ImportRecord> redone, @Nullable ImportRecord wasAdded)
            throws InterruptedException {
        List<NewLines> inputs =
                tallies.stream().map(Tally::lines).filter(Objects::nonNull).toList();
        if (wasAdded == null) {
            for (ImportRecord earlier : ImportRecord.of(
                    storage,
                    ledger,
                    inputs.stream().flatMap(input -> input.continued().stream()).collect(Collectors.toSet()))) {
                if (earlier.added()) {
                    throw StopException.of("nothing was stored: these lines go on from " + earlier.describe()
                            + ", which was made with --add; give --add again, or " + earlier.undoAdvice());
                }
            }
            return;
        }
        Optional<ImportRecord> plain =
                redone.stream().filter(made -> !made.added()).findFirst();
        if (plain.isPresent() || inputs.stream().anyMatch(NewLines::hasUnknownInput)) {
            throw StopException.of("nothing was stored: " + wasAdded.describe() + " was made with --add, and "
                    + plain.map(made -> made.describe() + " was not; import their files apart, or " + made.undoAdvice())
                            .orElse("some of these files were not; import them apart"));
        }
    }

    @Override
    public Interval time() {
        return Spans.of(Stream.concat(
                        Stream.of(results.time().orElseThrow()),
                        seen.values().stream().map(Spans::hull)))
                .plus(undo.time())
                .hull();
    }

    @Override
    public List<Long> undoes() {
        return undo.ids();
    }

    private long layer() {
        return added ? LedgerRun.ADDED_FILES : 0;
    }

    /** A line takes an import if it has the same sizes, and has not lost what that one keeps. */
    private Optional<Long> line(ListSpec list, Ledger ledger) {
        LedgerRun.Imported own = write.retention().imported(list, Spans.NONE, now);
        return ledger.runs.tailMap(ledger.formerImport, false).descendingMap().values().stream()
                .filter(run -> run.kind() == LedgerRun.RunKind.FILES && run.layer() == layer())
                .filter(run -> Optional.ofNullable(run.imported().get(Ledger.key(list)))
                        .filter(had -> had.takes(own))
                        .isPresent())
                .map(LedgerRun::id)
                .findFirst();
    }

    private record ListMonth(String list, YearMonth month) {
        static ListMonth of(Result result) {
            Instant start =
                    Instant.ofEpochMilli(ResultEntry.WindowSlot.of(result).start());
            return new ListMonth(result.aggregation(), YearMonth.from(start.atZone(ZoneOffset.UTC)));
        }
    }

    private static boolean isQuiet(Result result) {
        return requireNonNull(result.reserve()).quiet();
    }

    @Override
    public void write(long id, Ledger ledger) throws InterruptedException {
        Map<String, LineWriter> writers = new HashMap<>();
        List<ImportRecord.Share> shares = new ArrayList<>();
        for (Map.Entry<ListSpec, Spans> list : seen.entrySet()) {
            long line = line(list.getKey(), ledger).orElse(id);
            lines.put(list.getKey(), line);
            writers.put(list.getKey().name(), undo.writer(list.getKey(), line, id, ledger));
            shares.add(new ImportRecord.Share(Ledger.key(list.getKey()), line, list.getValue()));
        }
        // A line has all its windows that had events, so it needs no empty ones. But a month with no result at all
        // cannot be
        // told from one whose index was deleted.
        Map<ListMonth, Optional<Result>> markers = new HashMap<>();
        results.store(storage, (list, batch) -> {
            if (!writers.containsKey(list)) {
                return List.of();
            }
            for (Result result : batch) {
                if (!requireNonNull(result.reserve()).rollup()) {
                    markers.merge(
                            ListMonth.of(result),
                            Optional.of(result).filter(FileImport::isQuiet),
                            (first, next) -> next.isEmpty() ? next : first);
                }
            }
            return writers.get(list)
                    .add(batch.stream().filter(result -> !isQuiet(result)).toList());
        });
        for (Result marker : markers.values().stream().flatMap(Optional::stream).toList()) {
            storage.apply(requireNonNull(writers.get(marker.aggregation())).add(List.of(marker)));
        }
        undo.write(id, ledger, writers);
        List<String> files = tallies.stream()
                .flatMap(tally -> tally.files.stream())
                .distinct()
                .toList();
        ImportRecord made = new ImportRecord(
                id,
                number,
                files.stream().limit(NAMED_FILES).toList(),
                files.size(),
                tallies.stream().mapToLong(Tally::events).max().orElseThrow(),
                added,
                tallies.get(0).lines == null,
                shares);
        storage.changeTagged(
                Stream.concat(Stream.of(made.note()), tallies.stream().flatMap(tally -> tally.notes.apply(id)))
                        .toList(),
                List.of());
    }

    @Override
    public void enter(long id, Ledger ledger) {
        undo.enter(id, ledger);
        ledger.imports = number;
        Map<String, Spans> replaced = new TreeMap<>();
        seen.forEach((list, time) -> {
            ledger.runs
                    .computeIfAbsent(
                            lines.get(list),
                            line -> new LedgerRun(
                                    line, LedgerRun.RunKind.FILES, layer(), LedgerRun.FILES, false, new TreeMap<>()))
                    .imported()
                    .merge(Ledger.key(list), write.retention().imported(list, time, now), LedgerRun.Imported::plus);
            replaced.put(Ledger.key(list), masks.getOrDefault(list, Spans.NONE));
        });
        replaced.values().removeIf(time -> !time.hasAny());
        if (!replaced.isEmpty()) {
            ledger.replacements.add(new Ledger.Replacement(id, replaced, LedgerRun.RunKind.FILES, hiddenLayer));
        }
    }

    @Override
    public WriteSummary summary(ListSpec list) throws InterruptedException {
        Spans mask = masks.getOrDefault(list, Spans.NONE);
        long hidden = 0;
        if (mask.hasAny()) {
            Ledger unmasked = Ledger.read(storage);
            unmasked.replacements.removeIf(replacement -> replacement.by() == LedgerRun.RunKind.FILES);
            Precedence topics =
                    Precedence.of(list, unmasked, storage.survey(list.name())).withoutFiles();
            hidden = new Cover(storage, topics)
                    .choose(RangeLayout.of(list, topics, mask.hull()), mask).portions().stream()
                            .mapToLong(window -> window.total())
                            .sum();
        }
        return results.summary(list.name())
                .of(seen.containsKey(list) ? number : 0, seen.getOrDefault(list, Spans.NONE), hidden);
    }
}
