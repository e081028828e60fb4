package io.toplog.alerts.notify;

import static java.util.Objects.requireNonNull;

import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.config.settings.Alerting;
import io.toplog.history.store.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The receivers and the store of a running job, with their threads. No call but {@link #close} waits for them. */
public final class AlertOutlets implements AutoCloseable {
    private static final Duration RECALL_LIMIT = Duration.ofSeconds(10);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(2);

    /** What a checkpoint holds. */
    public record OutletsState(Map<String, NoticeQueue.QueueState> receivers, List<Transition> unrecorded) {
        public static final OutletsState NOTHING = new OutletsState(Map.of(), List.of());
    }

    @FunctionalInterface
    private interface Loop {
        void run() throws InterruptedException;
    }

    private final Map<String, NoticeQueue> queues = new TreeMap<>();
    private final @Nullable Storage storage;
    private final @Nullable AlertRecorder recorder;
    private final Consumer<Throwable> onFailure;
    private final List<Thread> threads = new ArrayList<>();

    /** Closing this closes the storage. {@code onFailure} hears of a thread that has died. */
    public AlertOutlets(
            Job job,
            @Nullable Storage storage,
            OutletsState saved,
            boolean withoutState,
            AlertBoard board,
            Consumer<Throwable> onFailure) {
        this.storage = storage;
        this.onFailure = onFailure;
        for (Alerting.Receiver receiver : job.alerting().receivers()) {
            NoticeQueue queue = new NoticeQueue(
                    job.alerting().maxAge().toMillis(),
                    saved.receivers.getOrDefault(receiver.name(), NoticeQueue.QueueState.NOTHING),
                    System.currentTimeMillis());
            queue.offer(List.of(), board.firing());
            queues.put(receiver.name(), queue);
        }
        AlertRecorder writer = storage == null
                ? null
                : new AlertRecorder(new AlertNotes(storage), queues, saved.unrecorded, withoutState);
        recorder = writer;
        if (writer != null) {
            start("store", writer::run);
        }
        for (Alerting.Receiver receiver : job.alerting().receivers()) {
            NoticeQueue queue = requireNonNull(queues.get(receiver.name()));
            start(receiver.name(), () -> {
                Notifier notifier = new Notifier(job, receiver, queue, writer == null ? () -> {} : writer::wake);
                if (writer != null) {
                    writer.awaitRecall(RECALL_LIMIT);
                }
                notifier.run();
            });
        }
    }

    private void start(String name, Loop loop) {
        Thread thread = new Thread(
                () -> {
                    try {
                        loop.run();
                    } catch (InterruptedException closed) {
                        Thread.currentThread().interrupt();
                    }
                },
                "toplog alerts to " + name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, failure) -> onFailure.accept(failure));
        threads.add(thread);
        thread.start();
    }

    /** What the store says was firing before this job began without state. The engine must adopt it before the next offer. */
    public List<FiringAlert> orphans() {
        return recorder == null ? List.of() : recorder.handOverOrphans();
    }

    /** Takes the transitions that have led to this board. */
    public void offer(List<Transition> transitions, AlertBoard board) {
        queues.values().forEach(queue -> queue.offer(transitions, board.firing()));
        if (recorder != null) {
            recorder.offer(transitions, board);
        }
    }

    public OutletsState save(long checkpoint) {
        Map<String, NoticeQueue.QueueState> receivers = new TreeMap<>();
        queues.forEach((name, queue) -> receivers.put(name, queue.save()));
        return new OutletsState(receivers, recorder == null ? List.of() : recorder.save(checkpoint));
    }

    public void commit(long checkpoint) {
        if (recorder != null) {
            recorder.commit(checkpoint);
        }
    }

    @Override
    public void close() {
        try {
            if (recorder != null) {
                recorder.drain(DRAIN_LIMIT);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.forEach(Thread::interrupt);
            if (storage != null) {
                storage.close();
            }
        }
    }
}
