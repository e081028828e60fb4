package io.toplog.history.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.read.Amount;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random periods, counted with too little room, against their true counts. */
class ComparisonTest {

    private static final Aggregation.TopK TOPK =
            new Aggregation.TopK(List.of("key"), 10, null, Accuracy.AUTO, null, null, Map.of());
    private static final int KEYS = 120;

    @Test
    void everyBoundHoldsWithAndWithoutEvictionsAndUnequalTimes() {
        Random random = new Random(1);
        int certain = 0;
        int inexact = 0;
        for (int round = 0; round < 400; round++) {
            boolean roomy = round % 3 == 0;
            long covered = round % 2 == 0 ? 60_000 : random.nextLong(1, 120_000);
            long[] now = new long[KEYS];
            long[] before = new long[KEYS];
            Comparison comparison = new Comparison(
                    "top", TOPK, period(random, now, roomy, covered), period(random, before, roomy, 60_000));
            double[] change = new double[KEYS];
            Arrays.setAll(change, key -> now[key] - before[key] * (double) covered / 60_000);
            assertThat(comparison.isByRate()).isEqualTo(covered != 60_000);
            assertWithin(Arrays.stream(change).sum(), comparison.change());

            for (Comparison.Mover mover : comparison.movers()) {
                int key = Integer.parseInt(mover.key().first());
                assertWithin((double) now[key], mover.now());
                assertWithin((double) before[key], mover.before());
                assertWithin(change[key], mover.change());
                assertThat(!comparison.isNew(mover) || before[key] == 0).isTrue();
                boolean exact = mover.change().min().compareTo(mover.change().max()) == 0;
                assertThat(exact || !roomy || comparison.isByRate()).isTrue();
                inexact += exact ? 0 : 1;
            }
            int sign = random.nextBoolean() ? 1 : -1;
            Comparison.Leaderboard leaders = comparison.leaders(5, sign < 0);
            List<Integer> shown = leaders.movers().stream()
                    .map(mover -> Integer.valueOf(mover.key().first()))
                    .toList();
            double rival = IntStream.range(0, KEYS)
                    .filter(key -> !shown.contains(key))
                    .mapToDouble(key -> sign * change[key])
                    .max()
                    .orElseThrow();
            assertThat(rival).isLessThanOrEqualTo(leaders.othersMax().doubleValue() + 1e-6);
            for (int rank = 0; rank < shown.size(); rank++) {
                if (leaders.isCertain(leaders.movers().get(rank)) || (roomy && !comparison.isByRate())) {
                    certain++;
                    assertThat(sign * change[shown.get(rank)]).isGreaterThanOrEqualTo(rival - 1e-6);
                }
            }
        }
        assertThat(certain).isGreaterThan(500);
        assertThat(inexact).isGreaterThan(500);
    }

    @Test
    void aPeriodWithoutDataGivesNoRisersAndSaysSo() {
        Random random = new Random(2);
        Comparison comparison = new Comparison(
                "top", TOPK, period(random, new long[KEYS], true, 60_000), period(random, new long[KEYS], true, 0));

        assertThat(comparison.leaders(5, false).movers()).isEmpty();
        assertThat(comparison.notes())
                .containsExactly("the earlier period has no data, so there is nothing to compare");
    }

    @Test
    void otherPartsOfTheSameLengthAreComparedByRate() {
        Period now = period(new Random(3), new long[KEYS], true, 60_000);
        Period before = new Period(now.time(), now.counted().movedBy(30_000), now.counts(), Set.of());

        assertThat(new Comparison("top", TOPK, now, before).notes())
                .containsExactly("compared by rate, as 60 s are covered now and other 60 s before");
    }

