package io.toplog.job.cli.standard;

import io.toplog.config.AdHoc;
import io.toplog.config.JobFileException;
import io.toplog.config.address.Networks;
import io.toplog.config.tree.YamlText;
import io.toplog.connectors.file.FileRange;
import io.toplog.core.StopException;
import io.toplog.formats.BadRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the job file of the lists that a site's owner wants, as far as a log has their fields. */
public final class StandardLists {
    private static final Predicate<String> NUMBER =
            Pattern.compile("\\d+(\\.\\d+)?([eE][-+]?\\d+)?").asMatchPredicate();
    private static final Predicate<String> STATUS = Pattern.compile("\\d{3}").asMatchPredicate();

    /** Stands for files that are still empty: the combined format is what nginx and Apache write unless told otherwise. */
    private static final SampledLog COMBINED = new SampledLog(
            List.of(Map.of(
                    "ip", "192.0.2.1", "path", "/", "status", "200", "bytes", "0", "referer", "x", "user_agent", "x")),
            Set.of(),
            Set.of(),
            null);

    private static final int MOST_OWN_FIELDS = 5;

    private final SampledLog log;
    private final StringBuilder fields = new StringBuilder();
    private final StringBuilder lists = new StringBuilder();
    private final boolean hasBytes;
    private final boolean hasStatus;
    private int listCount;

    private StandardLists(SampledLog log) {
        this.log = log;
        hasBytes = log.has("bytes", NUMBER);
        hasStatus = log.has("status", STATUS);
    }

    /**
     * An ordinary job file without a source, a sink or windows, for {@link JobFile#parse}. It holds all that the options
     * say, and needs nothing from the environment.
     *
     * @param options how records are read, and the database of countries
     * @throws StopException if a file cannot be read, is a pipe, or no record of the sample is an event with a time
     */
    public static String jobFile(List<String> paths, AdHoc options) {
        List<FileRange> files = FileRange.whole(paths);
        for (FileRange file : files) {
            if (file.medium() == FileRange.Medium.PIPE) {
                throw StopException.of(
                        "cannot read " + file.name() + " twice, to find its fields and to count it; save it as a file");
            }
        }
        LogLayout layout = new LogLayout(files, options);
        SampledLog log = layout.log();
        BadRecord rejection = log.rejection();
        if (log.events().isEmpty() && rejection != null) {
            // A failure is one line, so the record and the caret below it are left to check.
            String cause = rejection
                    .explanation()
                    .lines()
                    .filter(line -> !line.startsWith("  "))
                    .collect(Collectors.joining("; "));
            throw StopException.of(
                    "every record that was tried was rejected: " + cause + " (toplog check FILE shows the records)");
        }
        return layout.text()
                + (log.events().isEmpty()
                        ? "\n# The log was empty, so these are the lists for the combined format of nginx and Apache.\n"
                                + new StandardLists(COMBINED).write(options.geoip())
                        : new StandardLists(log).write(options.geoip()));
    }

    private String write(@Nullable String geoip) {
        String client = client();
        list(
                "totals",
                log.has("ip")
                        ? "All requests. Past 768, the number of distinct addresses is an estimate."
                        : "All records.",
                "aggs: {"
                        + Stream.of(
                                        log.has("ip") ? "addresses: distinct(" + client + ")" : "",
                                        hasBytes ? "bytes: sum(bytes)" : "")
                                .filter(call -> !call.isEmpty())
                                .collect(Collectors.joining(", "))
                        + "}");
        if (log.has("ip")) {
            list("top_ips", "The clients with the most requests.", topk(client), sumOfBytes());
        }
        boolean hasAddresses = log.has("ip", ip -> Networks.parse(ip).isPresent());
        if (hasAddresses) {
            list(
                    "networks",
                    "Each address or network that sends 2 % of the requests.",
                    "networks: {field: " + client + ", min_share: 0.02}");
        }
        if (geoip != null) {
            if (!hasAddresses) {
                throw new JobFileException("--geoip: the log has no addresses to look up");
            }
            field("country", "geoip: {field: " + client + ", database: " + YamlText.scalar(geoip) + "}");
            list("countries", "Where the requests come from.", topk("country"));
        }
        addPages();
        if (log.has("referer")) {
            addReferringSites();
        }
        if (log.has("user_agent")) {
            addAgents();
        }
        if (listCount == 1) {
            addOwnFields();
        }
        return LogLayout.section("fields", fields.toString()) + "\naggregations:" + lists;
    }

    private String client() {
        List<String> proxies = SiteGuesses.proxies(log);
        if (proxies.isEmpty()) {
            return "ip";
        }
        fields.append(
                "  # Requests come through a proxy, so the client is taken from X-Forwarded-For. Narrow this to your proxies.\n");
        field("client_ip", "ip: {field: ip, forwarded_for: forwarded_for, trusted_proxies: " + sequence(proxies) + "}");
        return "client_ip";
    }

