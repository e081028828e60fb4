package io.toplog.history.write;

import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.RetentionSettings;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.rules.Cover;
import io.toplog.history.rules.Precedence;
import io.toplog.history.rules.RangeLayout;
import io.toplog.history.store.Extent;
import io.toplog.history.store.ImportRecord;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import io.toplog.history.store.Watch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a result for its size's period after its window's end, and needs no lifecycle management on the server.
 *
 * <p>Where a larger size is kept longer, deleting a smaller one only <i>thins</i> the history. So it waits until a larger
 * window stands in for it without doubt, or has expired too.
 */
public final class Retention {

    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final long FOR_EVER = Long.MAX_VALUE;

    private final Storage storage;
    private final RetentionSettings settings;
    private final Map<String, ListSpec> lists = new HashMap<>();

    /** By list and size, how far this process has looked for windows to thin out. */
    private final Map<ListWindow, Long> thinnedUntil = new HashMap<>();

    /** By list and size, the end of the newest final that this process has written. */
    private final Map<ListWindow, Long> closedUntil = new HashMap<>();

    private boolean warned;

    public Retention(Storage storage, Job job) {
        this.storage = storage;
        settings = requireNonNull(job.store()).retention();
        Rejections.withLists(job).forEach(list -> lists.put(list.name(), list));
    }

    /** Takes the results that are about to be written. */
    void expect(List<Result> results) {
        for (Result result : results) {
            if (result.status() == Result.Status.FINAL && result.window() != null) {
                ResultEntry.WindowSlot slot = ResultEntry.WindowSlot.of(result);
                closedUntil.merge(
                        new ListWindow(slot.list(), slot.window()), slot.time().end(), Math::max);
            }
        }
    }

    /** Whether a result is worth writing. An expired one would bring back an index that was just deleted. */
    boolean admits(ResultEntry.WindowSlot slot, Ledger ledger, long now) {
        if (settings.of(slot.window()) == FOR_EVER) {
            return true;
        }
        List<WindowSpec> larger = standIns(slot.list(), slot.window());
        if (!larger.isEmpty()) {
            // The last hour of an old log stays open, and until it closes only its minutes have its events.
            long closed = closedUntil.getOrDefault(new ListWindow(slot.list(), larger.get(0)), Long.MIN_VALUE);
            return slot.time().end()
                    > Math.min(
                            ledger.thinned.getOrDefault(slot.window().label(), Long.MIN_VALUE),
                            Math.max(closed, lastExpiredEnd(slot.list(), slot.window(), now)));
        }
        boolean kept = slot.time().end() > lastExpiredEnd(slot.list(), slot.window(), now);
        if (!kept && !warned && !isSpareRollup(slot.list(), slot.window())) {
            warned = true;
            LOG.warn(
                    "Results for windows that ended before {} are not stored; raise the sink's retention to keep them",
                    Instant.ofEpochMilli(now - settings.of(slot.window())));
        }
        return kept;
    }

    /** The list's larger sizes that are kept longer than this one, smallest first. */
    private List<WindowSpec> standIns(String name, WindowSpec window) {
        ListSpec list = lists.get(name);
        return (list == null ? ListSpec.ROLLUPS : list.storedWindows())
                .stream()
                        .filter(larger -> larger.isTumbling()
                                && larger.size() > window.size()
                                && larger.size() % window.slide() == 0
                                && settings.of(larger) > settings.of(window))
                        .toList();
    }

    /** A rollup that is not meant to outlive the windows in it goes with the first of them. */
    private boolean isSpareRollup(String name, WindowSpec window) {
        ListSpec list = lists.get(name);
        return list != null
                && !list.windows().contains(window)
                && ListSpec.ROLLUPS.contains(window)
                && list.storedWindows().stream()
                        .anyMatch(smaller ->
                                smaller.size() < window.size() && settings.of(smaller) >= settings.of(window));
    }

    /** Windows that end by this time go, whatever stands in for them. */
    private long lastExpiredEnd(String list, WindowSpec window, long now) {
        long period = standIns(list, window).stream().mapToLong(settings::of).reduce(settings.of(window), Math::max);
        if (period == FOR_EVER) {
            return Interval.ALWAYS.start();
        }
        return now - period + (isSpareRollup(list, window) && period == settings.of(window) ? window.size() - 1 : 0);
    }

