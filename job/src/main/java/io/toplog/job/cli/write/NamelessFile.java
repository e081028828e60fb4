package io.toplog.job.cli.write;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file that goes with its process, however that ends. On Linux it has no name in any folder, and is reached
 * through /proc. Elsewhere it keeps its name, which a killed process leaves behind.
 */
record NamelessFile(Path path, FileChannel channel) implements Closeable {

    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    static NamelessFile create() throws IOException {
        Path named = Files.createTempFile("toplog-", ".input");
        named.toFile().deleteOnExit();
        FileChannel channel = FileChannel.open(named, StandardOpenOption.WRITE);
        if (Files.isDirectory(DESCRIPTORS)) {
            // With this process's number, so that a task manager on this machine finds it too.
            try (DirectoryStream<Path> open = Files.newDirectoryStream(DESCRIPTORS.toRealPath())) {
                for (Path descriptor : open) {
                    if (leadsTo(descriptor, named)) {
                        Files.delete(named);
                        return new NamelessFile(descriptor, channel);
                    }
                }
            }
        }
        return new NamelessFile(named, channel);
    }

    private static boolean leadsTo(Path descriptor, Path file) {
        try {
            return Files.isSameFile(descriptor, file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        if (!path.startsWith("/proc")) {
            Files.deleteIfExists(path);
        }
        channel.close();
    }
}
