package io.toplog.history.answer;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.Spike;
import io.toplog.history.compare.StoredPeriods;
import io.toplog.history.question.Question;
import io.toplog.history.read.Breakdown;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.read.WholeWindows;
import io.toplog.history.rules.StepLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Answers the questions about one job from its stored results. Safe for several threads. */
public final class Answers implements Answering {
    /** A range of fewer steps is charted with the time around it. */
    private static final int FEWEST_STEPS_ALONE = 8;

    private final Job job;
    private final StoredHistory history;
    private final StoredPeriods.PeriodReader before;

    public Answers(Job job, StoredHistory history) {
        this(job, history, history::wholeWindows);
    }

    /** Views read their earlier periods from {@code before}. */
    public Answers(Job job, StoredHistory history, StoredPeriods.PeriodReader before) {
        this.before = before;
        this.job = job;
        this.history = history;
    }

    /** The top of a range, from the windows that the question names, or else from any. */
    @Override
    public RangeResult range(Question question) throws InterruptedException {
        WindowSpec only = question.window();
        RangeResult result = only == null
                ? history.range(question.list(), question.rangeOf(question.list()), question.size())
                : history.range(question.list(), only, question.rangeOf(question.list()), question.size());
        return result.withoutGapsIn(watchedWithoutResults(question.list()));
    }

    /** Rejections are stored only where there were some. */
    private Spans watchedWithoutResults(ListSpec list) throws InterruptedException {
        return list.name().equals(Rejections.NAME)
                ? history.streamed(job.lists().get(0))
                : Spans.NONE;
    }

    /** One window, if anything is stored of it. */
    public Optional<RangeResult> window(Question question) throws InterruptedException {
        ListSpec list = question.list();
        WindowSpec size = question.windowOrFirst();
        if (question.time() != null) {
            return history.window(list, size, question.range().start(), question.size());
        }
        if (list.windows().contains(size)) {
            return history.newest(list, size, question.now(), question.size());
        }
        // A rollup is stored only once it has closed, so the newest is found by the windows in it.
        Optional<RangeResult> inner = history.newest(list, list.storedWindows().get(0), question.now(), 1);
        return inner.isEmpty()
                ? inner
                : history.window(
                        list, size, inner.get().time().widenedTo(size.size()).end() - size.size(), question.size());
    }

    @Override
    public Comparison comparison(Question question) throws InterruptedException {
        ListSpec list = question.list();
        WholeWindows now = history.wholeWindows(list, question.rangeOf(list), Spans.of(Interval.ALWAYS));
        return StoredPeriods.compare(list, now, question.earlier(), history::wholeWindows, history::wholeWindows);
    }

    public Spike explanation(Question question) throws InterruptedException {
        return Explanations.read(history, question).in(job);
    }

    public KeyHistory keyHistory(Question question) throws InterruptedException {
        return KeyHistory.read(history, question);
    }

    public KeyDetails keyDetails(Question question) throws InterruptedException {
        return KeyDetails.read(history, question);
    }

    @Override
    public KeySearch search(Question question) throws InterruptedException {
        return KeySearch.of(question, list -> {
            Breakdown.Wanted wanted = new Breakdown.Wanted(
                    question.rangeOf(list),
                    question.now(),
                    list.top().size(),
                    InnerMatches.suits(list),
                    StepLayout.Steps.NONE);
            RangeResult sum =
                    history.breakdown(list, wanted, RangeResult::marks).sum();
            return sum.with(history.withSources(list, sum.body()));
        });
    }

    @Override
    public List<ListReading> views(Question question) throws InterruptedException {
        return ListReads.all(question.lists(), list -> view(question.of(list), false));
    }

    /** The range is widened to whole steps. */
    @Override
    public Timeline timeline(Question question) throws InterruptedException {
        Interval range = StepLayout.inWholeSteps(question.list(), question.rangeOf(question.list()), question.zone());
        return Timeline.of(
                question,
                reader(
                        question.list(),
                        new Breakdown.Wanted(
                                range,
                                question.now(),
                                Timeline.KEYS_BY_TOTAL,
                                false,
                                StepLayout.Steps.WITHIN,
                                question.zone())));
    }

    @Override
    public ListReading view(Question question, boolean context) throws InterruptedException {
        Breakdown.Wanted wanted = new Breakdown.Wanted(
                question.rangeOf(question.list()),
                question.now(),
                question.size(),
                true,
                steps(question, context),
                question.zone());
        return reading(question.list(), Timeline.of(question, reader(question.list(), wanted)), question);
    }

    @Override
    public List<ListReading> overview(Question question, int events, boolean context) throws InterruptedException {
        return ListReads.all(question.lists(), list -> {
            Breakdown.Wanted wanted = new Breakdown.Wanted(
                    question.rangeOf(list),
                    question.now(),
                    Comparison.suits(list)
                            ? list.top().size()
                            : Math.min(events, list.top().size()),
                    list.top().isTotals(),
                    list.equals(question.list()) ? steps(question, context) : StepLayout.Steps.NONE,
                    question.zone());
            return reading(list, Timeline.ofTotals(reader(list, wanted)), question);
        });
    }

    private Breakdown.Reader reader(ListSpec list, Breakdown.Wanted wanted) {
        return new Breakdown.Reader() {
            @Override
            public <T> Breakdown<T> read(Function<RangeResult, T> keep) throws InterruptedException {
                return history.breakdown(list, wanted, keep);
            }
        };
    }

    private ListReading reading(ListSpec list, Timeline timeline, Question question) throws InterruptedException {
        Breakdown<?> breakdown = timeline.breakdown();

        Spans unknown = Spans.of(breakdown.told()).minus(breakdown.covered()).within(question.pastOf(list));
        Spans gaps = unknown.minus(watchedWithoutResults(list));
        EarlierTime earlier = question.earlier().orPrevious(breakdown.sum().time());
        Comparison comparison = Comparison.suits(list)
                ? StoredPeriods.compare(list, breakdown.whole(), earlier, history::wholeWindows, before)
                : null;
        return ListReading.of(list, timeline, question, gaps, comparison, body -> history.withSources(list, body));
    }

    private static StepLayout.Steps steps(Question question, boolean context) {
        Interval range = question.range();
        return context || range.length() < FEWEST_STEPS_ALONE * StepLayout.step(question.list(), range)
                ? StepLayout.Steps.AROUND
                : StepLayout.Steps.WITHIN;
    }

    /** The records that the job rejected in some time, with the most frequent reason. */
    public List<Body.Bucket> rejections(Interval time) throws InterruptedException {
        ListSpec list = Rejections.list(job);
        return ((Body.Ranking) history.range(list, time, list.top().size()).body())
                .buckets().stream()
                        .filter(reason -> Rejections.isFault(reason.key().first()))
                        .toList();
    }
}
