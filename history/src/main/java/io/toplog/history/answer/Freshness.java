package io.toplog.history.answer;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.core.plan.Rejections;
import io.toplog.core.time.Interval;
import io.toplog.history.store.Extent;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Heartbeat;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * How far a job has come. Times are in milliseconds since the epoch.
 *
 * @param counted the last write of any of its lists
 * @param rejected the same for the records that it rejects
 * @param dataFrom the start of the oldest window
 * @param dataUntil about as far as the events reach; absent before the first
 */
public record Freshness(
        Optional<Storage.Progress> counted,
        Optional<Storage.Progress> rejected,
        Optional<Heartbeat> heartbeat,
        OptionalLong dataFrom,
        OptionalLong dataUntil) {

    /** The time of all that is stored, also of the last few events, which a running job may take for strays. */
    public static Optional<Interval> stored(Job job, Storage storage, long now) throws InterruptedException {
        List<Extent> extents = storage.survey(null);
        long written = storage.progress(job.lists().stream().map(ListSpec::name).toList())
                .map(Storage.Progress::updatedAt)
                .orElse(now);
        return dataFrom(job.lists(), extents).stream()
                .mapToObj(start -> new Interval(
                        start,
                        Math.max(
                                start + 1,
                                dataUntil(job.lists(), extents, 0, written).orElse(start))))
                .findAny();
    }

    public static Freshness read(Job job, Storage storage, long now) throws InterruptedException {
        Optional<Heartbeat> heartbeat = Heartbeat.read(storage);
        long reported = heartbeat
                .filter(beat -> beat.isRecent(now))
                .map(Heartbeat::eventsUntil)
                .orElse(0L);
        Optional<Storage.Progress> counted =
                storage.progress(job.lists().stream().map(ListSpec::name).toList());
        long written = counted.map(Storage.Progress::updatedAt).orElse(now);
        List<Extent> extents = storage.survey(null);
        return new Freshness(
                counted,
                storage.progress(List.of(Rejections.NAME)),
                heartbeat,
                dataFrom(job.lists(), extents),
                dataUntil(job.lists(), extents, reported, written));
    }

    /** The last write of all. */
    public OptionalLong updatedAt() {
        return Stream.of(counted, rejected)
                .flatMap(Optional::stream)
                .mapToLong(Storage.Progress::updatedAt)
                .max();
    }

    /** A large window begins long before its first event, so the smallest one that lies in it tells more. */
    private static OptionalLong dataFrom(List<ListSpec> lists, List<Extent> extents) {
        return extents.stream()
                .filter(extent -> lists.stream().anyMatch(list -> list.name().equals(extent.list())))
                .map(extent -> new Interval(
                        extent.time().start(),
                        extent.time().start() + extent.window().size()))
                .min(Comparator.comparingLong(Interval::end).thenComparing(Interval::start, Comparator.reverseOrder()))
                .stream()
                .mapToLong(Interval::start)
                .findAny();
    }

    /**
     * Events reach the last slide of every series' newest window, and not beyond that window in a list which sees them
     * all. Between the two, which an hour may part, only a running job knows. Its word also outweighs a stray event that
     * is ahead of the rest, but it does not stand for results that are yet to be stored.
     */
    static OptionalLong dataUntil(List<ListSpec> lists, List<Extent> extents, long reported, long written) {
        record Newest(ListSpec list, long slide, long end) {}
        List<Newest> series = lists.stream()
                .flatMap(list -> list.storedWindows().stream()
                        .flatMap(window -> extents.stream()
                                .filter(extent -> extent.list().equals(list.name())
                                        && extent.window().equals(window))
                                .map(extent -> new Newest(
                                        list, window.slide(), extent.time().end()))))
                .toList();
        if (series.isEmpty()) {
            return OptionalLong.empty();
        }
        long reached =
                series.stream().mapToLong(one -> one.end() - one.slide()).max().orElseThrow();
        // A series that ends before that is of a run, or a list, that has stopped.
        List<Newest> current =
                series.stream().filter(one -> one.end() > reached).toList();
        OptionalLong ofAll = current.stream()
                .filter(one -> one.list().filter() == null)
                .mapToLong(Newest::end)
                .min();
        if (reported > 0) {
            return OptionalLong.of(Math.min(reported, ofAll.orElse(reported)));
        }
        long limit = ofAll.orElseGet(
                () -> current.stream().mapToLong(Newest::end).min().orElseThrow());
        return OptionalLong.of(Math.min(limit, written));
    }
}
