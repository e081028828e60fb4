package io.toplog.core.watermark;

import static io.toplog.core.event.EventBatch.NO_TIME;
import static io.toplog.core.watermark.ProgressReport.UNLIMITED;

import io.toplog.core.event.EventBatch;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The event time that one partition has reached. It never goes back, and never passes the wall clock.
 *
 * <p>Silence is measured from the last event to the last moment at which the broker is known to have had nothing more.
 * Time that passes without such word, under back-pressure or in an outage, is not silence. Parameters named
 * {@code moment} are milliseconds on a monotonic clock.
 */
public final class PartitionProgress {

    /** After this much silence the last events are all there is, and the progress moves up to them. */
    static final long SETTLED_AFTER = 1_000;

    static final long IDLE_AFTER = 5_000;

    /** A partition has a backlog when it has been read for this long without being caught up once. */
    static final long BACKLOG_AFTER = 2_000;

    private static final long NEVER = Long.MAX_VALUE;

    private final RecentTimes recent = new RecentTimes();
    private final Lead lead = new Lead();
    private long progress = NO_TIME;
    private long clockAtLastEvent;
    private long lastEventMoment;
    private long silence;
    private long keepingUpSince = NEVER;
    private long behindSince = NEVER;
    private boolean following;

    /** Carries on from {@link #recentTimes}, which are empty for a partition that has not been read. */
    public PartitionProgress(List<Long> recentTimes, long moment, long wallClock) {
        saw(recentTimes::get, recentTimes.size(), moment, wallClock);
    }

    public List<Long> recentTimes() {
        return recent.toList();
    }

    /** Takes note of a batch that was fetched at {@code moment}. */
    public void read(EventBatch batch, long moment, long wallClock) {
        behind(moment);
        if (batch.size() == 0) {
            return;
        }
        saw(batch::time, batch.size(), moment, wallClock);
        if (progress != NO_TIME) {
            lead.add(progress, batch.size());
        }
    }

    /** Everything that the broker had at {@code moment} has been read. */
    public void caughtUp(long moment, Standing standing) {
        behindSince = NEVER;
        keepingUpSince = Math.min(keepingUpSince, moment);
        following |= moment - keepingUpSince > IDLE_AFTER;
        silentFor(moment - lastEventMoment, standing);
    }

    /** Everything has been read, and nothing has come for at least so long. */
    public void silentFor(long millis, Standing standing) {
        silence = Math.max(silence, millis);
        if (silence >= SETTLED_AFTER) {
            long anchor = anchor(standing);
            if (anchor != NO_TIME) {
                advanceTo(recent.latestReachableFrom(anchor));
            }
        }
    }

    private void saw(IntToLongFunction times, int count, long moment, long wallClock) {
        recent.add(times, count);
        lastEventMoment = moment;
        clockAtLastEvent = wallClock;
        silence = 0;
        if (recent.size() == RecentTimes.SIZE) {
            advanceTo(recent.median());
        }
    }

    private void behind(long moment) {
        behindSince = Math.min(behindSince, moment);
        if (moment - behindSince >= BACKLOG_AFTER) {
            keepingUpSince = NEVER;
            following = false;
        }
    }

    /** The best guess at the time of a record that has none: not a stray's, and not in a window that has closed. */
    public long currentTime(Standing standing, long wallClock) {
        long anchor = anchor(standing);
        long guess = Math.max(anchor == NO_TIME ? recent.median() : anchor, Math.max(progress, standing.progress()));
        return guess == NO_TIME ? wallClock : Math.min(guess, wallClock);
    }

    /** Whether to stop until the slowest partition has come closer; see {@link Lead#limit}. */
    public boolean isTooFarAhead(Standing standing, long mostRecords) {
        lead.catchUpTo(standing.pace());
        return lead.records() > mostRecords;
    }

    /** For a reader that never asks {@link #isTooFarAhead}. */
    public void forgetLead() {
        lead.catchUpTo(Long.MAX_VALUE);
    }

    /** Whether the others may be waiting for this one. */
    public boolean isSlowest(Standing standing) {
        return progress <= standing.pace();
    }

    public ProgressReport report() {
        boolean idle = silence >= IDLE_AFTER;
        // A partition that keeps up with its producers gains nothing when others wait, however old its events are.
        return new ProgressReport(
                1,
                idle ? UNLIMITED : progress,
                progress,
                idle || following ? UNLIMITED : progress,
                recent.size() == 1 ? Math.min(recent.median(), clockAtLastEvent) : UNLIMITED);
    }

    /** A time that is no stray. A single event cannot vouch for itself, so the other partitions do. */
    private long anchor(Standing standing) {
        return recent.size() == 1 ? standing.progress() : recent.median();
    }

    private void advanceTo(long time) {
        progress = Math.max(progress, Math.min(time, clockAtLastEvent));
    }
}