    /** The start of the first window of this size that is stored now. */
    long keptFrom(String list, WindowSpec window, long now) {
        return Math.max(thinnedUntil(list, window, now), expiredUntil(list, window, now));
    }

    Watch expired(Watch watch, long now) {
        return watch.expired((list, window) -> expiredUntil(list, window, now));
    }

    private long expiredUntil(String list, WindowSpec window, long now) {
        long last = lastExpiredEnd(list, window, now) - window.size();
        return Math.max(0, last - Math.floorMod(last, window.slide()) + window.slide());
    }

    /** The time before which these lists store nothing now. */
    long keptFrom(List<ListSpec> some, long now) {
        return some.stream()
                .flatMapToLong(
                        list -> list.storedWindows().stream().mapToLong(window -> keptFrom(list.name(), window, now)))
                .min()
                .orElseThrow();
    }

    /** The time with each end moved out to that of the smallest window which a list keeps there now. */
    Interval widened(List<ListSpec> some, Interval time, long now) {
        Interval wide = time;
        for (ListSpec list : some) {
            for (long moment : List.of(time.start(), time.end() - 1)) {
                wide = wide.hull(list.storedWindows().stream()
                        .filter(window -> keptFrom(list.name(), window, now) <= moment)
                        .findFirst()
                        .map(window -> new Interval(moment, moment + 1).widenedTo(window.slide()))
                        .orElse(wide));
            }
        }
        return wide;
    }

    /** The part of this time that a write can stand for. Where only large windows are kept, that is whole ones of them. */
    Spans replaceable(ListSpec list, Spans time, long now) {
        WindowSpec smallest = list.storedWindows().get(0);
        return Spans.of(list.storedWindows().stream()
                .flatMap(window -> time.within(Interval.since(keptFrom(list.name(), window, now))).parts().stream()
                        .map(part -> window.equals(smallest) ? part : part.narrowedTo(window.slide()))));
    }

    private long thinnedUntil(String list, WindowSpec window, long now) {
        return standIns(list, window).stream()
                .findFirst()
                .map(larger -> Math.floorDiv(now - settings.of(window), larger.size()) * larger.size())
                .orElse(Interval.ALWAYS.start());
    }

    /** What a write has of a list, if it stores this time now. */
    LedgerRun.Imported imported(ListSpec list, Spans seen, long now) {
        return imported(
                        list.name(),
                        list.storedWindows().stream().map(WindowSpec::label).toList(),
                        now)
                .covering(seen);
    }

    private LedgerRun.Imported imported(String list, List<String> labels, long now) {
        Map<String, Long> marks = new TreeMap<>();
        labels.forEach(label -> marks.put(label, keptFrom(list, WindowSpec.ofLabel(label), now)));
        marks.values().removeIf(time -> time <= 0);
        return new LedgerRun.Imported(labels, Spans.NONE, marks);
    }

    /** Tells readers how far each size goes. That comes before any is deleted, or left unwritten. */
    void mark(Ledger ledger, long now) {
        Map<String, Long> until = new HashMap<>();
        lists.values()
                .forEach(list -> list.storedWindows().stream()
                        .filter(window -> !standIns(list.name(), window).isEmpty())
                        .forEach(window ->
                                until.merge(window.label(), thinnedUntil(list.name(), window, now), Math::min)));
        until.forEach((label, time) -> ledger.thinned.merge(label, time, Math::max));
        ledger.watches.replaceAll((stream, watch) -> expired(watch, now));
        ledger.runs.values().stream()
                .filter(run -> !run.imported().isEmpty())
                .forEach(run -> run.imported()
                        .replaceAll((key, had) ->
                                had.keptFrom() == null || !had.read().hasAny()
                                        ? had
                                        : had.plus(imported(Ledger.listOf(key), had.windows(), now))));
    }

