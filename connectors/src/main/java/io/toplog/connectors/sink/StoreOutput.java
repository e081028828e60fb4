package io.toplog.connectors.sink;

import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.core.result.Result;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Heartbeat;
import io.toplog.history.write.Lease;
import io.toplog.history.write.Retention;
import io.toplog.history.write.StreamWriter;
import io.toplog.history.write.UndoneResults;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream's results into a store. The first subtask also gives the sign of life, and deletes what has expired. */
final class StoreOutput implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(StoreOutput.class);
    private static final Duration RETENTION_EVERY = Duration.ofMinutes(10);

    private final Storage storage;
    private final StreamWriter writer;
    private final UndoneResults undone;
    private @Nullable ScheduledExecutorService expiry;
    private @Nullable Lease lease;
    private volatile long watermark;

    StoreOutput(Job job, boolean shows, MetricGroup metrics) {
        storage = Stores.forStream(job);
        Stores.counters(storage)
                .forEach((name, count) -> metrics.counter(name, new SimpleCounter() {
                    @Override
                    public long getCount() {
                        return count.sum();
                    }
                }));
        writer = new StreamWriter(storage, job, shows, System::currentTimeMillis);
        undone = new UndoneResults(storage);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The chore reports its own failures.
    void startChores(Job job) {
        lease = Heartbeat.keep(storage, () -> heartbeat(job));
        ScheduledExecutorService thread =
                Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("toplog-retention"));
        expiry = thread;
        Retention retention = new Retention(storage, job);
        thread.scheduleWithFixedDelay(
                () -> expire(job, retention, thread), 0, RETENTION_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Heartbeat heartbeat(Job job) {
        long now = System.currentTimeMillis();
        boolean known = watermark > 0 && watermark <= now;
        return new Heartbeat(now, known ? watermark + job.time().finalAfter().toMillis() : 0);
    }

    /** A failure is no reason to stop counting. */
    private void expire(Job job, Retention retention, ScheduledExecutorService thread) {
        try {
            long now = System.currentTimeMillis();
            new AlertNotes(storage).expire(retention, now, !job.alerting().isEmpty());
            retention.enforce(now);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            if (!thread.isShutdown()) {
                LOG.warn("Expired results could not be deleted: {}", e.getMessage());
            }
        }
    }

    /** Hears of each result in the order of issue, on the task's thread, before it is held or written. */
    void announce(Result result) throws InterruptedException {
        undone.removeBefore(result);
    }

    void advance(long newest) {
        watermark = newest;
    }

    /** Returns once the results are stored. Writing one again does no harm. One thread calls it. */
    void write(List<Result> results) throws InterruptedException {
        if (!results.isEmpty()) {
            writer.write(results);
        }
    }

    @Override
    public void close() {
        if (lease != null) {
            lease.close();
        }
        if (expiry != null) {
            expiry.shutdownNow();
        }
        storage.close();
    }
}
