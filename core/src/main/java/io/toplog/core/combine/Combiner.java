package io.toplog.core.combine;

import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.NumberTally;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Rejections;
import io.toplog.core.select.Selector;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds batches of events into one table for each list and pane, so that rows travel on and events do not. */
public final class Combiner {

    /** A keyed list's tables stay about the size of a core's cache; count has the large ones. */
    private static final long KEYED_BYTES = 4 << 20;

    /** In a run that ends, rows wait to be sorted, so it pays to send a key fewer times. */
    private static final long SORTED_KEYED_BYTES = 64 << 20;

    /** Takes what the combiner has to say. */
    public interface PaneOutput {

        /** The summary holds only during the call. */
        void pane(ListPlan list, long start, Summary summary);

        void rejected(String reason);
    }

    private final List<ListCombiner> lists;
    private final List<ListCombiner> userLists;
    private final ListCombiner rejectedList;
    private final EventBatch rejected = new EventBatch(1);
    private final ListCombiner.Refusals refusals =
            (reason, batch, event) -> reject(reason, batch.time(event), batch.offset(event));
    private final Map<String, byte[]> reasons = new HashMap<>();
    private final Bounds bounds;
    private final long limit;
    private final long keyedBytes;
    private final PaneOutput receiver;
    private final List<String> names;
    private final Set<String> fields = new HashSet<>();
    private final BitSet seenSlots = new BitSet();
    private final Map<String, NumberTally> numbers = new LinkedHashMap<>();
    private final EventTimes times = new EventTimes();
    private final boolean keepsSpans;
    private long events;
    private long evictions;

    public Combiner(Plan plan, long limit, Selector selector, PaneOutput receiver) {
        this.limit = limit;
        keyedBytes = plan.sorted() ? SORTED_KEYED_BYTES : KEYED_BYTES;
        this.receiver = receiver;
        names = plan.layout().names();
        NumberTally.fieldsOf(plan.job().lists()).forEach(field -> numbers.put(field, new NumberTally(field, false, 0)));
        keepsSpans = (plan.stored() || !plan.job().alerting().isEmpty()) && !plan.streaming();
        bounds = Objects.requireNonNullElse(plan.bounds(), Bounds.EVERYTHING);
        lists = plan.lists().stream()
                .map(list -> new ListCombiner(
                        list,
                        list.name().equals(Rejections.NAME) ? Rejections.LAYOUT : plan.layout(),
                        bounds,
                        selector))
                .toList();
        userLists = lists.subList(0, lists.size() - 1);
        rejectedList = lists.get(lists.size() - 1);
    }

    public void add(EventBatch batch) {
        events += batch.size();
        noteFields(batch);
        if (keepsSpans) {
            times.add(batch);
        }
        rejected.reset(batch.origin());
        for (int rejection = 0; rejection < batch.rejected(); rejection++) {
            long time = batch.rejectionTime(rejection);
            if (time == EventBatch.NO_TIME || (time >= bounds.from() && time < bounds.to())) {
                reject(batch.rejectedReason(rejection), time, batch.rejectedOffset(rejection));
            }
        }
        for (int event = batch.nextUnvouched(0); event >= 0; event = batch.nextUnvouched(event + 1)) {
            long time = batch.time(event);
            if (time == EventBatch.NO_TIME || (time >= bounds.from() && time < bounds.to())) {
                reject(Rejections.UNVOUCHED, time, batch.offset(event));
            }
        }
        long bytes = 0;
        for (ListCombiner list : userLists) {
            list.add(batch, refusals);
            if (list.list.keyed() && list.panes.bytes() > keyedBytes) {
                flush(list, Long.MAX_VALUE);
            }
            bytes += list.panes.bytes();
        }
        rejectedList.add(rejected, refusals);
        if (bytes + rejectedList.panes.bytes() > limit) {
            flush(list -> true, Long.MAX_VALUE);
        }
    }

    private void noteFields(EventBatch batch) {
        numbers.replaceAll((field, tally) -> tally.plus(NumberTally.of(field, batch.column(names.indexOf(field)))));
        if (!batch.sampleFields().isEmpty()) {
            fields.addAll(batch.sampleFields());
        }
        for (int slot = seenSlots.nextClearBit(0); slot < names.size(); slot = seenSlots.nextClearBit(slot + 1)) {
            if (batch.column(slot).size() > 0) {
                seenSlots.set(slot);
                fields.add(names.get(slot));
            }
        }
    }

    private void reject(String reason, long time, long offset) {
        if (rejected.isFull()) {
            rejectedList.add(rejected, refusals);
            rejected.reset(rejected.origin());
        }
        byte[] text = reasons.computeIfAbsent(reason, name -> name.getBytes(StandardCharsets.UTF_8));
        rejected.column(0).add(text, 0, text.length);
        rejected.accept(time, offset);
        receiver.rejected(reason);
    }

    /** Gives out the chosen lists' panes that end by {@code time}. */
    public void flush(Predicate<ListPlan> chosen, long time) {
        for (ListCombiner list : lists) {
            if (chosen.test(list.list)) {
                flush(list, time);
            }
        }
    }

    private void flush(ListCombiner list, long time) {
        list.panes.flush(time, (Counter counter, long start) -> {
            evictions += counter.evicted();
            if (list.list.tellsOfQuiet() || !counter.summary().isEmpty()) {
                list.list.send(counter.summary(), rows -> receiver.pane(list.list, start, rows));
            }
        });
    }

    /** Over all events, in the time range or not. Only a run that ends and stores its results keeps them. */
    public List<TimeSpan> spans() {
        return times.spans();
    }

    /** How many events there were, of any time. */
    public long events() {
        return events;
    }

    /** How many events were of the time range. */
    public long considered() {
        return ownLists().mapToLong(list -> list.considered).max().orElse(0);
    }

    /** How often a list counted an event under a key. */
    public long counted() {
        return ownLists().mapToLong(list -> list.counted).sum();
    }

    private Stream<ListCombiner> ownLists() {
        return userLists.stream().filter(list -> !list.list.name().equals(Evidence.PULSE));
    }

    /** The fields of the first records, and each field that lists read and some event had. */
    public Set<String> fields() {
        return Set.copyOf(fields);
    }

    /** Of each field that the lists use as a number. */
    public Collection<NumberTally> numbers() {
        return numbers.values();
    }

    public long evictions() {
        return evictions;
    }
}
