package io.toplog.operators;

import java.util.function.LongUnaryOperator;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/** Runs a stage's refresh once after any number of requests, on the task's thread. */
final class Pacer {

    /** A refresh is followed by a rest this many times as long, so that live results never take over a backfill. */
    private static final int REST = 4;

    private final ProcessingTimeService clock;
    private final LongUnaryOperator due;
    private final Runnable refresh;
    private boolean requested;
    private long restUntil;

    /** {@code due} gives the time of the refresh for that of the first request. */
    Pacer(ProcessingTimeService clock, LongUnaryOperator due, Runnable refresh) {
        this.clock = clock;
        this.due = due;
        this.refresh = refresh;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task when a timer throws.
    void request() {
        if (!requested) {
            requested = true;
            clock.registerTimer(Math.max(restUntil, due.applyAsLong(clock.getCurrentProcessingTime())), time -> run());
        }
    }

    private void run() {
        requested = false;
        long start = clock.getCurrentProcessingTime();
        refresh.run();
        long end = clock.getCurrentProcessingTime();
        restUntil = end + REST * (end - start);
    }
}
