package io.toplog.formats;

import io.toplog.formats.detect.HeaderTracker;
import io.toplog.formats.text.Columns;
import io.toplog.formats.unpack.Unpacked;
import io.toplog.formats.unpack.ValueRecords;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Kafka value or a file's line that is opened to be shown, and not counted. It answers one question. */
final class ShownValue {
    private final OriginFormat format;
    private final boolean isFile;
    private final ValueRecords records;

    ShownValue(OriginFormat format, byte[] value, boolean isFile) {
        this.format = format;
        this.isFile = isFile;
        records = format.show(value, isFile);
    }

    Map<Integer, byte[]> texts(Set<Integer> parts) {
        Map<Integer, byte[]> texts = new HashMap<>();
        for (int index = 0; index < RecordParser.MAX_PART && texts.size() < parts.size() && records.next(); index++) {
            if (parts.contains(index) && records.record.fault == null) {
                texts.put(index, Arrays.copyOfRange(records.record.bytes, records.record.from, records.record.to));
            }
        }
        return texts;
    }

    /** A file's line is read under its file's header, and a Kafka value under its own. */
    Map<String, List<String>> describe(int wanted, @Nullable Columns fileHeader) {
        Unpacked record = records.record;
        HeaderTracker own = format.newTracker();
        for (int index = 0; index <= wanted && records.next(); index++) {
            if (index == 0) {
                own.restart(!isFile && records.hasMore());
            }
            boolean isRecord = record.fault == null
                    && (records.isDecoded() || own.offer(record.bytes, record.from, record.to) == null);
            if (index == wanted && isRecord) {
                return format.describe(isFile ? fileHeader : own.columns(), record.bytes, record.from, record.to);
            }
        }
        return Map.of();
    }
}
