package io.toplog.formats.unpack;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.HexFormat;

/** OTLP as protobuf. A field of the wrong wire type is damage, which also tells traces and metrics from logs. */
final class ProtobufCursor extends OtlpCursor {

    private final int[] limits = new int[DEEPEST];
    private CodedInputStream in = CodedInputStream.newInstance(new byte[0]);
    private int base;
    private int depth;
    private int tag;
    private boolean isCut;

    @Override
    void start(byte[] value, int from, int to) {
        bytes = value;
        base = from;
        depth = 0;
        isCut = false;
        in = CodedInputStream.newInstance(value, from, to - from);
    }

    @Override
    int next(OtlpMessage message) throws IOException {
        for (tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (message.has(WireFormat.getTagFieldNumber(tag))) {
                return WireFormat.getTagFieldNumber(tag);
            }
            skip();
        }
        require(depth > 0 || !isCut);
        if (depth > 0) {
            in.popLimit(limits[--depth]);
        }
        return OtlpMessage.NONE;
    }

    private void expect(int wireType) throws IOException {
        require(WireFormat.getTagWireType(tag) == wireType);
    }

    @Override
    void enter() throws IOException {
        expect(WireFormat.WIRETYPE_LENGTH_DELIMITED);
        require(depth < DEEPEST);
        int length = in.readRawVarint32();
        // What comes before a cut is read.
        limits[depth] = in.pushLimit(depth < 2 ? Math.min(length, in.getBytesUntilLimit()) : length);
        depth++;
        isCut |= length > in.getBytesUntilLimit();
    }

    @Override
    void skip() throws IOException {
        require(WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_START_GROUP && in.skipField(tag));
    }

    @Override
    void pass() throws IOException {
        expect(WireFormat.WIRETYPE_LENGTH_DELIMITED);
        int length = in.readRawVarint32();
        textFrom = base + in.getTotalBytesRead();
        in.skipRawBytes(length);
        textTo = textFrom + length;
    }

    @Override
    void writePassed(RecordText out) {
        out.addString(bytes, textFrom, textTo);
    }

    @Override
    void write(Scalar kind, RecordText out) throws IOException {
        switch (kind) {
            case TEXT, BYTES -> {
                pass();
                writePassed(out);
            }
            case BOOLEAN -> {
                expect(WireFormat.WIRETYPE_VARINT);
                out.add(in.readBool() ? "true" : "false");
            }
            case WHOLE -> {
                expect(WireFormat.WIRETYPE_VARINT);
                out.addNumber(in.readInt64());
            }
            case FRACTION -> {
                expect(WireFormat.WIRETYPE_FIXED64);
                out.addNumber(in.readDouble());
            }
            case ID -> {
                pass();
                out.addString(HexFormat.of().formatHex(bytes, textFrom, textTo));
            }
        }
    }

    @Override
    long nanos() throws IOException {
        expect(WireFormat.WIRETYPE_FIXED64);
        return in.readFixed64();
    }
}
