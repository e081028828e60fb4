package io.toplog.connectors.hits;

import io.toplog.config.Job;
import io.toplog.core.StopException;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import io.toplog.core.key.Pseudonyms;
import io.toplog.formats.RecordParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the records out of a Kafka value or a line that was read back. It belongs to one thread. */
final class FetchedValues {

    private static final Logger LOG = LoggerFactory.getLogger(FetchedValues.class);

    /** Opens a file's text from its first byte. */
    @FunctionalInterface
    interface FileTexts {
        InputStream open(Origin.File file) throws IOException;
    }

    private final RecordParser parser;
    private final List<Map.Entry<String, Pseudonyms>> anonymized;
    private final FileTexts files;

    FetchedValues(Job job, FileTexts files) {
        this.files = files;
        parser = new RecordParser(job, new FieldLayout(List.of(), false));
        anonymized = SourceMask.anonymizedIn(job);
    }

    /** Those of these parts that it has. */
    Map<Integer, FetchedRecord> of(Origin origin, long offset, byte[] value, Set<Integer> parts) {
        Map<Integer, FetchedRecord> records = new HashMap<>();
        try {
            parser.follow(origin);
            parser.texts(value, parts)
                    .forEach((part, text) -> records.put(
                            part, new FetchedRecord(text, anonymized, () -> fields(origin, offset, value, part))));
        } catch (StopException e) {
            LOG.warn("A hit has no source: {}", e.getMessage());
        }
        return records;
    }

    /** A record's fields depend on its topic's format, or on the header above it in its file. */
    private Map<String, List<String>> fields(Origin origin, long offset, byte[] value, int part) {
        try {
            if (origin instanceof Origin.File file) {
                parser.open(file, offset, () -> files.open(file));
            } else {
                parser.follow(origin);
            }
            return parser.describe(value, part);
        } catch (IOException | StopException e) {
            LOG.warn("A hit has no fields, as its file could not be read again: {}", e.getMessage());
            return Map.of();
        }
    }
}
