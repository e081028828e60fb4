package io.toplog.connectors.kafka.reader;

import io.toplog.config.Job;
import io.toplog.connectors.kafka.batch.FetchedBatches;
import io.toplog.connectors.kafka.batch.RecordCursor;
import io.toplog.connectors.kafka.client.KafkaClients;
import io.toplog.connectors.kafka.client.KafkaFailures;
import io.toplog.core.event.EventBatch;
import io.toplog.core.watermark.OpenSlides;
import io.toplog.core.watermark.Standing;
import io.toplog.formats.RecordParser;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.kafka.common.KafkaException;

/** Parses the records of a partition's backlog into one batch of events, which it emits whenever it is full. */
final class DeliveryParser implements AutoCloseable {

    /** A step ends with the Kafka batch that brings it to so many records. Checkpoints and pauses come between steps. */
    private static final int STEP_RECORDS = 4 * EventBatch.CAPACITY;

    private final RecordParser parser;
    private final RecordCursor cursor;
    private final EventBatch events;
    private final KafkaFailures failures;
    private final LongConsumer recordsIn;

    DeliveryParser(Job job, RecordParser parser, EventBatch events, LongConsumer recordsIn) {
        this.parser = parser;
        parser.waitForServers();
        this.events = events;
        this.recordsIn = recordsIn;
        cursor = KafkaClients.cursor(job);
        failures = new KafkaFailures(job);
    }

    void limitTimes(long earliest, long latest) {
        parser.limitTimes(earliest, latest);
    }

    /** Emits the next part of the first delivery in the backlog. Returns false if that has filled the slides. */
    boolean step(PartitionState partition, Standing standing, OpenSlides slides, Consumer<EventBatch> output) {
        Delivery delivery = partition.backlog.element();
        FetchedBatches batches = delivery.batches();
        Runnable emit = () -> emit(partition, delivery.moment(), standing, output);
        events.reset(partition.origin);
        boolean room;
        try {
            room = parse(batches, slides, emit);
        } catch (KafkaException failure) {
            throw failures.whileRunning(failure);
        }
        emit.run();
        partition.offset = batches.resumeOffset();
        if (!batches.hasMore()) {
            partition.backlog.remove();
            if (delivery.caughtUp()) {
                partition.progress.caughtUp(delivery.moment(), standing);
            }
        }
        return room;
    }

    private boolean parse(FetchedBatches batches, OpenSlides slides, Runnable emit) {
        int records = 0;
        boolean room = true;
        while (room && records < STEP_RECORDS && cursor.nextBatch(batches)) {
            while (cursor.nextRecord()) {
                records++;
                if (cursor.valueLength() == RecordCursor.NULL) {
                    parser.rejectEmpty(cursor.offset(), events);
                } else if (!parser.parse(
                        cursor.bytes(), cursor.valueStart(), cursor.valueLength(), cursor.offset(), events)) {
                    do {
                        emit.run();
                    } while (!parser.resume(events));
                }
                if (events.size() > 0 && slides.isFilledBy(events.time(events.size() - 1))) {
                    room = false;
                    cursor.stopAfterRecord();
                }
                if (events.isFull()) {
                    emit.run();
                }
            }
        }
        recordsIn.accept(records);
        return room;
    }

    private void emit(PartitionState partition, long moment, Standing standing, Consumer<EventBatch> output) {
        if (events.size() + events.rejected() > 0) {
            long clock = System.currentTimeMillis();
            partition.progress.read(events, moment, clock);
            events.setRejectionTime(partition.progress.currentTime(standing, clock));
            partition.markMissed(events);
            output.accept(events);
            events.reset(partition.origin);
        }
    }

    @Override
    public void close() {
        cursor.close();
    }
}
