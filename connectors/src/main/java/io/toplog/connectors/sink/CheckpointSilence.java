package io.toplog.connectors.sink;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Notices that checkpoints have stopped coming, in the hour for which {@link OutageTolerance} holds a restart back. */
final class CheckpointSilence {

    private static final Duration LONG = Duration.ofMinutes(10);

    private final LongSupplier nanos;
    private long lastBarrier;
    private long lastWarning;

    CheckpointSilence(LongSupplier nanos) {
        this.nanos = nanos;
        barrier();
    }

    void barrier() {
        lastBarrier = nanos.getAsLong();
        lastWarning = lastBarrier;
    }

    /** One for each ten minutes without a barrier. */
    Optional<String> warning() {
        long now = nanos.getAsLong();
        if (now - lastWarning < LONG.toNanos()) {
            return Optional.empty();
        }
        lastWarning = now;
        return Optional.of(
                "No checkpoint has begun for " + TimeUnit.NANOSECONDS.toMinutes(now - lastBarrier)
                        + " minutes, and final results wait for one; if the last one hangs, check its storage and restart the job");
    }
}
