package io.toplog.history.explore;

import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** The topics or the files that have a job's events. Safe for several threads. Every failure is a {@code StopException}. */
public interface EventLog extends AutoCloseable {

    /** Where an event is. So many records as {@code part} says come before it at its offset. */
    record Place(long time, Origin origin, long offset, int part) {}

    /** Whether it is Kafka, whose pieces are measured in records. Files are measured in bytes as stored. */
    boolean isStream();

    /** Whether its files are being followed, so that, like a topic, they cover the time until now. */
    default boolean isFollowed() {
        return false;
    }

    /** Whether its files are known to be all of one log, so that none is missing between two of them. */
    default boolean isOneLog() {
        return false;
    }

    /** All that it has now, one piece for each identity. */
    List<Piece> extents();

    /** The parts of these extents that may have events of this time, if it pays to leave any of so many records out. */
    List<Piece> narrowed(List<Piece> extents, Interval time, long unknown);

    long size(Piece piece);

    /** Parts that so many threads read side by side. None has two pieces of one origin. */
    List<List<Piece>> divide(List<Piece> pieces, int readers);

    /** Gives out a part's events, each origin's in order, and tells of the size of what it has read. */
    void read(List<Piece> part, FieldLayout layout, Consumer<EventBatch> batches, LongConsumer progress)
            throws InterruptedException;

    /** The fields of a few of its records. */
    Set<String> sampleFields() throws InterruptedException;

    /** The fields of this share of a part's events of this time, taken at random. */
    Set<String> fieldsOf(List<Piece> part, Interval time, double share) throws InterruptedException;

    /** The first record that was rejected, explained for a terminal. It quotes the log. */
    Optional<String> firstRejection();

    /** The values of a derived field for one value of the field that it is made from. It belongs to one thread. */
    Function<String, List<String>> derivation(DerivedField field);

    /** The texts of those events that are still there, with pseudonyms in place of anonymized values. */
    Map<Place, String> lines(List<Place> places);

    /** This body of this list, with the sources that its hits ask for. */
    Body withSources(ListSpec list, Body body);

    @Override
    void close();
}
