package io.toplog.history.read;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.core.result.SubReply;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.rules.Cover;
import io.toplog.history.rules.Coverage;
import io.toplog.history.rules.Holding;
import io.toplog.history.rules.Portion;
import io.toplog.history.rules.Precedence;
import io.toplog.history.rules.RangeLayout;
import io.toplog.history.rules.StepLayout;
import io.toplog.history.store.Extent;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** One list's stored results under one ledger: fetches what a {@link Cover} chooses, and adds it up. */
final class ListHistory {

    private static final int MOST_HITS_SOUGHT = 200;

    private final Storage storage;
    private final ListPlan list;
    private final Precedence rules;

    ListHistory(Storage storage, ListSpec list, Precedence rules) {
        this.storage = storage;
        this.list = ListPlan.stored(list);
        this.rules = rules;
    }

    Precedence rules() {
        return rules;
    }

    /** No window of this size and of the list's meaning ends later. */
    OptionalLong end(WindowSpec window) {
        return rules.extents()
                .filter(extent -> extent.window().equals(window))
                .mapToLong(extent -> extent.time().end())
                .max();
    }

    private Cover.Choice choose(RangeLayout layout, Spans wanted) throws InterruptedException {

        return new Cover(storage, rules).choose(layout, wanted);
    }

    private Cover.Choice choose(RangeLayout layout) throws InterruptedException {
        return choose(layout, Spans.of(layout.range()));
    }

    RangeResult sum(RangeLayout layout, int size) throws InterruptedException {
        return sum(layout, choose(layout), size);
    }

    private RangeResult sum(RangeLayout layout, Cover.Choice choice, int size) throws InterruptedException {
        PortionSum sum = new PortionSum(list, rules, choice.portions(), size, true);
        storage.fetch(sum.entries(), false, sum::add);
        RangeResult result = sum.over(
                layout.range(), choice.coverage(), layout.thinned(), hasLateEvents(sum.entries(), layout.range()));
        return result.with(withSources(result.body()));
    }

    /** An event that is late for a small window may be in time for a large one, which does not tell of it. */
    private boolean hasLateEvents(List<ResultEntry> entries, Interval time) throws InterruptedException {
        List<Holding> present = rules.holdings().stream()
                .filter(holding -> holding.own(time).hasAny())
                .toList();
        if (present.size() == 1
                && entries.stream()
                        .allMatch(entry ->
                                entry.window().equals(present.get(0).sizes().get(0)))) {
            return false;
        }
        for (Holding holding : present) {
            if (holding.run().kind() == LedgerRun.RunKind.STREAM
                    && storage.hasSupplement(list.name(), holding.run().id(), holding.own(time))) {
                return true;
            }
        }
        return false;
    }

    <T> Breakdown<T> breakdown(Breakdown.Wanted request, Function<RangeResult, T> keep) throws InterruptedException {
        StepLayout steps =
                StepLayout.of(list.spec(), rules, request.time(), request.now(), request.steps(), request.zone());
        Interval time = steps.counted();
        boolean thinned = steps.layout().thinned();
        Cover.Choice choice = new Cover(storage, rules)
                .choose(steps.layout(), Spans.of(steps.layout().range()), steps.cuts());
        Coverage coverage = choice.coverage();
        List<Portion> counted = choice.portions().stream()
                .filter(portion -> time.overlaps(portion.time()))
                .toList();
        List<Portion> whole = seenWhole(counted, coverage, Spans.of(time));
        PortionSum sum = new PortionSum(list, rules, counted, request.size(), request.measured());
        PortionSum ofWhole = new PortionSum(list, rules, whole, 1, false);
        boolean allWhole = whole.size() == counted.size();
        Set<ResultEntry> inWhole = allWhole ? Set.of() : Set.copyOf(ofWhole.entries());
        BiConsumer<ResultEntry, Result> add = (entry, result) -> {
            if (time.overlaps(entry.time())) {
                sum.add(entry, result);
            }
            if (inWhole.contains(entry)) {
                ofWhole.add(entry, result);
            }
        };
        List<T> kept = List.of();
        if (request.steps() == StepLayout.Steps.NONE) {
            storage.fetch(sum.entries(), false, add);
        } else {
            kept = steps(choice, steps::stepAt, false, keep, add);
        }
        RangeResult result = sum.over(time, coverage, thinned, hasLateEvents(sum.entries(), time));
        return new Breakdown<>(
                request.measured() ? withStoredReplies(counted, result) : result,
                wholeWindows(
                        steps.layout(),
                        coverage,
                        Spans.of(time),
                        allWhole ? result : ofWhole.over(time, coverage, thinned, false)),
                steps.layout().range(),
                steps.step(),
                kept,
                coverage.covered(),
                listEnd());
    }

    /** The end of the newest window, in whichever size ends first. */
    private OptionalLong listEnd() {
        return list.spec().windows().stream()
                .flatMapToLong(window -> end(window).stream())
                .min();
    }

    /** Of the windows that have some of this time. */
    WholeWindows wholeWindows(RangeLayout layout, Spans part) throws InterruptedException {
        Spans wanted = layout.windowsAround(part.within(layout.range()));
        Cover.Choice choice = choose(layout, wanted);
        PortionSum sum = new PortionSum(list, rules, seenWhole(choice.portions(), choice.coverage(), wanted), 1, false);
        storage.fetch(sum.entries(), false, sum::add);
        return wholeWindows(
                layout,
                choice.coverage(),
                wanted,
                sum.over(layout.range(), choice.coverage(), layout.thinned(), false));
    }

