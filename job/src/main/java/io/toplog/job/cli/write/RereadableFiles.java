package io.toplog.job.cli.write;

import io.toplog.connectors.file.FileRange;
import io.toplog.core.StopException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;

/** Inputs that are read more than once. A pipe is copied to a temporary file. */
public final class RereadableFiles implements AutoCloseable {

    private final List<FileRange> files = new ArrayList<>();
    private final List<NamelessFile> copies = new ArrayList<>();

    public RereadableFiles(List<FileRange> inputs) throws IOException {
        for (FileRange input : inputs) {
            files.add(input.medium() == FileRange.Medium.PIPE ? copy(input) : input);
        }
    }

    private FileRange copy(FileRange pipe) throws IOException {
        NamelessFile copy = NamelessFile.create();
        copies.add(copy);
        try (InputStream in = pipe.path().equals("-") ? System.in : new FileInputStream(pipe.path())) {
            in.transferTo(Channels.newOutputStream(copy.channel()));
        } catch (IOException e) {
            throw StopException.of(
                    "cannot copy " + pipe.name() + " to " + System.getProperty("java.io.tmpdir") + " (" + e.getMessage()
                            + "): make room there, or name a file",
                    e);
        }
        return FileRange.whole(copy.path().toString()).copyOf(pipe.origin());
    }

    public List<FileRange> files() {
        return files;
    }

    /** What was counted must be what was fingerprinted. */
    void checkUnmoved() throws IOException {
        for (FileRange file : files) {
            if (!file.presentPath().equals(file.path())) {
                throw StopException.of(
                        "nothing was stored: " + file.name() + " was rotated during the run; run it again");
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (NamelessFile copy : copies) {
            copy.close();
        }
    }
}
