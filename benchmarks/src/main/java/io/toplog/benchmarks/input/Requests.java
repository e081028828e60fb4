package io.toplog.benchmarks.input;

import io.toplog.sandbox.traffic.Clients;
import io.toplog.sandbox.traffic.Request;
import io.toplog.sandbox.traffic.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A seeded run of requests, at even steps over some minutes of event time.
 *
 * @param log takes the place of the generator and its clients
 */
public record Requests(
        long events, int minutes, Clients clients, @Nullable RecordedLog log) {

    /** Midnight, and in the past, as a stream rejects events from the future. */
    public static final long START = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

    public static final long MINUTE = 60_000;

    private static final int FEWEST_EVENTS = 1_000;
    private static final int UNSCALED_MINUTES = 20;

    public Requests(long events, int minutes, Clients clients) {
        this(events, minutes, clients, null);
    }

    public Requests recorded(RecordedLog from) {
        return new Requests(events, minutes, clients, from);
    }

    public Stream<Request> stream() {
        return between(START, end(), events);
    }

    /** A day after the end, so that they close every window, as the next events of a live topic would. */
    public Stream<Request> closing(int count) {
        long later = end() + Duration.ofDays(1).toMillis();
        return between(later, later + 1, count);
    }

    private Stream<Request> between(long from, long to, long count) {
        return log == null ? Traffic.steady(1, clients).between(from, to, count) : log.between(from, to, count);
    }

    public long end() {
        return START + minutes * MINUTE;
    }

    /** A smaller run has thinner windows; only one of many windows also has fewer. */
    public Requests scaled(double scale) {
        int fewer = (int) Math.min(minutes, Math.max(UNSCALED_MINUTES, minutes * scale));
        return new Requests(Math.max(FEWEST_EVENTS, Math.round(events * scale)), fewer, clients, log);
    }

    /** So few that a run over them is all start-up. */
    public Requests few() {
        return new Requests(FEWEST_EVENTS, 1, clients, log);
    }
}
