package io.toplog.history.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.read.JobFile;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.result.Result;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.history.store.MemoryStorage;
import io.toplog.history.write.StreamWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A stream's quiet time is covered only for the lists that it had. */
class WatchedTimeTest {
    private static final long MINUTE = 60_000;
    private static final long START = Instant.parse("2026-01-15T10:00:00Z").toEpochMilli();
    private static final String JOB_FILE = """
            source: {kafka: {topics: [logs]}}
            windows: [1m]
            aggregations: {kept: {topk: {field: ip}}, paused: {topk: {field: path}}}
            sink: {elasticsearch: {url: 'http://127.0.0.1:1'}}
            """;
    private static final Job JOB = JobFile.parse(JOB_FILE, Options.forKafka(Map.of()));

    private final MemoryStorage storage = new MemoryStorage();

    @Test
    void aListThatLeftTheJobFileForAWhileHasAGap() throws InterruptedException {
        stream(JOB, 0, 5);
        stream(JOB.withLists(JOB.lists().subList(0, 1)), 10, 20);
        stream(JOB, 30);
        assertThat(gaps(0)).isEmpty();
        assertThat(gaps(1)).containsExactly(new Interval(START + 6 * MINUTE, START + 21 * MINUTE));
    }

    @Test
    void quietTimeIsFinalOnceTheListsOwnHourHasClosed() throws InterruptedException {
        Job job = JobFile.parse(JOB_FILE.replace("[1m]", "[1m, 1h]"), Options.forKafka(Map.of()));
        ListSpec list = job.lists().get(0);
        new StreamWriter(storage, job, true, () -> START + 66 * MINUTE)
                .write(List.of(
                        result(list, "1m", 7, Result.Status.FINAL), result(list, "1h", 0, Result.Status.FINAL),
                        result(list, "1m", 65, Result.Status.LIVE), result(list, "1h", 60, Result.Status.LIVE)));
        StoredHistory history = new StoredHistory(storage);

        assertThat(history.range(list, new Interval(START, START + 60 * MINUTE), 1)
                        .live())
                .isFalse();
        assertThat(history.range(list, new Interval(START, START + 61 * MINUTE), 1)
                        .live())
                .isTrue();
    }

    private List<Interval> gaps(int list) throws InterruptedException {
        return new StoredHistory(storage)
                .range(JOB.lists().get(list), new Interval(START, START + 31 * MINUTE), 1).gaps().stream()
                        .map(RangeResult.Gap::time)
                        .toList();
    }

    /** The same run, with events in these minutes. */
    private void stream(Job job, int... minutes) throws InterruptedException {
        new StreamWriter(storage, job, true, () -> START + 60 * MINUTE)
                .write(job.lists().stream()
                        .flatMap(list -> IntStream.of(minutes)
                                .mapToObj(minute -> result(list, "1m", minute, Result.Status.FINAL)))
                        .toList());
    }

    /** One event in the window that begins at this minute. */
    private static Result result(ListSpec list, String size, int minute, Result.Status status) {
        Counter counter = new Counter(RowShape.PLAIN, Counter.UNLIMITED, new Selector());
        counter.update(new byte[] {'a'}, 0, 1, 1);
        long start = START + minute * MINUTE;
        return new Result(
                list.name(),
                new Result.Window(size, start, start + WindowSpec.ofLabel(size).size()),
                status,
                false,
                new Result.Lineage(START, 0, 0),
                ListPlan.stored(list).publish(counter.summary(), 1, new Selector()),
                new Result.Reserve(list.meaning().id(), SummaryCodec.encode(counter.summary()), false, false));
    }
}
