package io.toplog.connectors.file;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * Knows a file again by its bytes, since a rotation gives its name to another file. A file that has grown is the same, and
 * so is a copy, whether logrotate has made it or it lies on another machine of a cluster.
 *
 * @param size as stored, when the mark was taken
 * @param ends a checksum of the first and the last bytes up to there
 */
public record FileMark(long size, long ends) implements Serializable {

    /** Of a pipe, and of an empty file. */
    static final FileMark NONE = new FileMark(0, 0);

    private static final int END_BYTES = 4 << 10;

    /** An open file, and the name that it has now. */
    record Found(Path path, FileInputStream bytes) {}

    static FileMark of(FileChannel file) throws IOException {
        long size = file.size();
        return new FileMark(size, ends(file, size));
    }

    private static long ends(FileChannel file, long size) throws IOException {
        int length = (int) Math.min(size, END_BYTES);
        return checksum(file, 0, length) << 32 | checksum(file, size - length, length);
    }

    private static long checksum(FileChannel file, long from, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
            count = file.read(bytes, from + bytes.position());
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.flip());
        return checksum.getValue();
    }

    boolean fits(FileChannel file) throws IOException {
        return file.size() >= size && ends(file, size) == ends;
    }

    /** Opens the file under the name that it had, or else under another in the same folder. */
    Optional<Found> open(Path named) throws IOException {
        Optional<Found> unmoved = openIfFitting(named);
        if (unmoved.isPresent() || size == 0) {
            return unmoved;
        }
        Path place = Files.isRegularFile(named) ? named.toRealPath() : named;
        try (DirectoryStream<Path> folder =
                Files.newDirectoryStream(Objects.requireNonNull(place.getParent()), Files::isRegularFile)) {
            for (Path path : folder) {
                Optional<Found> moved = openIfFitting(path);
                if (moved.isPresent()) {
                    return moved;
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Found> openIfFitting(Path path) throws IOException {
        FileInputStream in;
        try {
            in = new FileInputStream(path.toFile());
        } catch (FileNotFoundException goneOrNotOurs) {
            return Optional.empty();
        }
        boolean fitting = false;
        try {
            fitting = fits(in.getChannel());
            return fitting ? Optional.of(new Found(path, in)) : Optional.empty();
        } finally {
            if (!fitting) {
                in.close();
            }
        }
    }
}
