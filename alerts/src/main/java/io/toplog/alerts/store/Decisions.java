package io.toplog.alerts.store;

import io.toplog.alerts.ban.Decision;
import io.toplog.core.StopException;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.store.Storage;
import io.toplog.history.store.StoredNote;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The decisions by hand in a job's store, oldest first. They are one note, which several people may change at once. */
public final class Decisions {
    private static final int MOST = 10_000;

    record Decided(List<Decision> decisions) {}

    private static final StoredNote<Decided> NOTE = new StoredNote<>(
            "decisions", Decided.class, () -> new Decided(List.of()), "the stored record of decisions");

    /** So long after its end, a decision can still be looked up. */
    private static final long REMEMBERED = Duration.ofDays(30).toMillis();

    private final Storage storage;

    public Decisions(Storage storage) {
        this.storage = storage;
    }

    public List<Decision> all() throws InterruptedException {
        return NOTE.read(storage).decisions;
    }

    /** It takes the place of an earlier one about the same range or alerts, so that any can be cut short. */
    public void add(Decision decision) throws InterruptedException {
        NOTE.edit(storage, stored -> {
            List<Decision> kept = stored.decisions.stream()
                    .filter(old -> old.end() > decision.at() - (stored.decisions.size() < MOST ? REMEMBERED : 0))
                    .filter(old -> !(old.kind() == Decision.DecisionKind.SILENCE
                            && old.rule().equals(decision.rule())
                            && old.key().equals(decision.key())))
                    .map(old -> old.after(decision))
                    .toList();
            if (kept.size() >= MOST && decision.kind() == Decision.DecisionKind.BAN) {
                throw StopException.of(
                        "10,000 decisions are in force, which is the limit; ban a network in place of its addresses");
            }
            return new Decided(Stream.concat(kept.stream(), Stream.of(decision)).toList());
        });
    }

    /** Takes out those that have such a value and have ended, or without {@code writes} only counts them. */
    int erase(UnwantedValues values, long now, boolean writes) throws InterruptedException {
        Predicate<Decision> goes = one -> one.end() <= now && holds(one, values);
        Decided before = writes
                ? NOTE.edit(
                        storage,
                        stored -> new Decided(
                                stored.decisions.stream().filter(goes.negate()).toList()))
                : NOTE.read(storage);
        return (int) before.decisions.stream().filter(goes).count();
    }

    static boolean holds(Decision decision, UnwantedValues values) {
        return decision.key().parts().stream().anyMatch(values::isKey);
    }
}
