package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.answer.ListWindow;
import io.toplog.benchmarks.answer.Truth;
import io.toplog.benchmarks.flink.Cost;
import io.toplog.benchmarks.flink.LocalJob;
import io.toplog.connectors.kafka.KafkaEvents;
import java.time.Duration;
import java.util.Map;

/**
 * toplog's unbounded job over a topic that is already full, with default settings, checkpoints and live results.
 *
 * <p>The topic's last events close every window. The clock stops when the last windows are stored with all their events,
 * which waits for no refresh, so times do not come in steps. The job is then drained, and all finals are checked.
 *
 * @param stored results go to Elasticsearch, and not to a map in memory
 * @param settings Flink's
 */
public record Streaming(
        String name, Task task, boolean stored, int parallelism, Map<String, String> settings, boolean merges)
        implements Contender {

    /** At one write a second, Elasticsearch's JIT compiler would still be at work many minutes on. */
    private static final String WARM_UP_SETTINGS = "refresh: 100ms\n";

    public static Streaming of(String name, Task task) {
        return new Streaming(name, task, true, 2, Map.of(), true);
    }

    public Streaming inMemory() {
        return new Streaming(name, task, false, parallelism, settings, merges);
    }

    public Streaming on(int slots, Map<String, String> flinkSettings) {
        return new Streaming(name, task, stored, slots, flinkSettings, merges);
    }

    public Streaming withoutMergeStage() {
        return new Streaming(name, task, stored, parallelism, settings, false);
    }

    @Override
    public Duration coldStart() {
        return COLD_START;
    }

    @Override
    public void prepare(Rig rig) {
        rig.topic(task.input());
        rig.truth(task);
    }

    @Override
    public void warmUpServers(Rig rig) throws Exception {
        warmUp(rig, WARM_UP_SETTINGS);
    }

    @Override
    public void warmUp(Rig rig) throws Exception {
        warmUp(rig, "");
    }

    private void warmUp(Rig rig, String yaml) throws Exception {
        Map<ListWindow, Long> last = rig.truth(task).lastTotals();
        try (Destination witness = Destination.Memory.of(task.lists());
                Destination destination = stored ? destination(rig) : witness;
                LocalJob job = start(rig, yaml, destination, witness)) {
            job.reaches(() -> witness.covers(last), WARM_UP);
            job.checkpoint().get();
        }
    }

    /** What a study does with a job that has caught up, before it is drained. */
    public interface CaughtUp {
        void see() throws Exception;
    }

    @Override
    public Outcome run(Rig rig) throws Exception {
        return run(rig, () -> {});
    }

    public Outcome run(Rig rig, CaughtUp watcher) throws Exception {
        Truth truth = rig.truth(task);
        Map<ListWindow, Long> last = truth.lastTotals();
        try (Destination witness = Destination.Memory.of(task.lists());
                Destination destination = stored ? destination(rig) : witness;
                LocalJob job = start(rig, "", destination, witness)) {
            // Asking Elasticsearch all along would take a twentieth of the machine from the run.
            job.await(() -> witness.covers(last));
            // Finals are stored with a checkpoint, and the wait for the next one is no work.
            var unused = job.checkpoint();
            Cost cost = job.await(() -> destination.covers(last));
            watcher.see();
            job.drain();
            truth.check(destination.answer().before(task.input().requests().end()));
            return new Outcome(cost, task.events(), rig.topic(task.input()).bytes(), job.received());
        }
    }

    private Destination destination(Rig rig) {
        return stored ? Indexes.create(rig, task.lists()) : Destination.Memory.of(task.lists());
    }

    private LocalJob start(Rig rig, String yaml, Destination destination, Destination witness) throws Exception {
        return destination.start(
                LocalJob.environment(parallelism, rig.newPath("state"), settings),
                rig.source(rig.topic(task.input()).name()) + task.yaml() + yaml,
                KafkaEvents::stream,
                merges,
                stored ? new Destination[] {witness} : new Destination[0]);
    }
}
