package io.toplog.config.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;

/** Where a job's results are stored. */
public sealed interface StoreSettings extends Serializable permits ElasticsearchSettings, DirectorySettings {

    RetentionSettings retention();

    /** The folder that holds all that the job of this name keeps, if the store is on this machine alone. */
    Optional<Path> folder(String job);
}
