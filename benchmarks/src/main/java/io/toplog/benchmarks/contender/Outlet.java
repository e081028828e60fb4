package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.flink.LocalJob;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.job.topology.Topology;
import io.toplog.operators.AlertStage;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Where one run of toplog's streaming job puts its results. */
public interface Outlet extends AutoCloseable {

    /** The lines of a job file that name it. */
    String yaml();

    Sink<Result> sink(Job job);

    @Override
    void close();

    /** Starts the topology of {@code toplog run} for a job file that lacks a sink. Unless it {@code merges}, it lacks that stage. The witnesses get the results too. */
    default LocalJob start(
            StreamExecutionEnvironment environment,
            String jobFile,
            Function<Plan, Source<EventBatch, ?, ?>> source,
            boolean merges,
            Destination... witnesses)
            throws Exception {
        Job job = JobFile.parse(yaml() + jobFile, Options.forKafka(Map.of()));
        Plan plan = new Plan(job, null, System.currentTimeMillis(), job.store() != null);
        Source<EventBatch, ?, ?> events = source.apply(plan);
        SingleOutputStreamOperator<Result> ranked = merges
                ? Topology.ranked(environment, plan, events)
                : Topology.rank(Topology.count(environment, plan, events), plan);
        DataStream<Result> results = Topology.withSources(ranked, job, false);
        if (!job.alerting().isEmpty()) {
            AlertStage.attach(ranked, plan, Stores::forStream).sinkTo(new DiscardingSink<>());
        }
        results.sinkTo(sink(job));
        for (Destination witness : witnesses) {
            results.sinkTo(witness.sink(job));
        }
        return new LocalJob(environment);
    }
}
