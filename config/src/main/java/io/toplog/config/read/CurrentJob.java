package io.toplog.config.read;

import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A job file as it is now, with its files of ranges. While they are wrong, the last good job holds. Safe for several threads. */
public final class CurrentJob implements Supplier<Job> {
    private final Path file;
    private final Supplier<Job> reader;
    private final Consumer<String> complaints;
    private Job job;
    private List<String> stamps = List.of();

    /** The reader throws {@link JobFileException}, and the complaints are whole messages. */
    public CurrentJob(Path file, Job first, Supplier<Job> reader, Consumer<String> complaints) {
        this.file = file;
        this.reader = reader;
        this.complaints = complaints;
        job = first;
    }

    @Override
    public synchronized Job get() {
        // They are taken first, so that a change during the reading is seen at the next call.
        List<String> now = Stream.concat(
                        Stream.of(file), job.ranges().files().stream().map(Path::of))
                .map(CurrentJob::stamp)
                .toList();
        // A pipe, as a shell makes for a job file, cannot be read twice.
        if (!now.equals(stamps) && Files.isRegularFile(file)) {
            stamps = now;
            try {
                job = reader.get();
            } catch (JobFileException e) {
                complaints.accept("toplog: the changed job file is not used: " + e.getMessage());
            }
        }
        return job;
    }

    private static String stamp(Path path) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.size() + " " + attributes.lastModifiedTime();
        } catch (IOException beingSaved) {
            return "";
        }
    }
}
