package io.toplog.job.topology;

import io.toplog.config.Job;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.connectors.hits.HitFetcher;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.result.Result;
import io.toplog.operators.CombineStage;
import io.toplog.operators.CountStage;
import io.toplog.operators.Envelope;
import io.toplog.operators.FetchStage;
import io.toplog.operators.KeyedPane;
import io.toplog.operators.MergeStage;
import io.toplog.operators.RankStage;
import io.toplog.operators.ShardKeys;
import io.toplog.operators.WireTypes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

/** The stages, in order. State follows the operators' uids, so those never change. */
public final class Topology {

    private Topology() {}

    /** From a source that parses and keeps time itself, to results whose hits lack their sources, and evidence. */
    public static SingleOutputStreamOperator<Result> ranked(
            StreamExecutionEnvironment environment, Plan plan, Source<EventBatch, ?, ?> source) {
        DataStream<Envelope> partials = count(environment, plan, source);
        // Sorted runs take one stage after another, so no merger runs beside its senders.
        return rank(plan.sorted() ? partials : merge(partials, plan), plan);
    }

    /** Parse, combine and count. */
    public static DataStream<Envelope> count(
            StreamExecutionEnvironment environment, Plan plan, Source<EventBatch, ?, ?> source) {
        FlinkSettings.apply(environment, plan);
        GeoipShipment.attach(environment, plan.job());

        DataStream<EventBatch> events = environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), "parse", WireTypes.EVENTS)
                .uid("parse");

        SingleOutputStreamOperator<KeyedPane> panes = events.transform(
                        "combine", WireTypes.PANES, new CombineStage(plan))
                .uid("combine");

        // Before Flink 2.0, an operator begins a chain of its own unless it is told otherwise.
        ((PhysicalTransformation<?>) panes.getTransformation()).setChainingStrategy(ChainingStrategy.ALWAYS);
        selfFlushing(panes, plan);
        return stage("count", plan, panes.keyBy(ShardKeys::of, Types.INT), new CountStage(plan))
                .union(panes.getSideOutput(CombineStage.UNKEYED));
    }

    private static DataStream<Envelope> merge(DataStream<Envelope> partials, Plan plan) {
        return stage("merge", plan, partials.partitionCustom(Topology::merger, Envelope::merger), new MergeStage(plan));
    }

    public static SingleOutputStreamOperator<Result> rank(DataStream<Envelope> partials, Plan plan) {
        String[] series = plan.series().stream().map(Series::name).toArray(String[]::new);

        return selfFlushing(
                partials.keyBy(partial -> series[partial.update().series()], Types.STRING)
                        .transform("rank", WireTypes.RESULTS, new RankStage(plan))
                        .uid("rank"),
                plan);
    }

    /** Reads back the records that hits show. */
    public static DataStream<Result> withSources(DataStream<Result> ranked, Job job, boolean bounded) {
        return withSources(ranked, job, bounded, List.of());
    }

    /** The same for a run that knows its files. */
    static DataStream<Result> withSources(
            DataStream<Result> ranked, Job job, boolean bounded, List<? extends FiniteInput> inputs) {
        Set<String> showing = Set.copyOf(HitFetcher.listsWithSource(job).keySet());
        return FetchStage.attach(
                ranked, showing, onRead -> new HitFetcher(job, bounded, onRead).within(inputs), bounded);
    }

    private static <T> SingleOutputStreamOperator<Envelope> stage(
            String name, Plan plan, DataStream<T> input, OneInputStreamOperator<T, Envelope> operator) {
        return selfFlushing(input.transform(name, WireTypes.ENVELOPES, operator).uid(name), plan);
    }

    /** A stream's stage flushes its own output. Flink's timer for that cannot be turned off for one operator, only slowed. */
    private static <T> SingleOutputStreamOperator<T> selfFlushing(SingleOutputStreamOperator<T> stage, Plan plan) {
        return plan.streaming() ? stage.setBufferTimeout(Duration.ofSeconds(10).toMillis()) : stage;
    }

    private static int merger(Integer chosen, int mergers) {
        return chosen % mergers;
    }
}
