package io.toplog.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.MemoryStorage;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an import covers and hides beside other imports and several sets of topics. Each minute has one event. */
class ImportsAmongOthersTest {
    private static final List<SimulatedList> LISTS = List.of(SimulatedList.TOP);

    private final StoreAdapter store = new StoreAdapter(new MemoryStorage(), "job", false, new Random(1));

    @Test
    void theStartOfAGrownFileDoesNotCoverItsEnd() throws Exception {
        assertThat(importFile(60, StoreAdapter.Flag.NONE)).isTrue();
        assertThat(importFile(120, StoreAdapter.Flag.NONE)).isTrue();
        assertThat(store.undo("1", LISTS).done()).isTrue();
        assertThat(importFile(120, StoreAdapter.Flag.NONE)).isTrue();
        assertThat(store.undo("2", LISTS).done()).isTrue();

        assertThat(store.ask(SimulatedList.TOP, minutes(0, 120), 3, Set.of()).gaps())
                .isEqualTo(Spans.of(minutes(60, 120)));
    }

    @Test
    void aFileCannotStandForTwoSetsOfTopics() throws Exception {
        write("a", StoreAdapter.Flag.NONE);
        write("b", StoreAdapter.Flag.ADD);

        assertThat(importFile(60, StoreAdapter.Flag.REPLACE)).isFalse();
        assertThat(total()).isEqualTo(120);
    }

    @Test
    void topicsThatAreAddedLaterCountBesideAFile() throws Exception {
        write("a", StoreAdapter.Flag.NONE);
        assertThat(importFile(60, StoreAdapter.Flag.REPLACE)).isTrue();
        write("b", StoreAdapter.Flag.ADD);

        assertThat(total()).isEqualTo(120);
    }

    private long total() throws Exception {
        return store.ask(SimulatedList.TOP, minutes(0, 60), 3, Set.of()).total();
    }

    private boolean importFile(int minutes, StoreAdapter.Flag flag) throws Exception {
        String text = events(minutes).stream().map(event -> event.line() + "\n").collect(Collectors.joining());
        return store.importFiles(Map.of("log", text), flag, LISTS).done();
    }

    private void write(String topic, StoreAdapter.Flag flag) throws Exception {
        assertThat(store.writeRange(List.of(topic), flag, LISTS, minutes(0, 60), World.FIRST + World.DAY, events(60))
                        .done())
                .isTrue();
    }

    private static List<LoggedEvent> events(int minutes) {
        return IntStream.range(0, minutes)
                .mapToObj(id -> new LoggedEvent(id, World.FIRST + id * World.MINUTE, "a" + id % 3, false, false))
                .toList();
    }

    private static Interval minutes(int from, int to) {
        return new Interval(World.FIRST + from * World.MINUTE, World.FIRST + to * World.MINUTE);
    }
}
