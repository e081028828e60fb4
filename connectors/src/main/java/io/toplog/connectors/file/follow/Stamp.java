package io.toplog.connectors.file.follow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of a file. While it stays the same, so does the content.
 *
 * @param inode only a hint at which file this is, as it is used again and packing changes it
 */
record Stamp(String inode, long size, long modifiedNanos) {

    static Stamp of(Path path) throws IOException {
        return of(path, Files.readAttributes(path, BasicFileAttributes.class));
    }

    static Stamp of(Path path, BasicFileAttributes file) {
        return new Stamp(
                Objects.requireNonNullElse(file.fileKey(), path).toString(),
                file.size(),
                file.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }

    long modifiedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(modifiedNanos);
    }
}
