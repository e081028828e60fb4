package io.toplog.dashboard.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.core.StopException;
import io.toplog.core.result.JsonFields;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.answer.Answering;
import io.toplog.history.answer.KeySearch;
import io.toplog.history.answer.ListReading;
import io.toplog.history.question.Asker;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionException;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.store.Storage;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The resources under {@code /api/}. The cause of a failure may name a store's address, so it goes to standard
 * error and never into a reply.
 */
public final class Api implements AutoCloseable {
    static final String METRICS = "metrics";

    private static final Duration BETWEEN_COMPLAINTS = Duration.ofSeconds(30);

    private static final String NARROWING = " filter field weight agg order networks within";

    private record Resource(Replier replier, List<String> parameters) {}

    /** Too many requests are being answered. */
    static final class NoTurnException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NoTurnException(String message) {
            super(message);
        }
    }

    private final Job job;
    private final AnswerSource source;
    private final EventReplies events;
    private final Map<String, Resource> resources = new TreeMap<>();
    private final Consumer<Throwable> complain;
    private long nextComplaint = System.nanoTime();

    /** Without a {@code storage}, everything is answered from the explorer's files. */
    /** Bans go by the {@code current} job, and all else by the one that it began with. */
    public Api(
            Job job,
            Supplier<Job> current,
            @Nullable Storage storage,
            Exploring exploring,
            Consumer<Throwable> complain) {
        this.job = job;
        this.complain = complain;
        events = new EventReplies(
                exploring, cause -> failure(cause, HttpURLConnection.HTTP_UNAVAILABLE, EventReplies.TROUBLE));
        source = storage != null
                ? new StoreSource(job, current, storage, exploring, events)
                : new FileSource(job, requireNonNull(exploring.explorer()), exploring, events, this::complain);

        Map<String, Replier> ofStore = source.ofStore();
        add("bans", "format", ofStore.get("bans"));
        add("window", "list window at key", ofStore.get("window"));
        add("key", "list key from to window", ofStore.get("key"));
        add("lists", "", texts -> HttpReply.json(source.outline(texts)));
        add("status", "within", source.status());
        add("search", "q from to window at within", source.answering(QuestionForm.SEARCH, this::search));
        add("explain", "from to compare filter within", source.explanation());
        add("lines", "from to window at size filter within", texts -> events.lines(texts, job));
        add("fields", "within", texts -> events.fields(texts, job));
        add(
                "top",
                "list from to size key" + NARROWING,
                source.answering(
                        QuestionForm.RANGE,
                        (from, question, texts) -> AnswerJson.range(question, from.range(question))));
        add(
                "history",
                "list from to key" + NARROWING,
                source.answering(
                        QuestionForm.RANGE,
                        (from, question, texts) -> AnswerJson.history(question, from.timeline(question))));
        add(
                "compare",
                "list from to size compare falling" + NARROWING,
                source.answering(
                        QuestionForm.COMPARISON,
                        (from, question, texts) -> AnswerJson.comparison(question, from.comparison(question))));
        add(
                "view",
                "list key from to window at compare show size context" + NARROWING,
                source.answering(QuestionForm.VIEW, this::view));
        add(
                "overview",
                "from to window at compare context" + NARROWING,
                source.answering(QuestionForm.OVERVIEW, this::overview));
    }

    private void add(String name, String parameters, @Nullable Replier replier) {
        if (replier != null) {
            resources.put(
                    name, new Resource(replier, parameters.isEmpty() ? List.of() : List.of(parameters.split(" ", -1))));
        }
    }

    /** Whether pages ask it again and again. */
    static boolean isView(QuestionForm form) {
        return form == QuestionForm.VIEW || form == QuestionForm.OVERVIEW || form == QuestionForm.SEARCH;
    }

    /** How often a view is worth working out: a long time changes slowly. */
    static long tick(Job job, NamedTexts texts) {
        long length = texts.time("from")
                .map(from -> texts.time("to").orElse(texts.now()) - from)
                .orElse(0L);
        return Math.max(Math.min(job.refresh().toMillis(), 1_000), Math.min(length / 3_600_000 * 1_000, 10_000));
    }

    @Override
    public void close() {
        source.close();
        events.close();
    }

    /** The query is still percent-encoded, and the server has checked that it is well formed. */
    public HttpReply reply(String name, String query) throws InterruptedException {
        Resource resource = resources.get(name);
        return resource == null
                ? HttpReply.error(
                        HttpURLConnection.HTTP_NOT_FOUND, "the API has " + String.join(", ", resources.keySet()))
                : reply(resource, query);
    }

    public HttpReply metrics() throws InterruptedException {
        Replier metrics = source.ofStore().get(METRICS);
        return metrics == null
                ? HttpReply.error(HttpURLConnection.HTTP_NOT_FOUND, "metrics are of a job that stores its results")
                : reply(new Resource(metrics, List.of()), "");
    }

    private HttpReply reply(Resource resource, String query) throws InterruptedException {
        try {
            NamedTexts texts = parameters(query, resource.parameters());
            Optional<HttpReply> refusal = source.refusal(texts);
            return refusal.isPresent() ? refusal.get() : resource.replier().reply(texts);
        } catch (QuestionException e) {
            return HttpReply.error(
                    e.isAbsent() ? HttpURLConnection.HTTP_NOT_FOUND : HttpURLConnection.HTTP_BAD_REQUEST,
                    String.valueOf(e.getMessage()));
        } catch (NoTurnException e) {
            return HttpReply.error(HttpReply.TOO_MANY_REQUESTS, String.valueOf(e.getMessage()));
        } catch (StopException e) {
            return failure(e, HttpURLConnection.HTTP_UNAVAILABLE, source.trouble());
        } catch (RuntimeException e) {
            return failure(e, HttpURLConnection.HTTP_INTERNAL_ERROR, "the server failed");
        }
    }

    private static NamedTexts parameters(String query, List<String> known) {
        NamedTexts texts = new NamedTexts(Asker.API, Instant.now(), null);
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (known.contains(parts[0]) || parts[0].equals("token") || parts[0].equals("zone")) {
                texts.with(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
            } else if (!pair.isEmpty()) {
                throw QuestionException.wrong("unknown parameter '" + parts[0] + "'; this takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known)));
            }
        }
        return texts;
    }

    private JsonFields view(Answering from, Question question, NamedTexts texts) throws InterruptedException {
        ListReading reading = from.view(question, texts.flag("context"));
        return new ListView(question, reading, incidents(reading, question), texts.optional("show"));
    }

    private JsonFields overview(Answering from, Question question, NamedTexts texts) throws InterruptedException {
        List<ListReading> lists = from.overview(question, Overview.LEADERS, texts.flag("context"));
        ListReading charted = lists.get(question.lists().indexOf(question.list()));
        return new Overview(question, lists, charted, incidents(charted, question));
    }

    private Incidents incidents(ListReading charted, Question question) throws InterruptedException {
        return source.incidents(charted.timeline().breakdown().told(), question.now());
    }

    private JsonFields search(Answering from, Question question, NamedTexts texts) throws InterruptedException {
        KeySearch search = from.search(question);
        return new SearchJson(job, search, source.incidents(search.marks().time(), question.now()), question.now());
    }

    private HttpReply failure(Exception cause, int status, String message) {
        complain(cause);
        return HttpReply.error(status, message + "; toplog serve prints the cause");
    }

    /** Open pages ask again and again, so not every failure gets its line. */
    private synchronized void complain(Exception cause) {
        if (System.nanoTime() - nextComplaint >= 0) {
            nextComplaint = System.nanoTime() + BETWEEN_COMPLAINTS.toNanos();
            complain.accept(cause);
        }
    }
}
