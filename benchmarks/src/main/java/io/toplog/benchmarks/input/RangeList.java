package io.toplog.benchmarks.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** A plain list of 100,000 IPv4 networks, spread so that no two of them touch. */
public final class RangeList {
    private static final int RANGES = 100_000;

    private RangeList() {}

    /** The file, which lasts as long as this JVM. */
    public static Path file() {
        return Once.FILE;
    }

    private static final class Once {
        static final Path FILE = write();
    }

    private static Path write() {
        try {
            Path path = Files.createTempFile("ranges", ".txt");
            path.toFile().deleteOnExit();
            return Files.write(
                    path,
                    IntStream.range(0, RANGES).mapToObj(RangeList::network).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String network(int index) {
        int first = 256 * 256 + 139 * index;
        return (first >> 16) + "." + (first >> 8 & 255) + "." + (first & 255) + ".0/24";
    }
}
