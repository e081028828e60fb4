package io.toplog.job.topology;

import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.connectors.kafka.client.KafkaOutput;
import io.toplog.connectors.sink.CheckpointedSink;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.operators.AlertStage;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.Collector;

/** Where a stream's results and alerts go. A job pays only for those that its file names. */
public final class StreamOutputs {
    private static final TypeInformation<Tuple2<String, String>> KEYED_JSON = Types.TUPLE(Types.STRING, Types.STRING);

    /** How results and transitions are spelled and shown. Copies of it run in the tasks. */
    public interface Presenter extends Serializable {
        String json(Result result);

        String json(Transition transition);

        void print(Result result);

        void print(Transition transition);
    }

    private StreamOutputs() {}

    /** Without a sink they are printed. */
    public static void attach(
            SingleOutputStreamOperator<Result> ranked, Plan plan, boolean shows, Presenter presenter) {
        Job job = plan.job();
        DataStream<String> transitions =
                job.alerting().isEmpty() ? null : AlertStage.attach(ranked, plan, Stores::forStream);

        DataStream<Result> results = Topology.withSources(ranked, job, false);
        if (plan.stored()) {
            results.sinkTo(new CheckpointedSink(job, shows))
                    .name("elasticsearch")
                    .uid("elasticsearch");
        }

        if (job.kafkaOutput() != null) {
            // One subtask keeps each key's records in order.
            DataStream<Tuple2<String, String>> records = results.flatMap(
                            (Result result, Collector<Tuple2<String, String>> out) -> settled(presenter, result, out),
                            KEYED_JSON)
                    .name("json")
                    .uid("json");
            if (transitions != null) {
                records = records.union(transitions
                        .map(text -> keyed(presenter, text), KEYED_JSON)
                        .name("alert json")
                        .uid("alert-json")
                        .setParallelism(1));
            }
            // In one task with the store, a commit would wait out its outage, and the broker would abort it meanwhile.
            records.sinkTo(KafkaOutput.sink(job))
                    .name("kafka")
                    .uid("kafka")
                    .setParallelism(1)
                    .disableChaining();
        } else if (!plan.stored()) {
            results.sinkTo(new CallingSink<>(result -> presenter.print(result)))
                    .name("print")
                    .uid("print");
            if (transitions != null) {
                transitions
                        .sinkTo(new CallingSink<>(text -> presenter.print(AlertStage.transition(text))))
                        .name("print alerts")
                        .uid("print-alerts")
                        .setParallelism(1);
            }
        }
    }

    private static void settled(Presenter presenter, Result result, Collector<Tuple2<String, String>> records) {
        if (result.status() != Result.Status.LIVE && !result.isOnlyForStore()) {
            records.collect(Tuple2.of(result.aggregation(), presenter.json(result)));
        }
    }

    private static Tuple2<String, String> keyed(Presenter presenter, String text) {
        Transition transition = AlertStage.transition(text);
        return Tuple2.of(transition.alert(), presenter.json(transition));
    }
}
