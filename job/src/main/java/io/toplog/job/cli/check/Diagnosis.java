package io.toplog.job.cli.check;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.config.text.NearestWord;
import io.toplog.core.StopException;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.NumberTally;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Rejections;
import io.toplog.job.threads.Intake;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a mistake from an empty answer: a wrong format or field must not print lists of nothing, nor empty a store. */
public final class Diagnosis {
    private static final int FIELDS_SHOWN = 60;

    private final Plan plan;
    private final Intake intake;
    private final List<String> absent;

    public Diagnosis(Plan plan, Intake intake) {
        this.plan = plan;
        this.intake = intake;
        absent = plan.layout().names().stream()
                .filter(name -> !intake.fields().contains(name))
                .toList();
    }

    /**
     * Fails if the results would mislead, and else returns what their reader should know.
     *
     * @param reasons for which records were rejected
     */
    public List<String> notices(Collection<String> reasons) {
        if (!intake.anyEvent()) {
            if (!reasons.isEmpty() && reasons.stream().noneMatch(Rejections::isFault)) {
                return List.of("no line matches a regexp of the format");
            }
            if (reasons.isEmpty()) {
                return List.of(
                        plan.bounds() != null && plan.bounds().readUntil() < Long.MAX_VALUE
                                ? "there are no records of this time"
                                : "the input is empty");
            }
            throw StopException.of(
                    "nothing was counted: every record was rejected" + timeHint(reasons) + fieldsThere());
        }
        String lacking = absent.stream().map(this::describe).collect(Collectors.joining(", "));
        boolean weightless = plan.job().lists().stream()
                .anyMatch(list -> list.top() instanceof Aggregation.TopK topk
                        && topk.weight() != null
                        && absent.contains(topk.weight()));
        if (weightless || (!intake.anyCounted() && !absent.isEmpty())) {
            throw StopException.of((weightless ? "nothing to rank by" : "nothing was counted")
                    + ": no event has the field " + lacking + fieldsThere());
        }
        List<NumberTally> flawed = NumberTally.flawed(intake.numbers());
        for (NumberTally tally : flawed) {
            if (!tally.anyNumber()
                    && (!intake.anyCounted()
                            || plan.job().lists().stream().anyMatch(list -> isRankedBy(list.top(), tally.field())))) {
                throw StopException.of((intake.anyCounted() ? "nothing to rank by: " : "nothing was counted: ")
                        + tally.notice()
                        + (tally.field().matches("(?i)ts|.*(time|date|stamp)")
                                ? "; hits are sorted by their time with @timestamp"
                                : ""));
            }
        }
        if (intake.anyCounted()) {
            return Stream.concat(
                            absent.stream()
                                    .map(name -> "no event has the field " + describe(name) + ", " + readers(name)),
                            flawed.stream().map(NumberTally::notice))
                    .toList();
        }
        if (reasons.contains(Rejections.UNVOUCHED)) {
            return List.of("no event has an address that the job file vouches for");
        }
        if (reasons.stream().anyMatch(reason -> reason.startsWith("bad_weight:"))) {
            throw StopException.of("nothing was counted: no event has a weight that is a number from 0 up");
        }
        return Stream.concat(
                        Stream.of(
                                intake.inRange() > 0
                                        ? "no event with a key passed the filter"
                                        : "no event is of the time that --from and --to name"),
                        flawed.stream().map(NumberTally::notice))
                .toList();
    }

    private static boolean isRankedBy(Aggregation aggregation, String field) {
        if (aggregation instanceof Aggregation.TopK topk) {
            Aggregation ranking =
                    topk.order() == null ? null : topk.aggs().get(topk.order().aggregation());
            return (ranking instanceof Aggregation.Metric metric
                            && metric.field().equals(field))
                    || (ranking instanceof Aggregation.Percentiles percentiles
                            && percentiles.field().equals(field))
                    || topk.aggs().values().stream().anyMatch(inner -> isRankedBy(inner, field));
        }
        return aggregation instanceof Aggregation.TopHits hits
                && hits.sort() != null
                && hits.sort().field().equals(field);
    }

    private String describe(String name) {
        DerivedField derived = plan.job().fields().get(name);
        if (derived != null) {
            return name + " (made from " + describe(derived.field()) + ")";
        }
        return intake.fields().contains(name) ? name : name + suggestion(name, intake.fields());
    }

    /** The nearest of the fields that there are, in brackets, or nothing. */
    public static String suggestion(String name, Collection<String> fields) {
        return NearestWord.close(name, new TreeSet<>(fields))
                .map(near -> " (did you mean '" + near + "'?)")
                .orElse("");
    }

    private String readers(String name) {
        List<String> lists = plan.job().lists().stream()
                .filter(list -> FieldLayout.of(List.of(list)).names().contains(name))
                .map(ListSpec::name)
                .toList();
        return lists.size() == 1
                ? "which the list " + lists.get(0) + " names"
                : "which the lists " + String.join(", ", lists) + " name";
    }

    private String timeHint(Collection<String> reasons) {
        return reasons.contains("missing_time")
                ? " (windows, --from and --to need a time, and the records have none in "
                        + plan.job().time().field() + "; --time-field names another field)"
                : "";
    }

    private String fieldsThere() {
        List<String> names =
                new TreeSet<>(intake.fields()).stream().limit(FIELDS_SHOWN).toList();
        return names.isEmpty() ? "" : "; the first records have the fields " + String.join(", ", names);
    }
}
