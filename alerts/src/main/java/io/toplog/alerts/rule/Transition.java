package io.toplog.alerts.rule;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.core.key.Key;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * An alert begins or ends. Times are in milliseconds since the epoch.
 *
 * @param key empty for a rule's overflow alert, and for the job's own
 * @param window the start of the window that decided it
 * @param since when the alert began
 * @param value what the rule's first threshold was certainly passed with, at the last sighting; for an overflow alert,
 *     how many keys were left out
 * @param displaced it has ended only to make room for a larger key
 * @param details the key's sub-aggregations in words, by name. They are for receivers, and are not stored.
 */
public record Transition(
        String alert,
        Key key,
        boolean firing,
        long at,
        long window,
        long since,
        double value,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean displaced,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, String> details) {

    public Transition(String alert, Key key, boolean firing, long at, long window, long since, double value) {
        this(alert, key, firing, at, window, since, value, false, Map.of());
    }

    /** The alert of a job that gets no events. */
    public static final String STALL = "toplog_no_events";

    /** What an alert is known by, from one time that it fires to the next. */
    public record AlertedKey(String alert, Key key) {}

    public AlertedKey subject() {
        return new AlertedKey(alert, key);
    }

    public Transition withDetails(Map<String, String> replacement) {
        return new Transition(alert, key, firing, at, window, since, value, displaced, replacement);
    }

    /** Several transitions of one key in one window differ in the milliseconds of {@link #window}. */
    public long windowStart() {
        return window - Math.floorMod(window, 1_000);
    }

    public String status() {
        return firing ? "firing" : "resolved";
    }

    public boolean overflow() {
        return key.isEmpty() && !alert.equals(STALL);
    }

    /** The same in every replay, as it rests on the window and not on the moment of noticing. */
    public String id(String job) {
        List<String> parts = new ArrayList<>(List.of(job, alert, status(), Long.toString(window)));
        parts.addAll(key.parts());
        return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    public String shownValue() {
        return BigDecimal.valueOf(value)
                .setScale(6, RoundingMode.FLOOR)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Fills a JSON object that is open. */
    public void write(String job, JsonGenerator json) throws IOException {
        json.writeStringField("alert", alert);
        if (key.isEmpty()) {
            json.writeNullField("key");
        } else {
            key.write(json);
        }
        json.writeStringField("status", status());
        json.writeStringField("at", Instant.ofEpochMilli(at).toString());
        json.writeStringField("since", Instant.ofEpochMilli(since).toString());
        if (!alert.equals(STALL)) {
            json.writeStringField(
                    "window_start", Instant.ofEpochMilli(windowStart()).toString());
            json.writeFieldName(overflow() ? "left_out" : "value");
            json.writeNumber(shownValue());
        }
        if (displaced) {
            json.writeBooleanField("displaced", true);
        }
        json.writeStringField("id", id(job));
    }
}
