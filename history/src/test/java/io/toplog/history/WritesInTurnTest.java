package io.toplog.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.time.Interval;
import io.toplog.history.store.MemoryStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Orders of steps that the random histories allow either answer for. */
class WritesInTurnTest {
    private static final List<SimulatedList> LISTS = List.of(SimulatedList.TOP);
    private static final List<String> TOPICS = List.of("logs");

    private final StoreAdapter store = new StoreAdapter(new MemoryStorage(), "job", false, new Random(1));
    private final List<LoggedEvent> events = new ArrayList<>();

    @Test
    void aRangeHidesNoLateEventOfAJobThatBeganAtTheEnd() throws Exception {
        log(0, 30);
        StoreAdapter.JobState first = store.newJob(TOPICS, LISTS, 0, OptionalLong.empty());
        store.start(first, StoreAdapter.Flag.NONE);
        store.stream(first, false, events);
        StoreAdapter.JobState second = store.newJob(TOPICS, LISTS, events.size(), OptionalLong.of(minute(30)));
        store.start(second, StoreAdapter.Flag.NONE);
        log(30, 60);
        store.stream(second, false, events);
        store.writeRange(
                TOPICS, StoreAdapter.Flag.NONE, LISTS, new Interval(minute(10), minute(15)), minute(50), events);
        events.add(new LoggedEvent(events.size(), minute(12), "b0", true, false));
        store.stream(second, true, events);

        assertThat(store.ask(SimulatedList.TOP, new Interval(minute(10), minute(15)), 3, Set.of())
                        .listed())
                .isEqualTo(Map.of("a0", 50L, "b0", 1L));
    }

    @Test
    void aFileThatWasAddedGrowsOnlyAsAnAddedOne() throws Exception {
        log(0, 10);
        assertThat(importAll(StoreAdapter.Flag.ADD).done()).isTrue();
        log(10, 20);

        assertThat(importAll(StoreAdapter.Flag.NONE).refusal()).contains("give --add again");
        assertThat(importAll(StoreAdapter.Flag.ADD).done()).isTrue();
        assertThat(importAll(StoreAdapter.Flag.REPLACE).done()).isTrue();
        assertThat(store.ask(SimulatedList.TOP, new Interval(minute(0), minute(20)), 3, Set.of())
                        .total())
                .isEqualTo(200);
    }

    private StoreAdapter.Ending importAll(StoreAdapter.Flag flag) throws Exception {
        return store.importFiles(
                Map.of("log", events.stream().map(event -> event.line() + "\n").collect(Collectors.joining())),
                flag,
                LISTS);
    }

    /** Ten events in each of these minutes. */
    private void log(int from, int to) {
        for (long time = minute(from); time < minute(to); time += 6_000) {
            events.add(new LoggedEvent(events.size(), time, "a0", false, false));
        }
    }

    private static long minute(int number) {
        return World.FIRST + number * World.MINUTE;
    }
}
