package io.toplog.dashboard.api;

import io.toplog.config.Job;
import io.toplog.core.StopException;
import io.toplog.core.result.JsonFields;
import io.toplog.core.time.Spans;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.answer.Answering;
import io.toplog.history.compare.Spike;
import io.toplog.history.explore.CauseSearch;
import io.toplog.history.explore.EventAnswers;
import io.toplog.history.explore.EventSource;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.NewestLines;
import io.toplog.history.explore.ReadProgress;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionException;
import io.toplog.history.question.QuestionForm;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replies for which events are read again. */
final class EventReplies implements AutoCloseable {

    /** How long a request waits for a reading, unless it says. The listener would hang up soon after. */
    private static final Duration PATIENCE = Duration.ofSeconds(100);

    private static final int MOST_LINES = 1_000;

    static final String TROUBLE = "the events cannot be read";

    /** An answer that the store and the events give alike. */
    @FunctionalInterface
    interface EitherAnswerer {
        JsonFields answer(Answering from, Question question, NamedTexts parameters) throws InterruptedException;
    }

    /** What the stored lists say of a rise. */
    @FunctionalInterface
    interface StoredSpike {
        Spike of(Question question) throws InterruptedException;
    }

    @FunctionalInterface
    private interface EventAnswerer {
        JsonFields answer(Explorer explorer, Question question, ReadProgress progress) throws InterruptedException;
    }

    private final Exploring exploring;
    private final Readings readings;
    private final Function<StopException, HttpReply> failure;

    /** The reading of all files with which a server without a store begins. */
    private record FirstReading(Future<?> task, ReadProgress progress) {}

    private @Nullable FirstReading first;

    EventReplies(Exploring exploring, Function<StopException, HttpReply> failure) {
        this.exploring = exploring;
        this.failure = failure;
        readings = new Readings(
                exploring.explorer() != null && exploring.explorer().readsKafka());
    }

    /** Questions wait for this reading, and a view that names no time is of all the time that the events cover. */
    void answerAllTime(Future<?> reading, ReadProgress progress) {
        first = new FirstReading(reading, progress);
    }

    static EventSource readNew(Explorer explorer, Job job, ReadProgress progress) throws InterruptedException {
        return new EventAnswers(explorer, Narrowing.none(job), progress).readNew(System.currentTimeMillis());
    }

    /** With a {@code tick}, all who ask the same share the reply for so many milliseconds. */
    HttpReply recount(QuestionForm form, NamedTexts texts, Narrowing asked, long tick, EitherAnswerer answerer)
            throws InterruptedException {
        return reply(answerer, form, texts, asked, tick, (explorer, question, progress) -> {
            EventAnswers events = new EventAnswers(explorer, asked, progress);
            JsonFields answer = answerer.answer(events, question, texts);
            return json -> {
                answer.write(json);
                events.source().write(json);
            };
        });
    }

    HttpReply lines(NamedTexts texts, Job job) throws InterruptedException {
        Narrowing asked = Narrowing.parse(QuestionForm.LINES, texts, job);
        return reply("lines", QuestionForm.LINES, texts, asked, 0, (explorer, question, progress) -> {
            if (question.size() > MOST_LINES) {
                throw QuestionException.wrong("'size' must be from 1 to " + MOST_LINES);
            }
            NewestLines found = new NewestLines.Finder(explorer, asked)
                    .next(question.range(), question.size(), question.now(), progress);
            return found::write;
        });
    }

    HttpReply fields(NamedTexts texts, Job job) throws InterruptedException {
        return reply("fields", QuestionForm.LINES, texts, Narrowing.none(job), 0, (explorer, question, progress) -> {
            List<String> fields = explorer.fields();
            return json -> json.writeObjectField("fields", fields);
        });
    }

    /** Absent where the stored lists are to answer alone, which they can only do without a filter. */
    Optional<HttpReply> explanation(NamedTexts texts, Job job, StoredSpike stored) throws InterruptedException {
        Narrowing asked = Narrowing.parse(QuestionForm.EXPLANATION, texts, job);
        if (!asked.needsEvents() && !exploring.allows(texts)) {
            return Optional.empty();
        }
        HttpReply reply = causes(texts, asked, stored);
        return Optional.of(reply)
                .filter(one -> asked.needsEvents() || one.status() != HttpURLConnection.HTTP_UNAVAILABLE);
    }

    HttpReply causes(NamedTexts texts, Narrowing asked, StoredSpike stored) throws InterruptedException {
        return reply("explain", QuestionForm.EXPLANATION, texts, asked, 0, (explorer, question, progress) -> {
            Spike ofLists = asked.needsEvents() ? Spike.NONE : stored.of(question);
            return CauseSearch.explain(explorer, asked, question, ofLists, progress)::write;
        });
    }

    /** Requests share a reading if they have the same {@code resource} and parameters. */
    private HttpReply reply(
            Object resource, QuestionForm form, NamedTexts texts, Narrowing asked, long tick, EventAnswerer answerer)
            throws InterruptedException {
        Explorer explorer = exploring.explorer();
        if (explorer == null || !exploring.allows(texts)) {
            return exploring.refusal();
        }
        Question question = Question.parse(form, texts, asked.job());
        long patience = texts.duration("within").orElse(PATIENCE).toMillis();
        boolean ofAllTime = first != null
                && Stream.of("from", "window", "at")
                        .allMatch(name -> texts.optional(name).isEmpty());
        if (first != null && !awaited(first.task, patience)) {
            // Its leaders are those of all events, and must not stand for any other question's.
            boolean showsLeaders = ofAllTime && form == QuestionForm.OVERVIEW && !asked.needsEvents();
            return readings.soFar(first.progress, true, showsLeaders);
        }
        try {
            return readings.reply(List.of(resource, texts.without("within", "token")), tick, patience, progress -> {
                Spans all = ofAllTime ? readNew(explorer, asked.job(), progress).covered() : Spans.NONE;
                return HttpReply.json(
                        answerer.answer(explorer, all.hasAny() ? question.during(all.hull()) : question, progress));
            });
        } catch (StopException e) {
            return failure.apply(e);
        }
    }

    private static boolean awaited(Future<?> task, long patience) throws InterruptedException {
        try {
            task.get(patience, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException stillReading) {
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    @Override
    public void close() {
        readings.close();
    }
}
