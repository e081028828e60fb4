package io.toplog.connectors.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.read.JobFile;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.history.Simulation;
import io.toplog.history.store.Change;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import io.toplog.history.store.StorageContract;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.FileUtils;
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
    void scansEverySlotWholeAcrossPages() throws Exception {
        WindowSpec seconds = new WindowSpec(1_000, 1_000);
        List<Change> puts = new ArrayList<>();
        for (int number = 0; number < 4_500; number++) {
            Result result = new Result(
                    "list",
                    new Result.Window("1s", number / 3 * 1_000L, (number / 3 + 1) * 1_000L),
                    Result.Status.SUPPLEMENT,
                    false,
                    new Result.Lineage(1, number, 0),
                    new Body.Ranking(1, 0, 0, List.of(), 0, true, null),
                    new Result.Reserve("abc", new byte[1], false, false));
            puts.add(new Change.Put(ResultEntry.of(result, 1, "", 1), result, null, 0));
        }
        try (Storage storage = storage()) {
            storage.apply(puts);
            List<List<ResultEntry>> slots = new ArrayList<>();
            storage.scan(
                    "list",
                    seconds,
                    List.of(new Interval(0, 100_000), new Interval(200_000, 1_500_000)),
                    true,
                    slots::addAll);

            assertThat(slots).hasSize(1_400).allMatch(slot -> slot.size() == 3);
            assertThat(slots.stream().map(slot -> slot.get(0).start()))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void anInterruptEndsTheWaitForAnotherWriterWhoKeepsNoReaderWaiting() throws Exception {
        try (DirectoryStorage stream = DirectoryStorage.forStream(job("job"));
                Storage reader = DirectoryStorage.forReading(job("job"));
                Database other = new Database(job("job"), Database.Use.IMPORT)) {
            stream.putNote("note", "first");
            Session holder = other.file.open("key", true);
            holder.script("BEGIN IMMEDIATE");
            FutureTask<Boolean> write = new FutureTask<>(() -> stream.swapNote("other", Optional.empty(), "second"));
            Thread thread = new Thread(write);
            thread.start();
            while (stream.counters().get("sinkRetries").sum() == 0 && !write.isDone()) {
                Thread.sleep(10);
            }

            assertThat(reader.note("note").map(Storage.Note::text)).contains("first");
            thread.interrupt();
            assertThatThrownBy(write::get).hasCauseInstanceOf(InterruptedException.class);
            holder.close();
        }
    }

    @Test
    void aReaderMovesOnToAStoreThatWasBegunAnew() throws Exception {
        try (Storage reader = DirectoryStorage.forReading(job("job"))) {
            for (String text : List.of("old", "new")) {
                FileUtils.deleteDirectory(job("job").folder().orElseThrow().toFile());
                try (Storage writer = storage()) {
                    writer.putNote("note", text);
                    assertThat(reader.note("note").map(Storage.Note::text)).contains(text);
                }
            }
        }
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
