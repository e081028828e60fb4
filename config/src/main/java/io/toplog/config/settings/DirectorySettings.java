package io.toplog.config.settings;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A store on this machine.
 *
 * @param path absolute; each job has a folder of its own name in it
 */
public record DirectorySettings(String path, RetentionSettings retention) implements StoreSettings {

    @Override
    public Optional<Path> folder(String job) {
        return Optional.of(Path.of(path, job));
    }

    /** Shows no text, as it may have come from the environment. */
    @Override
    public String toString() {
        return "DirectorySettings[retention=" + retention + "]";
    }
}
