package io.toplog.history;

import static io.toplog.history.World.DAY;
import static io.toplog.history.World.HOUR;
import static io.toplog.history.World.MINUTE;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.RangeReply.ComparedPeriod;
import io.toplog.history.Violation.Promise;
import io.toplog.history.World.Truth;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Asks questions, and holds the answers against the {@link World}. */
final class AnswerChecks {

    /** What each list says of all the time that retention leaves alone. */
    record Overview(Interval time, Map<SimulatedList, RangeReply> replies) {}

    private static final int SIZE = 3;

    private final World world;
    private final StoreAdapter store;
    private final Journal journal;
    private final Random random;
    private int wholeAnswers;

    AnswerChecks(World world, StoreAdapter store, Journal journal, Random random) {
        this.world = world;
        this.store = store;
        this.journal = journal;
        this.random = random;
    }

    /** How many answers with events claimed the whole truth, which shows that the checks had work. */
    int wholeAnswers() {
        return wholeAnswers;
    }

    Optional<Overview> overviewIf(boolean needed) throws Exception {
        if (!needed) {
            return Optional.empty();
        }
        long start = Math.max(World.FIRST, world.thinnedBefore + 2 * HOUR);
        return Optional.of(overview(
                new Interval(start, Math.max(start, world.head) + 5 * DAY).widenedTo(HOUR), world.listsUsed));
    }

    private Overview overview(Interval time, Set<SimulatedList> lists) throws Exception {
        Map<SimulatedList, RangeReply> replies = new EnumMap<>(SimulatedList.class);
        for (SimulatedList list : lists) {
            replies.put(list, store.ask(list, time, SIZE, Set.of()));
        }
        return new Overview(time, replies);
    }

    /** What each list says of all the time that retention has not deleted altogether, also where it has thinned it. */
    Overview allThatIsKept() throws Exception {
        long start = Math.max(World.FIRST, world.expiredBefore + 2 * HOUR);
        return overview(new Interval(start, Math.max(start, world.head) + 5 * DAY).widenedTo(HOUR), world.listsUsed);
    }

    /** Whatever their marks, answers do not shrink when events are only counted again. */
    void expectNothingLost(Overview before) throws Exception {
        Overview after = overview(before.time, before.replies.keySet());
        before.replies.forEach((list, reply) -> journal.expect(
                world.recovering || after.replies.get(list).total() >= reply.total(),
                Promise.NOTHING_LOST,
                () -> list + " said " + reply + ", and after the write " + after.replies.get(list)));
    }

    void expectUnchanged(Optional<Overview> before) throws Exception {
        if (before.isPresent()) {
            Overview after = overview(before.get().time, before.get().replies.keySet());
            journal.expect(
                    after.equals(before.get()),
                    Promise.ALL_OR_NOTHING,
                    () -> before.get().replies + " became " + after.replies);
        }
    }

    /** Asks one list for all time, and then for ranges and comparisons around its events. */
    void ask(int questions) throws Exception {
        List<SimulatedList> lists = List.copyOf(world.listsUsed);
        SimulatedList list = lists.get(random.nextInt(lists.size()));
        Truth truth = world.truth(list);
        long[] times =
                truth.most().stream().mapToLong(LoggedEvent::time).sorted().toArray();
        long first = times.length > 0 && random.nextInt(4) == 0 ? Math.min(times[0], World.FIRST) : World.FIRST;
        check(list, truth, new Interval(first - DAY, world.head + 10 * DAY).widenedTo(DAY));
        for (int question = 1; question < questions; question++) {
            long near = times.length == 0 ? world.head : times[random.nextInt(times.length)];
            long unit = List.of(MINUTE, MINUTE, 10 * MINUTE, HOUR, HOUR, DAY).get(random.nextInt(6));
            long length = unit * (1 + random.nextInt(unit < HOUR ? 12 : 3));
            long from = (near - random.nextLong(length)) / unit * unit;
            Interval outer = new Interval(from, from + length);
            if (random.nextInt(3) == 0) {
                compare(list, truth, outer.widenedTo(10 * MINUTE));
                continue;
            }
            long inner = from + random.nextLong(length);
            RangeReply around = check(list, truth, outer);
            RangeReply inside =
                    check(list, truth, new Interval(inner, inner + 1 + random.nextLong(outer.end() - inner)));
            journal.expect(
                    world.recovering || !around.time().contains(inside.time()) || around.total() >= inside.total(),
                    Promise.PARTS_FIT,
                    () -> list + " says " + around + ", and inside it " + inside);
        }
    }

