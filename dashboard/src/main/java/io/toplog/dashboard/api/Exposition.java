package io.toplog.dashboard.api;

import static io.toplog.dashboard.http.PrometheusText.label;
import static io.toplog.dashboard.http.PrometheusText.seconds;

import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.key.Key;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Body;
import io.toplog.core.result.ResultJson;
import io.toplog.core.time.Interval;
import io.toplog.dashboard.http.PrometheusText;
import io.toplog.history.answer.Freshness;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Heartbeat;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job's lists and health in Prometheus' text format. All are gauges, as they are read from stored results. */
final class Exposition {
    private static final int KEYS_OF_A_LIST = 5;
    private static final int KEYS_OF_A_JOB = 200;
    private static final Duration LATELY = Duration.ofMinutes(15);

    private enum Gauge {
        LIST_AMOUNT("The events, or the weight, of all keys of a list in a window."),
        LIST_WINDOW_START_SECONDS("When that window starts."),
        KEY_AMOUNT("The events, or the weight, that a top key certainly had in a window."),
        KEY_MAX_ERROR("How much more the key may have had."),
        HEARTBEAT_TIMESTAMP_SECONDS("The job's last sign of life; 0 before the first."),
        LAST_RESULT_TIMESTAMP_SECONDS("When the job last stored a result; 0 before the first."),
        LAG_SECONDS("How far the newest events are behind the clock."),
        REJECTED_RECORDS("Records that were rejected in about the last 15 minutes."),
        ALERTS_FIRING("The alerts of a rule that are firing."),
        BANNED_RANGES("The entries of the ban list.");

        private final String help;

        Gauge(String help) {
            this.help = help;
        }
    }

    private final Job job;
    private final PrometheusText page;

    private Exposition(Job job) {
        this.job = job;
        page = new PrometheusText(job.name());
    }

    /** Bans go by the {@code current} job. */
    static String of(Job job, Job current, StoredHistory history, Storage storage, long now)
            throws InterruptedException {
        Exposition exposition = new Exposition(job);
        for (ListSpec list : job.lists()) {
            exposition.addList(list, history, now);
        }
        exposition.addHealth(history, storage, now);
        if (!job.alerting().isEmpty()) {
            AlertNotes notes = new AlertNotes(storage);
            exposition.addAlerts(notes.board(), notes.banList(current, now).size());
        }
        return exposition.page.text();
    }

    /** The window that is filling, and the one that ended last. They go by the clock, so nothing old passes for new. */
    private void addList(ListSpec list, StoredHistory history, long now) throws InterruptedException {
        WindowSpec window = list.windows().get(0);
        int keys = Math.min(
                list.top().size(),
                Math.min(KEYS_OF_A_LIST, KEYS_OF_A_JOB / job.lists().size()));
        long ended = now - now % window.slide() - window.size();
        for (long start : new long[] {ended + window.slide(), ended}) {
            Optional<RangeResult> result = history.window(list, window, start, keys);
            if (result.isEmpty()) {
                continue;
            }
            String labels = label("list", list.name())
                    + label("window", window.label())
                    + label("period", start == ended ? "previous" : "current");
            Body body = result.get().body();
            add(Gauge.LIST_AMOUNT, labels, body.shown(body.total()));
            add(Gauge.LIST_WINDOW_START_SECONDS, labels, seconds(start));
            if (body instanceof Body.Ranking ranking && list.top().hasKeys()) {
                for (Body.Bucket bucket : ranking.buckets()) {
                    Key key = bucket.key();
                    String text = key.parts().size() == 1
                            ? key.first()
                            : ResultJson.MAPPER.valueToTree(key).toString();
                    String keyed = labels + label("key", text);
                    add(Gauge.KEY_AMOUNT, keyed, body.shown(bucket.ranked()));
                    add(Gauge.KEY_MAX_ERROR, keyed, body.shown(bucket.maxError()));
                }
            }
        }
    }

    private void addHealth(StoredHistory history, Storage storage, long now) throws InterruptedException {
        Freshness freshness = Freshness.read(job, storage, now);
        addTime(
                Gauge.HEARTBEAT_TIMESTAMP_SECONDS,
                freshness.heartbeat().map(Heartbeat::at).orElse(0L));
        addTime(Gauge.LAST_RESULT_TIMESTAMP_SECONDS, freshness.updatedAt().orElse(0));
        freshness.dataUntil().ifPresent(end -> addTime(Gauge.LAG_SECONDS, Math.max(0, now - end)));
        Interval lately = new Interval(now - LATELY.toMillis(), now);
        add(
                Gauge.REJECTED_RECORDS,
                "",
                history.range(Rejections.list(job), lately, 1).total());
    }

    private void addAlerts(AlertBoard board, int bans) {
        Map<String, Long> firing = new TreeMap<>(Map.of(Transition.STALL, 0L));
        job.alerting().rules().forEach(rule -> firing.put(rule.name(), 0L));
        board.firing().forEach(alert -> firing.merge(alert.began().alert(), 1L, Long::sum));
        firing.forEach((alert, count) -> add(Gauge.ALERTS_FIRING, label("alert", alert), BigDecimal.valueOf(count)));
        add(Gauge.BANNED_RANGES, "", BigDecimal.valueOf(bans));
    }

    private void addTime(Gauge gauge, long millis) {
        add(gauge, "", seconds(millis));
    }

    /** Keys that differ only in bytes that are not UTF-8 read the same, and a series must not come twice. */
    private void add(Gauge gauge, String labels, BigDecimal value) {
        page.add(gauge.name().toLowerCase(Locale.ROOT), gauge.help, labels, value);
    }
}
