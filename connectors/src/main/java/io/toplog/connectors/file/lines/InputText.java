package io.toplog.connectors.file.lines;

import io.toplog.core.StopException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.CountingInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of a file, an archive or a pipe. It is opened by the first read, so whichever thread reads is the one that
 * waits for a pipe's writer. Every failure is a {@link StopException} that names the file.
 */
public final class InputText extends InputStream {

    public static final String STANDARD_INPUT = "-";

    private static final int COMPRESSED_BUFFER_BYTES = 64 << 10;

    /** Opens the bytes as stored. */
    @FunctionalInterface
    public interface Opener {
        InputStream open() throws IOException;
    }

    private final String path;
    private final Opener opener;
    private volatile @Nullable CountingInputStream raw;
    private @Nullable InputStream text;
    private boolean cutShort;
    private boolean endsLinesInCr;
    private StreamContent content = StreamContent.TEXT;

    public InputText(String path) {
        this(
                path,
                () -> path.equals(STANDARD_INPUT) ? CloseShieldInputStream.wrap(System.in) : new FileInputStream(path));
    }

    /** {@code path} is for messages. */
    public InputText(String path, Opener opener) {
        this.path = path;
        this.opener = opener;
    }

    /** Whether the path can be read more than once, which a pipe cannot. */
    public static boolean isRegularFile(String path) {
        return !path.equals(STANDARD_INPUT) && Files.isRegularFile(Path.of(path));
    }

    /** Only opening a file shows a right to read it that comes from a capability, as a service's does. */
    public static boolean isDenied(Path file) {
        if (!Files.isRegularFile(file)) {
            return Files.exists(file) && !Files.isReadable(file);
        }
        try {
            Files.newInputStream(file).close();
            return false;
        } catch (IOException e) {
            return e instanceof AccessDeniedException;
        }
    }

    public static StopException failure(String path, String cause) {
        return StopException.of(
                "cannot read " + (path.equals(STANDARD_INPUT) ? "standard input" : path) + ": " + cause);
    }

    /** Whether a read has failed because the archive breaks off. */
    public boolean isCutShort() {
        return cutShort;
    }

    /** Bytes taken from the disk or pipe so far. Any thread may ask. */
    public long rawBytes() {
        CountingInputStream counted = raw;
        return counted == null ? 0 : counted.getByteCount();
    }

    private InputStream text() throws IOException {
        if (text == null) {
            raw = new CountingInputStream(opener.open());
            text = new BufferedInputStream(raw, COMPRESSED_BUFFER_BYTES);
            content = StreamContent.of(text);
            StreamContent unpacked = content;
            if (content == StreamContent.GZIP || content == StreamContent.ZSTD) {
                // The JDK's gzip stream ends in silence between two members when a pipe is slow or a file is cut.
                text = new BufferedInputStream(
                        content == StreamContent.GZIP
                                ? new GzipCompressorInputStream(text, true)
                                : ZstdFrames.unpack(text));
                unpacked = StreamContent.of(text);
                if (unpacked == StreamContent.GZIP || unpacked == StreamContent.ZSTD) {
                    throw failure(path, "it is compressed twice; unpack it once");
                }
            }
            endsLinesInCr = unpacked == StreamContent.CR_TEXT;
        }
        return text;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int from, int length) {
        try {
            int count = text().read(bytes, from, length);
            for (int at = from; endsLinesInCr && at < from + count; at++) {
                bytes[at] = bytes[at] == '\r' ? (byte) '\n' : bytes[at];
            }
            return count;
        } catch (IOException e) {
            cutShort = e instanceof EOFException;
            throw failure(path, cause(e));
        }
    }

    private String cause(IOException e) {
        String message = String.valueOf(e.getMessage());
        if (content == StreamContent.TEXT || content == StreamContent.CR_TEXT) {
            return message;
        }
        return e instanceof EOFException ? "the archive is cut short" : "while unpacking: " + message;
    }

    /** Frees a decompressor too, so it must not run during a read. */
    @Override
    public void close() throws IOException {
        if (text != null) {
            text.close();
        }
    }
}
