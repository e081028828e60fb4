package io.toplog.formats.detect;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.field.Converter;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.SharedName;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.json.JsonPlace;
import io.toplog.formats.json.JsonScanner;
import io.toplog.formats.named.JsonDialect;
import io.toplog.formats.text.LinePrefix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * JSON, with the wanted fields that a record lacks taken from a known product's names, or from a line that it carries.
 * The one pass over the record only notes where those are, so a record that has all its fields pays next to nothing.
 */
final class JsonDialectScanner implements RecordScanner {

    /** A way to a shared field, in one dialect. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record DialectPath(JsonDialect dialect, JsonPlace[] markers, JsonPlace[] sources, SharedName shared) {}

    /** A wanted field that some dialects have. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Goal(JsonPlace own, FieldValues target, FieldValues rival, DialectPath[] rules) {}

    /** A field {@code envelope.<name>}, which is the record's own of that name, whatever its line has. */
    private record OwnField(JsonPlace named, JsonPlace own, FieldValues target) {}

    private final WantedFields fields;
    private final JsonScanner json;
    private final Goal[] goals;
    private final @Nullable CarriedLine carried;
    private final FieldValues[] values = {FieldValues.scratch(), FieldValues.scratch()};
    private final OwnField[] ownFields;

    /** The client, where it is read only to tell whether the record is a request's or a shipper's. */
    private final FieldValues unaskedIp;

    /** For a job that reads no field of a request, and would not see that a shipper's record stands for several. */
    private final @Nullable JsonDialectScanner ofRepeated;

    private final Converter converter = new Converter();

    /** Carried lines are read by what {@code lineScanners} makes; without it they are text like any other. */
    JsonDialectScanner(WantedFields asked, @Nullable Function<WantedFields, RecordScanner> lineScanners) {
        this(
                asked,
                lineScanners,
                CarriedLine.OF_REQUEST.stream().anyMatch(name -> asked.get(name).isWanted()));
    }

    private JsonDialectScanner(
            WantedFields asked, @Nullable Function<WantedFields, RecordScanner> lineScanners, boolean looksForClient) {
        boolean lacksIp = lineScanners != null && !asked.get("ip").isWanted();
        boolean needsIp = lacksIp && looksForClient;
        ofRepeated = lacksIp && !looksForClient ? new JsonDialectScanner(asked, lineScanners, true) : null;
        fields = needsIp ? asked.with("ip") : asked;
        unaskedIp = needsIp ? fields.get("ip") : FieldValues.UNWANTED;
        json = new JsonScanner(fields);
        Map<String, List<DialectPath>> rules = new LinkedHashMap<>();
        for (JsonDialect dialect : JsonDialect.ALL) {
            for (SharedName shared : dialect.shared()) {
                String name = shared.name().equals(SharedName.TIME) ? TimeSettings.DEFAULT_FIELD : shared.name();
                if (fields.get(name).isWanted()) {
                    JsonPlace[] markers =
                            dialect.markers().stream().map(json::watch).toArray(JsonPlace[]::new);
                    JsonPlace[] source =
                            shared.sources().stream().map(json::watch).toArray(JsonPlace[]::new);
                    rules.computeIfAbsent(name, unused -> new ArrayList<>())
                            .add(new DialectPath(dialect, markers, source, shared));
                }
            }
        }
        List<Goal> all = new ArrayList<>();
        rules.forEach((name, paths) -> all.add(new Goal(
                json.await(name), fields.get(name), FieldValues.named(name), paths.toArray(DialectPath[]::new))));
        goals = all.toArray(Goal[]::new);
        ownFields = fields.known().keySet().stream()
                .filter(name -> name.startsWith(WantedFields.ENVELOPE))
                .map(name -> new OwnField(
                        json.await(name), json.watch(name.substring(WantedFields.ENVELOPE.length())), fields.get(name)))
                .toArray(OwnField[]::new);
        carried = lineScanners == null ? null : new CarriedLine(json, fields, needsIp, lineScanners);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // each field is one object
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (ofRepeated != null && LinePrefix.mayRepeat(bytes, from, to)) {
            return ofRepeated.scan(bytes, from, to);
        }
        if (unaskedIp.isWanted()) {
            unaskedIp.startRecord();
        }
        Rejection problem = json.scan(bytes, from, to);
        if (json.metAll() || (problem != null && !problem.isDamage())) {
            return problem;
        }
        for (OwnField field : ownFields) {
            if (!json.met(field.named) && json.noted(field.own)) {
                json.read(field.own, bytes, to, field.target);
            }
        }
        for (Goal goal : goals) {
            if (!json.met(goal.own) && !reach(goal, bytes, from, to) && goal.target != unaskedIp) {
                return Rejection.AMBIGUOUS;
            }
        }
        Rejection ofLine = carried == null ? null : carried.fill(bytes, to);
        return ofLine != null ? ofLine : problem;
    }

    /** Returns false if two dialects give different values. */
    @SuppressWarnings("ReferenceEquality") // dialects are constants
    private boolean reach(Goal goal, byte[] bytes, int from, int to) {
        DialectPath taken = null;
        for (DialectPath rule : goal.rules) {
            if (taken != null && rule.dialect.yields()) {
                break;
            }
            if (!json.noted(rule.sources[0]) || !isMarked(rule) || (taken != null && taken.dialect == rule.dialect)) {
                continue;
            }
            FieldValues target = taken == null ? goal.target : goal.rival;
            goal.rival.clear();
            for (int index = 0; index < values.length; index++) {
                values[index].clear();
                if (index < rule.sources.length && json.noted(rule.sources[index])) {
                    json.read(rule.sources[index], bytes, to, values[index]);
                }
            }
            converter.convert(rule.shared.conversion(), values, target);
            if (taken == null) {
                taken = target.count() > 0 ? rule : null;
            } else if (target.count() > 0 && !sameValue(goal.target, target)) {
                if (fields.misfit().isListening()) {
                    fields.misfit()
                            .insist(
                                    from,
                                    "%s may be %s or %s".formatted(rule.shared.name(), title(taken), title(rule)));
                }
                return false;
            }
        }
        return true;
    }

    private static String title(DialectPath rule) {
        return rule.dialect.title() + "'s " + rule.shared.sources().get(0);
    }

    private static boolean sameValue(FieldValues one, FieldValues other) {
        return Arrays.equals(one.bytes(), one.start(0), one.end(0), other.bytes(), other.start(0), other.end(0));
    }

    private boolean isMarked(DialectPath rule) {
        boolean marked = rule.markers.length == 0;
        for (JsonPlace marker : rule.markers) {
            marked |= json.noted(marker);
        }
        return marked;
    }
}
