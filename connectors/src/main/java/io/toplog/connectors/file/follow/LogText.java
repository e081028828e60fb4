package io.toplog.connectors.file.follow;

import io.toplog.connectors.file.lines.InputText;
import io.toplog.core.StopException;
import io.toplog.formats.bytes.ByteSearch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The text that a file had when it was listed, unpacked. It begins at the first byte that is not zero: truncating a file
 * under a writer that does not append leaves a hole, which may be gigabytes long.
 */
abstract class LogText extends InputStream {

    private boolean waits;

    /** While it waits, its end reads as no bytes yet, which keeps an unfinished line back. */
    final LogText waiting(boolean waits) {
        this.waits = waits;
        return this;
    }

    /** Why an archive ended early, once it has. */
    @Nullable
    String damage() {
        return null;
    }

    /** Returns 0 at the end. */
    abstract int take(byte[] bytes, int from, int length) throws IOException;

    @Override
    public final int read(byte[] bytes, int from, int length) throws IOException {
        int count = length == 0 ? 0 : take(bytes, from, length);
        return count > 0 || length == 0 || waits ? count : -1;
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return take(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    /** A plain file. A truncation shows in the last bytes read no longer being there, even if it has outgrown them again. */
    static final class Plain extends LogText {

        private static final int REMEMBERED_BYTES = 256;

        private final FileChannel file;
        private final boolean owned;
        private final long size;
        private final ByteBuffer found = ByteBuffer.allocate(REMEMBERED_BYTES);
        private byte[] last = new byte[0];
        private long position = -1;

        Plain(FileChannel file, boolean owned, long size) {
            this.file = file;
            this.owned = owned;
            this.size = size;
        }

        private long position() throws IOException {
            if (position < 0) {
                long low = 0;
                for (long high = isZero(0) ? size : 0; low < high; ) {
                    long middle = (low + high) >>> 1;
                    if (isZero(middle)) {
                        low = middle + 1;
                    } else {
                        high = middle;
                    }
                }
                position = low;
            }
            return position;
        }

        private boolean isZero(long at) throws IOException {
            return file.read(found.clear().limit(1), at) == 1 && found.get(0) == 0;
        }

        @Override
        public long skip(long count) throws IOException {
            position = position() + count;
            last = new byte[0];
            return count;
        }

        @Override
        int take(byte[] bytes, int from, int length) throws IOException {
            if (position() >= size) {
                return 0;
            }
            int count = file.read(ByteBuffer.wrap(bytes, from, (int) Math.min(length, size - position)), position);
            // Checked after the read, so that bytes of a new content are never given out.
            file.read(found.clear().limit(last.length), position - last.length);
            if (count <= 0 || !found.flip().equals(ByteBuffer.wrap(last))) {
                throw new MovedException();
            }
            position += count;
            last = Arrays.copyOfRange(bytes, from + Math.max(0, count - REMEMBERED_BYTES), from + count);
            return count;
        }

        @Override
        public void close() throws IOException {
            if (owned) {
                file.close();
            }
        }
    }

    /** An archive, as far as it can be unpacked: it may be half written. */
    static final class Packed extends LogText {

        private static final int SKIPPED_AT_ONCE = 64 << 10;

        private final FileChannel file;
        private final InputText text;
        private boolean begun;
        private @Nullable String damage;

        Packed(String path, FileChannel file) {
            this.file = file;
            text = new InputText(path, () -> Channels.newInputStream(file));
        }

        @Override
        @Nullable
        String damage() {
            return damage;
        }

        @Override
        public long skip(long count) {
            byte[] skipped = new byte[(int) Math.min(count, SKIPPED_AT_ONCE)];
            long left = count;
            for (int taken = 1; left > 0 && taken > 0; left -= taken) {
                taken = take(skipped, 0, (int) Math.min(left, skipped.length));
            }
            return count;
        }

        @Override
        int take(byte[] bytes, int from, int length) {
            try {
                while (damage == null) {
                    int end = from + Math.max(0, text.read(bytes, from, length));
                    int start = begun ? from : ByteSearch.skip(bytes, from, end, 0);
                    if (start < end || end == from) {
                        begun = true;
                        System.arraycopy(bytes, start, bytes, from, end - start);
                        return end - start;
                    }
                }
            } catch (StopException e) {
                damage = String.valueOf(e.getMessage());
            }
            return 0;
        }

        @Override
        public void close() throws IOException {
            try (file) {
                text.close();
            }
        }
    }
}
