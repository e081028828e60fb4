package io.toplog.history.write;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.StopException;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.input.NewLines;
import io.toplog.history.input.Overlap;
import io.toplog.history.rules.Holding;
import io.toplog.history.rules.Precedence;
import io.toplog.history.store.ImportRecord;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Refuses an import whose time has been counted by a source of which nobody can tell whether it had the same events. */
record Trespass(Storage storage, Ledger ledger, FileImport.Tally tally, Overlap overlap) {

    /** Rotated files share the minutes in which they begin and end. */
    private static final long TWO_ENDS = Duration.ofMinutes(2).toMillis();

    /** The imports that this one brings again. Imports whose lines are known may share their time, and no others. */
    List<ImportRecord> redone() throws InterruptedException {
        NewLines lines = tally.lines();
        List<ImportRecord> redone = new ArrayList<>();
        ImportRecord.of(storage, ledger, lines == null ? Set.of() : lines.redone())
                .forEach(made -> redone.add(made.within(tally.lists())));
        boolean unexplained = overlap == Overlap.REPLACE && redone.isEmpty() && !meetsTopics();
        Set<String> names = Set.copyOf(tally.files());
        for (ImportRecord made : lines == null || unexplained
                ? ImportRecord.around(storage, ledger, tally.seen())
                : ImportRecord.excerpts(storage, ledger)) {
            ImportRecord other = made.within(tally.lists());
            Spans shared = other.seen().within(tally.seen());
            boolean byTime = lines == null || other.excerpt();
            if (byTime
                    && other.excerpt()
                    && overlap == Overlap.REPLACE
                    && shared.hasAny()
                    && shared.equals(other.seen())
                    && names.containsAll(other.files())) {
                redone.add(other);
            } else if (byTime
                    && shared.hasAny()
                    && (overlap != Overlap.ADD || other.files().stream().anyMatch(names::contains))) {
                throw refusal(
                        other.describe() + " has counted the time",
                        shared,
                        "an import with --from or --to is not known by its lines, so " + other.undoAdvice()
                                + (overlap == Overlap.ADD ? "" : ", or give --add if these are other events"));
            } else if (!byTime
                    && unexplained
                    && shared.length() > Math.min(TWO_ENDS, tally.seen().length() / 2)) {
                throw refusal(
                        "these files have none of the lines of " + other.describe() + ", which has counted the time",
                        shared,
                        "to replace it, " + other.undoAdvice() + ", and to add to it, leave --replace out");
            }
        }
        return redone;
    }

    private boolean meetsTopics() throws InterruptedException {
        for (ListSpec list : tally.lists()) {
            if (topics(list).holdings().stream()
                    .anyMatch(holding -> holding.seen().within(tally.seen()).hasAny())) {
                return true;
            }
        }
        return false;
    }

    /** That of the one set of topics that has counted these lists in these times. */
    static long soleLayer(Storage storage, Ledger ledger, Map<ListSpec, Spans> times) throws InterruptedException {
        Map<Long, Spans> counted = new TreeMap<>();
        for (Map.Entry<ListSpec, Spans> list : times.entrySet()) {
            if (list.getValue().hasAny()) {
                Precedence.of(
                                list.getKey(),
                                ledger,
                                storage.survey(list.getKey().name()))
                        .withoutFiles()
                        .holdings()
                        .forEach(holding -> counted.merge(
                                holding.run().layer(), holding.seen().within(list.getValue()), Spans::plus));
            }
        }
        counted.values().removeIf(time -> !time.hasAny());
        if (counted.size() > 1) {
            throw refusal(
                    "several sets of topics have counted the time",
                    counted.values().stream().reduce(Spans.NONE, Spans::plus),
                    "--replace does not say which of them these files stand for, so import them under a `name` of their own");
        }
        return counted.keySet().stream().findFirst().orElse(0L);
    }

    private Precedence topics(ListSpec list) throws InterruptedException {
        return Precedence.of(list, ledger, storage.survey(list.name())).withoutFiles();
    }

    /** A large window reaches beyond a run's events, so the smallest that it has are asked. */
    void refuseTopics(ListSpec list, Spans wanted, boolean ofFiles) throws InterruptedException {
        Precedence rules = topics(list);
        for (Holding holding : List.copyOf(rules.holdings())) {
            Spans open = wanted.within(holding.seen()).minus(holding.hidden());
            List<Interval> shared = new ArrayList<>();
            for (WindowSpec size : holding.sizes()) {
                Spans asked = open.within(holding.stored(size));
                open = open.minus(asked);
                storage.scan(
                        list.name(),
                        size,
                        asked.hasAny() ? List.of(asked.hull().reachOf(size)) : List.of(),
                        false,
                        page -> page.stream()
                                .filter(slot -> rules.current(slot)
                                        .containsKey(holding.run().id()))
                                .forEach(slot -> shared.addAll(
                                        asked.within(slot.get(0).time()).parts())));
            }
            if (!shared.isEmpty()) {
                String who = holding.isInherited()
                        ? "toplog 0.1.0"
                        : holding.run().kind() == LedgerRun.RunKind.STREAM && ledger.owner != null
                                ? (ofFiles ? "the job" : "the Kafka job")
                                : "an earlier run on " + (ofFiles ? "the job's files" : "Kafka");
                throw refusal(
                        who + " has counted " + list.name(),
                        Spans.of(shared.stream()),
                        "give --add if these are other events, or --replace to count that time again");
            }
        }
    }

    private static StopException refusal(String what, Spans time, String advice) {
        return StopException.of("nothing was stored: " + what + " between "
                + Instant.ofEpochMilli(time.hull().start()) + " and "
                + Instant.ofEpochMilli(time.hull().end()) + "; " + advice);
    }
}
