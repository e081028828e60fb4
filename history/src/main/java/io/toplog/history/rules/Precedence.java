package io.toplog.history.rules;

import io.toplog.config.MeaningClaim;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.time.Spans;
import io.toplog.history.store.Extent;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a list's stored results count, which add, and which compete.
 *
 * <p><b>Nothing is overwritten by another run.</b> A result's id names its list, meaning, window and run, so writers need
 * not read, and no mistake destroys history. What the results add up to is decided here, when they are read.
 *
 * <p><b>Within a run</b> a window is its final with its supplements. In a line of imports it is the last sum that was
 * completed.
 *
 * <p><b>Runs add</b> only where they are known to share no event: imports, which know their inputs by their lines; runs in
 * different layers, on the user's word; and a stream that began at the end of its topics, beside what had been read of
 * them by then.
 *
 * <p><b>Other runs compete,</b> and the one that counted most wins. Each saw some of the same events, so the largest is
 * the closest to the truth and cannot pass it. A trial, a restart without state or a range that missed stragglers
 * therefore hides nothing. The winner is partial if a loser may have seen events that it did not.
 *
 * <p><b>A replacement</b> is the one way to a lower count. It takes the windows that lie within its time out of the
 * contest: a range those of earlier runs on the same topics, and an import those of one set of topics.
 */
public final class Precedence {

    private static final Comparator<Portion> PREFERENCE = Comparator.comparingLong(Portion::total)
            .thenComparing(Portion::settled)
            .thenComparing(portion -> !portion.partial())
            .thenComparingLong(Portion::written);

    private final String list;
    private final String meaning;
    private final @Nullable ListSpec current;
    private final Ledger ledger;
    private final List<Extent> survey;
    private final Map<Long, Holding> holdings = new TreeMap<>();
    private boolean withFiles = true;

    /** The rules for a list as the job file has it, given what is stored under its name. */
    public static Precedence of(ListSpec list, Ledger ledger, List<Extent> survey) {
        return new Precedence(list.name(), MeaningClaim.idOf(list, ledger.meanings), list, ledger, survey);
    }

    /** The same for any meaning that is stored under the name. {@code current} is the job file's list of that name. */
    public Precedence(String list, String meaning, @Nullable ListSpec current, Ledger ledger, List<Extent> survey) {
        this.list = list;
        this.meaning = meaning;
        this.current = current;
        this.ledger = ledger;
        this.survey = survey;
        String key = Ledger.key(list, meaning);
        Map<Long, List<Extent>> byRun =
                extents().collect(Collectors.groupingBy(Extent::run, HashMap::new, Collectors.toList()));
        ledger.runs.values().stream()
                .filter(run -> run.imported().containsKey(key))
                .forEach(run -> byRun.putIfAbsent(run.id(), List.of()));
        ledger.pending.stream().map(Ledger.Attempt::id).forEach(byRun::remove);
        byRun.keySet().removeIf(run -> ledger.abandoned.contains(run) && !ledger.runs.containsKey(run));
        byRun.forEach((run, stored) -> holdings.put(run, new Holding(ledger.run(run), stored, key, current, ledger)));
    }

    /** The same rules, as if no file had been imported. What imports hide stays hidden. */
    public Precedence withoutFiles() {
        Precedence rest = new Precedence(list, meaning, current, ledger, survey);
        rest.holdings.values().removeIf(Holding::isFiles);
        rest.withFiles = false;
        return rest;
    }

    public String list() {
        return list;
    }

    public Ledger ledger() {
        return ledger;
    }

    /** The sizes that the list stores now. */
    List<WindowSpec> usual() {
        return current == null ? List.of() : current.storedWindows();
    }

    public Collection<Holding> holdings() {
        return holdings.values();
    }

    public Holding holding(Portion portion) {
        return holding(portion.first().run());
    }

    /** A writer meets runs that had stored nothing when it began. */
    public Holding holding(long run) {
        return holdings.computeIfAbsent(
                run, absent -> new Holding(ledger.run(run), List.of(), Ledger.key(list, meaning), current, ledger));
    }

    /** What is stored with the list's meaning. */
    public Stream<Extent> extents() {
        return survey.stream().filter(extent -> extent.meaning().equals(meaning));
    }

    /** The time that was seen under the list's name with other meanings. */
    public Spans timeOfOtherMeanings() {
        return Spans.of(survey.stream()
                .map(Extent::meaning)
                .distinct()
                .filter(other -> !other.equals(meaning))
                .flatMap(other -> new Precedence(list, other, current, ledger, survey).holdings().stream())
                .flatMap(holding -> holding.seen().parts().stream()));
    }

    public boolean hasMeaning(ResultEntry entry) {
        return entry.meaning().equals(meaning)
                || (entry.meaning().isEmpty()
                        && holdings.containsKey(entry.run())
                        && holding(entry.run()).isInherited());
    }

