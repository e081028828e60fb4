package io.toplog.operators;

import io.toplog.core.combine.Combiner;
import io.toplog.core.combine.RejectionNotices;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.count.Shards;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.NumberTally;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.plan.SeriesUpdate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns events into summaries of panes: the keyed route's for count, and the approximate route's for merge. */
public final class CombineStage extends Stage<EventBatch, KeyedPane> implements Combiner.PaneOutput {

    /** The output that goes past count. */
    public static final OutputTag<Envelope> UNKEYED = new OutputTag<>("unkeyed", WireTypes.ENVELOPES);

    /** Accumulators, from which a bounded run tells why it counted nothing. */
    public static final String EVENTS = "events";

    public static final String CONSIDERED = "considered";

    public static final String COUNTED = "counted";
    public static final String FIELDS = "fields";
    public static final String NUMBERS = "numbers";
    public static final String SPANS = "spans";

    private static final Logger LOG = LoggerFactory.getLogger(CombineStage.class);
    private static final long serialVersionUID = 1L;

    private transient Combiner combiner;
    private transient List<Series> series;
    private transient int[] leaders;
    private transient Pacer keyedPacer;
    private transient Pacer approximatePacer;
    private transient RejectionNotices notices;
    private transient Counter records;
    private transient Map<String, Counter> rejections;
    private transient Map<String, Map<String, Counter>> rejectionsByTopic;

    /** Of the batch that is being added; absent for a file's. */
    private transient @Nullable String topic;

    private transient ListAccumulator<String> fields;
    private transient ListAccumulator<NumberTally> numbers;

    /** The latest event that has been read: a series that begins later has missed the events up to there. */
    private transient long readUntil;

    private transient ListState<Long> readUntilState;
    private transient List<Series> beginning;

    public CombineStage(Plan plan) {
        super(plan);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        KnownLists known = KnownLists.restore(context, plan, task().getIndexOfThisSubtask() == 0);
        series = plan.series();
        beginning = series.stream()
                .filter(one -> known.resumption(one).beginsAfresh())
                .toList();
        readUntilState =
                context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("read-until", Types.LONG));
        readUntil = EventBatch.NO_TIME;
        readUntilState.get().forEach(time -> readUntil = Math.max(readUntil, time));
    }

    @Override
    public void open() {
        combiner = new Combiner(plan, memory().combine(), newSelector(), this);
        int parallelism = task().getNumberOfParallelSubtasks();
        leaders = new int[Shards.COUNT];
        Arrays.setAll(
                leaders,
                shard -> ShardKeys.owned(ShardKeys.owner(shard, parallelism), parallelism)
                        .getStartKeyGroup());
        // Count keeps the beat for keyed lists, so their rows must reach it well within one.
        keyedPacer = after(refreshMillis() / 5, () -> combiner.flush(ListPlan::keyed, Long.MAX_VALUE));
        approximatePacer = onTheBeat(() -> combiner.flush(list -> !list.keyed(), Long.MAX_VALUE));

        rejections = new HashMap<>();
        rejectionsByTopic = new HashMap<>();
        notices = new RejectionNotices(
                System::nanoTime, line -> LOG.warn("{}", plan.job().secrets().redact(line)));
        records = metricsOfToplog().counter("recordsRead");
        metricsOfToplog().gauge("evictions", combiner::evictions);
        fields = new ListAccumulator<>();
        getRuntimeContext().addAccumulator(FIELDS, fields);
        numbers = new ListAccumulator<>();
        getRuntimeContext().addAccumulator(NUMBERS, numbers);
    }

    @Override
    public void processElement(StreamRecord<EventBatch> record) {
        EventBatch batch = record.getValue();
        announceBeginning();
        if (batch.missedUntil() != EventBatch.NO_TIME) {
            series.forEach(one -> announceMissed(one, batch.missedUntil()));
        }

        records.inc((long) batch.size() + batch.rejected());
        topic = batch.origin() instanceof Origin.Partition partition ? partition.topic() : null;
        combiner.add(batch);
        if (plan.streaming()) {
            notices.endBatch(batch.origin());
            notices.tellOf(combiner.numbers());
            readUntil = Math.max(readUntil, batch.latest());
            keyedPacer.request();
            approximatePacer.request();
        }
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        announceBeginning();
        combiner.flush(list -> true, watermark.getTimestamp());
        super.processWatermark(watermark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        announceBeginning();
        combiner.flush(list -> true, Long.MAX_VALUE);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {

        readUntilState.update(List.of(readUntil));
    }

    @Override
    public void finish() {
        combiner.fields().forEach(fields::add);
        combiner.numbers().forEach(numbers::add);
        ListAccumulator<TimeSpan> spans = new ListAccumulator<>();
        combiner.spans().forEach(spans::add);
        getRuntimeContext().addAccumulator(SPANS, spans);
        getRuntimeContext().getLongCounter(EVENTS).add(combiner.events());
        getRuntimeContext().getLongCounter(CONSIDERED).add(combiner.considered());
        getRuntimeContext().getLongCounter(COUNTED).add(combiner.counted());
    }

    @Override
    public void pane(ListPlan list, long start, Summary summary) {
        if (list.keyed()) {
            int parallelism = task().getNumberOfParallelSubtasks();
            list.divide(summary, shard -> leaders[shard], (leader, rows) -> {
                KeyedPane pane =
                        new KeyedPane(list.index(), start, rows, ShardKeys.owner(leader, parallelism), parallelism);
                output.collect(new StreamRecord<>(pane, start));
            });
        } else {
            byte[] rows = SummaryCodec.encode(summary);
            for (Series one : list.series()) {
                output.collect(UNKEYED, toMerger(new SeriesUpdate.Delta(one.index(), one.slice(start), rows)));
            }
        }
    }

    @Override
    public void rejected(String reason) {
        notices.count(reason);
        countRejection(rejections, reason, this::metricsOfToplog);
        String source = topic;
        if (source != null) {
            countRejection(
                    rejectionsByTopic.computeIfAbsent(source, absent -> new HashMap<>()),
                    reason,
                    () -> metricsOfToplog().addGroup("topic", source));
        }
    }

    private static void countRejection(Map<String, Counter> counters, String reason, Supplier<MetricGroup> group) {
        counters.computeIfAbsent(
                        reason, name -> group.get().addGroup("reason", name).counter("recordsRejected"))
                .inc();
    }

    /** Not done on opening, when the mergers that this subtask will choose from may not have announced themselves. */
    private void announceBeginning() {
        if (!beginning.isEmpty()) {
            beginning.forEach(one -> announceMissed(one, readUntil));
            beginning = List.of();
        }
    }

    private void announceMissed(Series one, long time) {
        output.collect(UNKEYED, toMerger(new SeriesUpdate.Missed(one.index(), time)));
    }
}
