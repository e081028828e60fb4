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

/** Writes of time whose minutes have passed their retention, while its hours are kept. Each minute has two events. */
class ThinnedWritesTest {
    private static final List<SimulatedList> LISTS = List.of(SimulatedList.TOP);
    private static final List<LoggedEvent> EVENTS = IntStream.range(0, 480)
            .mapToObj(id -> new LoggedEvent(id, World.FIRST + id * World.MINUTE / 2, "a" + id % 3, false, false))
            .toList();

    private final StoreAdapter store = new StoreAdapter(new MemoryStorage(), "job", false, new Random(1));

    @Test
    void rangesThatMeetWithinAnHourLoseNoneOfIt() throws Exception {
        thin();
        write(0, 80);
        write(80, 240);

        assertWhole();
    }

    @Test
    void aRangeWithinAnHourDoesNotLowerIt() throws Exception {
        write(0, 90);
        write(90, 240);
        thin();
        write(65, 115);

        assertWhole();
    }

    @Test
    void aFileThatEndsWithinAnHourHidesNoneOfIt() throws Exception {
        write(0, 90);
        write(90, 240);
        thin();
        String text =
                EVENTS.stream().limit(160).map(event -> event.line() + "\n").collect(Collectors.joining());
        assertThat(store.importFiles(Map.of("log", text), StoreAdapter.Flag.REPLACE, LISTS)
                        .done())
                .isTrue();

        assertThat(store.ask(SimulatedList.TOP, minutes(60, 120), 3, Set.of()).total())
                .isEqualTo(120);
        assertThat(store.ask(SimulatedList.TOP, minutes(0, 240), 3, Set.of()).total())
                .isEqualTo(480);
    }

    private void thin() throws Exception {
        assertThat(store.expire(Map.of("1m", 1_440L)).done()).isTrue();
    }

    private void write(int from, int to) throws Exception {
        assertThat(store.writeRange(
                                List.of("logs"),
                                StoreAdapter.Flag.NONE,
                                LISTS,
                                minutes(from, to),
                                World.FIRST + World.DAY,
                                EVENTS)
                        .done())
                .isTrue();
    }

    private void assertWhole() throws InterruptedException {
        RangeReply all = store.ask(SimulatedList.TOP, minutes(0, 240), 3, Set.of());
        assertThat(List.of(all.total(), all.partial(), all.gaps())).containsExactly(480L, false, Spans.NONE);
    }

    private static Interval minutes(int from, int to) {
        return new Interval(World.FIRST + from * World.MINUTE, World.FIRST + to * World.MINUTE);
    }
}
