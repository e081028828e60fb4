package io.toplog.connectors.file;

import io.toplog.connectors.file.lines.InputText;
import io.toplog.core.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Leaves out a file that is named a second time: by another path, through a link, or as its own archive. Other files count
 * even if their lines are equal, as those of two servers may be.
 */
final class DistinctFiles {

    private static final int CHUNK_BYTES = 64 << 10;

    private DistinctFiles() {}

    static List<FileRange> of(List<FileRange> named) {
        Map<Object, FileRange> byKey = new LinkedHashMap<>();
        named.forEach(file -> byKey.putIfAbsent(key(file), file));
        List<FileRange> distinct = new ArrayList<>(byKey.values());
        Map<Path, FileRange> byStem = new HashMap<>();
        for (FileRange file : byKey.values()) {
            FileRange twin = file.medium() == FileRange.Medium.PIPE ? null : byStem.putIfAbsent(stem(file), file);
            if (twin != null) {
                // An archive beside a plain file may still be being written, so of equals the plain one stays.
                FileRange first = file.medium() == FileRange.Medium.PLAIN ? twin : file;
                FileRange second = first.equals(twin) ? file : twin;
                if (isStartOf(first, second)) {
                    distinct.remove(first);
                    byStem.put(stem(file), second);
                } else if (second.diskBytes() > 0 && isStartOf(second, first)) {
                    distinct.remove(second);
                    byStem.put(stem(file), first);
                }
            }
        }
        return List.copyOf(distinct);
    }

    private static Object key(FileRange file) {
        if (file.path().equals(InputText.STANDARD_INPUT)) {
            return file.path();
        }
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(Path.of(file.path()), BasicFileAttributes.class)
                            .fileKey(),
                    file.path());
        } catch (IOException rotatedMeanwhile) {
            return file.path();
        }
    }

    /** The file's real name, without the ending that packing adds. */
    private static Path stem(FileRange file) {
        try {
            return Path.of(Path.of(file.path()).toRealPath().toString().replaceFirst("\\.(gz|zst)$", ""));
        } catch (IOException rotatedMeanwhile) {
            return Path.of(file.path());
        }
    }

    /** Whether {@code whole} has all the text that {@code part} has before it ends or breaks off. */
    private static boolean isStartOf(FileRange part, FileRange whole) {
        byte[] some = new byte[CHUNK_BYTES];
        byte[] other = new byte[CHUNK_BYTES];
        try (InputText start = part.text();
                InputStream all = whole.text()) {
            for (int count = readUnlessCut(start, some); count > 0; count = readUnlessCut(start, some)) {
                if (!Arrays.equals(some, 0, count, other, 0, all.readNBytes(other, 0, count))) {
                    return false;
                }
            }
            return true;
        } catch (IOException | StopException toldWhenItIsRead) {
            return false;
        }
    }

    private static int readUnlessCut(InputText in, byte[] bytes) {
        try {
            return in.read(bytes, 0, bytes.length);
        } catch (StopException e) {
            if (in.isCutShort()) {
                return -1;
            }
            throw e;
        }
    }
}
