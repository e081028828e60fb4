package io.toplog.connectors.file.follow;

import io.toplog.core.StopException;
import io.toplog.core.event.EventBatch;
import io.toplog.core.plan.Plan;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Followed files as batches of parsed events. Use it with {@code WatermarkStrategy.noWatermarks()}. A rotation moves lines
 * from one file to another, so all files are one split, and one subtask reads them.
 */
public final class FileEvents implements Source<EventBatch, FileEvents.AllFiles, Boolean> {

    /** Of the state. It is far from the versions of Kafka's, so that neither source takes the other's for its own. */
    public static final int VERSION = 1001;

    private static final long serialVersionUID = 1L;

    /** The one split, with what {@link FollowedFiles} has saved. */
    public static final class AllFiles implements SourceSplit {

        final byte[] saved;

        AllFiles(byte[] saved) {
            this.saved = saved;
        }

        @Override
        public String splitId() {
            return "files";
        }
    }

    final Plan plan;
    final List<String> patterns;
    /** Absent for a stream that is kept. */
    final @Nullable SerializableSupplier<Boolean> stopped;

    private FileEvents(Plan plan, List<String> patterns, @Nullable SerializableSupplier<Boolean> stopped) {
        this.plan = plan;
        this.patterns = List.copyOf(patterns);
        this.stopped = stopped;
    }

    /** Follows the job's {@code source.files}. */
    public static Source<EventBatch, ?, ?> stream(Plan plan) {
        return new FileEvents(plan, plan.job().files(), null);
    }

    /** Follows these absolute paths and globs, takes events of any time, and ends once it is stopped. */
    public static Source<EventBatch, ?, ?> until(
            SerializableSupplier<Boolean> stopped, Plan plan, List<String> patterns) {
        return new FileEvents(plan, patterns, stopped);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<EventBatch, AllFiles> createReader(SourceReaderContext context) {
        return new FileEventsReader(this);
    }

    @Override
    public SplitEnumerator<AllFiles, Boolean> createEnumerator(SplitEnumeratorContext<AllFiles> context) {
        return new Enumerator(context, false);
    }

    @Override
    public SplitEnumerator<AllFiles, Boolean> restoreEnumerator(
            SplitEnumeratorContext<AllFiles> context, Boolean assigned) {
        return new Enumerator(context, assigned);
    }

    @Override
    public SimpleVersionedSerializer<AllFiles> getSplitSerializer() {
        return new Bytes<>(split -> split.saved, AllFiles::new);
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new Bytes<>(assigned -> new byte[assigned ? 1 : 0], bytes -> bytes.length > 0);
    }

    private record Bytes<T>(Function<T, byte[]> writer, Function<byte[], T> reader)
            implements SimpleVersionedSerializer<T> {

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(T value) {
            return writer.apply(value);
        }

        @Override
        public T deserialize(int version, byte[] bytes) {
            if (version != VERSION) {
                throw StopException.of("the state is of another source than files, or needs a newer toplog");
            }
            return reader.apply(bytes);
        }
    }

    /** Gives the split to the first subtask, and tells each that no other will come. */
    private static final class Enumerator implements SplitEnumerator<AllFiles, Boolean> {

        private final SplitEnumeratorContext<AllFiles> context;
        private boolean assigned;

        Enumerator(SplitEnumeratorContext<AllFiles> context, boolean assigned) {
            this.context = context;
            this.assigned = assigned;
        }

        @Override
        public void addReader(int subtask) {
            if (subtask == 0 && !assigned) {
                assigned = true;
                context.assignSplit(new AllFiles(new byte[0]), subtask);
            }
            context.signalNoMoreSplits(subtask);
        }

        @Override
        public void addSplitsBack(List<AllFiles> splits, int subtask) {
            assigned &= splits.isEmpty();
        }

        @Override
        public Boolean snapshotState(long checkpoint) {
            return assigned;
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {}

        @Override
        public void close() {}
    }
}
