package io.toplog.core.watermark;

import static io.toplog.core.event.EventBatch.NO_TIME;

import io.toplog.config.Job;
import io.toplog.config.list.WindowSpec;
import java.time.Duration;

/** What follows for one reader from where its whole source stands: the watermark, and the limits of an event's time. */
public class StreamClock {

    private static final long AHEAD_OF_CLOCK = Duration.ofHours(1).toMillis();
    private static final long BEHIND_WATERMARK = Duration.ofDays(30).toMillis();

    private final long finalAfter;
    private final OpenSlides slides;
    private Standing standing = Standing.UNKNOWN;

    public StreamClock(Job job) {
        finalAfter = job.time().finalAfter().toMillis();
        long shortestSlide = job.lists().stream()
                .flatMap(list -> list.windows().stream())
                .mapToLong(WindowSpec::slide)
                .min()
                .orElse(Long.MAX_VALUE);
        slides = new OpenSlides(shortestSlide, job.lists().size());
    }

    public final void update(Standing standing) {
        this.standing = standing;
        slides.advance(standing);
    }

    public final Standing standing() {
        return standing;
    }

    public final long watermark() {
        return standing.progress() == NO_TIME ? NO_TIME : standing.progress() - finalAfter;
    }

    public final long earliestEvent() {
        return watermark() == NO_TIME ? Long.MIN_VALUE : watermark() - BEHIND_WATERMARK;
    }

    public final long latestEvent(long wallClock) {
        return wallClock + AHEAD_OF_CLOCK;
    }

    /** Set to the limit of the partition whose events come next. */
    public final OpenSlides slides(boolean ofSlowest) {
        slides.turnTo(ofSlowest);
        return slides;
    }
}
