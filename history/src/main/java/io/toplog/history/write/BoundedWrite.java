package io.toplog.history.write;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Bounds;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.input.LogFile;
import io.toplog.history.input.NewLines;
import io.toplog.history.input.Overlap;
import io.toplog.history.rules.RangeLayout;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.ResultEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Counts files or a range of Kafka for some of a job's lists, and stores the results. Runs count side by side, and take
 * turns to write.
 */
public record BoundedWrite(Attempts attempts, List<ListSpec> lists, Overlap overlap, EventCounter counter) {
    private static final long MINUTE = 60_000;

    /** Stores the new lines of these files, and {@code tells} of those that have none. */
    public List<WriteSummary> files(List<? extends LogFile> files, Consumer<String> tells) throws Exception {
        while (true) {
            List<NewLines> groups =
                    NewLines.find(attempts.storage(), Ledger.read(attempts.storage()), lists, files, overlap);
            Set<LogFile> fresh = groups.stream()
                    .flatMap(group -> group.pieces().stream())
                    .map(NewLines.Piece::file)
                    .collect(Collectors.toSet());
            Set<LogFile> empty = groups.get(0).emptyFiles().collect(Collectors.toSet());
            files.stream()
                    .filter(file -> !fresh.contains(file))
                    .forEach(file -> tells.accept(file.name()
                            + (empty.contains(file)
                                    ? " has no lines"
                                    : " has been imported already; --replace counts it again")));
            long now = attempts.clock().getAsLong();
            try (PendingResults results = pending(now)) {
                List<FileImport.Tally> counted = new ArrayList<>();
                for (NewLines group : groups.stream()
                        .filter(group -> !group.pieces().isEmpty())
                        .toList()) {
                    Spans between = group.timeBetween();
                    List<Interval> windows = new ArrayList<>();
                    long finest = group.lists().stream()
                            .flatMap(list -> list.windows().stream())
                            .mapToLong(WindowSpec::size)
                            .min()
                            .orElseThrow();
                    EventCounter.Counted read =
                            counter.count(group.lists(), Bounds.EVERYTHING, group.pieces(), result -> {
                                results.add(result);
                                Interval time =
                                        ResultEntry.WindowSlot.of(result).time();
                                if (time.length() == finest && between.overlaps(time)) {
                                    windows.add(time);
                                }
                            });
                    Interval kept = Interval.since(retention().keptFrom(group.lists(), now));
                    Map<LogFile, Spans> times = new LinkedHashMap<>();
                    group.pieces()
                            .forEach(piece -> times.put(
                                    piece.file(),
                                    read.times().getOrDefault(piece.file().name(), Spans.NONE)));
                    times.values().removeIf(time -> !time.overlaps(kept));
                    Spans ofOthers = between.minus(Spans.of(windows.stream()));
                    counted.add(new FileImport.Tally(
                            group.lists(),
                            times.keySet().stream().map(LogFile::name).toList(),
                            read.events(),
                            group.covered(times, unit()).minus(ofOthers),
                            group,
                            id -> group.notes(id, times)));
                }
                Optional<List<WriteSummary>> done = store(results, now, ledger -> {
                    for (NewLines group : groups) {
                        if (!group.holdUnder(ledger)) {
                            return Optional.empty();
                        }
                    }
                    return Optional.of(new FileImport(this, ledger, counted, results, now));
                });
                if (done.isPresent()) {
                    return done.get();
                }
            }
            tells.accept("another run has just imported some of the same lines; counting again");
        }
    }

