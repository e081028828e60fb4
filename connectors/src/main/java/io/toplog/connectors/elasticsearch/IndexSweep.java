package io.toplog.connectors.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.config.Job;
import io.toplog.connectors.elasticsearch.client.Bulk;
import io.toplog.connectors.elasticsearch.client.Connection;
import io.toplog.connectors.elasticsearch.client.Gets;
import io.toplog.connectors.elasticsearch.client.PatientConnection;
import io.toplog.connectors.elasticsearch.index.DocumentEraser;
import io.toplog.connectors.elasticsearch.index.Indices;
import io.toplog.connectors.elasticsearch.index.WindowDocument;
import io.toplog.core.time.Interval;
import io.toplog.history.erase.Erasure;
import io.toplog.history.erase.Sweep;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Sweeps the documents of both indices. Each is read again just before it is written, and keeps its version. */
public final class IndexSweep implements Sweep {

    private static final int WINDOWS_IN_A_PAGE = 100;
    private static final int BUCKETS_IN_A_PAGE = 2_000;
    private static final String KEPT_FOR = "5m";

    private static final String BUCKETS = "the buckets index";

    private final Job job;
    private final PatientConnection cluster;
    private final Indices indices;
    private final Gets gets;
    private final boolean writes;
    private final Findings findings = new Findings();

    public IndexSweep(Job job, boolean writes) {
        this.job = job;
        this.writes = writes;
        cluster = new PatientConnection(job, PatientConnection.Patience.BOUNDED);
        indices = new Indices(job.name());
        gets = new Gets(cluster);
        findings.copies().put(BUCKETS, 0L);
    }

    /** Windows go first, since bucket documents are made from them when a hidden result is shown. */
    @Override
    public void run(Erasure erasure) throws InterruptedException {
        settle();
        sweep(indices.allWindows(), true, erasure);
        sweep(indices.allBuckets(), false, erasure);
        settle();
    }

    @Override
    public Findings findings() {
        return findings;
    }

    private void settle() throws InterruptedException {
        if (writes) {
            try (Storage storage = ElasticsearchStorage.forImport(job)) {
                storage.settle(Interval.ALWAYS);
            }
        }
    }

    /** A closed index is an error here, and so is a page that was lost to a retry. */
    private void sweep(String target, boolean windows, Erasure erasure) throws InterruptedException {
        ObjectNode request = Connection.JSON
                .createObjectNode()
                .put("size", windows ? WINDOWS_IN_A_PAGE : BUCKETS_IN_A_PAGE)
                .put("track_total_hits", true);
        request.putArray("sort").add("_doc");
        JsonNode page = cluster.send(
                "POST",
                "/" + target + "/_search?expand_wildcards=open,closed&allow_partial_search_results=false&scroll="
                        + KEPT_FOR,
                request);
        if (!page.at("/hits/total/value").isNumber()) {
            throw cluster.stop("does not answer a search as Elasticsearch would; check sink.elasticsearch.url");
        }
        long unseen = page.at("/hits/total/value").asLong();
        while (!page.at("/hits/hits").isEmpty() && isWhole(page)) {
            List<Gets.Address> holders = new ArrayList<>();
            for (JsonNode hit : page.at("/hits/hits")) {
                unseen--;
                if (erase(hit, windows, erasure) != DocumentEraser.Outcome.UNTOUCHED) {
                    holders.add(new Gets.Address(
                            hit.path("_index").asText(), hit.path("_id").asText()));
                }
            }
            rewrite(holders, windows, erasure);
            page = cluster.send("POST", "/_search/scroll", scroll(page).put("scroll", KEPT_FOR));
        }
        if (unseen > 0 || !isWhole(page)) {
            throw cluster.stop("did not give all documents of " + job.name() + "; run the command again");
        }
    }

    private static boolean isWhole(JsonNode page) {
        return !page.path("timed_out").asBoolean()
                && page.at("/_shards/successful").asInt()
                        >= page.at("/_shards/total").asInt();
    }

    private static ObjectNode scroll(JsonNode page) {
        return Connection.JSON
                .createObjectNode()
                .put("scroll_id", page.path("_scroll_id").asText());
    }

    private void rewrite(List<Gets.Address> holders, boolean windows, Erasure erasure) throws InterruptedException {
        // Only documents that were just read are written, so no index is made and no template is needed.
        Bulk bulk = new Bulk(cluster, connection -> {});
        gets.get(holders, "realtime=true", (position, document) -> {
            try {
                DocumentEraser.Outcome outcome = erase(document, windows, erasure);
                if (outcome == DocumentEraser.Outcome.UNTOUCHED) {
                    return;
                }
                note(document.path("_source"), windows);
                Gets.Address address = holders.get(position);
                long version = document.path("_version").asLong();
                if (writes && outcome == DocumentEraser.Outcome.DELETED) {
                    bulk.delete(address.index(), address.id(), version);
                } else if (writes) {
                    bulk.write(
                            address.index(),
                            address.id(),
                            version,
                            Connection.JSON.writeValueAsBytes(document.get("_source")));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        bulk.send();
    }

    private static DocumentEraser.Outcome erase(JsonNode document, boolean windows, Erasure erasure) {
        String time = windows ? "window_start" : "@timestamp";
        // The pattern of the windows' indices also matches that of the notes, which have no time.
        if (!(document.get("_source") instanceof ObjectNode source) || !source.has(time)) {
            return DocumentEraser.Outcome.UNTOUCHED;
        }
        Instant start = Instant.parse(source.path(time).asText());
        DocumentEraser eraser = new DocumentEraser(erasure.at(start.toEpochMilli()));
        try {
            return windows ? eraser.window(list(source), source) : eraser.bucket(source);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void note(JsonNode source, boolean windows) {
        if (windows) {
            findings.results().merge(list(source), 1L, Long::sum);
        } else {
            findings.copies().merge(BUCKETS, 1L, Long::sum);
        }
    }

    private static String list(JsonNode source) {
        return ResultEntry.listOf(WindowDocument.list(source.path("aggregation").asText()));
    }

    @Override
    public void close() {
        cluster.close();
    }
}
