package io.toplog.connectors.file;

import io.toplog.connectors.file.lines.InputText;
import io.toplog.core.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Leaves out a file that is named a second time: by another path, through a link, as its own archive, or as a rotated copy
 * of the beginning of another file of its log. Other files count even if their lines are equal, as those of two servers may be.
 */
final class DistinctFiles {

    private static final int CHUNK_BYTES = 64 << 10;

    private static final int HEAD_BYTES = 4 << 10;

    /**
     * @param unpacked the file's real name, without the ending that packing adds
     * @param log the name under which it was written
     */
    private record Named(FileRange file, Path unpacked, Path log) {
        static Named of(FileRange file) {
            Path real;
            try {
                real = Path.of(file.path()).toRealPath();
            } catch (IOException rotatedMeanwhile) {
                real = Path.of(file.path());
            }
            String name = String.valueOf(real.getFileName());
            return new Named(
                    file,
                    real.resolveSibling(name.replaceFirst("\\.(gz|zst)$", "")),
                    real.resolveSibling(LogNames.stem(name)));
        }

        boolean isRotated() {
            return !unpacked.equals(log);
        }

        boolean isCopyOf(Named other) {
            return (unpacked.equals(other.unpacked) || (isRotated() && file.diskBytes() > 0))
                    && isStartOf(file, other.file);
        }
    }

    private DistinctFiles() {}

    static List<FileRange> of(List<FileRange> named) {
        Map<Object, FileRange> byKey = new LinkedHashMap<>();
        named.forEach(file -> byKey.putIfAbsent(key(file), file));
        Set<FileRange> distinct = new LinkedHashSet<>(byKey.values());
        Map<Path, List<Named>> logs = distinct.stream()
                .filter(file -> file.medium() != FileRange.Medium.PIPE)
                .map(Named::of)
                .collect(Collectors.groupingBy(Named::log));
        logs.values().stream().filter(log -> log.size() > 1).forEach(log -> dropCopies(log, distinct));
        return List.copyOf(distinct);
    }

    /** Each file is compared with a few that are like it, as a log may have many thousands. */
    private static void dropCopies(List<Named> log, Set<FileRange> distinct) {
        Map<Object, Named> alike = new HashMap<>();
        // An archive beside a plain file may still be being written, so of equals the plain one comes first, and stays.
        log.sort(Comparator.comparing(Named::isRotated).thenComparing(one -> one.file.medium()));
        for (Named one : log) {
            for (Object likeness : likenesses(one)) {
                Named other = alike.putIfAbsent(likeness, one);
                if (other == null || !distinct.contains(one.file)) {
                    continue;
                }
                if (one.isCopyOf(other)) {
                    distinct.remove(one.file);
                } else if (other.isCopyOf(one)) {
                    distinct.remove(other.file);
                    alike.put(likeness, one);
                }
            }
        }
    }

    /** Its name before packing, its first line, and its first bytes, which go beyond a header that all files share. */
    private static List<Object> likenesses(Named one) {
        try (InputStream text = one.file.text()) {
            String head = new String(text.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
            return List.of(
                    one.unpacked, head.substring(0, head.indexOf('\n') + 1).hashCode(), (long) head.hashCode());
        } catch (IOException | StopException toldWhenItIsRead) {
            return List.of(one.unpacked);
        }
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
