package io.toplog.core.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import io.toplog.core.key.Key;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds blocks against the plain list of events that they were made of. */
class EventBlockTest {

    private static final Origin ORIGIN = new Origin.Partition("logs", 0);
    private static final List<String> FIELDS = List.of("few", "many");
    private static final List<String> FEW = List.of("", "a", "ab", "é", "\u0000", "😀");

    private record Event(long time, long offset, List<String> few, List<String> many) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 255, 256, 257, 3_000})
    void joinedBlocksGiveBackEveryEvent(int size) {
        List<Event> events = events(size);
        EventBlock joined = block(events.subList(0, size / 3)).then(block(events.subList(size / 3, size)), ORIGIN);
        assertThat(eventsOf(block(events))).isEqualTo(events);
        assertThat(eventsOf(joined)).isEqualTo(events);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 3_000})
    void rowsAreSelectedByTimeToTheMillisecond(int size) {
        List<Event> events = events(size);
        EventBlock block = block(events);
        long edge = events.get(0).time;
        Spans time = Spans.of(Stream.of(new Interval(edge - 900, edge), new Interval(edge + 1, edge + 500)));
        assertThat(block.within(time, block.allRows()))
                .isEqualTo(rows(events, one -> one.time >= edge - 900 && one.time < edge + 500 && one.time != edge));
        assertThat(block.within(Spans.of(new Interval(edge, edge + 1)), block.allRows()))
                .isEqualTo(rows(events, one -> one.time == edge));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 3_000})
    void rowsShareAGroupJustWhenTheyHaveTheSameValues(int size) {
        List<Event> events = events(size);
        EventBlock block = block(events);
        RowGroups groups = new RowGroups();
        for (int[] rows : List.of(new int[] {0}, block.allRows(), rows(events, one -> one.offset % 7 == 0))) {
            groups.group(rows, FIELDS.stream().map(block::column).toList(), true);
            Map<List<List<String>>, Integer> numbers = new HashMap<>();
            for (int index = 0; index < rows.length; index++) {
                Event event = events.get(rows[index]);
                numbers.putIfAbsent(List.of(event.few, event.many), numbers.size());
                assertThat(groups.of[index]).isEqualTo(numbers.get(List.of(event.few, event.many)));
            }
            assertThat(groups.size).isEqualTo(numbers.size());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 3_000})
    void derivedAndCensoredFieldsHaveWhatEachEventWouldHave(int size) {
        List<Event> events = events(size);
        long until = events.get(0).time;
        EventBlock censored = block(events)
                .without(block(events).fields(), (field, value, time) -> value.equals("a") && time < until);
        EventBlock derived = censored.with("many", censored.column("few").mapped(EventBlockTest::letters));
        assertThat(eventsOf(derived))
                .isEqualTo(events.stream()
                        .map(one -> {
                            List<String> few = one.few.stream()
                                    .filter(value -> one.time >= until || !value.equals("a"))
                                    .toList();
                            List<String> all = few.stream()
                                    .flatMap(value -> letters(value).stream())
                                    .toList();
                            return new Event(one.time, one.offset, few, all);
                        })
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 3_000})
    void filteredRowsAreCountedAsARecountWould(int size) {
        ListSpec list = JobFile.parse(
                        "aggs: {top: {topk: {field: few}, filter: {bool: {must_not: {prefix: {many: v1}}}}}}",
                        new Options(Map.of(), true, true, List.of()))
                .lists()
                .get(0);
        List<Event> events = events(size);
        Map<String, Long> truth = new HashMap<>();
        List<Event> passed =
                events.stream().filter(one -> !one.many.get(0).startsWith("v1")).toList();
        passed.forEach(one -> one.few.stream().distinct().forEach(key -> truth.merge(key, 1L, Long::sum)));

        EventBlock block = block(events);
        ListPlan plan = ListPlan.stored(list);
        Counter counter = new Counter(plan.shape(), Counter.UNLIMITED, new Selector());
        int[] rows = new BlockFilter(list.filter()).select(block, block.allRows());
        new BlockTally(plan.topk(), new FieldLayout(List.of("few"), false))
                .count(block, ORIGIN, rows, counter, true, new RowGroups());

        Summary counts = counter.summary();
        assertThat(counts.size()).isEqualTo(truth.size());
        truth.forEach((key, count) ->
                assertThat(counts.count(counts.find(Key.of(key).bytes()))).isEqualTo(count));
        assertThat(counts.missing())
                .isEqualTo(passed.stream().filter(one -> one.few.isEmpty()).count());
    }

    private static List<String> letters(String value) {
        return value.codePoints().mapToObj(Character::toString).toList();
    }

    private static List<Event> events(int size) {
        Random random = new Random(size);
        return IntStream.range(0, size)
                .mapToObj(row -> new Event(
                        1_768_471_200_000L + random.nextInt(2_000),
                        (long) row << 33,
                        random.ints(random.nextInt(3), 0, FEW.size())
                                .mapToObj(FEW::get)
                                .toList(),
                        List.of(size < 300 ? "v" + row : "v" + random.nextInt(size / 3))))
                .toList();
    }

    private static int[] rows(List<Event> events, Predicate<Event> test) {
        return IntStream.range(0, events.size())
                .filter(row -> test.test(events.get(row)))
                .toArray();
    }

    private static EventBlock block(List<Event> events) {
        BlockBuilder builder = new BlockBuilder(FIELDS);
        EventBatch batch = new EventBatch(FIELDS.size());
        for (Event event : events) {
            batch.reset(ORIGIN);
            for (int slot = 0; slot < FIELDS.size(); slot++) {
                for (String value : slot == 0 ? event.few : event.many) {
                    byte[] bytes = value.getBytes(UTF_8);
                    batch.column(slot).add(bytes, 0, bytes.length);
                }
            }
            batch.accept(event.time, event.offset);
            builder.add(batch, 0, 1, true);
        }
        return builder.finish();
    }

    private static List<Event> eventsOf(EventBlock block) {
        CodedColumn few = block.column("few");
        CodedColumn many = block.column("many");
        List<Event> events = new ArrayList<>();
        for (int row = 0; row < block.size(); row++) {
            events.add(new Event(
                    block.time(row), block.offset(row), few.values(few.code(row)), many.values(many.code(row))));
        }
        return events;
    }
}
