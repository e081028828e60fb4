package io.toplog.connectors.directory;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.history.Simulation;
import io.toplog.history.store.Storage;
import io.toplog.history.store.StorageContract;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DirectoryStorageTest extends StorageContract {

    @TempDir
    Path folder;

    /** The folder's name has what a URL of the driver would take for more than a name. */
    private Job job(String name) {
        return JobFile.parse(
                "{name: " + name + ", sink: {directory: '" + folder
                        + "/a b?mode=ro#%41'}, aggs: {list: {topk: {field: ip}}}}",
                Options.forKafka(Map.of()));
    }

    @Override
    protected Storage storage() {
        return DirectoryStorage.forImport(job("job"));
    }

    @Test
    void randomHistoriesHoldAgainstARecount() {
        int whole = 0;
        for (int seed = 0; seed < Integer.getInteger("toplog.seeds", 5); seed++) {
            try (Storage storage = DirectoryStorage.forImport(job("job" + seed))) {
                Simulation.Findings findings = new Simulation(seed, Simulation.EVERYTHING, storage, "job").play();
                assertThat(findings.violations()).as("seed %d", seed).isEmpty();
                whole += findings.wholeAnswers();
            }
        }
        assertThat(whole).isPositive();
    }
}
