package io.toplog.history.answer;

import io.toplog.config.Job;
import io.toplog.core.key.Key;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import io.toplog.history.store.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How fresh a job's results are, over all its lists, and what it has lately rejected.
 *
 * @param rejected how many records, since {@code rejectedSince}
 * @param reason the most frequent one, if the job's last write was a rejection
 * @param blocked the store refuses writes
 */
public record JobStatus(
        Freshness freshness, long rejected, long rejectedSince, Optional<String> reason, boolean blocked) {
    private static final Duration LATELY = Duration.ofHours(1);

    /** A store that has been written to since then is not asked whether it takes writes. */
    private static final Duration JUST_NOW = Duration.ofSeconds(5);

    public static JobStatus read(Job job, Answers answers, Storage storage, long now) throws InterruptedException {
        long window = Rejections.list(job).windows().get(0).size();
        Freshness freshness = Freshness.read(job, storage, now);
        Optional<Storage.Progress> rejected = freshness.rejected();
        long newest = rejected.map(Storage.Progress::windowStart).orElse(Long.MIN_VALUE);
        // Rejected records are tallied under the time of the last good one, however long ago that was.
        boolean goingOn = rejected.isPresent()
                && rejected.get().updatedAt()
                        > freshness.counted().map(Storage.Progress::updatedAt).orElse(0L);
        long since = now - LATELY.toMillis();
        boolean underOlderTime = goingOn && rejected.orElseThrow().updatedAt() >= since && newest < since;
        Interval lately = new Interval(underOlderTime ? newest : since, now).widenedTo(window);
        long count = newest < lately.start()
                ? 0
                : answers.rejections(lately).stream()
                        .mapToLong(Body.Bucket::docCount)
                        .sum();
        List<Key> reasons = goingOn
                ? answers.rejections(new Interval(newest, newest + window)).stream()
                        .map(Body.Bucket::key)
                        .toList()
                : List.of();
        boolean blocked = freshness.heartbeat().isPresent()
                && now - freshness.updatedAt().orElse(0) > JUST_NOW.toMillis()
                && storage.blocksWrites(now);
        return new JobStatus(
                freshness, count, lately.start(), reasons.stream().findFirst().map(Key::first), blocked);
    }
}
