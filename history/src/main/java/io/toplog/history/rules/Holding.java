package io.toplog.history.rules;

import static java.util.Objects.requireNonNullElse;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Bounds;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.Extent;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Watch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one run holds of one list: in which sizes, for which time, and where others have taken its place. */
public final class Holding {

    private final LedgerRun run;
    private final Map<WindowSpec, Extent> extents = new HashMap<>();
    private final Map<String, Long> keptFrom;

    /** Smallest first. */
    private final List<WindowSpec> sizes;

    /** It has each of its sizes for all of its time, as far as retention has left them. A stream may change sizes. */
    private final boolean even;

    /** By when, the time that was counted again. */
    private final NavigableMap<Long, Spans> recounted = new TreeMap<>();

    /** The time for which an import is shown in its place. */
    private Spans hidden = Spans.NONE;

    private final Spans seen;
    private final Spans watched;

    /** Format 2 kept no record of the long silences in this time. */
    private final Spans unrecorded;

    /** Those that the job file names, and that are therefore no rollups. */
    private final List<WindowSpec> windows;

    private final String list;
    private final Watch watch;
    private final boolean listed;
    private final boolean ended;

    Holding(LedgerRun run, List<Extent> stored, String list, @Nullable ListSpec current, Ledger ledger) {
        List<WindowSpec> usual = current == null ? List.of() : current.storedWindows();
        windows = current == null ? List.of() : current.windows();
        this.run = run;
        this.list = list;
        watch = ledger.watches.getOrDefault(run.id(), Watch.unrecordedBefore(Bounds.FAR_FUTURE));
        stored.forEach(extent -> extents.put(extent.window(), extent));
        listed = ledger.runs.containsKey(run.id());
        ended = !stored.isEmpty() && stored.stream().allMatch(extent -> extent.written() < ledger.takenOverAt);
        ledger.replacements.forEach(
                replacement -> note(replacement, replacement.replaced().getOrDefault(list, Spans.NONE), ledger));
        LedgerRun.Imported imported = run.imported().get(list);
        Map<String, Long> own = imported == null ? null : imported.keptFrom();
        keptFrom = requireNonNullElse(own, ledger.thinned);
        // A range of format 2 does not name its sizes, and one that was counted again may have only its rollups left.
        even = imported != null || (run.kind() == LedgerRun.RunKind.RANGE && !recounted.isEmpty());
        sizes = Stream.concat(
                        extents.keySet().stream(),
                        imported != null
                                ? imported.windows().stream().map(WindowSpec::ofLabel)
                                : usual.stream()
                                        .filter(size -> even
                                                && extents.keySet().stream().allMatch(ListSpec.ROLLUPS::contains)))
                .distinct()
                .sorted(Comparator.comparingLong(WindowSpec::size))
                .toList();
        Spans reach = reach();
        if (imported == null) {
            seen = reach.within(watch.seen());
        } else {
            // Format 2 did not note what retention had deleted.
            seen = own != null
                    ? imported.read()
                    : imported.read()
                            .within(Spans.of(reach.parts().stream().map(part -> Interval.since(part.start()))));
        }
        watched = seenWhole();
        unrecorded = own != null ? Spans.NONE : seen.within(new Interval(0, watch.since()));
    }

    private void note(Ledger.Replacement replacement, Spans time, Ledger ledger) {
        boolean ofKafka = !isFiles() && replacement.by() == LedgerRun.RunKind.RANGE;
        if (replacement.by() == LedgerRun.RunKind.FILES) {
            hidden = isFiles() || run.layer() != replacement.layer() ? hidden : hidden.plus(time);
        } else if (run.id() < replacement.at()
                && time.hasAny()
                && (replacement.by() == null
                        || (ofKafka
                                && (run.source().isEmpty()
                                        || run.source()
                                                .equals(ledger.run(replacement.at())
                                                        .source()))))) {
            recounted.put(replacement.at(), time);
        }
    }

    /** From the first result to the last. A large window reaches beyond the events, so it counts only where it stands alone. */
    private Spans reach() {
        Spans reach = Spans.NONE;
        for (Extent extent : extents.values()) {
            Spans finer = Spans.of(sizes.stream()
                    .filter(size -> size.size() < extent.window().size())
                    .flatMap(size -> stored(size).widenedTo(extent.window().size()).parts().stream()));
            reach = reach.plus(counted(extent, extent.time()).minus(finer));
        }
        return reach;
    }

    public LedgerRun run() {
        return run;
    }

    public boolean isFiles() {
        return run.kind() == LedgerRun.RunKind.FILES;
    }

    public boolean isInherited() {
        return extents.values().stream().anyMatch(Extent::inherited);
    }

    /** The same for runs that read the same records, and empty for those of format 1, which may have read any. */
    String source() {
        return run.source().isEmpty() && !isInherited() ? String.valueOf(run.id()) : run.source();
    }

    /** The time that it has seen, whole or not. */
    public Spans seen() {
        return seen;
    }

    /** The time for which an import is shown in its place. */
    public Spans hidden() {
        return hidden;
    }

    /** Smallest first. */
    public List<WindowSpec> sizes() {
        return sizes;
    }

    /** The time before which retention takes its windows of this size. */
    public long keptFrom(WindowSpec size) {
        return keptFrom.getOrDefault(size.label(), Interval.ALWAYS.start());
    }

    /** The time for which a window of this size is stored if it had events. */
    public Spans stored(WindowSpec size) {
        return kept(size, Extent::time);
    }

    /** The time in which a missing window means no events: not that among the partial ones at its ends, in its smallest size. */
    Spans watched() {
        return watched;
    }

