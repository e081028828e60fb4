package io.toplog.operators;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.alerts.notify.AlertOutlets;
import io.toplog.alerts.rule.AlertEngine;
import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.core.StopException;
import io.toplog.core.bytes.Seal;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.history.store.NoteJson;
import io.toplog.history.store.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Wires the alert rules and their outlets to Flink. It is one subtask, as it gets a few results a second whatever the
 * traffic, so rescaling does not concern it. It gives out transitions, as {@link #transition} reads them.
 */
public final class AlertStage extends AbstractStreamOperator<String>
        implements OneInputStreamOperator<Evidence, String> {
    private static final long serialVersionUID = 1L;
    private static final String DAMAGED =
            "the state of the alerts is damaged: start from an earlier checkpoint or savepoint";
    private static final int FORMAT = 1;
    private static final String NAME = "alerts";
    private static final Duration BEAT = Duration.ofSeconds(1);

    /** Gathers what one refresh brings. */
    private static final long GATHER_MILLIS = 10;

    record StageState(int format, AlertEngine.EngineState engine, AlertOutlets.OutletsState outlets) {}

    record Header(int format) {}

    private final Plan plan;
    private final SerializableFunction<Job, Storage> store;
    private transient ListState<byte[]> state;
    private transient AlertEngine engine;
    private transient @Nullable AlertOutlets outlets;
    private transient List<Transition> fresh;
    private transient boolean gathering;

    private AlertStage(Plan plan, SerializableFunction<Job, Storage> store) {
        this.store = store;
        this.plan = plan;
    }

    /** Takes the output of rank. */
    public static DataStream<String> attach(
            SingleOutputStreamOperator<Result> ranked, Plan plan, SerializableFunction<Job, Storage> store) {
        return ranked.getSideOutput(RankStage.EVIDENCE)
                .transform(NAME, Types.STRING, new AlertStage(plan, store))
                .uid(NAME)
                .setParallelism(1);
    }

    public static Transition transition(String output) {
        return NoteJson.read(output, Transition.class, "a transition was damaged on its way to the sink");
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>(NAME, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        StageState saved = new StageState(FORMAT, AlertEngine.EngineState.NOTHING, AlertOutlets.OutletsState.NOTHING);
        boolean withoutState = true;
        for (byte[] sealed : state.get()) {
            withoutState = false;
            String text = new String(Seal.open(sealed, NAME), UTF_8);
            if (NoteJson.read(text, Header.class, DAMAGED).format != FORMAT) {
                throw StopException.of("the state of the alerts needs a newer toplog");
            }
            saved = NoteJson.read(text, StageState.class, DAMAGED);
        }
        fresh = new ArrayList<>();
        engine = new AlertEngine(plan, saved.engine, now(), fresh::add);
        outlets = new AlertOutlets(
                plan.job(),
                plan.stored() ? store.apply(plan.job()) : null,
                saved.outlets,
                withoutState,
                engine.board(now()),
                failure -> getContainingTask().getEnvironment().failExternally(failure));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task when a timer throws.
    public void open() {
        getProcessingTimeService()
                .scheduleWithFixedDelay(
                        time -> {
                            engine.checkPulse(now());
                            publish();
                        },
                        0,
                        BEAT.toMillis());
    }

    @Override
    public void processElement(StreamRecord<Evidence> record) {
        engine.accept(record.getValue(), now());
        publishSoon();
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        engine.advance(mark.getTimestamp(), now());
        if (!fresh.isEmpty()) {
            publishSoon();
        }
        super.processWatermark(mark);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task when a timer throws.
    private void publishSoon() {
        if (!gathering) {
            gathering = true;
            getProcessingTimeService().registerTimer(now() + GATHER_MILLIS, time -> {
                gathering = false;
                publish();
            });
        }
    }

    private void publish() {
        engine.adopt(requireNonNull(outlets).orphans(), now());
        List<Transition> transitions = List.copyOf(fresh);
        fresh.clear();
        requireNonNull(outlets).offer(transitions, engine.board(now()));
        transitions.forEach(transition -> output.collect(new StreamRecord<>(NoteJson.write(transition))));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        publish();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        StageState saved =
                new StageState(FORMAT, engine.save(), requireNonNull(outlets).save(context.getCheckpointId()));
        state.update(List.of(Seal.close(NoteJson.write(saved).getBytes(UTF_8), NAME)));
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        requireNonNull(outlets).commit(checkpoint);
    }

    @Override
    public void close() throws Exception {
        if (outlets != null) {
            outlets.close();
        }
        super.close();
    }

    private static long now() {
        return System.currentTimeMillis();
    }
}