    private void addPages() {
        String path = log.has("path") ? "path" : "url";
        boolean hasPath = log.has(path);
        if (hasPath) {
            field("route", "route: {field: " + path + "}");
            list(
                    "routes",
                    "The paths that are asked for most, with /users/42 and /users/43 as /users/{id}.",
                    topk("route"),
                    sumOfBytes());
        }
        if (hasPath && hasStatus) {
            list("missing_pages", "What was asked for and not found.", "filter: status=404", topk(path));
            list(
                    "server_errors",
                    "The routes that fail most often.",
                    "filter: [status>=500, status<600]",
                    "topk: {fields: [route, status], size: 20}");
        }
        if (hasPath && log.has("request_time", NUMBER)) {
            list(
                    "slowest_routes",
                    "By the seconds within which 95 % of the requests are answered. A route needs 20 requests, so that one\n"
                            + "slow answer does not lead"
                            + (hasStatus ? ", and a WebSocket, which stays open, is no slow answer." : "."),
                    hasStatus ? "filter: [request_time>=0, status!=101]" : "filter: request_time>=0",
                    "topk: {field: route, size: 20, order: {seconds.95: desc}, min_doc_count: 20}",
                    "aggs:\n  seconds: {percentiles: {field: request_time, percents: [50, 95]}}");
        }
        if (hasStatus) {
            list("statuses", "How requests were answered.", topk("status"));
        }
        if (log.has("host")) {
            field("virtual_host", "lower: {field: host}");
            list("hosts", "The sites that were asked for.", topk("virtual_host"), sumOfBytes());
        }
    }

    private void addReferringSites() {
        field("referring_site", "host: {field: referer}");
        SortedSet<String> own = SiteGuesses.ownNames(log);
        list(
                "referring_sites",
                "The sites whose links were followed. "
                        + (own.isEmpty()
                                ? "To leave out your own, add referring_site!=example.com to the filter."
                                : "By the log, the names under must_not are your own."),
                own.isEmpty()
                        ? "filter:\n  - exists: {field: referring_site}"
                        : "filter:\n  bool:\n    must: {exists: {field: referring_site}}\n    must_not: {terms: {referring_site: "
                                + sequence(own) + "}}",
                topk("referring_site"));
    }

    /** Most crawlers begin as browsers do, and no list knows every script. */
    private void addAgents() {
        field("agent", "user_agent: {field: user_agent}");
        field("crawler", "user_agent: {field: user_agent, property: bot}");
        list(
                "bots",
                "Crawlers, scripts and all else that does not claim to be a browser"
                        + (hasBytes ? ", by the bytes that they took." : "."),
                "filter:\n  bool:\n    should:\n      - crawler=true\n      - bool: {must: crawler=false, must_not: [user_agent~^Mozilla/, user_agent~^Opera/]}",
                "topk: {field: agent, size: 20" + (hasBytes ? ", weight: bytes}" : "}"));
        list(
                "browsers",
                "What the other requests claim to come from.",
                "filter:\n  - crawler=false\n  - bool: {should: [user_agent~^Mozilla/, user_agent~^Opera/]}",
                topk("agent"));
    }

    /** For a log of something else than requests. */
    private void addOwnFields() {
        List<String> repeated = log.withRepeatedTexts();
        Map<String, String> fieldOfList = new LinkedHashMap<>();
        (repeated.isEmpty() ? log.names().stream().filter(log::has) : repeated.stream())
                .filter(field -> !field.isBlank() && field.length() < 90)
                .limit(MOST_OWN_FIELDS)
                .forEach(field -> fieldOfList.putIfAbsent("top_" + field.replaceAll("\\W", "_"), field));
        fieldOfList.forEach((name, field) ->
                list(name, "The most frequent values of one of the log's own fields.", topk(YamlText.scalar(field))));
    }

    private void field(String name, String definition) {
        fields.append("  ").append(name).append(": {").append(definition).append("}\n");
    }

    private void list(String name, String comment, String... keys) {
        listCount++;
        lists.append('\n')
                .append(comment.replaceAll("(?m)^", "# ").indent(2))
                .append("  ")
                .append(name)
                .append(":\n");
        Stream.of(keys).forEach(key -> lists.append(key.indent(4)));
    }

    private static String topk(String field) {
        return "topk: {field: " + field + ", size: 20}";
    }

    private String sumOfBytes() {
        return hasBytes ? "aggs: {bytes: sum(bytes)}" : "";
    }

    private static String sequence(Collection<String> values) {
        return values.stream().map(YamlText::scalar).collect(Collectors.joining(", ", "[", "]"));
    }
}
