package io.toplog.connectors.file.lines;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A plain file, read through a window of it that is mapped into memory. Copying from there can be several times
 * faster than the system's copy in {@code read}, which then costs as much as parsing. It belongs to one thread.
 */
public final class MappedFile extends InputStream {
    private static final int WINDOW_BYTES = 8 << 20;

    /** Mapping less saves less than it costs. */
    private static final int LEAST_BYTES = 1 << 20;

    private final FileChannel file;
    private @Nullable ByteBuffer window;
    private long position;
    private boolean mappable;

    /** {@code expected} says about how many bytes will be read. */
    public MappedFile(FileChannel file, long expected) {
        this.file = file;
        mappable = expected >= LEAST_BYTES;
    }

    @Override
    public long skip(long count) throws IOException {
        release();
        long skipped = Math.max(0, Math.min(count, file.size() - position));
        position += skipped;
        return skipped;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    /** If the file is cut meanwhile, this throws an {@link InternalError} or, a little later, an {@link EOFException}. */
    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (mappable && (window == null || !window.hasRemaining())) {
            release();
            map();
        }
        int count;
        if (window == null) {
            count = file.read(ByteBuffer.wrap(bytes, from, length), position);
        } else {
            count = Math.min(length, window.remaining());
            window.get(bytes, from, count);
        }
        position += Math.max(0, count);
        return count;
    }

    private void map() throws IOException {
        long length = Math.min(WINDOW_BYTES, file.size() - position);
        try {
            window = length > 0 ? file.map(FileChannel.MapMode.READ_ONLY, position, length) : null;
        } catch (IOException notOnThisFileSystem) {
            mappable = false;
        }
    }

    private void release() throws IOException {
        ByteBuffer mapped = window;
        window = null;
        if (mapped != null) {
            Unmapper.unmap(mapped);
            // What lay beyond a new end was read as zeros.
            if (file.isOpen() && file.size() < position) {
                throw new EOFException();
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            release();
        }
    }

    /** Left to the garbage collector, windows would add up to the file's size. Java 17 has no public way to free one. */
    private static final class Unmapper {
        private static final Object UNSAFE;
        private static final Method INVOKE_CLEANER;

        static {
            try {
                Class<?> type = Class.forName("sun.misc.Unsafe");
                Field instance = type.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                UNSAFE = instance.get(null);
                INVOKE_CLEANER = type.getMethod("invokeCleaner", ByteBuffer.class);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("this JDK cannot unmap a file", e);
            }
        }

        static void unmap(ByteBuffer mapped) throws IOException {
            try {
                INVOKE_CLEANER.invoke(UNSAFE, mapped);
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
    }
}
