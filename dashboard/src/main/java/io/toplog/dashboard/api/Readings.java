package io.toplog.dashboard.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.core.result.Body;
import io.toplog.core.result.JsonFields;
import io.toplog.core.result.ResultJson;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.ReadProgress;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs the questions that read events again, apart from those that the store answers. A reading goes on for as long as
 * someone asks for it: a request that has waited long enough is told how far it has come, and asks again.
 */
final class Readings implements AutoCloseable {

    private static final int MOST_WAITING = 16;

    /** A reading that nobody has asked for in this time is cancelled. */
    private static final long UNASKED = 5_000;

    /** An answer that was slow is kept for four times as long, up to this, so that a live page does not keep the machine busy. */
    private static final long LONGEST_REST = 20_000;

    /** Works a reply out. */
    @FunctionalInterface
    interface Work {
        HttpReply reply(ReadProgress progress) throws InterruptedException;
    }

    private static final class Reading {
        final ReadProgress progress = new ReadProgress((self, ahead) -> {});
        final FutureTask<HttpReply> task;
        volatile boolean begun;
        volatile long expires = Long.MAX_VALUE;
        int askers;
        long lastAsked;
        boolean delivered;

        Reading(long tick, Work work) {
            task = new FutureTask<>(() -> {
                begun = true;
                long began = clock();
                try {
                    return work.reply(progress);
                } finally {
                    expires = clock() + (tick == 0 ? 0 : tick + Math.min(4 * (clock() - began), LONGEST_REST));
                }
            });
        }
    }

    private final boolean ofKafka;
    private final Map<Object, Reading> readings = new HashMap<>();
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            Explorer.READS_AT_ONCE,
            Explorer.READS_AT_ONCE,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING));

    Readings(boolean ofKafka) {
        this.ofKafka = ofKafka;
        Future<?> unused = sweeper.scheduleWithFixedDelay(this::sweep, 0, 250, TimeUnit.MILLISECONDS);
    }

    private static long clock() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /**
     * The reply, or after {@code patience} milliseconds the status 202 and what there is so far. With a {@code tick}, all
     * who ask the same share a reply for so long, and are told when there will be a newer one.
     */
    HttpReply reply(Object question, long tick, long patience, Work work) throws InterruptedException {
        Reading reading;
        try {
            reading = join(question, tick, work);
        } catch (RejectedExecutionException full) {
            return HttpReply.error(HttpReply.TOO_MANY_REQUESTS, "too many questions are waiting to read the events");
        }
        boolean delivered = false;
        try {
            HttpReply reply = reading.task.get(patience, TimeUnit.MILLISECONDS);
            delivered = true;
            return tick == 0 ? reply : reply.again(Math.max(0, reading.expires - clock()) + 1);
        } catch (TimeoutException stillReading) {
            return soFar(reading.progress, reading.begun, true);
        } catch (ExecutionException e) {
            delivered = true;
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } finally {
            leave(reading, delivered);
        }
    }

    private synchronized Reading join(Object question, long tick, Work work) {
        sweep();
        Reading reading = readings.computeIfAbsent(question, absent -> {
            Reading made = new Reading(tick, work);
            pool.execute(made.task);
            return made;
        });
        reading.askers++;
        return reading;
    }

    private synchronized void leave(Reading reading, boolean delivered) {
        reading.askers--;
        reading.lastAsked = clock();
        reading.delivered |= delivered;
    }

    private synchronized void sweep() {
        long now = clock();
        readings.values().removeIf(reading -> {
            if (reading.delivered) {
                return reading.expires <= now;
            }
            boolean abandoned = reading.askers == 0 && now - reading.lastAsked > UNASKED;
            if (abandoned) {
                reading.task.cancel(true);
                pool.remove(reading.task);
            }
            return abandoned;
        });
    }

    /** The status 202, with how far a reading has come. */
    HttpReply soFar(ReadProgress progress, boolean begun, boolean withLeaders) {
        Map<String, Body.Ranking> leaders = withLeaders ? progress.soFar() : Map.of();
        return HttpReply.json(HttpURLConnection.HTTP_ACCEPTED, json -> write(progress, begun, leaders, json));
    }

    private void write(ReadProgress progress, boolean begun, Map<String, Body.Ranking> leaders, JsonGenerator json)
            throws IOException {
        json.writeBooleanField("partial", true);
        json.writeObjectFieldStart("reading");
        json.writeBooleanField("waiting", !begun);
        json.writeStringField("unit", ofKafka ? "records" : "bytes");
        json.writeNumberField("done", progress.done());
        json.writeNumberField("total", progress.total());
        json.writeEndObject();
        JsonFields.array("lists", leaders.entrySet(), json, list -> {
            json.writeStringField("aggregation", list.getKey());
            ResultJson.writeBody(list.getValue(), json);
        });
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        pool.shutdownNow();
    }
}
