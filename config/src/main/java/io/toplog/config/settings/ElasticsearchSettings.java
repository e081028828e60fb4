package io.toplog.config.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store in Elasticsearch or OpenSearch.
 *
 * @param urls nodes of one cluster, under one path
 * @param caCertificates the PEM text of {@code ca_file}, so that task managers need no copy of the file
 * @param indexSettings by their names without {@code index.}
 */
public record ElasticsearchSettings(
        List<ServerUrl> urls,
        @Nullable String username,
        @Nullable String password,
        @Nullable String apiKey,
        @Nullable String caCertificates,
        RetentionSettings retention,
        Map<String, String> indexSettings)
        implements StoreSettings {

    @Override
    public Optional<Path> folder(String job) {
        return Optional.empty();
    }

    /** Shows no text, as any of it may have come from the environment. */
    @Override
    public String toString() {
        return "ElasticsearchSettings[retention=" + retention + "]";
    }
}
