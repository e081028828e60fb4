package io.toplog.history.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BlameTest {

    private static final Aggregation.TopK TOPK =
            new Aggregation.TopK(List.of("key"), 10, null, Accuracy.AUTO, null, null, Map.of());

    @Test
    void trafficThatGrowsInStepBlamesNobodyHoweverItIsSkewed() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            int events = random.nextInt(20, 3_000);
            double skew = random.nextDouble(1, 60);
            int capacity = round % 2 == 0 ? Counter.UNLIMITED : 20;
            Counter before = traffic(random, events, skew, capacity);
            Counter now = traffic(random, events * random.nextInt(2, 6), skew, capacity);

            assertThat(Blame.of(compare(now, before))).isEmpty();
        }
    }

    @Test
    void aPlantedKeyIsNamedFirstWithNoMoreThanItsTrueShare() {
        Random random = new Random(2);
        for (int round = 0; round < 100; round++) {
            int capacity = round % 2 == 0 ? Counter.UNLIMITED : 40;
            int growth = random.nextInt(500);
            int planted = random.nextInt(1_000, 5_000);
            Counter before = traffic(random, 2_000, 4, capacity);
            Counter now = traffic(random, 2_000 + growth, 4, capacity);
            add(now, "planted", planted);
            Comparison comparison = compare(now, before);

            Blame first = Blame.of(comparison).get(0);

            assertThat(first.mover().key()).isEqualTo(Key.of("planted"));
            int truth = 100 * planted / (planted + growth);
            assertThat(first.percent()).isBetween(capacity == Counter.UNLIMITED ? truth : truth - 10, truth);
        }
    }

    @Test
    void aKeyThatHasNearlyAllTrafficIsNoExplanation() {
        Counter before = new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector());
        Counter now = new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector());
        add(before, "200", 95_000);
        add(before, "404", 5_000);
        add(now, "200", 195_000);
        add(now, "404", 5_000);

        assertThat(Blame.of(compare(now, before))).isEmpty();
    }

    private static Counter traffic(Random random, int events, double skew, int capacity) {
        Counter counter = new Counter(RowShape.PLAIN, capacity, new Selector());
        for (int event = 0; event < events; event++) {
            add(counter, "key" + (int) (Math.pow(random.nextDouble(), skew) * 200), 1);
        }
        return counter;
    }

    private static void add(Counter counter, String key, long events) {
        byte[] bytes = key.getBytes(UTF_8);
        counter.update(bytes, 0, bytes.length, events);
    }

    private static Comparison compare(Counter now, Counter before) {
        return new Comparison(
                "top",
                TOPK,
                new Period(new Interval(1, 2), Spans.of(new Interval(1, 2)), now.summary(), Set.of()),
                new Period(new Interval(0, 1), Spans.of(new Interval(0, 1)), before.summary(), Set.of()));
    }
}
