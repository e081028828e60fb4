package io.toplog.connectors.kafka.state;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownProducerIdException;

/**
 * Flink's Kafka sink, with the same operators and state. By itself, that restarts for ever after failures that no restart
 * mends, and tells only its own log of a commit that it has given up.
 */
public record WatchedKafkaSink<T>(KafkaSink<T> kafka, Refusals refusals)
        implements TwoPhaseCommittingStatefulSink<T, KafkaWriterState, KafkaCommittable>,
                SupportsPostCommitTopology<KafkaCommittable> {

    /** Puts a broker's refusals into the job's words. */
    public interface Refusals extends Serializable {
        RuntimeException tooLarge(RecordTooLargeException refusal);

        void refusedCommit(String transaction);
    }

    /** The broker has forgotten or ended the transaction, so it will never take the commit. */
    private static final List<Class<? extends Throwable>> NEVER_COMMITTED = List.of(
            InvalidPidMappingException.class, UnknownProducerIdException.class, InvalidProducerEpochException.class);

    @Override
    public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> createWriter(
            WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    @SuppressWarnings("unchecked") // The proxy has the writer's own interface.
    public PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> state) throws IOException {
        TwoPhaseCommittingStatefulSink<T, KafkaWriterState, KafkaCommittable> sink = kafka;
        return watched(
                PrecommittingStatefulSinkWriter.class,
                sink.restoreWriter(watched(WriterInitContext.class, context), state));
    }

    /** A refused record fails the writer's next call, or a task that it posts to its mailbox, whichever comes first. */
    private <I> I watched(Class<I> type, Object target) {
        return type.cast(Proxy.newProxyInstance(
                WatchedKafkaSink.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    for (int index = 0; index < method.getParameterCount(); index++) {
                        if (arguments[index] instanceof ThrowingRunnable<?> task) {
                            arguments[index] = watched(ThrowingRunnable.class, task);
                        }
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        return result instanceof MailboxExecutor ? watched(MailboxExecutor.class, result) : result;
                    } catch (InvocationTargetException e) {
                        throw ExceptionUtils.findThrowable(e, RecordTooLargeException.class)
                                .<Throwable>map(refusals::tooLarge)
                                .orElse(e.getTargetException());
                    }
                }));
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        Committer<KafkaCommittable> committer = kafka.createCommitter(context);
        return new Committer<>() {
            @Override
            public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
                    throws IOException, InterruptedException {
                committer.commit(requests.stream()
                        .<CommitRequest<KafkaCommittable>>map(request -> new WatchedCommit(request, refusals))
                        .toList());
            }

            @Override
            public void close() throws Exception {
                committer.close();
            }
        };
    }

    private record WatchedCommit(Committer.CommitRequest<KafkaCommittable> request, Refusals refusals)
            implements Committer.CommitRequest<KafkaCommittable> {

        /** Flink goes on after this one. */
        @Override
        public void signalFailedWithKnownReason(Throwable failure) {
            refusals.refusedCommit(getCommittable().getTransactionalId());
            request.signalFailedWithKnownReason(failure);
        }

        /** And restarts after this one. */
        @Override
        public void signalFailedWithUnknownReason(Throwable failure) {
            if (ExceptionUtils.findThrowable(failure, cause -> NEVER_COMMITTED.contains(cause.getClass()))
                    .isPresent()) {
                signalFailedWithKnownReason(failure);
            } else {
                request.signalFailedWithUnknownReason(failure);
            }
        }

        @Override
        public KafkaCommittable getCommittable() {
            return request.getCommittable();
        }

        @Override
        public int getNumberOfRetries() {
            return request.getNumberOfRetries();
        }

        @Override
        public void retryLater() {
            request.retryLater();
        }

        @Override
        public void updateAndRetryLater(KafkaCommittable committable) {
            request.updateAndRetryLater(committable);
        }

        @Override
        public void signalAlreadyCommitted() {
            request.signalAlreadyCommitted();
        }
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return kafka.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return kafka.getWriterStateSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committables) {
        kafka.addPostCommitTopology(committables);
    }
}
