package io.toplog.history.write;

import static java.util.Objects.requireNonNull;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Bounds;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A range of Kafka as a run of its own, which takes the place of earlier ones on the same topics. */
final class RangeWrite implements BoundedWrite.Planned {
    private final BoundedWrite write;
    private final Storage storage;
    private final TopicSet topics;
    private final Spans seen;
    private final PendingResults results;
    private final long now;

    /** Windows that end later may have events that were not seen. */
    private final long wholeUntil;

    private final long readUntil;
    private long layer;

    RangeWrite(
            BoundedWrite write,
            TopicSet topics,
            Ledger ledger,
            Bounds bounds,
            Spans seen,
            PendingResults results,
            long now)
            throws InterruptedException {
        this.write = write;
        this.topics = topics;
        this.seen = seen;
        this.results = results;
        this.now = now;
        storage = write.attempts().storage();
        wholeUntil = Math.min(bounds.readUntil(), sealedUntil(ledger));
        readUntil = Math.min(bounds.to(), wholeUntil);
    }

    /** A range must not call a window final that a running stream still holds open for stragglers. */
    private long sealedUntil(Ledger ledger) throws InterruptedException {
        if (!Heartbeat.isBeating(storage, write.attempts().clock())) {
            return Bounds.FAR_FUTURE;
        }
        long reached = storage.survey(null).stream()
                .filter(extent -> ledger.run(extent.run()).kind() == LedgerRun.RunKind.STREAM
                        && extent.written() >= ledger.takenOverAt)
                .mapToLong(extent -> extent.time().end() - extent.window().size())
                .max()
                .orElse(0);
        return reached - write.attempts().job().time().finalAfter().toMillis();
    }

    @Override
    public Interval time() {
        return seen.plus(Spans.of(results.time().orElseThrow())).hull();
    }

    @Override
    public List<Long> undoes() {
        return List.of();
    }

    @Override
    public void write(long id, Ledger ledger) throws InterruptedException {
        layer = topics.layer(storage, ledger, write.lists(), write.overlap(), id);
        Map<String, ListSlots> slots = new HashMap<>();
        for (ListSpec list : write.lists()) {
            slots.put(
                    list.name(),
                    new ListSlots(storage, list, ledger, write.attempts().shows()));
        }
        results.store(storage, (name, batch) -> {
            ListSlots list = requireNonNull(slots.get(name));
            Map<ResultEntry.WindowSlot, List<ResultEntry>> stored =
                    list.lookUp(batch.stream().map(ResultEntry.WindowSlot::of).toList());
            return batch.stream()
                    .flatMap(result -> {
                        ResultEntry.WindowSlot slot = ResultEntry.WindowSlot.of(result);
                        Result own = new Result(
                                name,
                                result.window(),
                                result.status(),
                                result.partial() || slot.time().end() > wholeUntil,
                                new Result.Lineage(id, 0, 0),
                                result.body(),
                                result.reserve());
                        return list
                                .puts(
                                        stored.getOrDefault(slot, List.of()),
                                        ResultEntry.of(own, id, String.valueOf(id), id),
                                        own)
                                .stream();
                    })
                    .toList();
        });
    }

    @Override
    public void enter(long id, Ledger ledger) {
        Map<String, LedgerRun.Imported> imported = new TreeMap<>();
        Map<String, Spans> replaced = new TreeMap<>();
        for (ListSpec list : write.lists()) {

            WindowSpec window = list.windows().get(0);
            Spans whole = results.counted(window);
            Spans partial = results.partial(window);
            // What came before its first whole window may have expired in Kafka.
            long end = readUntil - Math.floorMod(readUntil, window.slide());
            long start = whole.hasAny() ? whole.hull().start() : end;
            Spans sure = Spans.of(new Interval(partial.overlaps(new Interval(0, start)) ? start : 0, end));
            imported.put(
                    Ledger.key(list),
                    write.retention()
                            .imported(list, seen.within(sure.plus(whole).plus(partial)), now));
            replaced.put(
                    Ledger.key(list),
                    write.retention()
                            .replaceable(list, seen.widenedTo(window.slide()).within(new Interval(start, end)), now));
        }
        topics.enter(ledger, layer);
        ledger.runs.put(id, new LedgerRun(id, LedgerRun.RunKind.RANGE, layer, topics.source(), false, imported));
        ledger.replacements.add(new Ledger.Replacement(id, replaced, LedgerRun.RunKind.RANGE, 0));
    }

    @Override
    public WriteSummary summary(ListSpec list) {
        return results.summary(list.name())
                .of(0, seen.within(Interval.since(write.retention().keptFrom(List.of(list), now))), 0);
    }
}
