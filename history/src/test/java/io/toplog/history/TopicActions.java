package io.toplog.history;

import io.toplog.core.time.Interval;
import io.toplog.history.Journal.Verdict;
import io.toplog.history.StoreAdapter.Ending;
import io.toplog.history.StoreAdapter.Flag;
import io.toplog.history.World.Feed;
import io.toplog.history.World.TopicRead;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** What a user does with Kafka. One job runs at a time. */
final class TopicActions {

    /** The sets of topics that a job file can name. */
    private enum TopicSet {
        MAIN("logs"),
        /** Has other events. */
        OTHER("other"),
        /** Has the main topic's events. */
        MIRROR("mirror"),
        /** Has them too, as its second topic is empty. */
        WIDER("logs", "spare"),
        /** Is only tried where it must be refused. */
        BOTH("logs", "other");

        @SuppressWarnings("ImmutableEnumChecker") // An immutable list.
        final List<String> topics;

        TopicSet(String... topics) {
            this.topics = List.of(topics);
        }
    }

    /** A job that has state, and began at this offset when the topics had reached this time. */
    private record Started(
            TopicSet set, Feed feed, StoreAdapter.JobState state, TopicRead read, int offset, long since) {}

    private record Attempt(TopicSet set, Flag flag, Verdict verdict) {}

    private static final List<SimulatedList> FIRST_LISTS = List.of(SimulatedList.TOP, SimulatedList.FILTERED);

    private final World world;
    private final StoreAdapter store;
    private final Journal journal;
    private final AnswerChecks checks;
    private final Random random;

    /** The sets that the store knows, and those that it may. */
    private final Set<TopicSet> known = EnumSet.of(TopicSet.MAIN);

    private final Set<TopicSet> tried = EnumSet.of(TopicSet.MAIN);

    /** The last job of each feed, and last of all the one that ran last. */
    private final List<Started> jobs = new ArrayList<>();

    private Interval lastRange = new Interval(0, 0);

    TopicActions(World world, StoreAdapter store, Journal journal, AnswerChecks checks, Random random) {
        this.world = world;
        this.store = store;
        this.journal = journal;
        this.checks = checks;
        this.random = random;
    }

    void stream(List<SimulatedList> lists) throws Exception {
        if (jobs.isEmpty()) {
            restart(lists);
            return;
        }
        if (!world.recovering && random.nextInt(4) == 0) {
            Collections.reverse(jobs);
        }
        Started job = jobs.get(jobs.size() - 1);
        boolean older = random.nextInt(6) == 0;
        if (older) {
            job.state.goBack(random);
        }
        journal.note("resume " + job.set.topics + (older ? " from an older checkpoint" : ""));
        follow(job, true);
    }

    void restart(List<SimulatedList> lists) throws Exception {
        start(
                new Attempt(jobs.isEmpty() ? TopicSet.MAIN : jobs.get(jobs.size() - 1).set, Flag.NONE, Verdict.ACCEPT),
                lists);
    }

    void switchTopics(List<SimulatedList> lists) throws Exception {
        Attempt attempt = anyAttempt();
        start(attempt, known.contains(attempt.set) ? lists : FIRST_LISTS);
    }

    /** Any set with any option, if the design says what becomes of it and the option is no lie that would work. */
    private Attempt anyAttempt() {
        boolean counted = FIRST_LISTS.stream()
                .allMatch(list -> world.main.reads.stream()
                        .anyMatch(read -> read.lists.contains(list)
                                && read.mustHave.stream()
                                        .anyMatch(event -> list.takes(event)
                                                && event.time() >= world.expiredBefore + World.HOUR)));
        if (!counted) {
            return new Attempt(TopicSet.MAIN, Flag.NONE, Verdict.ACCEPT);
        }
        TopicSet set = TopicSet.values()[Math.max(0, random.nextInt(8) - 3)];
        set = set == TopicSet.MAIN && random.nextBoolean() ? TopicSet.OTHER : set;
        Flag flag = List.of(Flag.values()).get(random.nextInt(3));
        if (known.contains(set)) {
            return new Attempt(set, flag, Verdict.ACCEPT);
        }
        boolean mayHaveExpired = world.expiredBefore > World.TOPIC_START - World.HOUR;
        if (set == TopicSet.BOTH) {
            boolean twoSets = known.contains(TopicSet.OTHER) && !mayHaveExpired;
            return new Attempt(set, twoSets || flag != Flag.REPLACE ? flag : Flag.ADD, Verdict.REFUSE);
        }
        if (!tried.contains(set) && (flag == Flag.NONE || (flag == Flag.ADD && set == TopicSet.WIDER))) {
            return new Attempt(set, flag, Verdict.REFUSE);
        }
        if (set == TopicSet.OTHER) {
            return new Attempt(set, Flag.ADD, Verdict.ACCEPT);
        }
        boolean severalSets =
                known.contains(TopicSet.OTHER) && set == TopicSet.MIRROR && !tried.contains(set) && !mayHaveExpired;
        return new Attempt(
                set, Flag.REPLACE, severalSets ? Verdict.REFUSE : tried.size() > 1 ? Verdict.EITHER : Verdict.ACCEPT);
    }

    private Feed feed(TopicSet set) {
        return set == TopicSet.OTHER ? world.other : world.main;
    }

