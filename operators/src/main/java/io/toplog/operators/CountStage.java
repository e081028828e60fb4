package io.toplog.operators;

import io.toplog.core.StopException;
import io.toplog.core.count.Shards;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.plan.SeriesUpdate;
import io.toplog.core.window.KeyedWindows;
import io.toplog.core.window.Table;
import io.toplog.core.window.TablePool;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Owns a range of shards, so that a key's whole count is in one place. A window has one table for the whole range,
 * which is split by shard only when it is checkpointed.
 */
public final class CountStage extends Stage<KeyedPane, Envelope> implements TableState.KeyScheme<Integer> {

    private static final long serialVersionUID = 1L;

    private transient List<ListPlan> lists;
    private transient List<Series> series;
    private transient KeyedWindows windows;
    private transient TablePool pool;
    private transient TableState<Integer> state;
    private transient KeyGroupRange shards;
    private transient Pacer pacer;
    private transient boolean sorted;
    private transient long closedUntil;

    public CountStage(Plan plan) {
        super(plan);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        KnownLists known = KnownLists.restore(context, plan, task().getIndexOfThisSubtask() == 0);
        lists = plan.lists();
        series = lists.stream().flatMap(list -> list.series().stream()).toList();
        pool = newPool(memory().count());
        windows = new KeyedWindows(series, pool, task().getIndexOfThisSubtask(), this::send);
        shards = ShardKeys.owned(task().getIndexOfThisSubtask(), task().getNumberOfParallelSubtasks());
        sorted = plan.sorted();
        pacer = onTheBeat(this::refresh);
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
    public void processElement(StreamRecord<KeyedPane> record) {
        KeyedPane pane = record.getValue();
        if (pane.parallelism() != task().getNumberOfParallelSubtasks()) {
            throw StopException.of("all of toplog's stages need the same parallelism: turn per-vertex scaling off");
        }

        if (sorted) {
            close(pane.start());
        }
        windows.add(lists.get(pane.list()).series(), pane.start(), pane.rows());
        if (plan.streaming()) {
            pool.relieve(windows::sendOn);
            pacer.request();
        }
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        close(watermark.getTimestamp());
        super.processWatermark(watermark);
    }

    private void close(long time) {
        if (time > closedUntil) {
            closedUntil = time;
            series.forEach(one -> windows.close(one, time, this::send));
        }
    }

    private void refresh() {
        windows.refresh();
        if (windows.hasChanges()) {
            pacer.request();
        }
    }

    private void send(SeriesUpdate update) {
        output.collect(toMerger(update));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) {
        byte[] header = ByteBuffer.allocate(Long.BYTES).putLong(closedUntil).array();
        shards.forEach(shard -> state.saveHeader(ShardKeys.key(shard), header));
        state.saveTables();
    }

    @Override
    public void split(Table table, Shards.BlockConsumer parts) {
        Shards.split(
                table.counter().summary(),
                shards.getStartKeyGroup(),
                shards.getEndKeyGroup(),
                shard -> shard,
                table.series().list().hops(),
                parts);
    }

    @Override
    public Integer key(Series owner, int shard) {
        return ShardKeys.key(shard);
    }

    /** All shards have closed equally far, as all subtasks see the same watermarks before a barrier. */
    @Override
    public boolean restoreHeader(Integer key, byte[] header) {
        closedUntil = ByteBuffer.wrap(header).getLong();
        TableState.refuseIfDrained(closedUntil);
        series.forEach(one -> windows.of(one).resume(closedUntil));
        return true;
    }

    @Override
    public Optional<Table> table(Series owner, Table.Role role, long start) {
        return Optional.of(windows.of(owner).changing(start));
    }
}
