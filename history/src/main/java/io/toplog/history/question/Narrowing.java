package io.toplog.history.question;

import static java.util.Objects.requireNonNull;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.plan.Rejections;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a question asks beyond a job's stored lists: filters, and lists of its own.
 *
 * @param job the job with those lists, and with the fields that the question derives
 * @param conditions as they were typed
 * @param filter what they mean together; the lists do not have it
 * @param fields those that it names itself
 * @param needsEvents no stored list has the answer
 */
public record Narrowing(
        Job job, List<String> conditions, @Nullable Filter filter, List<String> fields, boolean needsEvents) {

    private static final String OWN_LIST = "field:";
    private static final int MOST_CONDITIONS = 50;
    private static final int MOST_FIELDS = 10;

    /**
     * Reads {@code filter}, {@code field}, {@code weight}, {@code agg}, {@code order} and {@code networks}. Where one list is
     * asked and {@code field} describes it, its name becomes the text {@code list}. An overview gets a list for each.
     */
    public static Narrowing parse(QuestionForm form, NamedTexts texts, Job job) {
        List<String> conditions = texts.all("filter");
        List<String> fields = texts.all("field");
        if (conditions.size() > MOST_CONDITIONS || fields.size() > MOST_FIELDS) {
            throw QuestionException.wrong(
                    "a question may have " + MOST_CONDITIONS + " filters and " + MOST_FIELDS + " fields");
        }
        try {
            Narrowing asked = none(job).and(conditions);
            if (form != QuestionForm.OVERVIEW) {
                return asked.ofOneList(texts, fields);
            }
            for (String field : fields.stream().distinct().toList()) {
                asked = asked.with(OWN_LIST + field, described(List.of(field), null, texts), null);
            }
            return asked;
        } catch (JobFileException e) {
            String message = String.valueOf(e.getMessage());
            throw QuestionException.wrong(
                    texts.asker == Asker.API
                            ? message.replaceFirst("^--", "").replace(", in quotes to keep the shell from it", "")
                            : message);
        }
    }

    /** The job's lists as they are. */
    public static Narrowing none(Job job) {
        return new Narrowing(job, List.of(), null, List.of(), false);
    }

    /** With further conditions. */
    public Narrowing and(List<String> more) {
        if (more.isEmpty()) {
            return this;
        }
        Job read = read(AdHoc.OneList.DEFAULT, more);
        Filter added = read.lists().get(0).filter();
        checkPseudonyms(requireNonNull(added));
        return new Narrowing(
                job.withFields(read.fields()),
                Stream.concat(conditions.stream(), more.stream()).toList(),
                Filter.both(filter, added),
                fieldsWith(FieldLayout.fieldsOf(added)),
                true);
    }

    /** A value is not turned into its pseudonym, for the reason that {@link AskedKey} gives. It would match nothing. */
    private void checkPseudonyms(Filter added) {
        if (added instanceof Filter.Bool bool) {
            Stream.of(bool.must(), bool.mustNot(), bool.should())
                    .flatMap(List::stream)
                    .forEach(this::checkPseudonyms);
        } else if (added instanceof Filter.Terms terms
                && job.fields().get(terms.field()) instanceof DerivedField.Anonymize
                && !terms.values().stream().allMatch(value -> value.matches("[0-9a-f]{20}"))) {
            throw QuestionException.wrong("the field " + terms.field() + " has pseudonyms, and no other values");
        }
    }

    private Narrowing ofOneList(NamedTexts texts, List<String> fields) {
        Optional<String> name = texts.optional("list");
        boolean reshaped = Stream.of("weight", "agg", "order")
                        .anyMatch(option -> !texts.all(option).isEmpty())
                || texts.flag("networks");
        if (name.isPresent() && !fields.isEmpty()) {
            throw QuestionException.wrong("give either a list or " + texts.asker.spell("field"));
        }
        if (name.equals(Optional.of(Rejections.NAME)) && (needsEvents || reshaped)) {
            throw QuestionException.wrong("rejected records have no fields to filter or rank by");
        }
        if (!fields.isEmpty()) {
            Optional<ListSpec> stored = job.lists().stream()
                    .filter(list -> !needsEvents && !reshaped && job.store() != null && countsJust(list, fields))
                    .findFirst();
            texts.with("list", stored.map(ListSpec::name).orElse(OWN_LIST + String.join(",", fields)));
            return stored.isPresent()
                    ? this
                    : with(OWN_LIST + String.join(",", fields), described(fields, null, texts), null);
        }
        for (ListSpec list : job.lists()) {
            if (reshaped && name.equals(Optional.of(list.name()))) {
                Aggregation.TopK topk = QuestionParser.keysOf(list);
                return with(list.name(), described(topk.fields(), topk, texts), list);
            }
        }
        return this;
    }

    private static boolean countsJust(ListSpec list, List<String> fields) {
        return list.filter() == null
                && list.top() instanceof Aggregation.TopK topk
                && topk.fields().equals(fields)
                && topk.weight() == null
                && topk.order() == null
                && topk.missing() == null
                && topk.minDocCount() <= 1
                && !topk.ofNetworks();
    }

    /** What the options do not say is as in {@code base}, apart from its sub-aggregations. */
    private static AdHoc.OneList described(List<String> fields, Aggregation.@Nullable TopK base, NamedTexts texts) {
        boolean networks = texts.flag("networks") || (base != null && base.ofNetworks());
        String order = texts.optional("order").orElse(null);
        if (networks && (fields.size() > 1 || order != null || !texts.all("agg").isEmpty())) {
            throw QuestionException.wrong("a list of networks has one field, and takes neither "
                    + texts.asker.spell("agg") + " nor " + texts.asker.spell("order"));
        }
        return new AdHoc.OneList(
                fields,
                base == null ? null : base.size(),
                List.of(),
                texts.optional("weight").orElse(base == null ? null : base.weight()),
                texts.all("agg"),
                base == null || networks || base.minDocCount() <= 1 ? null : base.minDocCount(),
                null,
                null,
                order,
                networks,
                base == null || base.minShare() == null
                        ? null
                        : BigDecimal.valueOf(base.minShare()).toPlainString());
    }

    /** With one more list, or with this one in place of {@code base}. */
    private Narrowing with(String name, AdHoc.OneList described, @Nullable ListSpec base) {
        Job read = read(described, List.of());
        ListSpec own = read.lists().get(0);
        Aggregation.TopK topk = (Aggregation.TopK) own.top();
        ListSpec list = new ListSpec(
                name,
                base == null ? null : base.filter(),
                base == null ? topk : topk.withMissing(((Aggregation.TopK) base.top()).missing()),
                own.windows(),
                own.definition(),
                own.meaning());
        List<ListSpec> lists = Stream.concat(
                        job.lists().stream().filter(other -> !other.name().equals(name)), Stream.of(list))
                .toList();
        return new Narrowing(
                job.withFields(read.fields()).withLists(lists),
                conditions,
                filter,
                fieldsWith(FieldLayout.of(read.lists()).names()),
                true);
    }

    private List<String> fieldsWith(Collection<String> more) {
        return Stream.concat(fields.stream(), more.stream()).distinct().toList();
    }

    /** The short forms mean what they do in {@code toplog run}. */
    private Job read(AdHoc.OneList list, List<String> conditions) {
        return JobFile.asking(
                job, new AdHoc(list, null, null, null, null, null), new Options(Map.of(), false, true, conditions));
    }
}