    private void start(Attempt attempt, List<SimulatedList> lists) throws Exception {
        Feed feed = feed(attempt.set);
        boolean latest = random.nextInt(3) == 0;
        int offset = latest ? feed.events.size() : 0;
        journal.note("start on " + attempt.set.topics + attempt.flag.option + (latest ? " at latest" : " at earliest")
                + " with " + lists);
        Optional<AnswerChecks.Overview> before = checks.overviewIf(attempt.verdict != Verdict.ACCEPT);
        StoreAdapter.JobState state = store.newJob(
                attempt.set.topics, lists, offset, latest ? OptionalLong.of(world.head) : OptionalLong.empty());
        Ending ending;
        do {
            ending = store.start(state, attempt.flag);
            journal.judge(attempt.verdict, ending, List.of());
        } while (ending.killed());
        if (ending.refused()) {
            checks.expectUnchanged(before);
        } else if (!journal.isDerailed()) {
            world.seams |= latest || !jobs.isEmpty();
            feed.skipped |= latest;
            known.add(attempt.set);
            jobs.removeIf(job -> job.feed == feed);
            jobs.add(new Started(attempt.set, feed, state, begin(attempt.set, lists), offset, latest ? world.head : 0));
            follow(jobs.get(jobs.size() - 1), false);
        }
    }

    private TopicRead begin(TopicSet set, List<SimulatedList> lists) {
        TopicRead read = new TopicRead(lists);
        tried.add(set);
        world.listsUsed.addAll(lists);
        feed(set).reads.add(read);
        feed(set).mirrored |= set == TopicSet.MIRROR || set == TopicSet.WIDER;
        return read;
    }

    private void follow(Started job, boolean resumes) throws Exception {
        List<LoggedEvent> events = job.feed.events.subList(job.offset, job.feed.events.size());
        job.read.mayHave = Set.copyOf(events);
        job.read.mayCover = LoggedEvent.watched(events.stream());
        journal.note("  reads " + events.size() + " events of " + Journal.spell(job.read.mayCover));
        Ending ending = store.stream(job.state, resumes, job.feed.events);
        journal.judge(Verdict.ACCEPT, ending, List.of());
        world.recovering = !ending.done();
        if (ending.done()) {
            job.read.mustHave = job.read.mayHave;
            // A job that takes over from other topics cannot know what came before its first event.
            long since = Math.max(
                    job.since,
                    job.feed.mirrored && !events.isEmpty() ? events.get(0).time() : 0);
            job.read.mustCover = LoggedEvent.watched(
                    events.stream().filter(event -> !event.late() && event.time() > since + world.unit()));
        }
    }

    void writeRange(List<SimulatedList> wanted, boolean anyTopics, List<Integer> windows) throws Exception {
        Attempt attempt = anyTopics && random.nextInt(3) == 0
                ? anyAttempt()
                : new Attempt(TopicSet.MAIN, Flag.NONE, Verdict.ACCEPT);
        List<SimulatedList> lists = known.contains(attempt.set) ? wanted : FIRST_LISTS;
        List<LoggedEvent> events = feed(attempt.set).events;
        if (events.isEmpty()) {
            return;
        }
        boolean again = lastRange.length() > 0 && random.nextInt(3) == 0;
        if (!again) {
            long from = events.get(random.nextInt(events.size())).time() - random.nextLong(20 * World.MINUTE);
            lastRange = new Interval(
                    from, from + 1 + random.nextLong(random.nextInt(5) == 0 ? 3 * World.DAY : 150 * World.MINUTE));
        }
        long settled = world.head - World.FINAL_AFTER;
        Interval widest = lastRange.widenedTo(
                lastRange.start() < world.thinnedBefore + World.HOUR
                        ? World.HOUR
                        : windows.get(windows.size() - 1) * World.MINUTE);
        List<LoggedEvent> read =
                events.stream().filter(event -> event.isIn(widest)).toList();
        if (read.stream().noneMatch(event -> event.isIn(lastRange)) && attempt.verdict != Verdict.ACCEPT) {
            return;
        }
        journal.note("write " + (again ? "again " : "") + Journal.spell(lastRange) + " of " + attempt.set.topics
                + attempt.flag.option + " into " + lists);
        Optional<AnswerChecks.Overview> before = checks.overviewIf(attempt.verdict != Verdict.ACCEPT);
        AnswerChecks.Overview kept = checks.allThatIsKept();
        Ending ending = store.writeRange(attempt.set.topics, attempt.flag, lists, lastRange, settled, events);
        journal.judge(attempt.verdict, ending, List.of());
        if (ending.refused() || attempt.verdict == Verdict.REFUSE) {
            checks.expectUnchanged(before.filter(overview -> !journal.isDerailed()));
            return;
        }
        checks.expectNothingLost(kept);
        world.seams = true;
        feed(attempt.set).rewritten = true;
        TopicRead range = begin(attempt.set, lists);
        range.mayHave = Set.copyOf(read);
        range.mayCover = LoggedEvent.watched(events.stream()).within(widest);
        if (ending.done()) {
            // A job may still wait for stragglers in the largest window that is open.
            long whole = settled - Math.floorMod(settled, windows.get(windows.size() - 1) * World.MINUTE);
            range.mustHave = read.stream()
                    .filter(event -> event.isIn(lastRange) && event.time() < whole)
                    .collect(Collectors.toSet());
            range.mustCover = LoggedEvent.watched(range.mustHave.stream());
            if (range.mustHave.stream().anyMatch(event -> event.time() >= world.expiredBefore + World.HOUR)) {
                known.add(attempt.set);
            }
        }
    }
}
