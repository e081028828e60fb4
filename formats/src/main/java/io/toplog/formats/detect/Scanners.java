package io.toplog.formats.detect;

import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.TopicFormat;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.named.FlatNames;
import io.toplog.formats.pattern.LinePattern;
import io.toplog.formats.text.ColumnScanner;
import io.toplog.formats.text.Columns;
import org.jspecify.annotations.Nullable;

/** Builds the scanner of a format. */
public final class Scanners {

    private Scanners() {}

    /** Throws {@link JobFileException} when the format's {@code pattern} cannot be used. */
    public static RecordScanner of(TopicFormat settings, @Nullable Columns header, WantedFields fields) {
        String envelope = settings.format().envelope();
        return envelope == null
                ? ofLine(settings, header, fields)
                : new EnvelopeScanner(
                        envelope,
                        fields.ofEnvelope(),
                        new CarriedText(ofLine(settings, header, fields.ofLine()), fields.ofLine()));
    }

    private static RecordScanner ofLine(TopicFormat settings, @Nullable Columns header, WantedFields fields) {
        FormatSettings format = settings.format();
        if (format.pattern() != null) {
            return new PrefixedScanner(LinePattern.parse(format.pattern()), fields);
        }
        if (!format.regexps().isEmpty()) {
            return new RegexpScanner(format.regexps(), fields);
        }
        AutoScanner lines =
                new AutoScanner(format.textType(), fields, settings.time().zone() != null, 0);
        if (header == null) {
            return lines;
        }
        ColumnScanner rows = new ColumnScanner(
                header,
                switch (header.kind()) {
                    case W3C -> FlatNames.W3C;
                    case ZEEK -> FlatNames.ZEEK;
                    case CSV, GUESSED -> FlatNames.ofAnyWriter(fields);
                },
                fields);
        if (header.kind() != Columns.HeaderType.GUESSED) {
            return rows;
        }
        if (!fields.isOpen()) {
            return lines;
        }
        // Its rows have nothing to count, but a description can show which fields there are.
        return (bytes, from, to) -> {
            Rejection problem = lines.scan(bytes, from, to);
            return problem == Rejection.WRONG_FORMAT ? rows.scan(bytes, from, to) : problem;
        };
    }

    /** Whether records of this format may be JSON objects, which need no line break between them. */
    public static boolean readsJson(FormatSettings format) {
        if (format.envelope() != null) {
            return true;
        }
        return format.pattern() != null
                ? LinePattern.parse(format.pattern()).writesJson()
                : format.regexps().isEmpty()
                        && (format.textType() == FormatSettings.Type.AUTO || format.type() == FormatSettings.Type.JSON);
    }
}
