package io.toplog.connectors.sink;

import io.toplog.config.Job;
import io.toplog.config.settings.DirectorySettings;
import io.toplog.connectors.directory.DirectoryStorage;
import io.toplog.connectors.directory.DirectorySweep;
import io.toplog.connectors.elasticsearch.ElasticsearchRehearsal;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.connectors.elasticsearch.IndexSweep;
import io.toplog.history.erase.ForgottenValues;
import io.toplog.history.erase.Sweep;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.store.Storage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The one place that knows which kind of store a job has. The job must have one. Opening it touches nothing yet. */
public final class Stores {

    private Stores() {}

    private static boolean isDirectory(Job job) {
        return job.store() instanceof DirectorySettings;
    }

    /** For someone who waits for the answer. It never creates the store. */
    public static Storage forReading(Job job) {
        return isDirectory(job) ? DirectoryStorage.forReading(job) : ElasticsearchStorage.forReading(job);
    }

    /** For a run that has to end. */
    public static Storage forImport(Job job) {
        return isDirectory(job) ? DirectoryStorage.forImport(job) : ElasticsearchStorage.forImport(job);
    }

    /** For a stream, which waits out any outage. */
    public static Storage forStream(Job job) {
        return isDirectory(job) ? DirectoryStorage.forStream(job) : ElasticsearchStorage.forStream(job);
    }

    public static Sweep sweep(Job job, boolean writes) {
        return isDirectory(job) ? new DirectorySweep(job, writes) : new IndexSweep(job, writes);
    }

    /** What has been erased from the store, for those who read events. A store that is yet to be made has forgotten nothing. */
    public static UnwantedValues forgotten(Job job, ForgottenValues note) throws InterruptedException {
        return job.folder().filter(DirectoryStorage::isAbsent).isPresent() ? UnwantedValues.NONE : note.current();
    }

    /** Fails within seconds unless the store is there and answers. Writes nothing. */
    public static void checkReadable(Job job) throws InterruptedException {
        if (isDirectory(job)) {
            DirectoryStorage.checkReadable(job);
        } else {
            ElasticsearchStorage.check(job);
        }
    }

    /** The same for a writer, whose store need not be there yet. */
    public static void checkWritable(Job job) throws InterruptedException {
        if (isDirectory(job)) {
            DirectoryStorage.checkWritable(job);
        } else {
            ElasticsearchStorage.check(job);
        }
    }

    /** Fails unless the job would find all that it needs, and returns what is worth a notice. Writes nothing. */
    public static List<String> rehearse(Job job) throws InterruptedException {
        if (isDirectory(job)) {
            DirectoryStorage.checkWritable(job);
            return List.of();
        }
        return ElasticsearchRehearsal.run(job);
    }

    /** What a rehearsal has shown when it succeeds. */
    public static String rehearsed(Job job) {
        return isDirectory(job) ? "directory: can be written" : "elasticsearch: reached; templates and rights tried";
    }

    /** What a store of this class has done so far, by the names of the metrics. */
    static Map<String, LongAdder> counters(Storage storage) {
        return storage instanceof DirectoryStorage directory
                ? directory.counters()
                : ((ElasticsearchStorage) storage).sent();
    }
}
