package io.toplog.alerts.store;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.core.time.Interval;
import io.toplog.history.erase.ForgottenValues;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.store.Storage;
import io.toplog.history.store.StoredNote;
import io.toplog.history.write.Retention;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Alerts in a job's store. One note holds what is firing and banned, one what receivers were told, and the history is a
 * chain of pages with an index. One job adds to them; others only take
 * entries out, so a page of the history is changed by compare-and-swap.
 */
public final class AlertNotes {
    public static final int PAGE = 1_000;
    public static final int MOST_PAGES = 200;

    private static final String WHAT = "the stored record of alerts and bans";
    private static final StoredNote<AlertBoard> BOARD =
            new StoredNote<>("alerts", AlertBoard.class, () -> AlertBoard.EMPTY, WHAT);
    private static final StoredNote<ToldAlerts> TOLD =
            new StoredNote<>("alerts-told", ToldAlerts.class, () -> new ToldAlerts(Map.of()), WHAT);
    private static final StoredNote<Index> INDEX =
            new StoredNote<>("alerts-history", Index.class, () -> new Index(List.of()), WHAT);

    record ToldAlerts(Map<String, List<Transition>> receivers) {
        int size() {
            return receivers.values().stream().mapToInt(List::size).sum();
        }

        ToldAlerts without(Predicate<Transition> unwanted) {
            Map<String, List<Transition>> rest = new TreeMap<>(receivers);
            rest.replaceAll((name, told) -> bare(except(told, unwanted)));
            return new ToldAlerts(rest);
        }
    }

    record HistoryPage(List<Transition> transitions) {
        HistoryPage with(List<Transition> more) {
            return new HistoryPage(Stream.concat(transitions.stream(), more.stream())
                    .distinct()
                    .toList());
        }

        /** As many as fit, from this one on. */
        HistoryPage from(int first) {
            return new HistoryPage(transitions.subList(first, Math.min(transitions.size(), first + PAGE)));
        }
    }

    /**
     * What an erasure met.
     *
     * @param bannedUntil the end of the last ban or decision that is in force, and was therefore left
     */
    public record Erased(int entries, OptionalLong bannedUntil) {}

    /** When a page's transitions came, and since when the oldest of their alerts had fired. */
    record PageTimes(long page, long first, long last, long since) {}

    record Index(List<PageTimes> pages) {}

    private final Storage storage;
    private final ForgottenValues forgotten;

    public AlertNotes(Storage storage) {
        this.storage = storage;
        forgotten = new ForgottenValues(storage);
    }

    public AlertBoard board() throws InterruptedException {
        return BOARD.read(storage);
    }

    public void putBoard(AlertBoard board) throws InterruptedException {
        write(values -> BOARD.put(
                storage,
                new AlertBoard(
                        except(board.firing(), alert -> holds(alert.began(), values)).stream()
                                .map(FiringAlert::withoutDetails)
                                .toList(),
                        except(board.bans(), ban -> holds(ban, values) && ban.until() <= System.currentTimeMillis()))));
    }

    public Map<String, List<Transition>> told() throws InterruptedException {
        return TOLD.read(storage).receivers;
    }

    public void putTold(Map<String, List<Transition>> receivers) throws InterruptedException {
        write(values -> TOLD.put(storage, new ToldAlerts(receivers).without(told -> holds(told, values))));
    }

    private void write(ForgottenValues.CleanWrite write) throws InterruptedException {
        forgotten.keepOut(write, values -> erase(values, System.currentTimeMillis(), true));
    }

    private static boolean holds(Transition transition, UnwantedValues values) {
        return transition.key().parts().stream()
                .anyMatch(values.at(Math.min(transition.since(), transition.window()))::isKey);
    }

    private static boolean holds(Ban ban, UnwantedValues values) {
        return values.isKey(ban.key().first());
    }

    /** In order of time. What a replay has stored again is there once. */
    public List<Transition> history(Interval time) throws InterruptedException {
        return history(time, PageTimes::first, Transition::at);
    }

    /** The same, and the later ends of the alerts that fired in this time. */
    public List<Transition> touching(Interval time) throws InterruptedException {
        return history(time, PageTimes::since, Transition::since);
    }

    private List<Transition> history(
            Interval time, ToLongFunction<PageTimes> pageStart, ToLongFunction<Transition> start)
            throws InterruptedException {
        Map<String, Transition> byId = new LinkedHashMap<>();
        for (PageTimes times : index()) {
            if (pageStart.applyAsLong(times) < time.end() && times.last >= time.start()) {
                page(times.page)
                        .read(storage)
                        .transitions
                        .forEach(transition -> byId.putIfAbsent(transition.id(""), transition));
            }
        }
        return byId.values().stream()
                .filter(transition -> transition.at() >= time.start() && start.applyAsLong(transition) < time.end())
                .sorted(Comparator.comparingLong(Transition::at))
                .toList();
    }

    /** May be repeated after a failure at any step. */
    public void append(List<Transition> transitions) throws InterruptedException {
        write(values -> {
            List<Transition> rest = bare(except(transitions, transition -> holds(transition, values)));
            if (!rest.isEmpty()) {
                addToPages(rest);
            }
        });
    }