    /** Deletes what has expired, of all lists that are stored under the job's name. */
    public void enforce(long now) throws InterruptedException {
        if (settings.equals(RetentionSettings.FOR_EVER)) {
            return;
        }
        Ledger ledger = Ledger.edit(storage, edited -> {
            mark(edited, now);
            return edited;
        });
        List<Extent> all = storage.survey(null);
        // An import may be storing an older month, so what has been found only ever lowers the limit.
        storage.dropBefore(Stream.concat(
                        lists.values().stream()
                                .flatMap(list -> list.storedWindows().stream()
                                        .map(window -> new ListWindow(list.name(), window))),
                        all.stream().map(extent -> new ListWindow(ResultEntry.listOf(extent.list()), extent.window())))
                .mapToLong(series -> lastExpiredEnd(series.list(), series.window(), now)
                        - series.window().size())
                .min()
                .orElseThrow());
        Map<String, List<Extent>> byName = all.stream().collect(Collectors.groupingBy(Extent::list));
        for (ListWindow stored : all.stream()
                .map(extent -> new ListWindow(extent.list(), extent.window()))
                .distinct()
                .toList()) {
            String list = ResultEntry.listOf(stored.list());
            storage.delete(
                    stored.list(),
                    stored.window(),
                    Spans.of(new Interval(Interval.ALWAYS.start(), lastExpiredEnd(list, stored.window(), now))),
                    entry -> true);
            thin(stored, byName.getOrDefault(list, List.of()), ledger);
        }
        forgetExpiredImports(ledger);
    }

    /** Their files can then be imported again, should the retention be raised. */
    private void forgetExpiredImports(Ledger ledger) throws InterruptedException {
        Spans expired = Spans.of(ledger.runs.values().stream()
                .filter(run -> run.kind() == LedgerRun.RunKind.FILES)
                .flatMap(line -> line.imported().values().stream())
                .flatMap(had -> had.read().minus(had.kept()).parts().stream()));
        if (expired.hasAny()) {
            ImportRecord.delete(
                    storage,
                    ImportRecord.around(storage, ledger, expired).stream()
                            .filter(made -> made.shares().stream()
                                    .noneMatch(share -> requireNonNull(ledger.run(share.line())
                                                    .imported()
                                                    .get(share.list()))
                                            .kept()
                                            .within(share.seen())
                                            .hasAny()))
                            .map(ImportRecord::id)
                            .toList());
            storage.settle(Interval.ALWAYS);
            Ledger.edit(storage, edited -> {
                edited.runs.values().stream()
                        .filter(run -> run.kind() == LedgerRun.RunKind.FILES)
                        .forEach(line -> line.imported()
                                .replaceAll(
                                        (key, had) -> had.covering(had.read().minus(expired.minus(had.kept())))));
                return edited;
            });
        }
    }

    /** The time before which no result is kept, if there is one. Whatever else names keys should go by then too. */
    public OptionalLong horizon(long now) {
        long longest = lists.values().stream()
                .flatMap(list -> list.storedWindows().stream())
                .mapToLong(settings::of)
                .max()
                .orElse(FOR_EVER);
        return longest == FOR_EVER ? OptionalLong.empty() : OptionalLong.of(now - longest);
    }

    private void thin(ListWindow stored, List<Extent> ofList, Ledger ledger) throws InterruptedException {
        String list = ResultEntry.listOf(stored.list());
        WindowSpec window = stored.window();
        List<WindowSpec> larger = new ArrayList<>(standIns(list, window));
        Long until = ledger.thinned.get(window.label());
        if (larger.isEmpty() || until == null) {
            return;
        }
        Collections.reverse(larger);
        // A larger window may have been in doubt only because it was still open.
        long from = thinnedUntil.getOrDefault(stored, 0L) - larger.get(0).size();
        RangeLayout layout = new RangeLayout(new Interval(from, until), larger, window, true);
        for (String meaning : ofList.stream()
                .map(Extent::meaning)
                .filter(id -> !id.isEmpty())
                .distinct()
                .toList()) {
            Precedence rules = new Precedence(list, meaning, lists.get(list), ledger, ofList);
            for (Map.Entry<Long, Spans> run :
                    new Cover(storage, rules).sureTime(layout).entrySet()) {
                storage.delete(
                        stored.list(),
                        window,
                        run.getValue()
                                .minus(Spans.of(Interval.since(
                                        rules.holding(run.getKey()).keptFrom(window)))),
                        entry -> entry.run() == run.getKey() && rules.hasMeaning(entry));
            }
        }
        // A stream in an old backlog leaves a few small windows behind it as it goes.
        thinnedUntil.put(
                stored,
                ofList.stream()
                        .filter(extent -> larger.contains(extent.window()))
                        .mapToLong(extent -> Math.min(until, extent.time().end()))
                        .min()
                        .orElse(0));
    }
}
