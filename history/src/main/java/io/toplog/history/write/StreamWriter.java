package io.toplog.history.write;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.rules.WritePlan;
import io.toplog.history.store.Change;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import io.toplog.history.store.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Stores a stream's results. In its own time it writes without reading; only where others, or an earlier attempt, have
 * written does it look first. For one thread.
 */
public final class StreamWriter {

    private static final int REMEMBERED_SLOTS = 2_000;
    private static final long LEDGER_EVERY_MILLIS = 10_000;

    /** A slot with this writer's live result, and a hash of that result. */
    private record Watched(List<ResultEntry> entries, long content) {}

    private final Storage storage;
    private final Map<String, ListSpec> lists = new HashMap<>();
    private final Retention retention;
    private final long finalAfter;
    private final long finest;
    private final boolean shows;
    private final LongSupplier clock;
    private final Map<String, ListSlots> slots = new HashMap<>();
    private final Map<ResultEntry.WindowSlot, Watched> watched = new LinkedHashMap<>();
    private final Map<ListWindow, Long> newestStarts = new HashMap<>();
    private Ledger ledger = new Ledger();
    private long ledgerDue = Long.MIN_VALUE;

    /** For {@code shows}, see {@link WritePlan}. */
    public StreamWriter(Storage storage, Job job, boolean shows, LongSupplier clock) {
        this.storage = storage;
        this.shows = shows;
        this.clock = clock;
        Rejections.withLists(job).forEach(list -> lists.put(list.name(), list));
        retention = new Retention(storage, job);
        finalAfter = job.time().finalAfter().toMillis();
        finest = job.lists().stream()
                .flatMap(list -> list.windows().stream())
                .mapToLong(WindowSpec::size)
                .min()
                .orElseThrow();
    }

    /** Returns once the results are stored, or have lost to later ones. */
    public void write(List<Result> results) throws InterruptedException {
        long now = clock.getAsLong();
        if (now >= ledgerDue || results.stream().anyMatch(result -> result.status() != Result.Status.LIVE)) {
            readLedger(now);
        }
        see(results, now);
        retention.expect(results);
        Map<String, Map<ResultEntry.WindowSlot, List<Result>>> byList = new LinkedHashMap<>();
        List<Interval> opened = new ArrayList<>();
        for (Result result : results) {
            ResultEntry.WindowSlot slot = ResultEntry.WindowSlot.of(result);
            if (!(requireNonNull(result.reserve()).quiet() && result.status() == Result.Status.SUPPLEMENT)
                    && (watched.containsKey(slot) || retention.admits(slot, ledger, now))
                    && !isUnchanged(slot, result)) {
                byList.computeIfAbsent(slot.list(), name -> new LinkedHashMap<>())
                        .computeIfAbsent(slot, absent -> new ArrayList<>())
                        .add(result);
                if (slot.start() > newestStart(slot) && result.status() == Result.Status.LIVE) {
                    newestStarts.put(new ListWindow(slot.list(), slot.window()), slot.start());
                    opened.add(slot.time());
                }
            }
        }
        List<Change> changes = new ArrayList<>();
        for (Map.Entry<String, Map<ResultEntry.WindowSlot, List<Result>>> list : byList.entrySet()) {
            plan(slotsOf(list.getKey()), list.getValue(), now, changes);
        }
        storage.apply(changes);
        if (!opened.isEmpty()) {
            // A reader fetches a known window as it is now, but would find a new one only after the store's own delay.
            storage.settle(Spans.of(opened.stream()).hull());
        }
    }

