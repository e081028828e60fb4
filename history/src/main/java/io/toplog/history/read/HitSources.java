package io.toplog.history.read;

import io.toplog.config.list.Aggregation;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Gives the hits of a sum the {@code _source} that they have in stored results: a summary holds positions alone. */
public final class HitSources {

    /** A hit's time tells apart the events of files that had the same name. */
    private record SourceWanted(List<String> fields, long time, Origin origin, long offset, int part) {
        SourceWanted(Hit hit, Aggregation.TopHits request) {
            this(request.source(), hit.time(), hit.origin(), hit.offset(), hit.part());
        }
    }

    private final Body body;
    private final Aggregation.Top top;
    private final Set<SourceWanted> lacking = new LinkedHashSet<>();
    private final Map<SourceWanted, Hit> found = new HashMap<>();

    /** Finds the hits of this body that ask for a source and have none. */
    public HitSources(Body body, Aggregation.Top top) {
        this.body = body;
        this.top = top;
        body.replacingHits(top, (hit, request) -> {
            if (hit.source() == null) {
                lacking.add(new SourceWanted(hit, request));
            }
            return hit;
        });
    }

    /** The times of the hits that still lack theirs. */
    LongStream times() {
        return lacking.stream().mapToLong(SourceWanted::time).filter(time -> time != EventBatch.NO_TIME);
    }

    public boolean isFilled() {
        return lacking.isEmpty();
    }

    public void fillFrom(Body stored) {
        stored.replacingHits(top, (hit, request) -> {
            SourceWanted wanted = new SourceWanted(hit, request);
            if (hit.source() != null && lacking.remove(wanted)) {
                found.put(wanted, hit);
            }
            return hit;
        });
    }

    /** The body with the sources that have been found. */
    public Body filled() {
        return body.replacingHits(
                top,
                (hit, request) -> hit.withSource(
                        found.getOrDefault(new SourceWanted(hit, request), hit).source()));
    }
}
