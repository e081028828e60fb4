package io.toplog.connectors.hits;

import io.toplog.config.list.Aggregation;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Hit;
import io.toplog.core.result.Result;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Those hits of one result that ask for a source. */
final class WantedHits {
    /** Records may be 1 MiB each, and the result must still fit in memory and in one request to the sink. */
    private static final long MAX_SOURCE_CHARACTERS = 16 << 20;

    private final List<WantedHit> hits = new ArrayList<>();
    private final Result result;
    private final Aggregation.@Nullable Top top;
    private long sourceCharacters;

    /** Without {@code top}, none of its hits does. */
    WantedHits(Result result, Aggregation.@Nullable Top top) {
        this.result = result;
        this.top = top;
        if (top != null) {
            result.body().replacingHits(top, (hit, request) -> {
                hits.add(new WantedHit(hit, request));
                return hit;
            });
        }
    }

    List<WantedHit> hits() {
        return hits;
    }

    /** The result with the sources that have been filled in. */
    Result result() {
        Iterator<WantedHit> filled = hits.iterator();
        return top == null
                ? result
                : result.withBody(result.body().replacingHits(top, (hit, request) -> filled.next().hit));
    }

    /** One hit that waits for its record. */
    final class WantedHit {
        private final Aggregation.TopHits request;
        private Hit hit;

        private WantedHit(Hit hit, Aggregation.TopHits request) {
            this.hit = hit;
            this.request = request;
        }

        Origin origin() {
            return hit.origin();
        }

        long offset() {
            return hit.offset();
        }

        int part() {
            return hit.part();
        }

        void fill(FetchedRecord record) {
            if (sourceCharacters < MAX_SOURCE_CHARACTERS) {
                hit = hit.withSource(record.source(request));
                sourceCharacters += String.valueOf(hit.source()).length();
            }
        }
    }
}
