package io.toplog.core.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.core.event.Decimals;
import io.toplog.core.event.Origin;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a result's JSON, which is the same on standard output and in Elasticsearch, and which {@link ResultReader} reads.
 * A method that takes a generator fills an object that is open, unless it says otherwise.
 */
public final class ResultJson {

    /** Makes generators that can write the sources of hits. */
    public static final ObjectMapper MAPPER = new ObjectMapper();

    private ResultJson() {}

    public static void write(Result result, JsonGenerator json) throws IOException {
        json.writeStringField("aggregation", result.aggregation());
        Result.Window window = result.window();
        if (window != null) {
            json.writeStringField("window", window.label());
            json.writeStringField("window_start", IsoMillis.spell(window.start()));
            json.writeStringField("window_end", IsoMillis.spell(window.end()));
        }
        json.writeBooleanField("final", result.status() != Result.Status.LIVE);
        if (result.status() == Result.Status.SUPPLEMENT) {
            json.writeBooleanField("supplement", true);
        }
        if (result.partial()) {
            json.writeBooleanField("partial", true);
        }
        writeBody(result.body(), json);
    }

    public static void writeBody(Body body, JsonGenerator json) throws IOException {
        json.writeBooleanField("exact", body.exact());
        if (body instanceof Body.Ranking ranking) {
            writeAmount("total", ranking.total(), ranking.decimals(), json);
            writeAmount("other", ranking.other(), ranking.decimals(), json);
            writeAmount("unlisted_max", ranking.unlistedMax(), ranking.decimals(), json);
            if (ranking.unlistedBest() != null) {
                writeNumber("unlisted_best", Measured.number(ranking.unlistedBest()), json);
            }
            json.writeNumberField("missing_count", ranking.missingCount());
            json.writeArrayFieldStart("buckets");
            for (Body.Bucket bucket : ranking.buckets()) {
                writeBucket(bucket, ranking.decimals(), json);
            }
            json.writeEndArray();
        } else if (body instanceof Body.Hits hits) {

            json.writeNumberField("total", hits.total());
            writeHits(hits, json);
        }
    }

    /** A bucket as an object of its own. */
    public static void writeBucket(Body.Bucket bucket, int decimals, JsonGenerator json) throws IOException {
        json.writeStartObject();
        bucket.key().write(json);
        writeCounts(bucket, decimals, json);
        writeReplies(bucket.aggs(), json);
        json.writeEndObject();
    }

    /** A bucket's fields apart from its key and its sub-aggregations. */
    public static void writeCounts(Body.Bucket bucket, int decimals, JsonGenerator json) throws IOException {
        json.writeNumberField("doc_count", bucket.docCount());
        if (bucket.weight() != null) {
            writeAmount("weight", bucket.weight(), decimals, json);
        }
        writeAmount("max_error", bucket.maxError(), decimals, json);
        json.writeBooleanField("certain", bucket.certain());
    }

    /** A total, weight or error. */
    public static void writeAmount(String name, long amount, int decimals, JsonGenerator json) throws IOException {
        if (decimals == 0) {
            json.writeNumberField(name, amount);
        } else {
            json.writeNumberField(name, Decimals.shown(amount, decimals));
        }
    }

    /** Each sub-aggregation under its name. */
    public static void writeReplies(Map<String, SubReply> replies, JsonGenerator json) throws IOException {
        for (Map.Entry<String, SubReply> reply : replies.entrySet()) {
            json.writeObjectFieldStart(reply.getKey());
            writeReply(reply.getValue(), json);
            json.writeEndObject();
        }
    }

    /** In the shape of Elasticsearch's reply. */
    public static void writeReply(SubReply reply, JsonGenerator json) throws IOException {
        if (reply.measured() instanceof Measured.Single single) {
            writeNumber("value", single.value(), json);
        } else if (reply.measured() instanceof Measured.ByPercent percentiles) {
            json.writeObjectFieldStart("values");
            for (Measured.Percentile percentile : percentiles.values()) {
                writeNumber(percentile.percent(), percentile.value(), json);
            }
            json.writeEndObject();
        } else if (reply.measured() instanceof Body.Hits hits) {
            writeHits(hits, json);
            if (!hits.exact()) {
                json.writeBooleanField("exact", false);
            }
        } else {
            writeBody((Body.Ranking) reply.measured(), json);
        }
        if (reply.docCount() != null) {
            json.writeNumberField("doc_count", reply.docCount());
        }
        if (reply.bounds() != null) {
            json.writeObjectFieldStart("bounds");
            writeNumber("min", reply.bounds().min(), json);
            writeNumber("max", reply.bounds().max(), json);
            json.writeEndObject();
        }
        if (reply.unestimated()) {
            json.writeBooleanField("exact", true);
        }
    }

    private static void writeHits(Body.Hits hits, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("hits");
        json.writeObjectFieldStart("total");
        json.writeNumberField("value", hits.total());
        json.writeStringField("relation", "eq");
        json.writeEndObject();
        json.writeArrayFieldStart("hits");
        for (Hit hit : hits.hits()) {
            json.writeStartObject();
            writeHit(hit, json);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeHit(Hit hit, JsonGenerator json) throws IOException {
        if (hit.hasTime()) {
            json.writeStringField("time", IsoMillis.spell(hit.time()));
        }
        json.writeObjectFieldStart("position");
        if (hit.origin() instanceof Origin.Partition partition) {
            json.writeStringField("topic", partition.topic());
            json.writeNumberField("partition", partition.partition());
        } else if (hit.origin() instanceof Origin.File file) {
            json.writeStringField("file", file.name());
            if (!file.edition().isEmpty()) {
                json.writeStringField("edition", file.edition());
            }
        }
        json.writeNumberField("offset", hit.offset());
        if (hit.part() > 0) {
            json.writeNumberField("part", hit.part());
        }
        json.writeEndObject();
        if (hit.sort() != null) {
            json.writeArrayFieldStart("sort");
            writeNumber(hit.sortValue(), json);
            json.writeEndArray();
        }
        if (hit.source() != null) {
            json.writeFieldName("_source");
            json.writeTree(hit.source());
        }
    }

    private static void writeNumber(String name, @Nullable Number number, JsonGenerator json) throws IOException {
        json.writeFieldName(name);
        writeNumber(number, json);
    }

    private static void writeNumber(@Nullable Number number, JsonGenerator json) throws IOException {
        if (number == null) {
            json.writeNull();
        } else if (number instanceof Double fraction) {
            json.writeNumber(fraction);
        } else {
            json.writeNumber(number.longValue());
        }
    }
}
