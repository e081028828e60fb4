package io.toplog.history.explore;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Summary;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.Blame;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.Period;
import io.toplog.history.question.Narrowing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the events of two periods by each of their fields, for a {@link CauseSearch}. */
final class FieldSurveys {
    /** The events that pass some filter: all together, and by the values of each field. */
    record Survey(Comparison all, List<Comparison> fields) {}

    /** The value of an event that lacks a field, as a flood may be known by sending no user agent. No stranger can send it. */
    static final String ABSENT = UUID.randomUUID().toString();

    private static final String SHOWN_AS_ABSENT = "(missing)";

    private static final int CANDIDATES = 1_000;

    /** A cause has at least one in 210 of its period's events, so this many miss its field less than once in a million times. */
    private static final int SAMPLED_EVENTS = 3_000;

    private final Narrowing asked;
    private final TwoPeriods periods;
    /** One for each field, and one of networks for each field of addresses. */
    final List<ListSpec> lists = new ArrayList<>();

    FieldSurveys(
            Explorer explorer,
            Narrowing asked,
            List<String> searched,
            Interval time,
            EarlierTime earlier,
            long now,
            ReadProgress progress)
            throws InterruptedException {
        this.asked = asked;
        List<String> fields = searched.stream()
                .sorted(Comparator.comparingInt(field ->
                        OpenFields.USUAL.contains(field) ? OpenFields.USUAL.indexOf(field) : OpenFields.USUAL.size()))
                .toList();
        for (String field : fields) {
            if (explorer.job.isAddress(field)) {
                lists.add(list(List.of(field), null, 0.01));
            }
            lists.add(list(List.of(field), null, null));
        }
        Scan scan = new Scan(
                explorer,
                asked,
                new LinkedHashSet<>(fields),
                TwoPeriods.both(time, earlier),
                now,
                progress,
                UnaryOperator.identity());
        periods = new TwoPeriods(scan, time, earlier);
    }

    /** Some values of some fields, and the filter that selects their events. */
    record Conjunction(List<String> fields, Key values, Filter filter, List<String> networkFields) {}

    EventSource source() {
        return periods.scan.source();
    }

    /** Fields that events of the later period have, and that have not been searched. */
    List<String> furtherFields(Survey whole) throws InterruptedException {
        Set<String> found = periods.scan.fieldsOf(
                periods.now,
                SAMPLED_EVENTS / Math.max(1.0, whole.all.now().total().doubleValue()));
        Set<String> searched = Set.copyOf(FieldLayout.of(lists).names());
        return periods.scan
                .explorer
                .open
                .others(found.stream().filter(field -> !searched.contains(field)))
                .toList();
    }

    /** Causes may share events, so each is counted by itself: its numbers are those that its filter gives. */
    List<Blame> measure(List<Conjunction> causes, Survey whole) throws InterruptedException {
        List<TwoPeriods.Counts> counts = periods.count(causes.stream()
                .map(cause -> list(List.of(), cause.filter, null))
                .toList());
        List<Blame> blamed = new ArrayList<>();
        for (Conjunction cause : causes) {
            TwoPeriods.Counts own = counts.get(blamed.size());
            String absent = cause.values.parts().contains(SHOWN_AS_ABSENT) ? ABSENT : SHOWN_AS_ABSENT;
            Key shown = new Key(cause.values.parts().stream()
                    .map(value -> value.equals(ABSENT) ? absent : value)
                    .toList());
            Comparison comparison = periods.compare(
                    list(cause.fields, null, null, absent),
                    alone(shown, own.now(), whole.all.now()),
                    alone(shown, own.before(), whole.all.before()));
            blamed.add(
                    Blame.of(comparison, comparison.of(List.of(shown)).get(0)).withNetworkFields(cause.networkFields));
        }
        return blamed;
    }

    private static Summary alone(Key key, ListCount count, Period all) {
        Counter counter = new Counter(RowShape.PLAIN, 1, new Selector());
        byte[] bytes = key.bytes();
        counter.update(bytes, 0, bytes.length, count.counter().summary().total());
        return among(counter.summary(), all);
    }

    /** Shares are of all events, also of those that lack the field or have it twice. */
    private static Summary among(Summary field, Period all) {
        return new Summary(field.rows(), all.counts().total(), field.floor(), 0);
    }

    Survey survey(@Nullable Filter filter, List<ListSpec> fields) throws InterruptedException {
        ListSpec events = list(List.of(), filter, null);
        List<ListSpec> counted = Stream.concat(Stream.of(events), fields.stream())
                .map(list -> list.counting(filter, list.top()))
                .toList();
        List<TwoPeriods.Counts> counts = periods.count(counted);
        Comparison all = periods.compare(
                list(List.of(CauseSearch.EVENTS), null, null),
                counts.get(0).now().counter().summary(),
                counts.get(0).before().counter().summary());
        List<Comparison> byField = new ArrayList<>();
        for (ListSpec list : fields) {
            Comparison own = periods.compare(list, counts.get(byField.size() + 1), CANDIDATES, List.of());
            byField.add(periods.compare(
                    list,
                    among(own.now().counts(), all.now()),
                    among(own.before().counts(), all.before())));
        }
        return new Survey(all, byField);
    }

    private ListSpec list(List<String> fields, @Nullable Filter filter, @Nullable Double minShare) {
        return list(fields, filter, minShare, ABSENT);
    }

    private ListSpec list(List<String> fields, @Nullable Filter filter, @Nullable Double minShare, String absent) {
        ListSpec any = asked.job().lists().get(0);
        return new ListSpec(
                CauseSearch.EVENTS,
                filter,
                new Aggregation.TopK(
                        fields,
                        1,
                        null,
                        Accuracy.AUTO,
                        null,
                        minShare == null ? absent : null,
                        Map.of(),
                        0,
                        null,
                        minShare),
                any.windows(),
                any.definition(),
                any.meaning());
    }
}
