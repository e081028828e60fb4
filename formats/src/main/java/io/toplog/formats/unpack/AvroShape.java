package io.toplog.formats.unpack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.json.JsonPlace;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** An Avro schema, with its names ready to be looked up and written. It may lead back to itself. */
final class AvroShape {

    private static final AvroShape[] NO_PARTS = {};

    private static final byte[] TIME = TimeSettings.DEFAULT_FIELD.getBytes(UTF_8);

    final Schema.Type type;
    final @Nullable LogicalType logical;

    /** Of a {@code fixed}. */
    final int size;

    /** A record's fields, a union's branches, or the one kind of an array's or a map's values. */
    AvroShape[] parts = NO_PARTS;

    /** A record's fields, or an enum's symbols. */
    final byte[][] names;

    final byte[][] keys;

    /** The field that has a record's time, unless the job names one, as no name in Avro has an at sign; or -1. */
    final int time;

    private @Nullable JsonPlace lastPlace;
    private JsonPlace[] places = {};

    private AvroShape(Schema schema) {
        type = schema.getType();
        logical = schema.getLogicalType();
        size = type == Schema.Type.FIXED ? schema.getFixedSize() : 0;
        List<String> texts = switch (type) {
            case RECORD -> schema.getFields().stream().map(Schema.Field::name).toList();
            case ENUM -> schema.getEnumSymbols();
            default -> List.of();
        };
        names = texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        keys = texts.stream().map(RecordText::key).toArray(byte[][]::new);
        time = type == Schema.Type.RECORD
                ? Stream.of("timestamp", "time", "ts")
                        .mapToInt(texts::indexOf)
                        .filter(index -> index >= 0)
                        .findFirst()
                        .orElse(-1)
                : -1;
    }

    /** Where a record's fields lead from this place, and behind them its time. The last answer is kept, for the one thread that has the shape. */
    @SuppressWarnings("ReferenceEquality") // places are unique
    JsonPlace[] placesUnder(JsonPlace place) {
        if (place != lastPlace) {
            lastPlace = place;
            places = Stream.concat(Stream.of(names), Stream.<byte[]>of(TIME))
                    .map(place::child)
                    .toArray(JsonPlace[]::new);
        }
        return places;
    }

    /** Takes the schemas that the last refers to before it. Throws an {@link IllegalArgumentException} for any that is none. */
    static AvroShape parse(List<String> schemas) {
        try {
            Schema.Parser parser =
                    new Schema.Parser(org.apache.avro.NameValidator.NO_VALIDATION).setValidateDefaults(false);
            List<Schema> parsed = schemas.stream().map(parser::parse).toList();
            return of(parsed.get(parsed.size() - 1), new IdentityHashMap<>());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
        }
    }

    private static AvroShape of(Schema schema, IdentityHashMap<Schema, AvroShape> known) {
        AvroShape shape = known.get(schema);
        if (shape == null) {
            shape = new AvroShape(schema);
            known.put(schema, shape);
            List<Schema> parts = switch (shape.type) {
                case RECORD ->
                    schema.getFields().stream().map(Schema.Field::schema).toList();
                case UNION -> schema.getTypes();
                case ARRAY -> List.of(schema.getElementType());
                case MAP -> List.of(schema.getValueType());
                default -> List.of();
            };
            shape.parts = parts.stream().map(part -> of(part, known)).toArray(AvroShape[]::new);
        }
        return shape;
    }
}