    /** Stores a range of time in these files. Their lines are not remembered, as the rest of them was not counted. */
    public List<WriteSummary> excerpt(List<? extends LogFile> files, Bounds wanted) throws Exception {
        long now = attempts.clock().getAsLong();
        Bounds bounds = inWholeWindows(wanted, new Interval(wanted.from(), wanted.to()));
        try (PendingResults results = pending(now)) {
            EventCounter.Counted read = counter.count(
                    lists,
                    bounds,
                    files.stream()
                            .map(file -> new NewLines.Piece(file, new Interval(0, Long.MAX_VALUE)))
                            .toList(),
                    results::add);
            Spans seen = all(read).widenedTo(unit()).within(new Interval(bounds.from(), bounds.to()));
            FileImport.Tally all = new FileImport.Tally(
                    lists, files.stream().map(LogFile::name).toList(), read.events(), seen, null, id -> Stream.empty());
            return store(results, now, ledger -> Optional.of(new FileImport(this, ledger, List.of(all), results, now)))
                    .orElseThrow();
        }
    }

    /** Stores a range of time in the job's topics, in the place of what was counted from them. */
    public List<WriteSummary> range(TopicSet topics, Bounds wanted) throws Exception {
        long now = attempts.clock().getAsLong();
        // Ranges compete and do not add, so no two may share a window.
        Bounds bounds =
                inWholeWindows(wanted, retention().widened(lists, new Interval(wanted.from(), wanted.to()), now));
        // A refusal should not wait for the count.
        topics.layer(attempts.storage(), Ledger.read(attempts.storage()), lists, overlap, now);
        try (PendingResults results = pending(now)) {
            Spans seen = all(counter.count(lists, bounds, List.of(), results::add))
                    .bridged()
                    .widenedTo(unit())
                    .within(new Interval(bounds.from(), bounds.to()));
            return store(
                            results,
                            now,
                            ledger -> Optional.of(new RangeWrite(this, topics, ledger, bounds, seen, results, now)))
                    .orElseThrow();
        }
    }

    /** A write, as it is to be made on top of one ledger. */
    interface Planned extends Attempts.Work {
        Interval time();

        List<Long> undoes();

        /** Once it has been completed. */
        WriteSummary summary(ListSpec list) throws InterruptedException;
    }

    @FunctionalInterface
    private interface Planner {
        /** Absent if what was counted no longer fits. */
        Optional<Planned> plan(Ledger ledger) throws InterruptedException;
    }

    private Optional<List<WriteSummary>> store(PendingResults results, long now, Planner planner)
            throws InterruptedException {
        try (Lease unused = Attempts.turn(attempts.storage())) {
            while (true) {
                Ledger ledger = attempts.prepare();
                if (results.time().isEmpty()) {
                    return Optional.of(lists.stream()
                            .map(list -> results.summary(list.name()))
                            .toList());
                }
                Planned write = planner.plan(ledger).orElse(null);
                if (write == null) {
                    return Optional.empty();
                } else if (attempts.attempt(ledger, lists, write.time(), write.undoes(), write)) {
                    retention().enforce(now);
                    List<WriteSummary> summaries = new ArrayList<>();
                    for (ListSpec list : lists) {
                        summaries.add(write.summary(list));
                    }
                    return Optional.of(summaries);
                }
            }
        }
    }

    Retention retention() {
        return new Retention(attempts.storage(), attempts.job());
    }

    private PendingResults pending(long now) {
        Retention retention = retention();
        return new PendingResults(slot -> slot.start() >= retention.keptFrom(slot.list(), slot.window(), now));
    }

    private static Spans all(EventCounter.Counted read) {
        return Spans.of(read.times().values().stream().flatMap(time -> time.parts().stream()));
    }

    /** Covered time is in whole minutes, or in the job's finer steps. */
    private long unit() {
        return attempts.job().lists().stream()
                .flatMap(list -> list.windows().stream())
                .mapToLong(WindowSpec::slide)
                .reduce(MINUTE, Math::min);
    }

    /** Every list and size gets the same events, so that large windows are the sums of small ones. */
    private Bounds inWholeWindows(Bounds wanted, Interval least) {
        long step =
                lists.stream().mapToLong(list -> list.windows().get(0).slide()).reduce(1, RangeLayout::commonMultiple);
        Interval time = least.widenedTo(step);
        return new Bounds(time.start(), Math.min(time.end(), Bounds.FAR_FUTURE), wanted.readUntil(), true);
    }
}
