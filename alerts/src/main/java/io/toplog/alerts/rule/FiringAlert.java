package io.toplog.alerts.rule;

import java.util.Map;

/**
 * An alert that has not resolved.
 *
 * @param began its transition, with the newest value
 * @param seen when its key was last seen to be over the threshold
 * @param overUntil the end of the last closed window in which it was, or of the one in which it fired
 */
public record FiringAlert(Transition began, long seen, long overUntil) {
    Transition resolved(long at, long window) {
        return new Transition(began.alert(), began.key(), false, at, window, began.since(), began.value());
    }

    Transition displaced(long at, long window) {
        return new Transition(
                began.alert(), began.key(), false, at, window, began.since(), began.value(), true, Map.of());
    }

    FiringAlert heldUntil(long time) {
        return new FiringAlert(began, seen, Math.max(time, overUntil));
    }

    public FiringAlert withoutDetails() {
        return new FiringAlert(began.withDetails(Map.of()), seen, overUntil);
    }

    FiringAlert seenAgain(double value, long at) {
        return at < seen
                ? this
                : new FiringAlert(
                        new Transition(
                                        began.alert(),
                                        began.key(),
                                        true,
                                        began.at(),
                                        began.window(),
                                        began.since(),
                                        value)
                                .withDetails(began.details()),
                        at,
                        overUntil);
    }
}
