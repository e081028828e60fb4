package io.toplog.alerts.rule;

import static io.toplog.alerts.rule.Watch.BEGIN;
import static io.toplog.alerts.rule.Watch.start;
import static io.toplog.alerts.rule.Watch.times;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.result.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** No key that is certainly over goes free, whatever else is busy or late. */
final class OffendersTest {
    private static final String OFFENDER = "203.0.113.7";
    private static final String LIST = "topk: {field: ip, size: 2}";

    @Test
    void everyKeyThatIsOverFiresOrIsLeftOutAndTheLargestFire() {
        int overflows = 0;
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Watch watch = new Watch(LIST, "when: {count: {gte: 5}}, limit: 3, except: [192.0.2.0/27]");
            for (int window = 0; window < 8; window++) {
                Map<String, Integer> counts = new HashMap<>();
                List<String> events = new ArrayList<>();
                for (int host = 0; host < 44; host++) {
                    int count = host < 32 ? 40 + random.nextInt(9) : random.nextInt(random.nextInt(3) == 0 ? 40 : 6);
                    events.addAll(times(count, "192.0.2." + host));
                    if (host >= 32 && count >= 5) {
                        counts.put("192.0.2." + host, count);
                    }
                }
                Collections.shuffle(events, random);
                watch.live(window, events.subList(0, random.nextInt(events.size())));
                watch.close(window, events);

                long opened = start(window);
                List<Integer> largest = counts.values().stream()
                        .sorted(Comparator.reverseOrder())
                        .limit(3)
                        .toList();
                assertThat(watch.firing().stream().filter(key -> !key.isEmpty()).map(counts::get))
                        .as("seed %d, window %d", seed, window)
                        .containsExactlyInAnyOrderElementsOf(largest);
                double leftOut = watch.engine.board(BEGIN).firing().stream()
                        .map(FiringAlert::began)
                        // One that was raised while this window was open can resolve only in the next.
                        .filter(one -> one.overflow() && (counts.size() > 3 || one.window() < opened))
                        .mapToDouble(Transition::value)
                        .sum();
                assertThat(leftOut).as("seed %d, window %d", seed, window).isEqualTo(counts.size() - largest.size());
                overflows += leftOut > 0 ? 1 : 0;
            }
            assertThat(watch.transitions.stream().map(one -> one.id("job"))).doesNotHaveDuplicates();
        }
        assertThat(overflows).isGreaterThan(100);
    }

    @Test
    void aLargeKeyIsBannedAtOnceThoughSmallOnesThatAreDatedAheadFillTheLimit() {
        Watch watch = new Watch(LIST, "when: {count: {gte: 2}}, limit: 2, ban: 1h");
        watch.send(0, 50, times(2, "198.51.100.1", "198.51.100.2", "198.51.100.2"), Result.Status.LIVE, false, BEGIN);
        watch.live(0, times(50, OFFENDER));

        assertThat(watch.banned(start(1))).contains(OFFENDER);
        assertThat(watch.transitions)
                .filteredOn(one -> !one.firing())
                .singleElement()
                .matches(Transition::displaced);
    }

    @Test
    void aShipperThatIsAlwaysLateGivesOneAlertAndABan() {
        Watch watch = new Watch(LIST, "when: {count: {gte: 5}}, for: 1m, ban: 2m");
        for (int window = 0; window < 12; window++) {
            watch.close(window, times(2, OFFENDER));
            if (window >= 2 && window < 7) {
                watch.send(0, window - 2, times(3, OFFENDER), Result.Status.SUPPLEMENT, false, start(window + 1));
            }
            if (window == 6) {
                assertThat(watch.banned(start(8))).containsExactly(OFFENDER);
            }
        }

        assertThat(watch.story()).containsExactly(OFFENDER + " firing 1", OFFENDER + " resolved 9");
    }

    @Test
    void lateEventsBeyondMaxAgeFireNothing() {
        Watch watch = new Watch(LIST, "when: {count: {gte: 5}}, ban: 1h");
        watch.close(20, List.of("a"));
        watch.send(0, 0, times(9, OFFENDER), Result.Status.SUPPLEMENT, false, start(21));

        assertThat(watch.transitions).isEmpty();
    }

    @Test
    void aShortBanOfARuleThatWaitsBeginsWhenItsWindowCloses() {
        Watch watch = new Watch(LIST, "when: {share: {gte: 0.5}}, ban: 1m");
        watch.send(0, 0, List.of(OFFENDER), Result.Status.FINAL, false, start(2));
        watch.engine.advance(start(1), start(2));

        assertThat(watch.banned(start(3) - 1)).containsExactly(OFFENDER);
        assertThat(watch.banned(start(3))).isEmpty();
    }

    @Test
    void anAlertOfAJobThatLeftNoStateEndsWhenItsKeyIsUnder() {
        Watch before = new Watch(LIST, "when: {count: {gte: 2}}");
        before.close(0, times(2, "a", "b", "b"));
        Watch after = new Watch(LIST, "when: {count: {gte: 2}}");
        after.engine.adopt(before.engine.board(start(1)).firing(), start(5));
        after.close(5, times(2, "b"));

        assertThat(after.story()).containsExactly("a resolved 5");
        assertThat(after.firing()).containsExactly("b");
    }
}
