package io.toplog.config.read;

import io.toplog.config.settings.ElasticsearchSettings;
import io.toplog.config.settings.RetentionSettings;
import io.toplog.config.settings.ServerUrl;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code sink.elasticsearch}. No error quotes the URL, as a wrong one may hold a password. */
final class ElasticsearchReader {

    private ElasticsearchReader() {}

    static ElasticsearchSettings read(Node sink, RetentionSettings retention, Path jobFile, Environment environment) {
        List<ServerUrl> urls = urls(sink.get("url"), environment);
        sink.refuseBoth("username", "api_key");
        if (sink.has("username") != sink.has("password")) {
            throw sink.error("username and password go together");
        }
        if (sink.has("ca_file") && urls.stream().noneMatch(url -> url.scheme().equals("https"))) {
            throw sink.get("ca_file").error("has no effect unless the url starts with https://");
        }
        if (sink.has("password")) {
            environment.hideLogin(sink);
        }
        Node apiKey = sink.get("api_key");
        if (!apiKey.text().strip().matches("\\p{Graph}*")) {
            throw apiKey.error("expected the encoded form of an API key, which is one word");
        }
        environment.hide(apiKey.text());
        return new ElasticsearchSettings(
                urls,
                sink.get("username").textOrNull(),
                sink.get("password").textOrNull(),
                sink.has("api_key") ? apiKey.text().strip() : null,
                sink.has("ca_file") ? certificates(sink.get("ca_file"), jobFile) : null,
                retention,
                indexSettings(sink.get("index_settings")));
    }

    /** One variable may hold several, with commas between them. */
    private static List<ServerUrl> urls(Node node, Environment environment) {
        List<ServerUrl> urls = new ArrayList<>();
        for (Node item : node.each()) {
            if (item.text().contains("@")) {
                throw item.error("must not hold credentials; give them as username and password");
            }
            for (String text : item.text().strip().split("(?i)\\s*,\\s*(?=https?://)", -1)) {
                ServerUrl url = ServerUrl.parse(text)
                        .orElseThrow(() -> item.error("expected a URL such as http://localhost:9200, without a query"));
                environment.hidePart(item, url.host());
                urls.add(url);
            }
        }
        if (urls.stream()
                        .map(url -> List.of(url.scheme(), url.prefix()))
                        .distinct()
                        .count()
                > 1) {
            throw node.error("all URLs must have the same scheme and path, and differ only in host or port");
        }
        return List.copyOf(urls);
    }

    private static Map<String, String> indexSettings(Node node) {
        Map<String, String> settings = new TreeMap<>();
        node.entries().forEach((key, value) -> {
            String name = key.replaceFirst("^index\\.", "");
            if (settings.put(name, value.text()) != null) {
                throw value.error("repeats an earlier setting");
            }
            if ((name + "=" + value.text()).matches("(?i)hidden=true|refresh_interval=-1\\w*")) {
                throw value.error("would keep results from searches");
            }
        });
        return settings;
    }

    /** Keeps the certificates alone, since a bundle may hold a private key too. */
    private static String certificates(Node node, Path jobFile) {
        try {
            String text = JobFile.text(
                    jobFile.resolveSibling(node.text()), cause -> node.error(node.quoted() + ": " + cause));
            String pem = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
                    .matcher(text)
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.joining("\n", "", "\n"));
            CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)));
            return pem;
        } catch (CertificateException | InvalidPathException e) {
            throw node.expected("a file of PEM certificates");
        }
    }
}