    /** Every list has a result wherever the topics had an event, so the finest windows tell what has been seen. */
    private void see(List<Result> results, long now) throws InterruptedException {
        Map<Long, List<Interval>> byRun = new HashMap<>();
        for (Result result : results) {
            ResultEntry.WindowSlot slot = ResultEntry.WindowSlot.of(result);
            if (slot.window().size() == finest
                    && !slot.list().equals(Rejections.NAME)
                    && !ledger.watches
                            .getOrDefault(result.run(), Watch.NOTHING)
                            .seen()
                            .contains(slot.time())) {
                byRun.computeIfAbsent(result.run(), run -> new ArrayList<>()).add(slot.time());
            }
        }
        for (Map.Entry<Long, List<Interval>> run : byRun.entrySet()) {
            List<String> series = lists.values().stream()
                    .flatMap(
                            list -> list.storedWindows().stream().map(window -> Watch.series(Ledger.key(list), window)))
                    .toList();
            Spans time = Spans.of(run.getValue().stream());
            ledger.watches.put(
                    run.getKey(),
                    Ledger.see(
                            storage,
                            run.getKey(),
                            time.hull().start(),
                            watch -> retention.expired(watch.plus(time, series), now)));
        }
    }

    private void readLedger(long now) throws InterruptedException {
        Ledger current = ledger.current(storage);
        if (ledgerDue == Long.MIN_VALUE || !current.isSameAs(ledger)) {
            storage.settle(Interval.ALWAYS);
            slots.clear();
            watched.clear();
        }
        ledger = current;
        ledgerDue = now + LEDGER_EVERY_MILLIS;
    }

    private long newestStart(ResultEntry.WindowSlot slot) {
        return newestStarts.getOrDefault(new ListWindow(slot.list(), slot.window()), 0L);
    }

    private boolean isUnchanged(ResultEntry.WindowSlot slot, Result result) {
        Watched last = watched.get(slot);
        return result.status() == Result.Status.LIVE && last != null && last.content == content(result);
    }

    private static long content(Result result) {
        return Hashing.komihash5_0()
                        .hashBytesToLong(requireNonNull(result.reserve()).summary())
                + (result.partial() ? 1 : 0);
    }

    private ListSlots slotsOf(String name) throws InterruptedException {
        ListSlots known = slots.get(name);
        if (known == null) {
            known = new ListSlots(storage, lists.getOrDefault(name, removed(name)), ledger, shows);
            slots.put(name, known);
        }
        return known;
    }

    /** A checkpoint may hold results of a list that has since left the job. */
    private ListSpec removed(String name) {
        ListSpec any = requireNonNull(lists.get(Rejections.NAME));
        return new ListSpec(name, null, any.top(), List.of(), any.definition(), any.meaning());
    }

    private void plan(ListSlots list, Map<ResultEntry.WindowSlot, List<Result>> results, long now, List<Change> changes)
            throws InterruptedException {
        Map<ResultEntry.WindowSlot, List<ResultEntry>> stored = list.lookUp(results.keySet().stream()
                .filter(slot -> !watched.containsKey(slot))
                .toList());
        results.forEach((slot, arrived) -> {
            Watched last = watched.remove(slot);
            List<ResultEntry> before = last != null ? last.entries : stored.getOrDefault(slot, List.of());
            boolean behind = slot.time().end() + finalAfter < newestStart(slot);
            List<Change> planned = list.plan.changes(
                    before,
                    arrived.stream()
                            .map(result -> new WritePlan.Arrival(
                                    ResultEntry.of(result, result.run(), "", now),
                                    result,
                                    behind && result.status() == Result.Status.LIVE))
                            .toList());
            changes.addAll(planned);
            Result latest = arrived.get(arrived.size() - 1);
            if (latest.status() == Result.Status.LIVE) {
                watch(slot, before, planned, latest);
            }
        });
    }

    private void watch(ResultEntry.WindowSlot slot, List<ResultEntry> before, List<Change> changes, Result live) {
        Map<String, ResultEntry> after = new HashMap<>();
        before.forEach(entry -> after.put(entry.id(), entry));
        changes.forEach(change -> after.compute(
                change.entry().id(), (id, old) -> change instanceof Change.Delete ? null : change.entry()));
        watched.put(slot, new Watched(List.copyOf(after.values()), content(live)));
        if (watched.size() > REMEMBERED_SLOTS) {
            watched.remove(watched.keySet().iterator().next());
        }
    }
}
