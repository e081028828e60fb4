package io.toplog.history.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.result.Body;
import io.toplog.core.result.JsonFields;
import io.toplog.core.result.ResultJson;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stored results, added up. Its bounds hold for the {@code total} that it covers.
 *
 * @param time what it covers, gaps included
 * @param counts all the keys that are known, listed or not; absent for a {@code top_hits} list
 * @param windows how many stored windows were added
 * @param live some of them can still change
 * @param partial some of them were not seen whole
 * @param supplemented late events were added
 * @param thinned the time is wider than the list's windows would need, as only larger ones are stored there
 * @param updatedAt when the newest of them was written; absent when there is none
 */
public record RangeResult(
        Interval time,
        Body body,
        @Nullable Summary counts,
        int windows,
        boolean live,
        boolean partial,
        boolean supplemented,
        boolean thinned,
        List<Gap> gaps,
        @Nullable Instant updatedAt) {

    /** Time of which an answer knows nothing. */
    public record Gap(Interval time, Reason reason) {

        /** Why. */
        public enum Reason {
            /** No source has seen it. */
            UNSEEN,
            /** It has results from when the list counted something else. */
            OTHER_DEFINITION,
            /** Its events had to be read again, and Kafka no longer has them. */
            EXPIRED
        }

        public static Stream<Gap> of(Spans time, Reason reason) {
            return time.parts().stream().map(part -> new Gap(part, reason));
        }

        /** The field {@code gaps}. */
        public static void write(List<Gap> gaps, JsonGenerator json) throws IOException {
            JsonFields.array("gaps", gaps, json, gap -> {
                json.writeStringField("from", Marks.spell(gap.time.start()));
                json.writeStringField("to", Marks.spell(gap.time.end()));
                if (gap.reason != Reason.UNSEEN) {
                    json.writeStringField("reason", gap.reason.name().toLowerCase(Locale.ROOT));
                }
            });
        }
    }

    public RangeResult withoutGapsIn(Spans known) {
        List<Gap> left = gaps.stream()
                .flatMap(gap -> Gap.of(Spans.of(gap.time).minus(known), gap.reason))
                .toList();
        return new RangeResult(time, body, counts, windows, live, partial, supplemented, thinned, left, updatedAt);
    }

    public Marks marks() {
        return new Marks(time, live, partial, supplemented);
    }

    /** The same results, told in more or less detail. */
    public RangeResult with(Body otherBody) {
        return new RangeResult(time, otherBody, counts, windows, live, partial, supplemented, thinned, gaps, updatedAt);
    }

    /** Of the time without any results, only this is a gap. */
    public RangeResult withGapsWithin(Spans unknown) {
        List<Gap> known = gaps.stream()
                .flatMap(gap ->
                        gap.reason == Gap.Reason.UNSEEN ? Gap.of(unknown.within(gap.time), gap.reason) : Stream.of(gap))
                .toList();
        return new RangeResult(time, body, counts, windows, live, partial, supplemented, thinned, known, updatedAt);
    }

    public BigDecimal total() {
        return body.shown(body.total());
    }

    /** All the keys that are known. The list must be one of keys. */
    public Summary summary() {
        return requireNonNull(counts, "a top_hits list has no keys");
    }

    /** The listed keys with their counts, in order. A list of events has none. */
    public List<Body.Bucket> buckets() {
        return body instanceof Body.Ranking ranking ? ranking.buckets() : List.of();
    }

    public List<Key> listed() {
        return buckets().stream().map(Body.Bucket::key).toList();
    }

    /** Fills a JSON object that is open. */
    public void write(String list, JsonGenerator json) throws IOException {
        writeHead(list, json);
        if (thinned) {
            json.writeBooleanField("widened", true);
        }
        Gap.write(gaps, json);
        ResultJson.writeBody(body, json);
    }

    /** The first of those fields, which say what was added up. */
    public void writeHead(String list, JsonGenerator json) throws IOException {
        json.writeStringField("aggregation", list);
        marks().write(json);
        json.writeNumberField("windows", windows);
    }
}