    private void addToPages(List<Transition> transitions) throws InterruptedException {
        List<PageTimes> pages = new ArrayList<>(index());
        long number = pages.isEmpty() ? 0 : pages.remove(pages.size() - 1).page;
        List<Transition> all = page(number)
                .edit(storage, last -> last.with(transitions).from(0))
                .with(transitions)
                .transitions;
        for (int from = 0; from < all.size(); from += PAGE, number++) {
            List<Transition> some = new HistoryPage(all).from(from).transitions;
            if (from > 0) {
                page(number).put(storage, new HistoryPage(some));
            }
            LongSummaryStatistics times =
                    some.stream().mapToLong(Transition::at).summaryStatistics();
            long since = some.stream().mapToLong(Transition::since).min().orElseThrow();
            pages.add(new PageTimes(number, times.getMin(), times.getMax(), since));
        }
        while (pages.size() > MOST_PAGES) {
            storage.deleteNote(page(pages.remove(0).page).name());
        }
        INDEX.put(storage, new Index(pages));
    }

    /**
     * Takes out all that has a key with such a value, or without {@code writes} only counts it. A ban that is in force
     * stays: erasing a record must not open a firewall.
     */
    public Erased erase(UnwantedValues values, long now, boolean writes) throws InterruptedException {
        Predicate<Transition> holds = transition -> holds(transition, values);
        int entries =
                takeFromCurrent(holds, writes) + takeBans(ban -> holds(ban, values) && ban.until() <= now, writes);
        List<PageTimes> pages = index();
        for (PageTimes times : pages) {
            entries += takeFromPage(times.page, holds, writes);
        }
        // A job that failed while it appended has left pages that the index does not know.
        long next = pages.isEmpty() ? 0 : pages.get(pages.size() - 1).page + 1;
        for (; storage.note(page(next).name()).isPresent(); next++) {
            entries += takeFromPage(next, holds, writes);
        }
        Decisions decisions = new Decisions(storage);
        return new Erased(
                entries + decisions.erase(values, now, writes),
                LongStream.concat(
                                board().bans().stream()
                                        .filter(ban -> holds(ban, values))
                                        .mapToLong(Ban::until),
                                decisions.all().stream()
                                        .filter(one -> Decisions.holds(one, values))
                                        .mapToLong(Decision::end))
                        .filter(until -> until > now)
                        .max());
    }

    /** Alerts name keys too, so they go with the results that are kept longest. A job that is not {@code alerting} any more also loses what it left. */
    public void expire(Retention retention, long now, boolean alerting) throws InterruptedException {
        OptionalLong horizon = retention.horizon(now);
        if (horizon.isEmpty()) {
            return;
        }
        long before = horizon.getAsLong();
        Predicate<Transition> isOld = transition -> transition.at() < before;
        if (!alerting) {
            takeFromCurrent(isOld, true);
            takeBans(ban -> ban.until() < before, true);
        }
        List<PageTimes> pages = index();
        Set<PageTimes> deleted = new HashSet<>();
        for (PageTimes times : pages) {
            // The last page stays, as the next one is numbered after it.
            if (times.last < before && times.page < pages.get(pages.size() - 1).page) {
                storage.deleteNote(page(times.page).name());
                deleted.add(times);
            } else if (times.first < before) {
                takeFromPage(times.page, isOld, true);
            }
        }
        if (!deleted.isEmpty()) {
            INDEX.edit(storage, index -> new Index(except(index.pages, deleted::contains)));
        }
    }

    private int takeFromPage(long number, Predicate<Transition> unwanted, boolean writes) throws InterruptedException {
        return take(
                page(number),
                writes,
                page -> page.transitions.size(),
                page -> new HistoryPage(except(page.transitions, unwanted)));
    }

    /** From what is firing, and from what receivers were told. */
    private int takeFromCurrent(Predicate<Transition> unwanted, boolean writes) throws InterruptedException {
        int firing = take(
                BOARD,
                writes,
                board -> board.firing().size(),
                board -> new AlertBoard(except(board.firing(), alert -> unwanted.test(alert.began())), board.bans()));
        return firing + take(TOLD, writes, ToldAlerts::size, told -> told.without(unwanted));
    }

    private int takeBans(Predicate<Ban> unwanted, boolean writes) throws InterruptedException {
        return take(
                BOARD,
                writes,
                board -> board.bans().size(),
                board -> new AlertBoard(board.firing(), except(board.bans(), unwanted)));
    }

    /** Leaves the {@code rest} of a note, and returns by how many entries that is smaller. */
    private <T> int take(StoredNote<T> note, boolean writes, ToIntFunction<T> size, UnaryOperator<T> rest)
            throws InterruptedException {
        T before = writes ? note.edit(storage, rest::apply) : note.read(storage);
        return size.applyAsInt(before) - size.applyAsInt(rest.apply(before));
    }

    /** Details may name other keys, which erasure would not find. */
    private static List<Transition> bare(List<Transition> transitions) {
        return transitions.stream().map(one -> one.withDetails(Map.of())).toList();
    }

    public List<Decision> decisions() throws InterruptedException {
        return new Decisions(storage).all();
    }

    /** The ranges to block, by the job file as it is now. */
    public List<BanList.BannedRange> banList(Job job, long now) throws InterruptedException {
        return BanList.of(job, board().bans(), decisions(), now);
    }

    private static <T> List<T> except(List<T> entries, Predicate<T> unwanted) {
        return entries.stream().filter(unwanted.negate()).toList();
    }

    private List<PageTimes> index() throws InterruptedException {
        return INDEX.read(storage).pages;
    }

    private static StoredNote<HistoryPage> page(long number) {
        return new StoredNote<>(INDEX.name() + "-" + number, HistoryPage.class, () -> new HistoryPage(List.of()), WHAT);
    }
}
