package io.toplog.connectors.file;

import io.toplog.connectors.file.lines.InputText;
import io.toplog.connectors.file.lines.StreamContent;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.connectors.finite.InputReading;
import io.toplog.core.StopException;
import io.toplog.core.event.EventBatch;
import io.toplog.formats.RecordParser;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/**
 * The lines of a file that start from {@code start} up to {@code end}: an input, or one piece of work. Offsets count
 * unpacked bytes.
 *
 * @param path absolute, or {@code -}
 * @param origin the file that positions name: {@code path}, unless that is a copy
 * @param diskBytes the range's size as stored; 0 for a pipe
 * @param mark by which the file is found if it is rotated before it has been read
 */
public record FileRange(String path, String origin, Medium medium, long start, long end, long diskBytes, FileMark mark)
        implements FiniteInput {

    static final String REPLACED = "it was rotated or rewritten during the run; run it again";

    private static final long SMALLEST_BYTES = 256 << 10;

    /** Short ranges let a fast subtask take more of them, so that all end together. */
    private static final long LARGEST_BYTES = 16 << 20;

    /** How a file can be read. */
    public enum Medium {
        PLAIN,
        ARCHIVE,
        PIPE
    }

    /** All of each file, once however often it is named, or a {@link StopException} for the first that cannot be read. It takes nothing from a pipe. */
    public static List<FileRange> whole(List<String> paths) {
        if (Collections.frequency(paths, InputText.STANDARD_INPUT) > 1) {
            throw InputText.failure(InputText.STANDARD_INPUT, "it is named twice");
        }
        return DistinctFiles.of(paths.stream().map(FileRange::whole).toList());
    }

    /** All of a file, or a {@link StopException} that says why it cannot be read. */
    public static FileRange whole(String path) {
        if (path.equals(InputText.STANDARD_INPUT)) {
            return new FileRange(path, path, Medium.PIPE, 0, Long.MAX_VALUE, 0, FileMark.NONE);
        }
        Path file = Path.of(path).toAbsolutePath();
        if (!Files.isRegularFile(file) && !Files.exists(file)) {
            throw InputText.failure(path, "no such file");
        }
        if (Files.isDirectory(file)) {
            throw InputText.failure(
                    path,
                    "it is a folder; name its files, as in " + Path.of(path).resolve("*"));
        }
        if (InputText.isDenied(file)) {
            throw InputText.failure(path, "permission denied");
        }
        if (!Files.isRegularFile(file)) {
            return new FileRange(file.toString(), file.toString(), Medium.PIPE, 0, Long.MAX_VALUE, 0, FileMark.NONE);
        }
        try (FileInputStream in = new FileInputStream(file.toFile())) {
            FileMark mark = FileMark.of(in.getChannel());
            Medium medium =
                    StreamContent.of(new BufferedInputStream(in)) == StreamContent.TEXT ? Medium.PLAIN : Medium.ARCHIVE;
            // Dropping ".." after a symbolic link would name another file.
            Path tidy = file.normalize();
            Path name = Files.exists(tidy) && Files.isSameFile(tidy, file) ? tidy : file;
            return new FileRange(name.toString(), name.toString(), medium, 0, Long.MAX_VALUE, mark.size(), mark);
        } catch (IOException e) {
            throw InputText.failure(path, String.valueOf(e.getMessage()));
        }
    }

    /** The size of the inputs as stored; absent when there are none, or one is a pipe. */
    public static OptionalLong diskBytes(List<FileRange> inputs) {
        return inputs.stream().anyMatch(input -> input.medium() == Medium.PIPE)
                ? OptionalLong.empty()
                : inputs.stream().mapToLong(FileRange::diskBytes).reduce(Long::sum);
    }

    /** A part of a whole file. {@code to} may be {@link Long#MAX_VALUE}, for the file's end. */
    public FileRange between(long from, long to) {
        return new FileRange(
                path,
                origin,
                medium,
                from,
                to,
                medium == Medium.PLAIN ? Math.max(0, Math.min(to, diskBytes) - from) : diskBytes,
                mark);
    }

    /** Cuts a plain file's range into pieces. The last keeps the end, so without one it takes what was appended meanwhile. */
    @Override
    public List<FileRange> divide(int readers) {
        long length = Math.max(SMALLEST_BYTES, Math.min(LARGEST_BYTES, diskBytes / readers + 1));
        List<FileRange> ranges = new ArrayList<>();
        long from = start;
        for (; medium == Medium.PLAIN && from + length < start + diskBytes; from += length) {
            ranges.add(new FileRange(path, origin, medium, from, from + length, length, mark));
        }
        ranges.add(new FileRange(path, origin, medium, from, end, start + diskBytes - from, mark));
        return ranges;
    }

    /** The same bytes, as a copy of another input. */
    public FileRange copyOf(String original) {
        return new FileRange(path, original, medium, start, end, diskBytes, mark);
    }

    /** The name that a regular file has now. */
    public String presentPath() throws IOException {
        FileMark.Found found = find();
        found.bytes().close();
        return found.path().toString();
    }

    /** A regular file's bytes as stored, from its start. */
    FileInputStream bytes() throws IOException {
        return find().bytes();
    }

    private FileMark.Found find() throws IOException {
        return mark.open(Path.of(path))
                .orElseThrow(() -> InputText.failure(
                        path,
                        Files.exists(Path.of(path))
                                ? REPLACED
                                : "it was removed during the run, or this machine does not have it"));
    }

    /**
     * All the text, unpacked. A file that was empty when it was named stays so, as nothing would tell it from the next of its
     * name.
     */
    InputText text() {
        if (medium == Medium.PIPE) {
            return new InputText(path);
        }
        return new InputText(path, mark.size() == 0 ? InputStream::nullInputStream : this::bytes);
    }

    @Override
    public String name() {
        return origin.equals(InputText.STANDARD_INPUT) ? "standard input" : origin;
    }

    @Override
    public InputReading open(RecordParser parser, EventBatch batch, LongConsumer bytesRead) {
        return new RangeParser(this, parser, batch, bytesRead);
    }
}