    private static List<Portion> seenWhole(List<Portion> all, Coverage coverage, Spans time) {
        return time.within(coverage.covered()).minus(coverage.partial()).hasAny()
                ? all.stream()
                        .filter(portion -> !coverage.partial().contains(portion.time()))
                        .toList()
                : all;
    }

    private static WholeWindows wholeWindows(RangeLayout layout, Coverage coverage, Spans time, RangeResult sum) {
        Spans covered = time.within(coverage.covered());
        Spans whole = covered.minus(coverage.partial());
        Spans counted = whole.hasAny() ? whole : covered;
        long written = sum.updatedAt() == null ? 0 : sum.updatedAt().toEpochMilli();
        Spans unseen = written > sum.time().start() ? coverage.live().within(Interval.since(written)) : Spans.NONE;
        return new WholeWindows(
                sum, counted.minus(unseen), layout.windowsAround(counted), !whole.hasAny() && sum.partial());
    }

    Optional<RangeResult> window(WindowSpec window, long start, int size) throws InterruptedException {
        RangeLayout layout = RangeLayout.window(rules, window, start);
        Cover.Choice choice = choose(layout);
        if (choice.portions().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(withStoredReplies(choice.portions(), sum(layout, choice, size)));
    }

    /** A result without measures has finished replies. They cannot be added, so only a sum of its own window gets them. */
    private RangeResult withStoredReplies(List<Portion> chosen, RangeResult result) throws InterruptedException {
        Optional<ResultEntry> first = Portion.entries(chosen).stream()
                .findFirst()
                .filter(entry -> !entry.hasMeasures() && entry.time().equals(result.time()));
        if (first.isEmpty() || !(result.body() instanceof Body.Ranking ranking)) {
            return result;
        }
        List<Body.Bucket> stored = new ArrayList<>();
        storage.fetch(List.of(first.get()), true, (entry, old) -> stored.addAll(((Body.Ranking) old.body()).buckets()));
        return result.with(ranking.replacingBuckets(bucket -> withReplies(bucket, stored)));
    }

    /** A stored reply that lacks some of the bucket's events says how many it covers. */
    private static Body.Bucket withReplies(Body.Bucket bucket, List<Body.Bucket> stored) {
        Map<String, SubReply> aggs = new LinkedHashMap<>(bucket.aggs());
        stored.stream()
                .filter(old -> old.key().equals(bucket.key()))
                .forEach(old -> old.aggs()
                        .forEach((name, reply) -> aggs.replace(
                                name, old.docCount() == bucket.docCount() ? reply : reply.covering(old.docCount()))));
        return bucket.with(aggs);
    }

    <T> List<T> steps(RangeLayout layout, long step, boolean measured, Function<RangeResult, T> keep)
            throws InterruptedException {
        return steps(
                choose(layout),
                time -> new Interval(time, time + 1).widenedTo(step),
                measured,
                keep,
                (entry, result) -> {});
    }

    /** Each of the layout's windows is a step, with its sub-aggregations. */
    <T> List<T> windows(RangeLayout layout, Function<RangeResult, T> keep) throws InterruptedException {
        return steps(
                choose(layout),
                start -> layout.windowsAround(Spans.of(new Interval(start, start + 1)))
                        .hull(),
                true,
                keep,
                (entry, result) -> {});
    }

    /** Each result also goes to {@code beside}. */
    private <T> List<T> steps(
            Cover.Choice choice,
            LongFunction<Interval> stepAt,
            boolean measured,
            Function<RangeResult, T> keep,
            BiConsumer<ResultEntry, Result> beside)
            throws InterruptedException {
        Map<Long, List<Portion>> byStep = new TreeMap<>();
        for (Portion portion : choice.portions()) {
            byStep.computeIfAbsent(stepAt.apply(portion.time().start()).start(), absent -> new ArrayList<>())
                    .add(portion);
        }
        List<List<Portion>> chosen = List.copyOf(byStep.values());
        List<T> kept = new ArrayList<>();
        ArrayDeque<PortionSum> current = new ArrayDeque<>(1);
        storage.fetch(Portion.entries(choice.portions()), false, (entry, result) -> {
            List<Portion> step = chosen.get(kept.size());
            if (current.isEmpty()) {
                current.add(new PortionSum(list, rules, step, list.spec().top().size(), measured));
            }
            beside.accept(entry, result);
            current.element().add(entry, result);
            if (current.element().isComplete()) {
                kept.add(keep.apply(current.remove()
                        .over(stepAt.apply(step.get(0).time().start()), choice.coverage(), false, false)));
            }
        });
        return kept;
    }

    /** A hit has its source in the results that listed it when they were final: most likely in its smallest window. */
    Body withSources(Body body) throws InterruptedException {
        HitSources sources = new HitSources(body, list.spec().top());
        for (WindowSpec window : rules.extents()
                .map(Extent::window)
                .distinct()
                .sorted(Comparator.comparingLong(WindowSpec::size))
                .toList()) {
            List<Interval> rows = Spans.of(sources.times()
                            .limit(MOST_HITS_SOUGHT)
                            .mapToObj(time -> new Interval(time, time + 1).widenedTo(window.size())))
                    .parts();
            List<ResultEntry> entries = new ArrayList<>();
            if (!rows.isEmpty()) {
                storage.scan(
                        list.name(),
                        window,
                        rows,
                        true,
                        slots -> slots.forEach(slot -> entries.addAll(Portion.entries(rules.portions(slot)))));
            }
            entries.removeIf(entry -> entry.kind() == ResultEntry.ResultKind.LIVE);
            storage.fetch(entries, true, (entry, result) -> sources.fillFrom(result.body()));
        }
        return sources.filled();
    }
}
