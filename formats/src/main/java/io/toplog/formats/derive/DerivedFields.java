package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.Job;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.core.event.FieldLayout;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RequestLine;
import io.toplog.formats.field.WantedFields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the field behind a name, and works out those that are derived. A derived field hides a record's field of the
 * same name, except from itself and from the derived fields before it.
 */
public final class DerivedFields {

    private record DerivationStep(
            FieldValues source, Derivation derivation, FieldValues target, FieldValues fallback) {}

    private final Map<String, DerivedField> definitions;
    private final Map<String, String> renames;
    private final Map<String, FieldValues> renamed = new LinkedHashMap<>();
    private final List<String> order;
    private final WantedFields scanned;
    private final Map<String, FieldValues> targets = new LinkedHashMap<>();

    /** Each comes after those that it reads. */
    private final List<DerivationStep> steps = new ArrayList<>();

    public DerivedFields(Map<String, DerivedField> definitions, Map<String, String> renames, WantedFields scanned) {
        this.renames = renames;
        this.definitions = definitions;
        this.order = List.copyOf(definitions.keySet());
        this.scanned = scanned;
    }

    /**
     * The job's derived fields, without those that take a database or a set of rules to load and that nothing reads:
     * no list, no {@code _source} and no other field.
     */
    public static Map<String, DerivedField> inUse(Job job) {
        Set<String> read = new HashSet<>(FieldLayout.of(job.lists()).names());
        List<String> shown =
                job.lists().stream().flatMap(list -> shownBy(list.top())).toList();
        List<Map.Entry<String, DerivedField>> all = List.copyOf(job.fields().entrySet());
        Map<String, DerivedField> used = new LinkedHashMap<>(job.fields());
        for (int index = all.size() - 1; index >= 0; index--) {
            String name = all.get(index).getKey();
            DerivedField field = all.get(index).getValue();
            if ((field instanceof DerivedField.Geoip
                            || field instanceof DerivedField.UserAgent
                            || field instanceof DerivedField.Bot)
                    && !read.contains(name)
                    && shown.stream().noneMatch(wanted -> (name + ".").startsWith(wanted + "."))) {
                used.remove(name);
                continue;
            }
            read.addAll(field.inputs());
        }
        return used;
    }

    /** The values that a field which is made from one other has for a value of that. It belongs to one thread. */
    public static Function<String, List<String>> valuesOf(DerivedField definition) {
        Derivation derivation = Derivation.of(definition, input -> FieldValues.UNWANTED);
        FieldValues target = FieldValues.scratch();
        return value -> {
            byte[] bytes = value.getBytes(UTF_8);
            target.startRecord();
            derivation.derive(bytes, 0, bytes.length, target);
            return target.texts();
        };
    }

    private static Stream<String> shownBy(Aggregation aggregation) {
        if (aggregation instanceof Aggregation.TopK topk) {
            return topk.aggs().values().stream().flatMap(DerivedFields::shownBy);
        }
        return aggregation instanceof Aggregation.TopHits hits ? hits.source().stream() : Stream.empty();
    }

    /** The field of this name. It and all that it is made from are wanted from now on. */
    public FieldValues want(String name) {
        return want(name, order.size());
    }

    private FieldValues want(String name, int visible) {
        DerivedField definition = definitions.get(name);
        int index = order.indexOf(name);
        if (definition == null || index >= visible) {
            return wantOfRecord(name);
        }
        FieldValues target = targets.get(name);
        if (target == null) {
            target = FieldValues.named(definition instanceof DerivedField.Ip ? "ip" : "");
            FieldValues source = want(definition.field(), index);
            steps.add(new DerivationStep(
                    source, Derivation.of(definition, input -> want(input, index)), target, FieldValues.UNWANTED));
            targets.put(name, target);
        }
        return target;
    }

    /** A name from {@code format.fields} stands for its source, or else for what the record has under that name. */
    private FieldValues wantOfRecord(String name) {
        boolean ofUrl = name.equals("path") && !renames.containsKey(name);
        String source = renames.get(ofUrl ? "url" : name);
        if (source == null) {
            return scanned.want(name);
        }
        return renamed.computeIfAbsent(name, unused -> {
            FieldValues target = FieldValues.named(name);
            Derivation copy = ofUrl
                    ? (bytes, from, to, field) -> RequestLine.addPath(field, bytes, from, to, Escapes.NONE)
                    : (bytes, from, to, field) -> field.add(bytes, from, to);
            steps.add(new DerivationStep(scanned.want(source), copy, target, scanned.want(name)));
            return target;
        });
    }

    /** The renamed and derived fields that are wanted, by name. */
    public Map<String, FieldValues> known() {
        Map<String, FieldValues> known = new LinkedHashMap<>(renamed);
        known.putAll(targets);
        return known;
    }

    public void derive() {
        for (int index = 0; index < steps.size(); index++) {
            DerivationStep step = steps.get(index);
            FieldValues source = step.source().count() > 0 ? step.source() : step.fallback();
            step.target().startRecord();
            for (int value = 0; value < source.count(); value++) {
                step.derivation().derive(source.bytes(), source.start(value), source.end(value), step.target());
            }
        }
    }
}