    @Test
    void aKeyIsNotNewIfItMayLieInAPartialWindowThatWasLeftOut() {
        Random random = new Random(3);
        Period now = period(random, new long[KEYS], true, 60_000);
        Period whole = new Period(
                now.time(),
                now.counted(),
                new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector()).summary(),
                Set.of());
        Period partial = new Period(
                whole.time(), Spans.of(new Interval(0, 30_000)), whole.counts(), Set.of(Period.Flaw.PARTIAL_LEFT_OUT));
        Comparison sure = new Comparison("top", TOPK, now, whole);
        Comparison unsure = new Comparison("top", TOPK, now, partial);

        assertThat(sure.movers()).anyMatch(sure::isNew);
        assertThat(sure.of(List.of(Key.of("never seen")))).singleElement().matches(mover -> !sure.isNew(mover));
        assertThat(unsure.movers()).isNotEmpty().noneMatch(unsure::isNew);
    }

    @Test
    void aBaselineIsJustBeforeOrEarlierByADurationThatDoesNotOverlap() {
        Interval range = new Interval(7_200_000, 7_800_000);

        assertThat(EarlierTime.parse(" Previous", range).of(range)).isEqualTo(new Interval(6_600_000, 7_200_000));
        assertThat(EarlierTime.parse("1h", range).of(range)).isEqualTo(new Interval(3_600_000, 4_200_000));
        assertThatThrownBy(() -> EarlierTime.parse("5m", range)).hasMessageContaining("overlap");
        assertThatThrownBy(() -> EarlierTime.parse("0s", range)).hasMessageContaining("overlap");
        assertThatThrownBy(() -> EarlierTime.parse("1d", range)).hasMessageContaining("1970");
        assertThatThrownBy(() -> EarlierTime.parse("last", range)).hasMessageContaining("expected previous or");
    }

    private static Period period(Random random, long[] truth, boolean roomy, long covered) {
        Selector selector = new Selector();
        Counter counter = new Counter(RowShape.PLAIN, roomy ? Counter.UNLIMITED : random.nextInt(3, 40), selector);
        int offset = random.nextInt(4);
        for (int events = random.nextInt(1_500); events > 0; events--) {
            int key = (int) (Math.pow(random.nextDouble(), 4) * KEYS + offset) % KEYS;
            byte[] bytes = String.valueOf(key).getBytes(UTF_8);
            counter.update(bytes, 0, bytes.length, 1);
            truth[key]++;
        }
        Summary counts = roomy ? counter.summary() : counter.summary().ranked(random.nextInt(1, 60), selector);
        return new Period(new Interval(0, 120_000), Spans.of(new Interval(0, covered)), counts, Set.of());
    }

    private static void assertWithin(double truth, Amount bounds) {
        assertThat(truth)
                .isBetween(bounds.min().doubleValue() - 1e-6, bounds.max().doubleValue() + 1e-6);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-26, 2026-10-25T22:00:00Z",
        "2026-10-25, 2026-10-24T21:00:00Z",
        "2026-03-30, 2026-03-29T21:00:00Z",
        "2026-03-29, 2026-03-28T22:00:00Z"
    })
    void aDayIsPairedWithTheOneBeforeByTheClockWhenThatChanges(LocalDate day, Instant elevenBefore) {
        ZoneId zone = ZoneId.of("Europe/Berlin");
        long end = day.plusDays(1).atStartOfDay(zone).toInstant().toEpochMilli();
        Interval range = new Interval(day.atStartOfDay(zone).toInstant().toEpochMilli(), end);
        EarlierTime earlier = EarlierTime.parse("1d", range, zone);
        TimePairs pairs = earlier.pairs(range);

        Spans shared = pairs.shared(Spans.of(range), Spans.of(earlier.of(range)));

        assertThat(shared.length())
                .isEqualTo(pairs.partnersOf(shared).length())
                .isEqualTo((day.getMonthValue() == 3 ? 23 : 24) * 3_600_000L);
        assertThat(pairs.partnersOf(Spans.of(new Interval(end - 3_600_000, end)))
                        .parts())
                .containsExactly(new Interval(elevenBefore.toEpochMilli(), elevenBefore.toEpochMilli() + 3_600_000));
    }
}
