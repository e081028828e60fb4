package io.toplog.formats.field;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields that a scanner is to find, by name: a fixed few for counting, or all that a record turns out to have. */
public final class WantedFields {

    public static final String ENVELOPE = "envelope.";

    /** With {@link #MAX_NAME_LENGTH}, this bounds the memory that describing a hostile record takes. */
    private static final int MAX_DISCOVERED = 10_000;

    public static final int MAX_NAME_LENGTH = 1024;

    /** The part of a record that a view of the fields is for. */
    private enum RecordPart {
        WHOLE,
        ENVELOPE,
        LINE
    }

    private final Map<String, FieldValues> byName;
    private final @Nullable String timeName;
    private final boolean open;
    private final RecordPart part;
    private final Misfit misfit;
    private final Remarks remarks;
    private final Set<String> consulted;
    private final Set<String> numeric;

    private WantedFields(
            Map<String, FieldValues> byName,
            @Nullable String timeName,
            boolean open,
            RecordPart part,
            @Nullable WantedFields sibling) {
        misfit = sibling == null ? new Misfit() : sibling.misfit;
        remarks = sibling == null ? new Remarks() : sibling.remarks;
        consulted = sibling == null ? new HashSet<>() : sibling.consulted;
        numeric = sibling == null ? new HashSet<>() : sibling.numeric;
        this.byName = byName;
        this.timeName = timeName;
        this.open = open;
        this.part = part;
    }

    /** Only those that are asked for with {@link #want}, and the time if it has a name. */
    public static WantedFields chosen(@Nullable String timeName) {
        WantedFields fields = new WantedFields(new LinkedHashMap<>(), timeName, false, RecordPart.WHOLE, null);
        if (timeName != null) {
            fields.want(timeName);
        }
        return fields;
    }

    public static WantedFields all(String timeName) {
        return new WantedFields(new LinkedHashMap<>(), timeName, true, RecordPart.WHOLE, null);
    }

    /** The fields named {@code envelope.<name>}, under {@code <name>}. */
    public WantedFields ofEnvelope() {
        return new WantedFields(byName, null, open, RecordPart.ENVELOPE, this);
    }

    /** The fields that are not the envelope's. */
    public WantedFields ofLine() {
        return new WantedFields(
                byName,
                timeName == null || timeName.startsWith(ENVELOPE) ? null : timeName,
                open,
                RecordPart.LINE,
                this);
    }

    /** The same names with values of their own, for a line inside the record. */
    public WantedFields copy() {
        WantedFields copy = new WantedFields(new LinkedHashMap<>(), timeName, open, RecordPart.WHOLE, null);
        known().keySet().forEach(copy::want);
        return copy;
    }

    /** These fields and one more, which only the scanner that gets them knows of. */
    public WantedFields with(String name) {
        WantedFields more = new WantedFields(new LinkedHashMap<>(byName), timeName, open, part, this);
        more.want(name);
        return more;
    }

    public Remarks remarks() {
        return remarks;
    }

    /** The names in a JSON record that its scanners look at. They add to it as they are made. */
    public Set<String> consulted() {
        return consulted;
    }

    /** The names that the job reckons with. They are added before any scanner is made. */
    public Set<String> numeric() {
        return numeric;
    }

    /** Whether these are the fields of a record itself, not of a line that it carries. */
    public boolean isOutermost() {
        return part != RecordPart.LINE;
    }

    /** Where the scanners of these fields say what stopped them. */
    public Misfit misfit() {
        return misfit;
    }

    /** Whether every field is wanted, also those that are not {@link #known} yet. */
    public boolean isOpen() {
        return open;
    }

    public FieldValues want(String name) {
        return byName.computeIfAbsent(fullName(name), FieldValues::named);
    }

    /** The field, which is {@link FieldValues#UNWANTED} when nobody reads it. */
    public FieldValues get(String name) {
        if (part == RecordPart.LINE && name.startsWith(ENVELOPE)) {
            return FieldValues.UNWANTED;
        }
        return open && byName.size() < MAX_DISCOVERED
                ? want(name)
                : byName.getOrDefault(fullName(name), FieldValues.UNWANTED);
    }

    /** The name under which a text format reports the time of its line; absent when it is not wanted. */
    @Nullable
    public String timeName() {
        return timeName;
    }

    public FieldValues time() {
        return timeName == null ? FieldValues.UNWANTED : get(timeName);
    }

    public Map<String, FieldValues> known() {
        Map<String, FieldValues> known = new LinkedHashMap<>();
        byName.forEach((name, field) -> {
            if (part == RecordPart.WHOLE || name.startsWith(ENVELOPE) == (part == RecordPart.ENVELOPE)) {
                known.put(part == RecordPart.ENVELOPE ? name.substring(ENVELOPE.length()) : name, field);
            }
        });
        return known;
    }

    private String fullName(String name) {
        return part == RecordPart.ENVELOPE ? ENVELOPE + name : name;
    }
}
