package io.toplog.connectors.kafka.reader;

import io.toplog.config.Job;
import io.toplog.connectors.kafka.client.KafkaClients;
import io.toplog.connectors.kafka.client.TopicAdmin;
import io.toplog.connectors.kafka.state.PartitionSplit;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.watermark.MonotonicClock;
import io.toplog.core.watermark.ProgressReport;
import io.toplog.formats.RecordParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.base.source.reader.SourceReaderOptions;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads a stream. It reports its partitions' progress to the enumerator, and emits the watermark that comes back: the
 * same on every reader, with partitions or without, and never an idle status.
 *
 * <p>Deliveries of the fetching thread go into their partitions' backlogs, which are parsed step by step. A delivery is a
 * whole reply, so the next fetch is under way while it is parsed. It is taken only when no backlog can be worked on.
 */
public final class StreamReader
        extends SingleThreadMultiplexSourceReaderBase<Delivery, EventBatch, PartitionSplit, PartitionState> {

    private static final long REPORT_MILLIS = 100;
    private static final long AWAITING_ANSWER = Long.MAX_VALUE;

    private final DeliveryParser parser;

    /** The partitions whose backlogs may be worked on. */
    private final Queue<PartitionState> ready;

    private final Set<TopicPartition> paused;
    private final StreamTime time;
    private final OffsetCommits commits;
    private final Predicate<String> wanted;

    /** Too far ahead to go on with their backlogs. */
    private final List<PartitionState> held = new ArrayList<>();

    /** Of topics that the job no longer names. Their offsets are kept, so that naming one again counts nothing twice. */
    private final List<PartitionSplit> shelved = new ArrayList<>();

    private long nextReport = Long.MIN_VALUE;
    private long reportMillis = REPORT_MILLIS;
    private volatile CompletableFuture<Void> wakeUp = new CompletableFuture<>();
    private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);
    private long emittedWatermark = EventBatch.NO_TIME;
    private boolean started;

    private StreamReader(
            Job job,
            FieldLayout layout,
            OffsetCommits commits,
            Queue<PartitionState> ready,
            Set<TopicPartition> paused,
            KafkaSourceReaderMetrics metrics,
            SourceReaderContext context) {
        super(
                () -> new StreamFetcher(job, metrics, commits, paused),
                (delivery, output, partition) -> take(delivery, partition, ready, context),
                new Configuration().set(SourceReaderOptions.ELEMENT_QUEUE_CAPACITY, 1),
                context);
        parser = new DeliveryParser(
                job,
                new RecordParser(job, layout),
                new EventBatch(layout.names().size()),
                context.metricGroup().getIOMetricGroup().getNumRecordsInCounter()::inc);
        this.ready = ready;
        this.paused = paused;
        this.commits = commits;
        time = new StreamTime(job);
        wanted = TopicAdmin.wanted(KafkaClients.settings(job));
    }

    public static SourceReader<EventBatch, PartitionSplit> of(
            Job job, FieldLayout layout, SourceReaderContext context) {
        return new StreamReader(
                job,
                layout,
                new OffsetCommits(),
                new ArrayDeque<>(),
                ConcurrentHashMap.newKeySet(),
                new KafkaSourceReaderMetrics(context.metricGroup()),
                context);
    }

    private static void take(
            Delivery delivery, PartitionState partition, Queue<PartitionState> ready, SourceReaderContext context) {
        // Flink has counted the delivery as a record.
        context.metricGroup().getIOMetricGroup().getNumRecordsInCounter().dec();
        if (partition.backlog.isEmpty()) {
            partition.backlog.add(delivery);
            ready.add(partition);
        } else if (!delivery.caughtUp()) {
            partition.backlog.add(delivery);
        }
        partition.paceFetching();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<EventBatch> output) throws Exception {
        if (time.watermark() > emittedWatermark) {
            emittedWatermark = time.watermark();
            output.emitWatermark(new Watermark(emittedWatermark));
        }
        if (MonotonicClock.now() >= nextReport) {
            nextReport = AWAITING_ANSWER;
            ProgressReport report = time.report().and(ProgressReport.idle(shelved.size()));
            context.sendSourceEventToCoordinator(new ProgressEvent.FromReader(report));
        }
        PartitionState partition = ready.peek();
        if (partition == null) {
            InputStatus status = super.pollNext(output);
            return ready.isEmpty() ? status : InputStatus.MORE_AVAILABLE;
        }
        if (!step(partition, output) || partition.backlog.isEmpty()) {
            ready.remove();
        }
        partition.paceFetching();
        return InputStatus.MORE_AVAILABLE;
    }

    /** Returns false if the partition must wait, until an answer makes it {@link #ready} again. */
    private boolean step(PartitionState partition, ReaderOutput<EventBatch> output) {
        boolean goesOn = !partition.backlog.element().batches().hasMore() || !time.isTooFarAhead(partition);
        if (goesOn) {
            parser.limitTimes(time.earliestEvent(), time.latestEvent(System.currentTimeMillis()));
            goesOn = parser.step(partition, time.standing(), time.slidesFor(partition), output::collect);
        }
        if (!goesOn && !partition.backlog.isEmpty()) {
            held.add(partition);
            reportMillis = 1;
            nextReport = nextReport == AWAITING_ANSWER ? AWAITING_ANSWER : Long.MIN_VALUE;
        }
        return goesOn;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        // Flink goes on waiting for the future that it was last given, until that one is complete.
        if (available.isDone()) {
            wakeUp = new CompletableFuture<>();
            available = wakeUp.applyToEither(super.isAvailable(), Function.identity());
        }
        if (MonotonicClock.now() >= nextReport || !ready.isEmpty() || time.watermark() > emittedWatermark) {
            wake();
        }
        return available;
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof ProgressEvent.ToReader answer) {
            time.update(answer.standing());
            held.removeIf(
                    partition -> !time.isTooFarAhead(partition) && time.hasRoomFor(partition) && ready.add(partition));
            if (!ready.isEmpty() || time.watermark() > emittedWatermark) {
                wake();
            }
            // Another reader's progress is asked for soon at first, and then ever more seldom.
            reportMillis = held.isEmpty() ? REPORT_MILLIS : Math.min(2 * reportMillis, REPORT_MILLIS);
            nextReport = MonotonicClock.now() + reportMillis;
            CompletableFuture.delayedExecutor(reportMillis, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::wake);
        }
    }

    private void wake() {
        wakeUp.complete(null);
    }

    @Override
    public void addSplits(List<PartitionSplit> splits) {
        List<PartitionSplit> toRead = new ArrayList<>();
        splits.forEach(split -> (wanted.test(split.partition().topic()) ? toRead : shelved).add(split));
        if (!toRead.isEmpty()) {
            super.addSplits(toRead);
        }
    }

    @Override
    public void start() {
        started = true;
    }

    /** Flink adds the splits of a checkpoint before it starts the reader, and the enumerator's after. */
    @Override
    protected PartitionState initializedState(PartitionSplit split) {
        PartitionState partition = new PartitionState(split, !started, paused);
        time.follow(partition);
        return partition;
    }

    @Override
    public List<PartitionSplit> snapshotState(long checkpoint) {
        List<PartitionSplit> splits = new ArrayList<>(super.snapshotState(checkpoint));
        splits.addAll(shelved);
        commits.snapshot(checkpoint, splits);
        return splits;
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        commits.complete(checkpoint);
    }

    @Override
    protected PartitionSplit toSplitType(String splitId, PartitionState partition) {
        return partition.toSplit();
    }

    @Override
    protected void onSplitFinished(Map<String, PartitionState> finished) {}

    @Override
    public void close() throws Exception {
        try (parser) {
            super.close();
        }
    }
}
