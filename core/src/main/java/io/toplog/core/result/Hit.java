package io.toplog.core.result;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event of a {@code top_hits}.
 *
 * @param time {@link EventBatch#NO_TIME} if times were not read
 * @param part how many records come before it in its Kafka value or line
 * @param sort absent if hits are not sorted, and NaN for an event that has no number to sort by
 * @param source the record's line, or an object of its fields; absent unless it was asked for and read back
 */
public record Hit(
        long time,
        Origin origin,
        long offset,
        int part,
        @Nullable Double sort,
        @Nullable JsonNode source) {

    public Hit(long time, Origin origin, long offset, @Nullable Double sort, @Nullable JsonNode source) {
        this(time, origin, offset, 0, sort, source);
    }

    public boolean hasTime() {
        return time != EventBatch.NO_TIME;
    }

    public @Nullable Number sortValue() {
        return sort == null ? null : Measured.number(sort);
    }

    public Hit withSource(@Nullable JsonNode replacement) {
        return new Hit(time, origin, offset, part, sort, replacement);
    }

    /** Where the record is, in words. */
    public String position() {
        return (origin instanceof Origin.Partition partition
                        ? partition.topic() + "-" + partition.partition() + " offset " + offset
                        : ((Origin.File) origin).name() + " byte " + offset)
                + (part == 0 ? "" : " part " + part);
    }

    /** The source as one text, or else the position. */
    public String shown() {
        return source == null ? position() : source.isTextual() ? source.asText() : source.toString();
    }

    /** The names of the fields in the source. */
    public Stream<String> sourceFields() {
        return source == null ? Stream.empty() : source.propertyStream().map(Map.Entry::getKey);
    }

    /** The line, or the values of the fields. */
    public Stream<String> sourceTexts() {
        return source == null ? Stream.empty() : texts(source);
    }

    private static Stream<String> texts(JsonNode node) {
        return node.isTextual() ? Stream.of(node.asText()) : node.valueStream().flatMap(Hit::texts);
    }
}
