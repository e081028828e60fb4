package io.toplog.history.erase;

import java.util.Map;
import java.util.TreeMap;

/**
 * Shows all that a job has stored to an eraser, and stores what it changes. It also reaches what no answer uses: hidden
 * results, other meanings, and lists that the job file no longer has. A job may go on writing, and a sweep that was cut
 * short can be repeated.
 */
public interface Sweep extends AutoCloseable {

    /** What was found to hold the value. */
    final class Findings {
        private final Map<String, Long> results = new TreeMap<>();
        private final Map<String, Long> copies = new TreeMap<>();

        /** How many results, by list. */
        public Map<String, Long> results() {
            return results;
        }

        /** How many copies of their parts the store had for other programs, by the place where it keeps them. */
        public Map<String, Long> copies() {
            return copies;
        }
    }

    void run(Erasure erasure) throws InterruptedException;

    /** Removes the traces that overwritten results and notes have left on the disk, as far as a client can. */
    default void purge() throws InterruptedException {}

    /** Of all runs so far. */
    Findings findings();

    @Override
    void close();
}
