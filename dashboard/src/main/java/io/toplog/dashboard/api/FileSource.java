package io.toplog.dashboard.api;

import io.toplog.config.Job;
import io.toplog.core.plan.Rejections;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.compare.Spike;
import io.toplog.history.explore.EventAnswers;
import io.toplog.history.explore.EventSource;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.ReadProgress;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.QuestionException;
import io.toplog.history.question.QuestionForm;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Answers everything from the events of some files, with no store. It reads them as soon as it is made, and then keeps up
 * with them whether or not anyone asks, so that no rotation is missed.
 */
final class FileSource implements AnswerSource {
    private static final long BETWEEN_LOOKS = 2_000;

    private final Job job;
    private final Exploring exploring;
    private final EventReplies events;
    private final ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();

    /** The time that the files covered at the last look. */
    private volatile Spans covered = Spans.NONE;

    FileSource(
            Job job, Explorer explorer, Exploring exploring, EventReplies events, Consumer<RuntimeException> complain) {
        this.job = job;
        this.exploring = exploring;
        this.events = events;
        ReadProgress progress = new ReadProgress((self, ahead) -> {});
        Future<?> first = reader.submit(() -> look(
                () -> new EventAnswers(explorer, Narrowing.none(job), progress)
                        .readAll(System.currentTimeMillis(), true),
                complain));
        events.answerAllTime(first, progress);
        Future<?> unused = reader.scheduleWithFixedDelay(
                () -> look(() -> EventReplies.readNew(explorer, job, new ReadProgress((self, ahead) -> {})), complain),
                BETWEEN_LOOKS,
                BETWEEN_LOOKS,
                TimeUnit.MILLISECONDS);
    }

    private interface Look {
        EventSource source() throws InterruptedException;
    }

    /** One that fails, as when a file is rotated amid it, is made up for by the next. */
    private void look(Look look, Consumer<RuntimeException> complain) {
        try {
            covered = look.source().covered();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            if (!reader.isShutdown()) {
                complain.accept(e);
            }
        }
    }

    @Override
    public Optional<HttpReply> refusal(NamedTexts texts) {
        return exploring.allows(texts)
                ? Optional.empty()
                : Optional.of(HttpReply.error(
                        HttpURLConnection.HTTP_FORBIDDEN, "give the token of the link that toplog serve printed"));
    }

    @Override
    public Outline outline(NamedTexts texts) {
        return new Outline(job, exploring.state(texts), false);
    }

    @Override
    public Replier status() {
        return texts -> HttpReply.json(json -> {
            Spans time = covered;
            AnswerJson.writeTime("now", texts.now(), json);
            if (time.hasAny()) {
                AnswerJson.writeTime("data_from", time.hull().start(), json);
                AnswerJson.writeTime("data_until", time.hull().end(), json);
            }
        });
    }

    @Override
    public Replier explanation() {
        return texts ->
                events.causes(texts, Narrowing.parse(QuestionForm.EXPLANATION, texts, job), question -> Spike.NONE);
    }

    @Override
    public Replier answering(QuestionForm form, EventReplies.EitherAnswerer answerer) {
        return texts -> {
            if (texts.optional("list").equals(Optional.of(Rejections.NAME))) {
                throw QuestionException.absent("rejected records are listed only by a job that stores its results");
            }
            Narrowing asked = Narrowing.parse(form, texts, job);
            return events.recount(form, texts, asked, Api.isView(form) ? Api.tick(job, texts) : 0, answerer);
        };
    }

    @Override
    public Incidents incidents(Interval time, long now) {
        return Incidents.none(job);
    }

    @Override
    public Map<String, Replier> ofStore() {
        return Map.of();
    }

    @Override
    public String trouble() {
        return EventReplies.TROUBLE;
    }

    @Override
    public void close() {
        reader.shutdownNow();
    }
}