    private RangeReply check(SimulatedList list, Truth truth, Interval wanted) throws Exception {
        RangeReply reply = store.ask(list, wanted, SIZE, Set.of());
        String said = list + " for " + Journal.spell(wanted) + " says ";
        Function<String, Supplier<String>> but = what -> () -> said + reply + ", but " + what;
        checkCounts(reply, truth, but);

        Spans unread = Spans.of(reply.time()).minus(truth.mayCover()).minus(reply.gaps());
        journal.expect(
                !unread.hasAny(),
                Promise.UNREAD_IS_GAP,
                () -> but.apply("nobody read " + Journal.spell(unread)).get());
        Spans watched = reply.gaps().within(truth.mustCover());
        journal.expect(
                !watched.hasAny(),
                Promise.WATCHED_IS_COVERED,
                () -> but.apply(Journal.spell(watched) + " was watched").get());

        boolean complete = wanted.start() >= world.thinnedBefore + HOUR;
        boolean oneSize = world.windowsUsed.size() == 1;
        Interval widest = wanted.widenedTo(complete && oneSize ? world.unit() : HOUR);
        journal.expect(
                reply.time().contains(wanted)
                        // Of time that has expired, only a rollup of many days may be left.
                        && (widest.contains(reply.time()) || wanted.start() < world.expiredBefore)
                        && !(complete && oneSize && reply.widened()),
                Promise.NOT_WIDENED,
                but.apply("the windows of that range are stored"));
        boolean ofTopics = world.mayCover(world.main, list)
                .plus(world.mayCover(world.other, list))
                .widenedTo(HOUR)
                .overlaps(reply.time());
        boolean doubt = ofTopics
                && (world.seams || world.recovering || world.timeOfCopies(list).hasAny());
        journal.expect(
                !reply.partial() || doubt || !complete || !oneSize,
                Promise.MARKED_FOR_A_REASON,
                but.apply("all of it was seen whole"));
        journal.expect(
                !reply.live() || reply.time().end() > World.TOPIC_START - HOUR,
                Promise.MARKED_FOR_A_REASON,
                but.apply("no job has that time"));

        if (complete && !world.recovering) {
            RangeReply slow = store.ask(list, wanted, SIZE, rollups());
            Supplier<String> differs =
                    () -> but.apply("without rollups " + slow).get();
            journal.expect(
                    slow.time().equals(reply.time())
                            && slow.total() == reply.total()
                            && slow.gaps().equals(reply.gaps())
                            && slow.live() == reply.live()
                            && slow.partial() == reply.partial()
                            && slow.widened() == reply.widened(),
                    Promise.ROLLUPS_ONLY_FASTER,
                    differs);
            journal.expect(slow.lateAdditions() == reply.lateAdditions(), Promise.ROLLUPS_KEEP_LATE_MARK, differs);
            checkCounts(slow, truth, what -> () -> said + "without rollups " + slow + ", but " + what);
        }
        return reply;
    }

    /** The sizes, in minutes, that no job file has had as windows of its own. */
    private Set<Integer> rollups() {
        Set<Integer> sizes = new HashSet<>(List.of(60, 24 * 60, 30 * 24 * 60));
        world.windowsUsed.forEach(sizes::removeAll);
        return sizes;
    }

