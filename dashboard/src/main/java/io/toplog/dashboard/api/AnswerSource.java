package io.toplog.dashboard.api;

import io.toplog.core.time.Interval;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.QuestionForm;
import java.util.Map;
import java.util.Optional;

/** What the API gets its answers from: a store, with or without the events behind it, or the events alone. */
interface AnswerSource {
    /** Why a request gets no answer of any kind, if that is so. */
    Optional<HttpReply> refusal(NamedTexts texts);

    Outline outline(NamedTexts texts);

    Replier status();

    Replier explanation();

    /** For a question that the store and the events answer alike. */
    Replier answering(QuestionForm form, EventReplies.EitherAnswerer answerer);

    Incidents incidents(Interval time, long now) throws InterruptedException;

    /** The resources that only a store has, by name. */
    Map<String, Replier> ofStore();

    /** What a {@code StopException} means. */
    String trouble();

    void close();
}
