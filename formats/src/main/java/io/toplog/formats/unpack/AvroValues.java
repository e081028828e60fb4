package io.toplog.formats.unpack;

import io.toplog.config.JobFileException;
import io.toplog.config.settings.AvroSchemas;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.json.JsonPlace;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Kafka values of one Avro datum each. Confluent's framing puts a zero byte and the schema's id before it. */
final class AvroValues {

    private static final int FRAME_BYTES = 5;

    private final AvroDatum datum = new AvroDatum();
    private final @Nullable AvroShape given;
    private final @Nullable SchemaRegistry registry;

    /** Throws a {@link JobFileException} if the job's own schema is none. */
    AvroValues(AvroSchemas schemas, BooleanSupplier waits) {
        registry = schemas instanceof AvroSchemas.Registry server ? new SchemaRegistry(server, waits) : null;
        try {
            given = schemas instanceof AvroSchemas.Given file ? AvroShape.parse(List.of(file.schema())) : null;
        } catch (IllegalArgumentException e) {
            throw new JobFileException("format.schema: it is no Avro schema: " + e.getMessage());
        }
    }

    /** Ids are small, so the framing begins with a few zeros, and not with as many as a file that was emptied leaves. */
    static boolean looksFramed(byte[] bytes, int from, int to) {
        int zeros = ByteSearch.skip(bytes, from, to, 0) - from;
        return to - from > FRAME_BYTES && zeros >= 2 && zeros < FRAME_BYTES;
    }

    void read(byte[] bytes, int from, int to, JsonPlace root, Unpacked record) {
        boolean framed = to - from >= FRAME_BYTES && bytes[from] == 0;
        if (given != null) {
            // Only reading it tells a frame from a datum that begins with a zero.
            boolean fitsBare = datum.read(given, bytes, from, to, framed ? JsonPlace.ELSEWHERE : root);
            boolean fitsFramed =
                    framed && bytes[from + 1] == 0 && datum.read(given, bytes, from + FRAME_BYTES, to, root);
            if (fitsBare && fitsFramed) {
                record.fail(Rejection.AMBIGUOUS, "it fits the schema both with Confluent's framing and without");
            } else {
                conclude(fitsFramed || (fitsBare && (!framed || datum.read(given, bytes, from, to, root))), record);
            }
        } else if (!framed) {
            record.fail(
                    Rejection.BAD_ENCODING,
                    "it lacks Confluent's framing\nfor Avro without it, give the schema's file as format.schema");
        } else {
            int id = Integer.reverseBytes((int) ByteSearch.read(bytes, from + 1));
            SchemaRegistry.Answer answer = Objects.requireNonNull(registry).schema(id);
            if (answer.shape() == null) {
                record.fail(Rejection.UNKNOWN_SCHEMA, answer.lack());
            } else {
                conclude(datum.read(answer.shape(), bytes, from + FRAME_BYTES, to, root), record);
            }
        }
    }

    private void conclude(boolean fits, Unpacked record) {
        if (fits) {
            record.set(datum.text);
        } else {
            record.fail(Rejection.BAD_ENCODING, "it is damaged, or was written with another schema");
        }
    }
}
