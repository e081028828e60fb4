package io.toplog.job.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.StopException;
import io.toplog.core.count.Summary;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.Conditions;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.FilterShare;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.QuestionException;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells how much of the last day's traffic came from a range: from the store if that knows it exactly, and else from the events. */
record BanReach(Job job, Storage storage, Console console) {
    private static final Duration LOOKED_BACK = Duration.ofDays(1);

    /** So many of all the events. One that is not {@code exact} is a lower bound. */
    private record Reach(long events, long total, boolean exact) {}

    String of(Cidr range) throws InterruptedException {
        Instant now = Instant.now();
        Interval day = new Interval(now.minus(LOOKED_BACK).toEpochMilli(), now.toEpochMilli());
        String field = addressField();
        Optional<Reach> reach = stored(field, range, day);
        if (reach.filter(known -> known.exact && known.total > 0).isEmpty() && job.hasSource()) {
            try {
                Reach counted = counted(field, range, day);
                // The source may have less of the day than the store.
                reach = reach.filter(known -> known.events > counted.events).or(() -> Optional.of(counted));
            } catch (StopException | QuestionException | IOException e) {
                console.say("toplog: the events cannot be read: " + e.getMessage());
            }
        }
        return reach.filter(known -> known.total > 0)
                .map(known -> String.format(
                        Locale.ROOT,
                        "in the last 24 hours, %s had %s%,d of %,d events (%.2f %%)",
                        Networks.spell(range),
                        known.exact ? "" : "at least ",
                        known.events,
                        known.total,
                        100.0 * (double) known.events / (double) known.total))
                .orElse("nothing is known of the last 24 hours' traffic by " + field);
    }

    /** The field that the job takes for the client's address: the one that its rules ban by, or that looks behind a proxy. */
    private String addressField() {
        Stream<String> banned = job.alerting().rules().stream()
                .filter(AlertRule::bans)
                .map(AlertRule::addressField)
                .map(name -> job.fields().get(name) instanceof DerivedField.Subnet subnet ? subnet.field() : name);
        return Stream.concat(banned, job.fields().keySet().stream().filter(job::isAddress))
                .findFirst()
                .orElse("ip");
    }

    private Optional<Reach> stored(String field, Cidr range, Interval day) throws InterruptedException {
        List<Reach> known = new ArrayList<>();
        for (ListSpec list : job.lists()) {
            if (list.filter() == null
                    && list.top() instanceof Aggregation.TopK topk
                    && topk.fields().equals(List.of(field))
                    && topk.weight() == null) {
                Summary counts = new StoredHistory(storage).range(list, day, 1).summary();
                long events = 0;
                boolean exact = false;
                long own = 0;
                for (int row = 0; row < counts.size(); row++) {
                    Cidr key = Networks.parse(new String(counts.key(row), UTF_8))
                            .filter(one -> Networks.contains(range, one))
                            .orElse(null);
                    events += key != null && Networks.isAddress(key) ? counts.count(row) : 0;
                    if (range.equals(key) && (topk.ofNetworks() || Networks.isAddress(range))) {
                        own = counts.count(row);
                        exact = counts.error(row) == 0;
                    }
                }
                known.add(new Reach(
                        Math.max(own, events), counts.total() + counts.missing(), exact || counts.floor() == 0));
            }
        }
        return known.stream().max(Comparator.comparingLong(Reach::events).thenComparing(Reach::exact));
    }

    private Reach counted(String field, Cidr range, Interval day) throws IOException, InterruptedException {
        Filter inside = requireNonNull(Narrowing.none(job)
                .and(List.of(Conditions.having(field, Networks.spell(range), true)))
                .filter());
        try (Rereading events = new Rereading(job, List.of(), Explorer.Use.ONE_PASS, false, console)) {

            return events.watch(progress -> {
                FilterShare share = FilterShare.count(events.explorer, inside, day, progress);
                return new Reach(share.passing(), share.all(), true);
            });
        }
    }
}