    /** Of one slot, the entries that no other of their run has taken the place of, by run. A result comes before its supplements. */
    public Map<Long, List<ResultEntry>> current(List<ResultEntry> slot) {
        BinaryOperator<ResultEntry> later = BinaryOperator.maxBy(
                Comparator.comparing((ResultEntry entry) -> entry.kind() != ResultEntry.ResultKind.LIVE)
                        .thenComparingLong(ResultEntry::written));
        Map<Long, Map<Long, ResultEntry>> parts = new HashMap<>();
        for (ResultEntry entry : slot) {
            if (hasMeaning(entry)
                    && !ledger.isPending(entry)
                    && !ledger.isVoid(entry)
                    && (withFiles || ledger.run(entry.run()).kind() != LedgerRun.RunKind.FILES)) {
                parts.computeIfAbsent(entry.run(), run -> new TreeMap<>())
                        .merge(entry.isSupplement() ? entry.number() : -1, entry, later);
            }
        }
        Map<Long, List<ResultEntry>> byRun = new TreeMap<>();
        parts.forEach((run, own) -> byRun.put(run, List.copyOf(own.values())));
        return byRun;
    }

    /** What each run says of one slot. */
    public List<Portion> portions(List<ResultEntry> slot) {
        return current(slot).entrySet().stream()
                .filter(run -> !holding(run.getKey()).hasExpired(run.getValue().get(0)))
                .map(run -> holding(run.getKey()).portion(run.getValue()))
                .toList();
    }

    /** Of these windows, of which those of one run do not overlap, the ones that count, in order of time. */
    List<Portion> winners(Collection<Portion> windows) {
        // What a stream that began at the end finds after a recount is all of a window only with what was read before
        // it.
        Map<Long, Spans> foundSince = new HashMap<>();
        windows.stream()
                .filter(window -> window.after() > 0 && holding(window).hasAddedSinceRecount(window))
                .forEach(window ->
                        foundSince.merge(holding(window).run().layer(), Spans.of(window.time()), Spans::plus));
        return windows.stream()
                .filter(window -> !holding(window).isSpoiled(window)
                        && (!holding(window).isReplaced(window)
                                || (foundSince
                                                .getOrDefault(
                                                        holding(window).run().layer(), Spans.NONE)
                                                .contains(window.time())
                                        && !holding(window).hidden().overlaps(window.time()))))
                .collect(Collectors.groupingBy(window -> holding(window).run().layer()))
                .values()
                .stream()
                .flatMap(layer -> contests(layer).stream())
                .sorted(Comparator.comparingLong(portion -> portion.time().start()))
                .toList();
    }

    /** Within a layer, windows that overlap are one contest. */
    private List<Portion> contests(List<Portion> windows) {
        List<Portion> winners = new ArrayList<>();
        List<Portion> rivals = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (Portion window : windows.stream()
                .sorted(Comparator.comparingLong(one -> one.time().start()))
                .toList()) {
            if (window.time().start() >= end) {
                winners.addAll(decide(rivals));
                rivals = new ArrayList<>();
            }
            rivals.add(window);
            end = Math.max(end, window.time().end());
        }
        winners.addAll(decide(rivals));
        return winners;
    }

    private List<Portion> decide(List<Portion> windows) {
        if (windows.size() < 2
                || windows.stream().allMatch(window -> holding(window).isFiles())) {
            return windows;
        }
        List<Portion> rivals = windows.stream()
                .collect(Collectors.groupingBy(
                        window -> holding(window).isFiles() ? 0 : window.first().run(),
                        TreeMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(Portion::sum)
                .toList();
        // Several runs of smaller windows may together have more than a run of large ones.
        long largest = windows.stream()
                .mapToLong(window -> window.time().length())
                .max()
                .orElseThrow();
        List<Portion> smaller = contests(windows.stream()
                .filter(window -> window.time().length() < largest)
                .toList());
        List<Portion> sums = new ArrayList<>();
        Stream.concat(rivals.stream(), smaller.isEmpty() ? Stream.empty() : Stream.of(Portion.sum(smaller)))
                .sorted(Comparator.comparingLong(Portion::after))
                .forEachOrdered(next -> sums.add(sums.stream()
                        .filter(earlier -> earlier.written() < next.after()
                                && earlier.entries().stream()
                                        .noneMatch(entry -> holding(entry.run()).isFiles()))
                        .max(PREFERENCE)
                        // After a window was seen whole, what a later stream has of it is late events.
                        .map(earlier -> Portion.sum(List.of(earlier, next))
                                .marked(!earlier.settled() || !earlier.time().contains(next.time())))
                        .orElse(next)));
        Portion winner = Collections.max(sums, PREFERENCE);
        boolean unsure = rivals.stream().anyMatch(loser -> mayKnowMore(loser, winner, !smaller.isEmpty()));
        return List.of(unsure ? winner.marked(true) : winner);
    }

    private boolean mayKnowMore(Portion loser, Portion winner, boolean ofUnlikeSizes) {
        if (loser.total() == 0 || Set.copyOf(winner.entries()).containsAll(loser.entries())) {
            return false;
        }
        String its = holding(loser).source();
        String source = holding(winner).source();
        boolean otherRecords = !its.isEmpty() && !source.isEmpty() && !its.equals(source);
        return (otherRecords
                        ? loser.total() != winner.total()
                        : loser.after() > 0 && loser.written() > winner.written())
                || (ofUnlikeSizes
                        && loser.total() != winner.total()
                        && holding(loser)
                                .seen()
                                .within(loser.time())
                                .minus(Spans.of(winner.entries().stream()
                                        .flatMap(
                                                entry -> holding(entry.run())
                                                        .seen()
                                                        .within(entry.time().hull(loser.time()))
                                                        .parts()
                                                        .stream())))
                                .hasAny());
    }
}
