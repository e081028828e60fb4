package io.toplog.job.topology;

import io.toplog.config.list.ListSpec;
import io.toplog.connectors.finite.FiniteEvents;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.core.bytes.Spool;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.event.NumberTally;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Rejections;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.result.Result;
import io.toplog.core.result.ResultCodec;
import io.toplog.job.threads.Intake;
import io.toplog.operators.CombineStage;
import io.toplog.operators.RankStage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;

/**
 * Has a cluster count inputs that end, and brings what rank issues back to the client. Flink ranks one series after
 * another, so that waits in a spool for its order.
 */
public final class FiniteJob implements AutoCloseable {

    private static final long SPOOL_BYTES = 8 << 20;

    /** A channel of the spool, the start of a window, and an encoded value. Two collections would hold each other up. */
    private static final TypeInformation<Tuple3<Integer, Long, byte[]>> BLOCK =
            Types.TUPLE(Types.INT, Types.LONG, Types.PRIMITIVE_ARRAY(Types.BYTE));

    private static final int RESULTS = 0;
    private static final int REJECTIONS = 1;
    private static final int EVIDENCE = 2;

    private final Plan plan;
    private final Spool spool = new Spool(3, SPOOL_BYTES);

    public FiniteJob(Plan plan) {
        this.plan = plan;
    }

    /** Runs the job to its end, and says what the lists made of the inputs. */
    public Intake execute(StreamExecutionEnvironment environment, List<? extends FiniteInput> inputs, String name)
            throws Exception {
        SingleOutputStreamOperator<Result> ranked =
                Topology.ranked(environment, plan, new FiniteEvents(plan.job(), plan.layout(), inputs));
        DataStream<Tuple3<Integer, Long, byte[]>> blocks = Topology.withSources(
                        ranked, plan.job(), true, List.copyOf(inputs))
                .map(FiniteJob::block, BLOCK)
                .name("encode");
        if (!plan.job().alerting().isEmpty()) {
            blocks = blocks.union(ranked.getSideOutput(RankStage.EVIDENCE)
                    .map(evidence -> Tuple3.of(EVIDENCE, evidence.window().start(), evidence.encode()), BLOCK)
                    .name("encode evidence"));
        }
        CloseableIterator<Tuple3<Integer, Long, byte[]>> collected = blocks.collectAsync();
        JobClient client = environment.executeAsync(name);
        try (collected) {
            collected.forEachRemaining(block -> spool.add(block.f0, block.f1, block.f2));
            return intake(client.getJobExecutionResult().get());
        }
    }

    private static Intake intake(JobExecutionResult outcome) {
        return new Intake(
                outcome.<Long>getAccumulatorResult(CombineStage.EVENTS) > 0,
                outcome.<Long>getAccumulatorResult(CombineStage.CONSIDERED),
                outcome.<Long>getAccumulatorResult(CombineStage.COUNTED) > 0,
                Set.copyOf(outcome.<List<String>>getAccumulatorResult(CombineStage.FIELDS)),
                List.of(),
                outcome.<List<TimeSpan>>getAccumulatorResult(CombineStage.SPANS),
                outcome.<List<NumberTally>>getAccumulatorResult(CombineStage.NUMBERS));
    }

    private static Tuple3<Integer, Long, byte[]> block(Result result) throws IOException {
        Result.Window window = result.window();
        return Tuple3.of(
                result.aggregation().equals(Rejections.NAME) ? REJECTIONS : RESULTS,
                window == null ? Long.MAX_VALUE : window.start(),
                ResultCodec.encode(result));
    }

    /** The list of rejected records, if there were any. */
    public Optional<Result> rejections() throws IOException {
        Spool.Blocks blocks = spool.read(REJECTIONS);
        return blocks.hasNext() ? Optional.of(ResultCodec.decode(blocks.next())) : Optional.empty();
    }

    /** Gives out the finals by start, then by list and size, and those of the whole input last. */
    public void results(RankOutput output) throws IOException {
        List<String> lists = plan.job().lists().stream().map(ListSpec::name).toList();
        for (Spool.Blocks blocks = spool.read(RESULTS); blocks.hasNext(); ) {
            List<Result> together = new ArrayList<>();
            for (long start = blocks.time(); blocks.hasNext() && blocks.time() == start; ) {
                together.add(ResultCodec.decode(blocks.next()));
            }
            together.sort(Comparator.comparingInt((Result result) -> lists.indexOf(result.aggregation()))
                    .thenComparingLong(result ->
                            result.window() == null ? 0 : result.window().end()));
            together.forEach(output.results());
        }
        for (Spool.Blocks blocks = spool.read(EVIDENCE); blocks.hasNext(); ) {
            output.evidence().accept(Evidence.decode(blocks.next()));
        }
    }

    @Override
    public void close() {
        spool.close();
    }
}
