package io.toplog.core.plan;

import io.toplog.config.Job;
import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.Meaning;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.bytes.BlockReader;
import io.toplog.core.bytes.BlockWriter;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.result.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What alert rules judge. A series that a rule watches issues this beside each of its results.
 *
 * @param rows an encoded summary, with as many rows as the rules need
 */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared or changed.
public record Evidence(String list, Result.Window window, Result.Status status, boolean partial, byte[] rows) {
    /**
     * A built-in list that counts all events under one key. A list with a filter has no result for a window in which
     * nothing matched, and this one tells that from a window whose data is missing.
     */
    public static final String PULSE = "_events";

    static final int MOST_ROWS = 100_000;
    private static final int ROWS_FOR_EACH_ALERT = 4;

    public static Evidence of(Series series, long start, Summary rows, Result.Status status, boolean partial) {
        Result.Window window = new Result.Window(series.window().label(), start, series.end(start));
        return new Evidence(series.list().name(), window, status, partial, SummaryCodec.encode(rows));
    }

    public Evidence asPartial() {
        return new Evidence(list, window, status, true, rows);
    }

    /** For its way between operators. No state holds these bytes. */
    public byte[] encode() {
        BlockWriter out = new BlockWriter(rows.length + 64);
        out.writeText(list);
        out.writeText(window.label());
        out.writeLong(window.start());
        out.writeLong(window.end());
        out.writeText(status.name());
        out.writeCount(partial ? 1 : 0);
        out.writeBytes(rows);
        return out.toBytes();
    }

    public static Evidence decode(byte[] bytes) {
        BlockReader in = new BlockReader(bytes);
        return new Evidence(
                in.readText(),
                new Result.Window(in.readText(), in.readLong(), in.readLong()),
                Result.Status.valueOf(in.readText()),
                in.readCount() == 1,
                in.readBytes());
    }

    public static boolean isWanted(Job job, Series series) {
        String list = series.list().name();
        return !series.rollup()
                && (list.equals(PULSE)
                        || job.alerting().rulesOn(list).stream()
                                .anyMatch(rule -> rule.window().equals(series.window())));
    }

    /** How many rows of a window the rules on this list need; 0 without any. */
    static int depth(Job job, ListSpec list, boolean streaming) {
        return job.alerting().rulesOn(list.name()).stream()
                .filter(rule -> !rule.topk().ofNetworks())
                .mapToInt(rule -> streaming && rule.concernsLeaders() ? leaders(rule) : MOST_ROWS)
                .max()
                .orElse(0);
    }

    private static int leaders(AlertRule rule) {
        AlertRule.Threshold only = rule.when().get(0);
        return only.quantity() == AlertRule.Quantity.SHARE && !rule.exceptKeys().isEmpty()
                ? (int) Math.min(MOST_ROWS, ROWS_FOR_EACH_ALERT * rule.limit() + 1 / only.value())
                : ROWS_FOR_EACH_ALERT * rule.limit();
    }

    /** See {@link ListPlan#alarm}. */
    static double alarm(Job job, ListSpec list) {
        return job.alerting().rulesOn(list.name()).stream()
                .filter(rule -> rule.concernsLeaders()
                        && !rule.exceptKeys().isEmpty()
                        && !rule.topk().ofNetworks())
                .map(rule -> rule.when().get(0))
                .filter(only -> only.quantity() != AlertRule.Quantity.SHARE)
                .mapToDouble(AlertRule.Threshold::value)
                .reduce(Double.POSITIVE_INFINITY, Math::min);
    }

    static Optional<ListSpec> pulse(Job job) {
        List<WindowSpec> windows = job.alerting().rules().stream()
                .filter(rule -> rule.list().filter() != null)
                .map(AlertRule::window)
                .distinct()
                .toList();
        if (windows.isEmpty()) {
            return Optional.empty();
        }
        Aggregation.TopK all = new Aggregation.TopK(List.of(), 1, null, Accuracy.APPROXIMATE, 1, null, Map.of());
        return Optional.of(new ListSpec(PULSE, null, all, windows, PULSE, new Meaning(PULSE, "", List.of())));
    }
}
