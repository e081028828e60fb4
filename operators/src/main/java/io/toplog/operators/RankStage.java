package io.toplog.operators;

import io.toplog.core.count.Shards;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.plan.SeriesUpdate;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.rank.Ranker;
import io.toplog.core.rank.SeriesProgress;
import io.toplog.core.result.Result;
import io.toplog.core.window.Table;
import io.toplog.core.window.TablePool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Picks the top N of each window. It is keyed by the name of the series. */
public final class RankStage extends Stage<Envelope, Result> implements TableState.KeyScheme<String> {

    /** The output for the alert stage. Nothing goes into it in a job without rules. */
    public static final OutputTag<Evidence> EVIDENCE = new OutputTag<>("evidence", WireTypes.EVIDENCE);

    private static final long serialVersionUID = 1L;

    private transient List<Series> series;
    private transient Map<String, Ranker> rankers;
    private transient TablePool pool;
    private transient TableState<String> state;
    private transient Pacer pacer;
    private transient Counter lateEvents;
    private transient boolean sorted;
    private transient long watermark;
    private transient ListState<Long> watermarkState;
    private transient Result.Lineage firstLineage;
    private transient @Nullable String restoring;

    public RankStage(Plan plan) {
        super(plan);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        KnownLists known = KnownLists.restore(context, plan, task().getIndexOfThisSubtask() == 0);
        series = plan.series();
        rankers = new LinkedHashMap<>();
        pool = newPool(memory().rank());
        sorted = plan.sorted();
        lateEvents = metricsOfToplog().counter("lateEvents");
        pacer = after(refreshMillis() / 20, this::refresh);
        watermarkState =
                context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("watermark", Types.LONG));
        watermarkState.get().forEach(saved -> watermark = Math.max(watermark, saved));
        firstLineage = new Result.Lineage(known.run(), Ranker.firstSupplement(plan, watermark), watermark);
        state = new TableState<>(getKeyedStateBackend(), pool, this);
        if (context.isRestored()) {
            state.restore(series, known);
            pacer.request();
        }
        if (plan.streaming()) {
            pool.expectRelief();
        }
    }

    @Override
    public void processElement(StreamRecord<Envelope> record) {
        SeriesUpdate update = record.getValue().update();
        Ranker ranker = ranker(series.get(update.series()));
        if (sorted) {
            ranker.close(record.getTimestamp());
        }
        lateEvents.inc(ranker.add(update));
        if (plan.streaming()) {
            pool.relieve(() -> rankers.values().forEach(Ranker::sendOn));
            pacer.request();
        }
    }

    private Ranker ranker(Series one) {
        return rankers.computeIfAbsent(one.name(), name -> {
            // Its rollups lack only what came before this start, however late its first update is.
            Ranker ranker = newRanker(one, SeriesProgress.beginning(firstLineage.lastFinalEnd(), firstLineage));
            ranker.close(watermark);
            return ranker;
        });
    }

    private Ranker newRanker(Series one, SeriesProgress progress) {
        return new Ranker(
                plan,
                one,
                progress,
                pool,
                new RankOutput(
                        result -> output.collect(new StreamRecord<>(result)),
                        evidence -> output.collect(EVIDENCE, new StreamRecord<>(evidence))));
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        watermark = Math.max(watermark, mark.getTimestamp());
        rankers.values().forEach(ranker -> ranker.close(watermark));
        super.processWatermark(mark);
    }

    private void refresh() {
        long now = getProcessingTimeService().getCurrentProcessingTime();
        rankers.values().forEach(ranker -> ranker.refresh(now));
        if (rankers.values().stream().anyMatch(Ranker::hasMoreToRefresh)) {
            pacer.request();
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        watermarkState.update(List.of(watermark));
        rankers.forEach(
                (name, ranker) -> state.saveHeader(name, ranker.checkpoint().encode()));
        state.saveTables();
    }

    @Override
    public void split(Table table, Shards.BlockConsumer parts) {
        parts.accept(0, SummaryCodec.encode(table.counter().summary()));
    }

    @Override
    public String key(Series owner, int part) {
        return series.get(owner.index()).name();
    }

    @Override
    public boolean restoreHeader(String key, byte[] header) {
        SeriesProgress progress = SeriesProgress.decode(header);
        TableState.refuseIfDrained(progress.closedUntil());
        Optional<Series> owner =
                series.stream().filter(one -> one.name().equals(key)).findAny();
        owner.ifPresent(one -> rankers.put(key, newRanker(one, progress)));
        restoring = key;
        return owner.isPresent();
    }

    @Override
    public Optional<Table> table(Series owner, Table.Role role, long start) {
        // A rollup that is now fed by another of the list's windows begins anew there.
        boolean belongs = key(owner, 0).equals(restoring) && (plan.stored() || !owner.rollup());
        return belongs ? Optional.of(ranker(series.get(owner.index())).table(owner, role, start)) : Optional.empty();
    }
}
