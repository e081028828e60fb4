package io.toplog.history.explore;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.plan.MemoryShares;
import io.toplog.history.erase.UnwantedValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a job's events again, and keeps what it has read for the next question. Safe for several threads. */
public final class Explorer implements AutoCloseable {

    /** How long it lives, which decides what is worth keeping. */
    public enum Use {
        /** One pass over the events, or passes that each read only what is new. */
        ONE_PASS,
        /** Several passes for one question. */
        ONE_QUESTION,
        /** Any questions, so all fields are kept, also of the time around the one that is asked for. */
        SERVING
    }

    /** Tells what has been forgotten by now. It gives the same object for as long as that has not changed. */
    @FunctionalInterface
    public interface Forgetting {
        UnwantedValues values() throws InterruptedException;
    }

    /** Reads of a server at one time. Further ones wait. */
    public static final int READS_AT_ONCE = 2;

    final Job job;
    final EventLog log;
    final Use use;
    final OpenFields open;
    final int threads = Runtime.getRuntime().availableProcessors();

    private final Forgetting forgetting;
    private final long memory;
    private final Set<String> keptFields = new LinkedHashSet<>();
    private @Nullable UnwantedValues forgotten;
    private KeptEvents kept;
    private boolean sampled;

    /** Closing this closes the log. */
    public Explorer(Job job, EventLog log, Forgetting forgetting, Use use) {
        this.job = job;
        this.log = log;
        this.use = use;
        this.forgetting = forgetting;
        open = new OpenFields(job);
        memory = MemoryShares.of(job, 1, 1).bytes();
        kept = new KeptEvents(0);
    }

    public boolean readsKafka() {
        return log.isStream();
    }

    /** The events that are kept, and what they were cleared of. */
    record Memory(KeptEvents kept, UnwantedValues forgotten) {}

    /** What was kept before a value was forgotten goes. */
    @SuppressWarnings("ReferenceEquality") // as Forgetting promises
    synchronized Memory memory() throws InterruptedException {
        UnwantedValues current = forgetting.values();
        if (current != forgotten) {
            forgotten = current;
            kept = new KeptEvents(use == Use.ONE_PASS ? 0 : memory / 2);
        }
        return new Memory(kept, current);
    }

    /** The memory for the counters of one question. */
    long counterMemory() {
        return use == Use.SERVING ? memory / 4 / READS_AT_ONCE : memory / 4;
    }

    /** The events of a block. Each thread builds one at a time, which takes several times the room of a finished one. */
    int blockSize() {
        return (int) Math.max(EventBatch.CAPACITY, Math.min(1 << 18, memory / threads / 1_024));
    }

    /** The fields that are worth ranking or filtering by. The log may have more. */
    public synchronized List<String> fields() throws InterruptedException {
        if (!sampled) {
            Set<String> sample = log.sampleFields();
            sampled = !sample.isEmpty();
            keptFields.addAll(open.worthKeeping(sample));
        }
        return List.copyOf(keptFields);
    }

    /** Those that a misspelled field may stand for. */
    public List<String> otherFields(String absent) throws InterruptedException {
        return log.sampleFields().stream()
                .filter(field -> !field.equals(absent) && open.isOpen(field))
                .toList();
    }

    /** The fields to read for a question that needs these. Which records are events depends on the job's lists alone. */
    FieldLayout layout(Set<String> needed) throws InterruptedException {
        Set<String> fields = new LinkedHashSet<>(use == Use.SERVING ? fields() : List.of());
        fields.addAll(needed);
        List<String> listed = FieldLayout.of(job.lists()).names();
        // Reading on to one of them meets any damage that the job would reject a record for.
        listed.stream().limit(1).forEach(fields::add);
        return new FieldLayout(List.copyOf(fields), true, listed);
    }

    /** Events were seen to have these fields, so they are kept from now on. */
    synchronized void keep(Set<String> fields) {
        if (use == Use.SERVING) {
            keptFields.addAll(fields);
        }
    }

    /** The first record that was rejected, explained for a terminal, unless the job hides anything of its records. */
    public synchronized Optional<String> firstRejection() {
        boolean hides = job.fields().values().stream().anyMatch(DerivedField.Anonymize.class::isInstance)
                || (forgotten != null && !forgotten.isEmpty());
        return hides ? Optional.empty() : log.firstRejection();
    }

    @Override
    public void close() {
        log.close();
    }
}
