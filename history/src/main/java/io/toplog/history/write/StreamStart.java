package io.toplog.history.write;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.core.StopException;
import io.toplog.core.plan.Rejections;
import io.toplog.history.input.Overlap;
import io.toplog.history.rules.Holding;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.Storage;
import io.toplog.history.store.Watch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * A stream's claim to its job's name.
 *
 *
 * @param home where its state is, which only one stream can use at a time; empty when that is not known
 * @param resumes it has state
 * @param shows see {@link WritePlan}
 */
public record StreamStart(Job job, TopicSet topics, String home, boolean resumes, Overlap overlap, boolean shows) {

    /**
     * What the stream goes on with.
     *
     * @param run the id for new state
     * @param afterGap earlier records of its topics may be gone, although their offsets do not show it
     */
    public record Granted(long run, boolean afterGap) {}

    /** Refuses a stream that would compete with another that is running, or that read other topics. */
    public Granted claim(Storage storage, LongSupplier clock) throws InterruptedException {
        Ledger.Owner owner = new Ledger.Owner(topics.named(), TopicSet.hash(home));
        Ledger seen = Ledger.read(storage);
        boolean successor =
                !home.isEmpty() && seen.owner != null && seen.owner.home().equals(owner.home());
        if (!successor && Heartbeat.isBeating(storage, clock)) {
            throw StopException.of("another job is running under the name '" + job.name()
                    + "': stop it, or give this one its own `name`");
        }
        List<ListSlots> lists = new ArrayList<>();
        for (ListSpec list : Rejections.withLists(job)) {
            lists.add(new ListSlots(storage, list, seen, shows));
        }
        Granted granted = Ledger.edit(storage, ledger -> {
            long id = ledger.nextId(clock.getAsLong());
            long layer = resumes
                    ? topics.resumedLayer(ledger)
                    : topics.layer(storage, ledger, Rejections.withLists(job), overlap, id);
            boolean afterGap = !resumes
                    && lists.stream()
                            .flatMap(list -> list.rules.holdings().stream())
                            .map(Holding::run)
                            .filter(run -> run.kind() == LedgerRun.RunKind.STREAM && run.layer() == layer)
                            .max(Comparator.comparingLong(LedgerRun::id))
                            .filter(last -> !last.source().equals(topics.source()))
                            .isPresent();
            if (!resumes || ledger.run(id).layer() != layer) {
                boolean atEnd = !resumes && topics.startsAtEnd();
                ledger.runs.put(
                        id, new LedgerRun(id, LedgerRun.RunKind.STREAM, layer, topics.source(), atEnd, Map.of()));
                ledger.watches.put(id, Watch.NOTHING);
            }
            ledger.takenOverAt =
                    resumes && (ledger.owner == null || owner.equals(ledger.owner)) ? ledger.takenOverAt : id;
            ledger.owner = owner;
            topics.enter(ledger, layer);
            lists.forEach(list -> list.adopt(ledger));
            new Retention(storage, job).mark(ledger, clock.getAsLong());
            return new Granted(id, afterGap);
        });
        new Heartbeat(clock.getAsLong(), 0).write(storage);
        return granted;
    }
}
