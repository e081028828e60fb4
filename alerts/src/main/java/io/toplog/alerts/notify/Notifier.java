package io.toplog.alerts.notify;

import io.toplog.alerts.rule.Transition;
import io.toplog.config.Job;
import io.toplog.config.settings.Alerting;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers one receiver's queue, on a thread of its own, so that the receiver holds up nothing else. */
final class Notifier {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final long FIRST_PAUSE = 250;
    private static final long LONGEST_PAUSE = 5_000;
    private static final int BATCH = 100;
    private static final int CHAT_BATCH = 10_000;
    private static final int RENEWALS_IN_A_LIFETIME = 10;

    /** The message itself is at fault, so sending it again would only block those behind it. */
    private static final Set<Integer> HOPELESS = Set.of(400, 413, 422);

    /** The receiver has said for how many milliseconds it wants to be left alone. */
    private static final class TooSoonException extends IOException {
        private static final long serialVersionUID = 1L;
        final long pause;

        TooSoonException(int status, long pause) {
            super("status " + status);
            this.pause = pause;
        }
    }

    private final Job job;
    private final Alerting.Receiver receiver;
    private final NoticeQueue queue;
    private final Runnable delivered;
    private final AlertMessages messages;
    private final URI url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private long renewed;

    Notifier(Job job, Alerting.Receiver receiver, NoticeQueue queue, Runnable delivered) {
        this.job = job;
        this.receiver = receiver;
        this.queue = queue;
        this.delivered = delivered;
        messages = new AlertMessages(job, receiver);
        url = receiver.protocol() == Alerting.Protocol.ALERTMANAGER
                ? URI.create(receiver.url().toString().replaceFirst("(/api/v2/alerts)?/*(?=[?#]|$)", "/api/v2/alerts"))
                : receiver.url();
    }

    /** Until it is interrupted. */
    void run() throws InterruptedException {
        long pause = 0;
        while (true) {
            try {
                deliver();
                pause = 0;
                queue.awaitChange(FIRST_PAUSE);
            } catch (IOException e) {
                if (pause == 0) {
                    String cause = job.secrets()
                            .redact(Objects.requireNonNullElse(
                                    e.getMessage(), e.getClass().getSimpleName()));
                    LOG.warn("notify.{} cannot be reached, and is tried until it can: {}", receiver.name(), cause);
                }
                // It may come back without its memory.
                renewed = 0;
                pause = Math.min(LONGEST_PAUSE, Math.max(FIRST_PAUSE, 2 * pause));
                Thread.sleep(
                        e instanceof TooSoonException asked
                                ? Math.max(
                                        pause,
                                        Math.min(
                                                asked.pause,
                                                job.alerting().maxAge().toMillis()))
                                : pause);
            }
        }
    }

    private void deliver() throws IOException, InterruptedException {
        List<Transition> due = queue.due(System.currentTimeMillis());
        int most = receiver.protocol() == Alerting.Protocol.SLACK ? CHAT_BATCH : BATCH;
        for (int from = 0, to = 1; from < due.size(); to++) {
            if (to == due.size() || to - from == most || !isLike(due.get(from), due.get(to))) {
                post(due.subList(from, to), goesOn(due.subList(from, to), due.subList(to, due.size())));
                queue.delivered(due.subList(from, to), System.currentTimeMillis());
                delivered.run();
                from = to;
            }
        }
        long now = System.currentTimeMillis();
        if (receiver.protocol() == Alerting.Protocol.ALERTMANAGER
                && now - renewed >= receiver.endsAfter().toMillis() / RENEWALS_IN_A_LIFETIME) {
            List<Transition> firing = queue.renewable(now);
            for (int from = 0; from < firing.size(); from += BATCH) {
                post(firing.subList(from, Math.min(firing.size(), from + BATCH)), true);
            }
            renewed = now;
        }
    }

    /** Whether the receiver has still to hear the end of any of the rule's alerts, once it has had these. */
    private boolean goesOn(List<Transition> batch, List<Transition> rest) {
        Set<Transition.AlertedKey> ending =
                batch.stream().map(Transition::subject).collect(Collectors.toSet());
        return batch.get(0).firing()
                || Stream.concat(
                                rest.stream(),
                                queue.told().stream().filter(one -> one.firing() && !ending.contains(one.subject())))
                        .anyMatch(one -> one.alert().equals(batch.get(0).alert()));
    }

    private static boolean isLike(Transition one, Transition other) {
        return one.alert().equals(other.alert()) && one.firing() == other.firing();
    }

    private void post(List<Transition> transitions, boolean goesOn) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .header("User-Agent", "toplog")
                .POST(HttpRequest.BodyPublishers.ofString(
                        messages.body(transitions, goesOn, System.currentTimeMillis())));
        if (receiver.authorization() != null) {
            request.header("Authorization", receiver.authorization());
        }
        // The client's own timeout ends with the headers, and a body may never end.
        CompletableFuture<HttpResponse<Void>> reply =
                http.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
        HttpResponse<Void> response;
        try {
            response = reply.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(cause instanceof ConnectException ? "no connection" : cause.toString(), e);
        } catch (TimeoutException e) {
            throw new IOException("no answer in " + TIMEOUT.toSeconds() + " s", e);
        } finally {
            reply.cancel(true);
        }
        int status = response.statusCode();
        if (HOPELESS.contains(status)) {
            LOG.warn(
                    "notify.{} refused {} alerts of {} with status {}",
                    receiver.name(),
                    transitions.size(),
                    transitions.get(0).alert(),
                    status);
        } else if (status / 100 != 2) {
            throw new TooSoonException(
                    status,
                    response.headers()
                            .firstValue("Retry-After")
                            .map(Notifier::pauseOf)
                            .orElse(0L));
        }
    }

    /** The header has seconds, or a date. */
    private static long pauseOf(String header) {
        try {
            return header.matches("[0-9]{1,9}")
                    ? 1_000 * Long.parseLong(header)
                    : ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant()
                                    .toEpochMilli()
                            - System.currentTimeMillis();
        } catch (DateTimeException e) {
            return 0;
        }
    }
}
