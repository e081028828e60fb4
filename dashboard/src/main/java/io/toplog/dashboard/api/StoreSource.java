package io.toplog.dashboard.api;

import io.toplog.alerts.ban.BanFormat;
import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.core.StopException;
import io.toplog.core.result.JsonFields;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.dashboard.http.PrometheusText;
import io.toplog.history.answer.Answers;
import io.toplog.history.answer.JobStatus;
import io.toplog.history.compare.StoredPeriods;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionException;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.read.WholeWindows;
import io.toplog.history.store.Storage;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Answers from a job's store. The events are read for what goes beyond its lists, where that is allowed. */
final class StoreSource implements AnswerSource {
    /** Requests that may be reading from the store at one time. */
    private static final int AT_ONCE = 8;

    private static final long OVERVIEW_TICK = 2_000;
    private static final long EARLIER_TICK = 10_000;
    private static final Duration WAIT_FOR_A_TURN = Duration.ofSeconds(5);

    private interface JsonAnswerer {
        JsonFields answer(Question question, NamedTexts parameters) throws InterruptedException;
    }

    private record ListPeriod(String list, Interval time, Spans part) {}

    private final Job job;
    private final Supplier<Job> current;
    private final Storage storage;
    private final StoredHistory history;
    private final Answers answers;
    private final Exploring exploring;
    private final EventReplies events;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    StoreSource(Job job, Supplier<Job> current, Storage storage, Exploring exploring, EventReplies events) {
        this.job = job;
        this.current = current;
        this.storage = storage;
        this.exploring = exploring;
        this.events = events;
        history = new StoredHistory(storage);
        SharedAnswers<ListPeriod, WholeWindows> kept = new SharedAnswers<>();
        StoredPeriods.PeriodReader before = (list, time, part) -> kept.get(
                        new ListPeriod(list.name(), time, part),
                        EARLIER_TICK,
                        () -> history.wholeWindows(list, time, part))
                .value();
        answers = new Answers(job, history, before);
    }

    @Override
    public Optional<HttpReply> refusal(NamedTexts texts) {
        return Optional.empty();
    }

    @Override
    public Outline outline(NamedTexts texts) {
        return new Outline(job, exploring.state(texts), true);
    }

    /** It takes no turn, so that a page can tell a store that hangs from a server that does. */
    @Override
    public Replier status() {
        return shared(
                texts -> HttpReply.json(
                        AnswerJson.status(JobStatus.read(job, answers, storage, texts.now()), texts.now())),
                1_000,
                true,
                true);
    }

    @Override
    public Replier explanation() {
        // Its reply stays the same as the command's.
        Replier ofLists = shared(
                asking(QuestionForm.EXPLANATION, (question, texts) -> answers.explanation(question)::write),
                OVERVIEW_TICK,
                false);
        return texts -> {
            Optional<HttpReply> searched = events.explanation(texts, job, answers::explanation);
            return searched.isPresent() ? searched.get() : ofLists.reply(texts);
        };
    }

    /** The store answers, unless the question goes beyond its lists. */
    @Override
    public Replier answering(QuestionForm form, EventReplies.EitherAnswerer answerer) {
        boolean isView = Api.isView(form);
        long leastTick = form == QuestionForm.VIEW ? 0 : OVERVIEW_TICK;
        Replier asked = asking(form, (question, texts) -> answerer.answer(answers, question, texts));
        Replier stored = isView ? shared(asked, leastTick, true) : asked;
        return texts -> {
            Narrowing narrowing = Narrowing.parse(form, texts, job);
            return narrowing.needsEvents()
                    ? events.recount(
                            form, texts, narrowing, isView ? Math.max(leastTick, Api.tick(job, texts)) : 0, answerer)
                    : stored.reply(texts);
        };
    }

    @Override
    public Incidents incidents(Interval time, long now) throws InterruptedException {
        return Incidents.read(current.get(), storage, time, now);
    }

    @Override
    public Map<String, Replier> ofStore() {
        return Map.of(
                "bans",
                inTurn(this::bans),
                "window",
                asking(QuestionForm.WINDOW, (question, texts) -> AnswerJson.window(question, answers.window(question))),
                "key",
                asking(
                        QuestionForm.KEY,
                        (question, texts) -> AnswerJson.details(question, answers.keyDetails(question))),
                Api.METRICS,
                inTurn(texts -> new HttpReply(
                        HttpURLConnection.HTTP_OK,
                        PrometheusText.TYPE,
                        Exposition.of(job, current.get(), history, storage, texts.now()))));
    }

    @Override
    public String trouble() {
        return "results cannot be read from the store";
    }

    @Override
    public void close() {}

    private Replier asking(QuestionForm form, JsonAnswerer answerer) {
        return inTurn(texts -> HttpReply.json(answerer.answer(Question.parse(form, texts, job), texts)));
    }

    private HttpReply bans(NamedTexts texts) throws InterruptedException {

        String name = texts.optional("format").orElse("plain");
        BanFormat format = BanFormat.named(name)
                .orElseThrow(() -> QuestionException.wrong("'format' must be one of " + BanFormat.CHOICES));
        List<BanList.BannedRange> entries = new AlertNotes(storage).banList(current.get(), texts.now());
        return new HttpReply(HttpURLConnection.HTTP_OK, "text/plain", format.render(entries, texts.now()));
    }

    /**
     * One reply for all pages that ask the same, at most every {@code leastTick} milliseconds. With {@code tellsWhen}, its
     * first field is the time until there will be a newer one.
     */
    private Replier shared(Replier replier, long leastTick, boolean tellsWhen) {
        return shared(replier, leastTick, tellsWhen, false);
    }

    /** One that {@code heedsWithin} fails if the store takes longer than the request says. */
    private Replier shared(Replier replier, long leastTick, boolean tellsWhen, boolean heedsWithin) {
        SharedAnswers<Map<String, List<String>>, HttpReply> replies = new SharedAnswers<>();
        return texts -> {
            long patience = texts.duration("within")
                    .filter(given -> heedsWithin)
                    .map(Duration::toMillis)
                    .orElse(Long.MAX_VALUE);
            SharedAnswers.Shared<HttpReply> shared = replies.get(
                            texts.without("within", "token"),
                            Math.max(leastTick, Api.tick(job, texts)),
                            () -> replier.reply(texts),
                            patience)
                    .orElseThrow(() -> StopException.of("the store has not answered within " + patience + " ms"));
            return tellsWhen ? shared.value().again(shared.lifetime()) : shared.value();
        };
    }

    private Replier inTurn(Replier replier) {
        return texts -> {
            if (!turns.tryAcquire(WAIT_FOR_A_TURN.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Api.NoTurnException("too many requests are waiting for the store");
            }
            try {
                return replier.reply(texts);
            } finally {
                turns.release();
            }
        };
    }
}