    private void checkCounts(RangeReply reply, Truth truth, Function<String, Supplier<String>> but) {
        boolean whole = !reply.live() && !reply.partial();
        Map<String, Long> most = recount(truth.most(), reply.time(), Spans.NONE);
        Map<String, Long> kept = recount(truth.kept(), reply.time(), Spans.NONE);
        Map<String, Long> due = whole ? recount(truth.due(), reply.time(), reply.gaps()) : Map.of();
        wholeAnswers += !due.isEmpty() && !reply.gaps().hasAny() ? 1 : 0;
        journal.expect(
                reply.total() <= sum(most),
                Promise.NOTHING_TWICE,
                but.apply("there are only " + sum(most) + " events"));
        journal.expect(reply.total() >= sum(kept), Promise.NOTHING_LOST, but.apply("imports brought " + sum(kept)));
        journal.expect(reply.total() >= sum(due), Promise.WHOLE_IS_WHOLE, but.apply(sum(due) + " events are due"));
        long lastListed = reply.listed().size() < SIZE
                ? 0
                : Collections.min(reply.listed().values());
        reply.bounds().forEach((key, bounds) -> {
            long least = due.getOrDefault(key, 0L);
            long listed = reply.listed().getOrDefault(key, 0L);
            Supplier<String> what = () -> but.apply(key + " has " + bounds + " and is listed with " + listed
                            + ", of at most " + most + ", kept " + kept + ", due " + due)
                    .get();
            journal.expect(Math.max(listed, bounds.least()) <= most.getOrDefault(key, 0L), Promise.NOTHING_TWICE, what);
            journal.expect(bounds.most() >= kept.getOrDefault(key, 0L), Promise.NOTHING_LOST, what);
            journal.expect(bounds.most() >= least, Promise.WHOLE_IS_WHOLE, what);
            if (world.forgotten.contains(key)) {
                journal.expect(bounds.least() == 0 && !reply.listed().containsKey(key), Promise.STAYS_FORGOTTEN, what);
            } else if (reply.exact() && bounds.most() >= least) {
                journal.expect(least <= (listed > 0 ? listed : lastListed), Promise.EXACT_IS_TRUE, what);
            }
        });
    }

    private void compare(SimulatedList list, Truth truth, Interval wanted) throws Exception {
        long shift = random.nextInt(3) == 0 ? Math.max(DAY, wanted.length()) : wanted.length();
        List<ComparedPeriod> periods = store.compare(list, wanted, shift, Set.of());
        Function<String, Supplier<String>> but = what -> () -> list + " compares " + periods + ", but " + what;
        boolean watched = periods.stream()
                .allMatch(period -> !period.marked()
                        && period.time().length() == periods.get(0).time().length()
                        && truth.mustCover().contains(period.time()));
        for (ComparedPeriod period : periods) {
            long most = sum(recount(truth.most(), period.time(), Spans.NONE));
            journal.expect(
                    period.total() <= most, Promise.NOTHING_TWICE, but.apply("one has only " + most + " events"));
            long read = truth.mayCover().within(period.time()).length();
            journal.expect(
                    period.covered() <= read,
                    Promise.PERIODS_ALIKE,
                    but.apply("only " + read / MINUTE + " minutes of one were read"));
            if (watched) {
                journal.expect(
                        period.covered() == period.time().length(),
                        Promise.PERIODS_ALIKE,
                        but.apply("both were watched throughout"));
                long due = sum(recount(truth.due(), period.time(), Spans.NONE));
                journal.expect(
                        period.total() >= due, Promise.WHOLE_IS_WHOLE, but.apply(due + " events of one are due"));
            }
        }
        if (wanted.start() - shift >= world.thinnedBefore + HOUR && !world.recovering) {
            List<ComparedPeriod> slow = store.compare(list, wanted, shift, rollups());
            journal.expect(slow.equals(periods), Promise.ROLLUPS_ONLY_FASTER, but.apply("without rollups " + slow));
        }
    }

    private static Map<String, Long> recount(Set<LoggedEvent> events, Interval time, Spans except) {
        Map<String, Long> counts = new TreeMap<>();
        for (LoggedEvent event : events) {
            if (event.isIn(time) && !event.isIn(except)) {
                counts.merge(event.key(), 1L, Long::sum);
            }
        }
        return counts;
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
