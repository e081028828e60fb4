package io.toplog.history.explore;

import static java.util.Objects.requireNonNull;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.key.Key;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.core.time.ZoneSteps;
import io.toplog.history.answer.Answering;
import io.toplog.history.answer.InnerMatches;
import io.toplog.history.answer.KeySearch;
import io.toplog.history.answer.ListReading;
import io.toplog.history.answer.ListReads;
import io.toplog.history.answer.Timeline;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.read.Breakdown;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.WholeWindows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one question by counting events again, for exactly its time. All its lists are counted in one pass. */
public final class EventAnswers implements Answering {

    /** So many of each period's largest keys are compared: in an answer of its own, and beside a view. */
    private static final int COMPARED = 100_000;

    private static final int COMPARED_IN_A_VIEW = 2_000;
    private static final int SHOWN_SO_FAR = 10;
    private static final int MOST_STEPS = 90;
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final long[] STEP_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200
    };

    private final Explorer explorer;
    private final Narrowing asked;
    private final ReadProgress progress;
    private @Nullable EventSource source;

    public EventAnswers(Explorer explorer, Narrowing asked, ReadProgress progress) {
        this.explorer = explorer;
        this.asked = asked;
        this.progress = progress;
    }

    /** Where the answer came from, once there is one. */
    public EventSource source() {
        return requireNonNull(source);
    }

    @Override
    public RangeResult range(Question question) throws InterruptedException {
        Interval time = question.range();
        ListSpec list = sized(question.list(), question.size(), true);
        Scan scan = scan(List.of(list), Spans.of(time), question);
        ListCount count = new ListCount(list, Spans.of(time), null, true);
        count(scan, List.of(count), List.of(count));
        RangeResult result = sum(count, time, question.size());
        return result.with(withSources(scan, list, result.body()));
    }

    @Override
    public Comparison comparison(Question question) throws InterruptedException {
        Interval time = TwoPeriods.past(question);
        ListSpec list = countsAlone(question.list());
        TwoPeriods periods = new TwoPeriods(
                scan(List.of(list), TwoPeriods.both(time, question.earlier()), question), time, question.earlier());
        TwoPeriods.Counts counts = periods.counts(list);
        count(periods.scan, List.of(counts.now(), counts.before()), List.of(counts.now()));
        if (periods.narrow()) {
            counts = periods.count(List.of(list)).get(0);
        }
        return periods.compare(question.list(), counts, Math.max(COMPARED, 4 * question.size()), List.of());
    }

    @Override
    public Timeline timeline(Question question) throws InterruptedException {
        Interval time = question.range();
        ListSpec list = sized(question.list(), Timeline.KEYS_BY_TOTAL, false);
        Scan scan = scan(List.of(list), Spans.of(time), question);
        ListCount sum = new ListCount(list, Spans.of(time), null, true);
        ListCount steps = new ListCount(countsAlone(list), Spans.of(time), steps(time, question), true);
        count(scan, List.of(sum, steps), List.of(sum));
        return Timeline.of(question, breakdown(sum(sum, time, Timeline.KEYS_BY_TOTAL), steps, question));
    }

    @Override
    public ListReading view(Question question, boolean context) throws InterruptedException {
        return readings(question, list -> question.size(), true).get(0);
    }

    @Override
    public List<ListReading> overview(Question question, int events, boolean context) throws InterruptedException {
        return readings(
                question,
                list -> Comparison.suits(list)
                        ? list.top().size()
                        : Math.min(events, list.top().size()),
                false);
    }

    @Override
    public List<ListReading> views(Question question) throws InterruptedException {
        return readings(question, list -> list.top().size(), true);
    }

    @Override
    public KeySearch search(Question question) throws InterruptedException {
        Interval time = TwoPeriods.past(question);
        Map<ListSpec, ListCount> counts = new LinkedHashMap<>();
        for (ListSpec list : question.lists()) {
            counts.put(
                    list,
                    new ListCount(
                            sized(list, list.top().size(), InnerMatches.suits(list)), Spans.of(time), null, true));
        }
        Scan scan = scan(question.lists(), Spans.of(time), question);
        count(scan, List.copyOf(counts.values()), List.of());
        return KeySearch.of(question, list -> {
            RangeResult sum =
                    sum(requireNonNull(counts.get(list)), time, list.top().size());
            return sum.with(withSources(scan, list, sum.body()));
        });
    }

    /**
     * Reads all events with the fields of the job's lists, so that the next questions find them kept, and tells what time
     * they cover. With {@code showsLeaders}, the progress has those of the lists that rank keys by their counts.
     */
    public EventSource readAll(long now, boolean showsLeaders) throws InterruptedException {
        List<ListSpec> lists = asked.job().lists();
        Spans always = Spans.of(Interval.ALWAYS);
        Scan scan = new Scan(
                explorer,
                asked,
                new LinkedHashSet<>(FieldLayout.of(lists).names()),
                always,
                now,
                progress,
                UnaryOperator.identity());
        List<ListCount> counts = lists.stream()
                .filter(list -> showsLeaders
                        && list.top() instanceof Aggregation.TopK topk
                        && topk.order() == null
                        && !topk.fields().isEmpty())
                .map(list -> new ListCount(countsAlone(list), always, null, true))
                .toList();
        if (counts.isEmpty()) {
            scan.pass(() -> (block, origin, rows) -> {});
        }
        count(scan, counts, counts);
        return source();
    }

    /** Reads only the records that were never read, which a server keeps, and tells what time all the events cover. */
    public EventSource readNew(long now) throws InterruptedException {
        Spans never = Spans.of(new Interval(Interval.ALWAYS.start(), Interval.ALWAYS.start() + 1));
        Scan scan = new Scan(explorer, asked, Set.of(), never, now, progress, UnaryOperator.identity());
        scan.pass(() -> (block, origin, rows) -> {});
        return scan.source();
    }

    /** A {@code detailed} reading has sub-aggregations, and a chart with keys. Of the others, only the question's list has a chart. */
    private List<ListReading> readings(Question question, ToIntFunction<ListSpec> size, boolean detailed)
            throws InterruptedException {
        Interval time = TwoPeriods.past(question);
        EarlierTime earlier = question.earlier().orPrevious(time);
        Map<ListSpec, ListSpec> counted = new LinkedHashMap<>();
        question.lists().forEach(list -> counted.put(list, sized(list, size.applyAsInt(list), detailed)));
        Scan scan = scan(List.copyOf(counted.values()), TwoPeriods.both(time, earlier), question);
        TwoPeriods periods = new TwoPeriods(scan, time, earlier);

        Map<ListSpec, TwoPeriods.Counts> compared = new HashMap<>();
        Map<ListSpec, ListCount> sums = new LinkedHashMap<>();
        Map<ListSpec, ListCount> steps = new LinkedHashMap<>();
        for (ListSpec list : detailed ? question.lists() : List.of(question.list())) {
            steps.put(list, new ListCount(countsAlone(list), Spans.of(time), steps(time, question), detailed));
        }
        Set<ListCount> all = new LinkedHashSet<>(steps.values());
        counted.forEach((list, own) -> {
            if (own.top() instanceof Aggregation.TopK topk) {
                TwoPeriods.Counts counts = periods.counts(topk.aggs().isEmpty() ? own : countsAlone(own));
                compared.put(list, counts);
                all.addAll(List.of(counts.now(), counts.before()));
                if (topk.aggs().isEmpty()) {
                    sums.put(list, counts.now());
                }
            }
            all.add(sums.computeIfAbsent(list, absent -> new ListCount(own, Spans.of(time), null, true)));
        });
        count(scan, List.copyOf(all), List.copyOf(sums.values()));
        if (periods.narrow()) {
            List<ListSpec> lists = List.copyOf(compared.keySet());
            Iterator<TwoPeriods.Counts> again = periods.count(
                            lists.stream().map(EventAnswers::countsAlone).toList())
                    .iterator();
            lists.forEach(list -> compared.put(list, again.next()));
        }

        Spans gaps = Spans.of(time).minus(source().covered()).within(new Interval(0, question.now()));
        return ListReads.all(question.lists(), list -> {
            RangeResult sum = sum(requireNonNull(sums.get(list)), time, size.applyAsInt(list));
            Breakdown.Reader breakdown = breakdown(sum, steps.get(list), question);
            Timeline timeline = detailed ? Timeline.of(question.of(list), breakdown) : Timeline.ofTotals(breakdown);
            TwoPeriods.Counts counts = compared.get(list);
            Stream<Key> charted = timeline.keys().stream().flatMap(key -> key.keys().stream());
            List<Key> shown = Stream.concat(sum.listed().stream(), charted).toList();
            Comparison comparison = counts == null ? null : periods.compare(list, counts, COMPARED_IN_A_VIEW, shown);
            return ListReading.of(list, timeline, question, gaps, comparison, body -> withSources(scan, list, body));
        });
    }

    private Scan scan(List<ListSpec> lists, Spans time, Question question) throws InterruptedException {
        Set<String> fields = new LinkedHashSet<>(FieldLayout.of(lists).names());
        return new Scan(explorer, asked, fields, time, question.now(), progress, UnaryOperator.identity());
    }

    private void count(Scan scan, List<ListCount> counts, List<ListCount> shown) throws InterruptedException {
        progress.showing(() -> {
            Map<String, Body.Ranking> lists = new LinkedHashMap<>();
            shown.forEach(count -> count.soFar(
                            Math.min(SHOWN_SO_FAR, count.plan.topk().size()))
                    .ifPresent(ranking -> lists.put(count.plan.name(), ranking)));
            return lists;
        });
        ListCount.countAll(scan, counts);
        progress.freeze();
        source = scan.source();
    }

    private RangeResult sum(ListCount count, Interval time, int size) {
        Counter counter = count.counter();
        return source().result(
                        time,
                        count.publish(counter, size),
                        Comparison.suits(count.plan.spec()) ? counter.summary() : null);
    }

    private Breakdown.Reader breakdown(RangeResult sum, @Nullable ListCount steps, Question question) {
        Interval time = sum.time();
        ZoneSteps calendar = steps(time, question);
        long step = steps == null ? time.length() : calendar.length();
        Spans covered = source().covered().within(time);
        return new Breakdown.Reader() {
            @Override
            public <T> Breakdown<T> read(Function<RangeResult, T> keep) {
                List<T> kept = new ArrayList<>();
                if (steps != null) {
                    steps.steps().forEach((start, counter) -> {
                        Summary counts = counter.summary();
                        Body total = new Body.Ranking(
                                counts.total(),
                                counts.floor(),
                                counts.missing(),
                                List.of(),
                                counts.decimals(),
                                false,
                                null);
                        Interval own = Spans.of(time).within(calendar.at(start)).hull();
                        kept.add(keep.apply(source().step(own, total, counts)));
                    });
                }
                return new Breakdown<>(
                        sum,
                        new WholeWindows(sum, covered, covered, false),
                        time,
                        step,
                        kept,
                        covered,
                        OptionalLong.empty());
            }
        };
    }

    private Body withSources(Scan scan, ListSpec list, Body body) {
        if (!list.top().showsSource()) {
            return body;
        }
        return explorer.log
                .withSources(list, body)
                .replacingHits(
                        list.top(),
                        (hit, request) -> hit.sourceTexts().anyMatch(scan.forgotten.at(hit.time())::areIn)
                                ? hit.withSource(null)
                                : hit);
    }

    private static ZoneSteps steps(Interval time, Question question) {
        long least = LongStream.of(STEP_SECONDS)
                .map(seconds -> seconds * 1_000)
                .filter(step -> time.length() <= MOST_STEPS * step)
                // A month reads better in days than in half days.
                .filter(step -> question.zone() == null || 2 * step < DAY)
                .findFirst()
                .orElse((time.length() / DAY / MOST_STEPS + 1) * DAY);
        return ZoneSteps.atLeast(least, question.zone());
    }

    private static ListSpec sized(ListSpec list, int size, boolean measured) {
        return list.counting(
                list.filter(),
                list.top() instanceof Aggregation.TopHits hits
                        ? new Aggregation.TopHits(size, hits.sort(), hits.source(), hits.wholeLine())
                        : ((Aggregation.TopK) list.top()).sized(size, measured));
    }

    /** Its keys with their counts and nothing else. A list of events has one key, of no fields. */
    private static ListSpec countsAlone(ListSpec list) {
        Aggregation.TopK topk = ListPlan.stored(list).topk();
        return list.counting(
                list.filter(),
                new Aggregation.TopK(
                        topk.fields(),
                        topk.size(),
                        topk.weight(),
                        Accuracy.AUTO,
                        null,
                        topk.missing(),
                        Map.of(),
                        0,
                        null,
                        topk.minShare()));
    }
}
