package io.toplog.core.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.list.Aggregation;
import io.toplog.core.count.Counter;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.event.Origin;
import io.toplog.core.fixture.Draws;
import io.toplog.core.fixture.Event;
import io.toplog.core.fixture.HeapUse;
import io.toplog.core.fixture.OneList;
import io.toplog.core.fixture.ReplyJson;
import io.toplog.core.result.Body;
import io.toplog.core.result.ResultReader;
import io.toplog.core.result.SubReply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every sub-aggregation owes the counter. Each one's own answers are tested beside this. */
class MeasureContractTest {

    private static final List<Origin> ORIGINS =
            List.of(new Origin.Partition("logs", 10), new Origin.Partition("logs", 2), Event.FILE);

    static Stream<String> measures() {
        return Stream.of(
                "sum: {field: v}",
                "avg: {field: v}",
                "ratio: v>=0",
                "min: {field: v}",
                "max: {field: v}",
                "cardinality: {field: v}",
                "percentiles: {field: v, percents: [0, 50, 99.9]}",
                "top_hits: {size: 4}",
                "top_hits: {size: 20, sort: {w: desc}}",
                "topk: {field: inner}",
                "topk: {fields: [inner, w], weight: w, capacity: 1000},"
                        + " aggs: {s: {sum: {field: v}}, c: {cardinality: {field: v}}}");
    }

    private static OneList list(String measure) {
        return new OneList("topk: {field: k, size: 100}, aggs: {m: {" + measure + "}}");
    }

    /** Rows get from one event to hundreds, so that they take every form but a sketch. */
    private static List<Event> events(Random random, int count, int keys) {
        return IntStream.range(0, count)
                .mapToObj(i -> Event.of(
                                "k", Draws.skewed(random, keys),
                                "v", values(random),
                                "w", random.nextInt(4),
                                "inner", random.nextInt(9) == 0 ? List.of() : Draws.skewed(random, 40))
                        .at(ORIGINS.get(random.nextInt(ORIGINS.size())), i, 1000L * random.nextInt(5)))
                .toList();
    }

    private static Object values(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> List.of();
            case 1 -> "n/a";
            case 2 -> List.of(random.nextInt(10), -random.nextInt(10));
            case 3 -> random.nextLong(1L << 40);
            default -> random.nextInt(-5000, 5000) / 1000.0;
        };
    }

    @Test
    void everyKindIsHere() {
        assertThat(measures()
                        .<Class<?>>map(measure ->
                                list(measure).list.topk().aggs().get("m").getClass()))
                .containsAll(leaves(Aggregation.class).toList());
    }

    private static Stream<Class<?>> leaves(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(MeasureContractTest::leaves)
                : Stream.of(type);
    }

    @ParameterizedTest
    @MethodSource("measures")
    void orderPartitioningAndSerializationDoNotShow(String measure) throws IOException {
        OneList list = list(measure);
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            List<Event> events = new ArrayList<>(events(random, 1500, 80));
            Body.Ranking expected = list.rank(list.count(events));
            Collections.shuffle(events, random);
            Counter sum = list.add(Draws.deal(events.subList(0, 1200), 1 + random.nextInt(30), random));
            events.subList(1200, 1500).forEach(event -> list.count(sum, event));
            assertThat(list.rank(sum)).isEqualTo(expected);
            assertThat(list.rank(list.send(sum))).isEqualTo(expected);

            SubReply reply = expected.buckets().get(seed).aggs().get("m");
            assertThat(ResultReader.reply(ReplyJson.of(reply))).isEqualTo(reply);
        }
    }

    @ParameterizedTest
    @MethodSource("measures")
    void mergingNeitherChangesNorKeepsItsSource(String measure) {
        OneList list = list(measure);
        Random random = new Random(1);
        Counter source = list.count(events(random, 8000, 50));
        Body.Ranking ofSource = list.rank(source);
        Counter target = list.newCounter();
        target.add(source.summary());
        events(random, 2000, 50).forEach(event -> list.count(target, event));
        assertThat(list.rank(source)).isEqualTo(ofSource);

        Body.Ranking ofTarget = list.rank(target);
        events(random, 2000, 50).forEach(event -> list.count(source, event));
        assertThat(list.rank(target)).isEqualTo(ofTarget);
    }

    @ParameterizedTest
    @MethodSource("measures")
    void aBucketCoversItsKeysLastDocCountEventsAndNoOthers(String measure) {
        OneList list = list(measure);
        List<Event> events = events(new Random(2), 2000, 300);
        Counter counter = new Counter(list.list.shape(), 12, list.selector);
        events.forEach(event -> list.count(counter, event));
        assertThat(counter.evicted()).isGreaterThan(500);
        for (Body.Bucket bucket : list.rank(counter).buckets()) {
            List<Event> own = events.stream()
                    .filter(event -> event.values("k").equals(bucket.key().parts()))
                    .toList();
            Counter alone = list.count(own.subList(own.size() - (int) bucket.docCount(), own.size()));
            assertThat(bucket.aggs())
                    .isEqualTo(list.rank(alone).buckets().get(0).aggs());
        }
    }

    /** With few keys the rows hold sketches and counters; with many, most hold one value. */
    @ParameterizedTest
    @MethodSource("measures")
    void theReportedSizeCoversTheHeapInUse(String measure) {
        OneList list = list(measure);
        for (int keys : new int[] {8, 5000}) {
            Random random = new Random(keys);
            List<Event> events = events(random, keys == 8 ? 20_000 : 3000, keys);
            Counter merged = list.add(Draws.deal(events, 4, random));
            for (Counter counter : List.of(list.count(events), merged)) {
                checkSize(list, counter);
                list.rank(counter);
                counter.evictTo(keys / 8);
                checkSize(list, counter);
            }
        }
    }

    private static void checkSize(OneList list, Counter counter) {
        long real = HeapUse.growth(list.newCounter(), counter);
        assertThat(counter.bytes()).isBetween(real, 3 * real + 4096);
    }

    @ParameterizedTest
    @MethodSource("measures")
    void aRowWithOneEventIsSmallInMemoryAndOnTheWire(String measure) {
        OneList list = list(measure);
        int rows = 2000;
        Counter counter = list.count(IntStream.range(0, rows)
                .mapToObj(i -> Event.of("k", i, "v", i, "w", 1, "inner", "/index.html")
                        .at(Event.FILE, 200L * i, 1_768_471_200_000L + i))
                .toList());
        assertThat(counter.bytes() / rows).isLessThan(150);
        assertThat(SummaryCodec.encode(counter.summary()).length / rows).isLessThan(40);
    }
}
