package io.toplog.history.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.result.Result;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.history.answer.Answers;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.question.Question;
import io.toplog.history.rules.StepLayout;
import io.toplog.history.store.MemoryStorage;
import io.toplog.history.write.StreamWriter;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class HoppingRangeTest {
    private static final long MINUTE = 60_000;
    private static final long START = Instant.parse("2026-01-15T10:00:00Z").toEpochMilli();

    @Test
    void aRangeUpToNowHasTheNewestEventsOfAStream() throws InterruptedException {
        Job job = JobFile.parse("""
        source: {kafka: {topics: [logs]}}
        windows: [3m/1m]
        aggregations: {top: {topk: {field: ip}}}
        sink: {elasticsearch: {url: 'http://127.0.0.1:1'}}
        """, Options.forKafka(Map.of()));
        ListSpec list = job.lists().get(0);
        MemoryStorage storage = new MemoryStorage();
        // One event a minute, and it is now 10:09:30.
        long now = START + 9 * MINUTE + 30_000;
        new StreamWriter(storage, job, true, () -> now)
                .write(IntStream.rangeClosed(0, 7)
                        .mapToObj(minute -> window(list, minute, minute == 7))
                        .toList());

        for (int minutes = 1; minutes <= 6; minutes++) {
            Interval wanted = new Interval(now - minutes * MINUTE, now);
            RangeResult range = new StoredHistory(storage).range(list, wanted, 1);

            assertThat(range.time().contains(wanted)).isTrue();
            assertThat(new StoredHistory(storage)
                            .breakdown(
                                    list,
                                    new Breakdown.Wanted(wanted, now, 1, false, StepLayout.Steps.WITHIN),
                                    step -> 0)
                            .sum()
                            .time())
                    .as("the page's time")
                    .isEqualTo(range.time());
            assertThat(range.gaps()).isEmpty();
            assertThat(range.live()).isTrue();
            assertThat(range.body().total()).isEqualTo(range.time().length() / MINUTE);
        }
        Question lastThreeMinutes = new Question(
                list,
                job.lists(),
                new Interval(now - 3 * MINUTE, now),
                null,
                null,
                1,
                EarlierTime.PREVIOUS,
                false,
                "",
                now,
                null);
        assertThat(new Answers(job, new StoredHistory(storage))
                        .range(lastThreeMinutes)
                        .time())
                .isEqualTo(new Interval(START + 7 * MINUTE, START + 10 * MINUTE));
    }

    private static Result window(ListSpec list, int minute, boolean live) {
        Counter counter = new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector());
        counter.update(new byte[] {'a'}, 0, 1, 3);
        long start = START + minute * MINUTE;
        return new Result(
                list.name(),
                new Result.Window("3m/1m", start, start + 3 * MINUTE),
                live ? Result.Status.LIVE : Result.Status.FINAL,
                false,
                new Result.Lineage(START, 0, 0),
                ListPlan.stored(list).publish(counter.summary(), 1, new Selector()),
                new Result.Reserve(list.meaning().id(), SummaryCodec.encode(counter.summary()), false, false));
    }
}