    Spans unrecorded() {
        return unrecorded;
    }

    /** The time that a result speaks for. It may be partial, or have outlived the smaller windows that tell of that. */
    Spans coveredBy(ResultEntry entry) {
        Spans time = (entry.partial() || !watched.overlaps(entry.time()) ? seen : watched).within(entry.time());
        return time.hasAny() || watch.since() > 0 ? time : watch.seen().within(entry.time());
    }

    private Spans seenWhole() {
        Spans whole = Spans.NONE;
        Spans left = seen;
        for (WindowSpec size : sizes) {
            whole = whole.plus(left.within(kept(size, Extent::whole)));
            left = left.minus(stored(size));
        }
        return whole;
    }

    private Spans kept(WindowSpec size, Function<Extent, Interval> part) {
        Spans kept = sizes.contains(size) ? Spans.of(Interval.since(keptFrom(size))) : Spans.NONE;
        Extent extent = extents.get(size);
        return even || extent == null ? kept : kept.within(counted(extent, part.apply(extent)));
    }

    /** Where older windows are gone, quiet time may lie before the first that is left, and after the last large one. */
    private Spans counted(Extent extent, Interval time) {
        Spans missed = watch.missed().get(Watch.series(list, extent.window()));
        boolean fromStart = missed != null
                && time.length() > 0
                && watch.since() == 0
                && (time.start() == extent.time().start()
                        || watch.seen().overlaps(new Interval(0, keptFrom(extent.window()))));
        long closed = missed != null && time.end() == extent.time().end()
                ? open().start() - open().start() % extent.window().size()
                : 0;
        return Spans.of(new Interval(
                        fromStart ? 0 : time.start(),
                        Math.max(time.end(), extent.window().isTumbling() ? closed : 0)))
                .minus(requireNonNullElse(missed, Spans.NONE));
    }

    /** The time that it had yet to close. Rollups tell of that only where the smaller windows are gone. */
    Interval open() {
        long gone = sizes.isEmpty() ? 0 : keptFrom(sizes.get(0));
        return run.kind() != LedgerRun.RunKind.STREAM
                ? new Interval(0, 0)
                : Interval.since(extents.values().stream()
                        .mapToLong(extent -> ListSpec.ROLLUPS.contains(extent.window())
                                        && !windows.contains(extent.window())
                                        && !extent.window().equals(sizes.get(0))
                                ? Math.min(gone, extent.closedUntil())
                                : extent.closedUntil())
                        .reduce(0, Math::max));
    }

    /** Whether retention has marked a stream's window, and was stopped before it had deleted it. */
    boolean hasExpired(ResultEntry entry) {
        return watch.missed()
                .getOrDefault(Watch.series(list, entry.window()), Spans.NONE)
                .contains(new Interval(0, entry.time().end()));
    }

    /** Whether another stream has taken over, so that its open time will stay as it is. */
    boolean hasEnded() {
        return ended;
    }

    /** What it says of one window. A live result stands alone, as it may hold events that a replay put into a supplement. */
    Portion portion(List<ResultEntry> entries) {
        ResultEntry first = entries.get(0);
        if (first.kind() == ResultEntry.ResultKind.LIVE && entries.size() > 1) {
            Portion live = portion(List.of(first));
            Portion rest = portion(entries.subList(1, entries.size()));
            return rest.total() > live.total() ? rest : live;
        }
        boolean open = first.kind() == ResultEntry.ResultKind.LIVE || first.kind() == ResultEntry.ResultKind.EARLY;
        // Without its ledger, nothing says whether an import was completed, or what it adds to.
        boolean partial = (open && ended)
                || (!listed && first.isImported())
                || entries.stream().anyMatch(ResultEntry::partial);
        return new Portion(
                first.time(),
                entries,
                entries.stream().mapToLong(ResultEntry::total).sum(),
                open && !ended,
                partial,
                first.kind() == ResultEntry.ResultKind.FINAL && !partial,
                entries.stream().mapToLong(ResultEntry::written).max().orElseThrow(),
                run.atEnd() ? run.id() : 0);
    }

    /** The part of this time that was counted again after results were last {@code written}. */
    Spans recounted(Interval time, long written) {
        return Spans.of(recounted.tailMap(written, true).values().stream()
                .flatMap(spans -> spans.within(time).parts().stream()));
    }

    /** The part of this time that it has seen, and in which nothing has taken its place. */
    public Spans own(Interval time) {
        return seen.within(time).minus(hidden).minus(recounted(time, 0));
    }

    /** Whether anything has taken its place in some of this time. */
    boolean isReplacedIn(Interval time) {
        return hidden.overlaps(time) || recounted(time, 0).hasAny();
    }

    /** Whether others are shown in the place of this result. A stream that has added to it since it was counted again is not. */
    boolean isReplaced(Portion portion) {
        return recounted(portion.time(), portion.written())
                .plus(hidden.within(portion.time()))
                .contains(portion.time());
    }

    boolean hasAddedSinceRecount(Portion portion) {
        return recounted(portion.time(), 0).hasAny() && !isReplaced(portion);
    }

    /** Whether an import is shown in its place for all of this time, and has events on both sides of it. */
    boolean isHiddenAround(Interval time) {
        return hidden.contains(new Interval(time.start() - 1, time.end() + 1));
    }

    boolean isHiddenAtEdge(Interval time) {
        return hidden.contains(time) && !isHiddenAround(time);
    }

    /** Whether it is an import's result of format 2 with events that were replaced, which cannot be taken out of it. */
    boolean isSpoiled(Portion portion) {
        return isFiles() && isReplacedIn(portion.time());
    }
}
