package io.toplog.formats;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.TopicFormat;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.NumberTally;
import io.toplog.formats.derive.DerivedFields;
import io.toplog.formats.detect.HeaderTracker;
import io.toplog.formats.detect.Scanners;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.named.FlatNames;
import io.toplog.formats.text.Columns;
import io.toplog.formats.unpack.Projection;
import io.toplog.formats.unpack.ValueRecords;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the records of some origins are read: the job's way or a topic's own, with a reader for each header met. */
final class OriginFormat {

    /** Headers are written by strangers, so only so many readers are kept. */
    private static final int MAX_HEADERS = 32;

    final TopicFormat settings;
    final boolean readsJson;
    final boolean isCsv;

    private final Map<String, DerivedField> definitions;
    private final Map<String, DerivedField> described;
    private final FieldLayout layout;
    private final List<String> bannedBy;
    private final Set<String> numeric;
    private final EventReader usual;
    private final Map<Columns, EventReader> byHeader = new HashMap<>();
    private final Set<String> wanted = new HashSet<>();
    private final RecordScanner probe;
    private final BooleanSupplier waits;
    private final Projection counted;
    private final Projection whole;
    final ValueRecords records;
    private @Nullable ValueRecords shown;

    OriginFormat(TopicFormat settings, Job job, FieldLayout layout, BooleanSupplier waits) {
        this.waits = waits;
        this.settings = settings;
        definitions = job.fields();
        described = DerivedFields.inUse(job);
        // A database that only a hit's source needs is refused now, too.
        described.keySet().forEach(new DerivedFields(described, Map.of(), WantedFields.chosen(null))::want);
        this.layout = layout;
        bannedBy = BanGuard.addressesOf(job);
        numeric = NumberTally.fieldsOf(job.lists()).stream()
                .map(settings.format()::sourceOf)
                .collect(Collectors.toSet());
        usual = newReader(null);
        records = new ValueRecords(settings.format(), waits);
        counted = Projection.of(usual.consulted());
        whole = counted.shown();
        readsJson = Scanners.readsJson(settings.format());
        isCsv = settings.format().type() == FormatSettings.Type.CSV;
        probe = Scanners.of(settings, null, WantedFields.chosen(null));

        // A parser that only describes records has no layout, and has to find the same header.
        WantedFields read = WantedFields.chosen(null);
        DerivedFields derived =
                new DerivedFields(job.fields(), settings.format().fields(), read);
        layout.names().forEach(derived::want);
        FieldLayout.of(job.lists()).names().forEach(derived::want);
        read.known().keySet().forEach(name -> wanted.add(Columns.fold(name)));
        FlatNames.ofAnyWriter(read).stream()
                .filter(shared -> read.get(shared.name()).isWanted())
                .forEach(shared -> wanted.addAll(shared.sources()));
    }

    Projection projection(boolean isShown) {
        return isShown ? whole : counted;
    }

    /** Opens a value that is to be shown, beside any that is being counted. */
    ValueRecords show(byte[] value, boolean isLine) {
        if (shown == null) {
            shown = new ValueRecords(settings.format(), waits);
        }
        shown.start(value, 0, value.length, isLine, whole);
        return shown;
    }

    HeaderTracker newTracker() {
        return new HeaderTracker(settings.format(), wanted, probe);
    }

    EventReader reader(@Nullable Columns header) {
        if (header == null) {
            return usual;
        }
        if (byHeader.size() > MAX_HEADERS) {
            byHeader.clear();
        }
        return byHeader.computeIfAbsent(header, this::newReader);
    }

    EventReader newReader(@Nullable Columns header) {
        return new EventReader(settings, header, definitions, layout, bannedBy, numeric);
    }

    /** Every field that has a value in the record. This is slow. */
    Map<String, List<String>> describe(@Nullable Columns header, byte[] bytes, int from, int to) {
        WantedFields fields = WantedFields.all(settings.timeName());
        fields.numeric().addAll(numeric);
        DerivedFields derived = new DerivedFields(described, settings.format().fields(), fields);
        settings.format().fields().keySet().forEach(derived::want);
        if (settings.format().fields().containsKey("url")) {
            derived.want("path");
        }
        described.keySet().forEach(derived::want);
        if (Scanners.of(settings, header, fields).scan(bytes, from, to) == Rejection.WRONG_FORMAT) {
            // What was read of such a line means nothing, but its envelope is what it is.
            fields.ofLine().known().values().forEach(FieldValues::startRecord);
        }
        if (fields.remarks().glued > 0
                && definitions.values().stream().anyMatch(DerivedField.Anonymize.class::isInstance)) {
            // What is glued to it has values that could not be masked.
            return Map.of();
        }
        derived.derive();
        Map<String, List<String>> description = new LinkedHashMap<>();
        fields.known().forEach((name, field) -> description.put(name, field.texts()));
        derived.known().forEach((name, field) -> description.put(name, field.texts()));
        description.values().removeIf(List::isEmpty);
        return description;
    }
}
