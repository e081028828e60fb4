package io.toplog.formats.unpack;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.json.JsonPlace;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Writes what matters of an Avro datum as JSON, and passes over the rest. No length in it is believed unchecked. */
final class AvroDatum {

    private static final int DEEPEST = 128;
    private static final int LONGEST_DECIMAL = 64;

    /** Values such as null take no bytes, so a few bytes can claim any number of them. */
    private static final int MOST_VALUES = 1 << 21;

    private static final int LONGEST_TEXT = 16 << 20;

    /** Thrown whenever a reading is tried and does not fit, so it is made once. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final IOException MISFIT = new IOException("not of this schema");

    private static final byte[] TIME_KEY = RecordText.key(TimeSettings.DEFAULT_FIELD);

    final RecordText text = new RecordText();

    /** The library's decoder would allocate for each value, and copy each text. */
    private byte[] source = {};

    private int at;
    private int end;
    private int values;

    /** Returns whether the bytes are exactly one datum of the shape. */
    boolean read(AvroShape shape, byte[] bytes, int from, int to, JsonPlace root) {
        if (source != bytes) {
            source = bytes;
        }
        at = from;
        end = to;
        values = 0;
        text.length = 0;
        try {
            read(shape, root, 0);
            return at == end;
        } catch (IOException | DateTimeException misfit) {
            return false;
        }
    }

    private static void require(boolean sound) throws IOException {
        if (!sound) {
            throw MISFIT;
        }
    }

    private void read(AvroShape shape, JsonPlace place, int depth) throws IOException {
        switch (shape.type) {
            case STRING, BYTES -> readBytes(shape, readBelow(Integer.MAX_VALUE), place);
            case FIXED -> readBytes(shape, shape.size, place);
            case INT, LONG -> {
                long number = readLong();
                if (place.matters()) {
                    writeWhole(shape, number);
                }
            }
            case UNION -> read(shape.parts[readBelow(shape.parts.length)], place, depth);
            case RECORD -> readRecord(shape, place, depth + 1);
            case ARRAY, MAP -> readBlocks(shape, place, depth + 1);
            default -> readOther(shape, place.matters());
        }
    }

    /** Seven bits a byte, the lowest first, and the sign in the last bit. */
    private long readLong() throws IOException {
        long bits = 0;
        for (int shift = 0; ; shift += 7) {
            require(at < end && shift < Long.SIZE);
            byte next = source[at++];
            bits |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
    }

    /** Returns where they start. */
    private int pass(int bytes) throws IOException {
        require(bytes <= end - at);
        at += bytes;
        return at - bytes;
    }

    private int readBelow(int limit) throws IOException {
        long number = readLong();
        require(number >= 0 && number < limit);
        return (int) number;
    }

    private void readOther(AvroShape shape, boolean matters) throws IOException {
        int start = text.length;
        switch (shape.type) {
            case ENUM -> {
                byte[] symbol = shape.names[readBelow(shape.names.length)];
                text.addString(symbol, 0, matters ? symbol.length : 0);
            }
            case BOOLEAN -> text.add(source[pass(1)] == 1 ? "true" : "false");
            case DOUBLE -> {
                int from = pass(Double.BYTES);
                if (matters) {
                    text.addNumber(Double.longBitsToDouble(ByteSearch.read(source, from)));
                }
            }
            case FLOAT -> {
                float number = Float.intBitsToFloat((int) ByteSearch.read(source, pass(Float.BYTES)));
                text.addNumber(matters ? Double.parseDouble(NumberOutput.toString(number, true)) : 0);
            }
            default -> text.add("null");
        }
        text.length = matters ? text.length : start;
    }

    private void readRecord(AvroShape shape, JsonPlace place, int depth) throws IOException {
        values += shape.parts.length;
        require(depth < DEEPEST && values < MOST_VALUES && text.length < LONGEST_TEXT);
        int start = text.length;
        JsonPlace[] places = place.matters() ? shape.placesUnder(place) : null;
        for (int index = 0; index < shape.parts.length; index++) {
            JsonPlace inner = places == null ? place : places[index];
            if (index == shape.time && depth == 1 && places != null && places[shape.parts.length].matters()) {
                text.add(TIME_KEY);
                int value = text.length;
                read(shape.parts[index], JsonPlace.EVERYWHERE, depth);
                int valueEnd = text.length;
                if (inner.matters()) {
                    text.add(shape.keys[index]);
                    text.add(text.bytes, value, valueEnd);
                }
                continue;
            }
            if (inner.matters()) {
                text.add(shape.keys[index]);
            }
            read(shape.parts[index], inner, depth);
        }
        if (place.matters()) {
            text.enclose(start, '{', '}');
        }
    }

    /** A negative count has the size of its block behind it. */
    private void readBlocks(AvroShape shape, JsonPlace place, int depth) throws IOException {
        boolean isMap = shape.type == Schema.Type.MAP;
        int start = text.length;
        for (long count = readLong(); count != 0; count = readLong()) {
            if (count < 0) {
                readLong();
            }
            for (long left = Math.abs(count); left != 0; left--) {
                require(depth < DEEPEST && ++values < MOST_VALUES && text.length < LONGEST_TEXT);
                int key = isMap ? pass(readBelow(Integer.MAX_VALUE)) : at;
                JsonPlace inner = isMap ? place.child(source, key, at) : place;
                if (inner.matters()) {
                    text.add(',');
                    if (isMap) {
                        text.addString(source, key, at);
                        text.add(':');
                    }
                }
                read(shape.parts[0], inner, depth);
            }
        }
        if (place.matters()) {
            text.enclose(start, isMap ? '{' : '[', isMap ? '}' : ']');
        }
    }

    private void readBytes(AvroShape shape, int length, JsonPlace place) throws IOException {
        int from = pass(length);
        if (!place.matters()) {
            return;
        }
        if (shape.logical instanceof LogicalTypes.Decimal decimal && length > 0 && length <= LONGEST_DECIMAL) {
            BigDecimal number = new BigDecimal(new BigInteger(source, from, length), decimal.getScale());
            text.add(decimal.getScale() <= LONGEST_DECIMAL ? number.toPlainString() : number.toString());
        } else {
            text.addString(source, from, at);
        }
    }

    /** A timestamp stays a number, whose size tells its unit. A date, and a time of no zone, must not pass for one. */
    private void writeWhole(AvroShape shape, long number) {
        switch (shape.logical == null ? "" : shape.logical.getName()) {
            case "date" -> text.addString(LocalDate.ofEpochDay(number).toString());
            case "local-timestamp-millis" -> writeLocal(number, ChronoUnit.MILLIS);
            case "local-timestamp-micros" -> writeLocal(number, ChronoUnit.MICROS);
            case "local-timestamp-nanos" -> writeLocal(number, ChronoUnit.NANOS);
            default -> text.addNumber(number);
        }
    }

    private void writeLocal(long number, ChronoUnit unit) {
        text.addString(LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC)
                .toString());
    }
}
