package io.toplog.formats.unpack;

import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.detect.RecordSplitter;
import io.toplog.formats.detect.Scanners;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.json.JsonPlace;
import io.toplog.formats.text.LinePrefix;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Walks the records of one Kafka value or line after another, in one format. It belongs to one thread. */
public final class ValueRecords {

    public static final String BINARY =
            "it is binary, and not text\nfor Avro, set format.type to avro, with format.schema_registry or format.schema; of protobuf, only OTLP's logs are read";

    private static final String OTLP_NAME = "\"resourceLogs\"";

    /** The record that {@link #next} has moved to. */
    public final Unpacked record = new Unpacked();

    private final FormatSettings format;
    private final boolean readsJson;
    private final boolean readsBatches;
    private final boolean readsOtlp;
    private final RecordSplitter splitter = new RecordSplitter();
    private final @Nullable AvroValues avro;
    private final JsonBatch objects;
    private final JsonBatch inner = new JsonBatch(null);
    private final LinePrefix prefix = new LinePrefix(WantedFields.chosen(null), false);
    private final JsonCursor otlpJson = new JsonCursor();

    /** Made for the first value that needs them, as their libraries take time to load. */
    private @Nullable OtlpLogs otlp;

    private @Nullable OtlpCursor protobuf;

    private Projection projection = new Projection(JsonPlace.EVERYWHERE, true, Set.of());
    private @Nullable Batch batch;

    /** The value is one record or one fault, which has not been moved to yet. */
    private boolean isSingle;

    private boolean splits;

    /** {@code waits} tells whether a schema registry that is down is waited for without end. */
    public ValueRecords(FormatSettings format, BooleanSupplier waits) {
        this.format = format;
        readsJson = Scanners.readsJson(format);
        readsBatches = readsJson && (format.envelope() != null || format.pattern() == null);
        readsOtlp = readsBatches && format.records() == null;
        avro = format.avro() == null ? null : new AvroValues(format.avro(), waits);
        objects = new JsonBatch(format.records());
    }

    /** Whether a value of text may be read without being opened here, if it turns out to be one record. */
    public boolean mayBePlain() {
        return format.type() == format.textType() && format.records() == null;
    }

    /** The value {@code isLine} if it is a line of a file, which has no line break and is not binary. */
    public void start(byte[] value, int from, int to, boolean isLine, Projection wanted) {
        projection = wanted;
        batch = null;
        splits = false;
        isSingle = false;
        record.set(value, from, to);
        if (avro != null) {
            startAvro(avro, isLine);
        } else if (readsOtlp && startOtlp(value, from, to, isLine)) {
            batch = otlp;
        } else if (!isLine && AvroValues.looksFramed(value, from, to)) {
            isSingle = true;
            record.fail(Rejection.BAD_ENCODING, BINARY);
        } else {
            splits = true;
            splitter.start(value, from, to, isLine, readsJson);
        }
    }

    private void startAvro(AvroValues values, boolean isLine) {
        isSingle = true;
        if (isLine) {
            record.fail(Rejection.BAD_ENCODING, "Avro is read from Kafka's values, and not from files");
            return;
        }
        values.read(
                record.bytes,
                record.from,
                record.to,
                format.records() == null ? projection.root() : JsonPlace.EVERYWHERE,
                record);
        if (record.fault == null && format.records() != null) {
            isSingle = !openObject();
        }
    }

    /** A text may begin with a line break too, but is then no batch with a record in it. */
    private boolean startOtlp(byte[] value, int from, int to, boolean isLine) {
        if (!isLine
                && to - from > 2
                && value[from] == '\n'
                && (value[from + 1] < 0 || value[from + 2] == '\n' || value[from + 2] == 0x12)) {
            if (protobuf == null) {
                protobuf = new ProtobufCursor();
            }
            return logs().open(protobuf, value, from, to, projection)
                    || logs().hasRecords()
                    || format.type() == FormatSettings.Type.OTLP
                    || isBinary(value, from, to);
        }
        // Most values of OTLP's JSON are one batch, and need no splitting.
        return isOtlpJson(value, from, to)
                && logs().open(otlpJson, value, from, to, projection)
                && ByteSearch.skipSpace(value, otlpJson.position(), to) == to;
    }

    private static boolean isOtlpJson(byte[] bytes, int from, int to) {
        return from < to
                && bytes[from] == '{'
                && ByteSearch.startsWith(bytes, ByteSearch.skipSpace(bytes, from + 1, to), to, OTLP_NAME);
    }

    private OtlpLogs logs() {
        if (otlp == null) {
            otlp = new OtlpLogs();
        }
        return otlp;
    }

    /** Whether it has a control character that no log has, near its start. */
    public static boolean isBinary(byte[] bytes, int from, int to) {
        for (int at = ByteSearch.skip(bytes, from, to, 0), end = Math.min(to, at + 64); at < end; at++) {
            if (bytes[at] >= 0 && bytes[at] < ' ' && (bytes[at] < '\t' || bytes[at] > '\r') && bytes[at] != 0x1b) {
                return true;
            }
        }
        return false;
    }

    /** Whether the value is anything but lines, of which one may be a header. */
    public boolean isDecoded() {
        return !splits || batch != null;
    }

    /** Whether anything may come after the current record. */
    public boolean hasMore() {
        return isSingle || (batch != null && batch.hasMore()) || (splits && splitter.hasMore());
    }

    /** Moves to the next record, if there is one. */
    public boolean next() {
        if (isSingle) {
            isSingle = false;
            refuseInnerBatch();
            return true;
        }
        while (batch == null || !batch.hasMore()) {
            if (!splits || !splitter.next()) {
                return false;
            }
            batch = null;
            record.set(splitter.bytes(), splitter.from(), splitter.to());
            if (!openObject()) {
                return true;
            }
        }
        batch.next(record);
        refuseInnerBatch();
        return true;
    }

    private void refuseInnerBatch() {
        if (record.fault == null && record.bytes[record.from] == '{' && inner.isInside(record, projection)) {
            record.fail(Rejection.MISSING_RECORDS, "it holds a further batch, which is not opened");
        }
    }

    /** Returns whether the current record is a batch. If it is none and should be, it gets a fault. */
    private boolean openObject() {
        byte[] bytes = record.bytes;
        int from = readsBatches && bytes[record.from] != '{' ? prefix.end(bytes, record.from, record.to) : record.from;
        boolean isObject = readsBatches && ByteSearch.peek(bytes, from, record.to) == '{';
        if (readsOtlp && isOtlpJson(bytes, from, record.to)) {
            logs().open(otlpJson, bytes, from, record.to, projection);
            batch = otlp;
        } else if (format.type() == FormatSettings.Type.OTLP) {
            record.fail(
                    Rejection.WRONG_FORMAT,
                    "it is not OTLP's logs, as protobuf or JSON\nleave the format's type out to have it recognised");
        } else if (isObject && objects.open(bytes, from, record.to, projection)) {
            batch = objects;
        } else if (format.records() != null) {
            record.fail(Rejection.MISSING_RECORDS, "it has no array in the field that format.records names");
        }
        return batch != null;
    }
}
