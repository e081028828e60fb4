package io.toplog.dashboard.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.Job;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.JsonFields;
import io.toplog.history.rules.StepLayout;
import java.io.IOException;
import java.util.Locale;

/** {@code /api/lists}: what the page needs to know of the job. Servers and filters, which may be secret, stay out. */
record Outline(Job job, String explore, boolean stored) implements JsonFields {

    @Override
    public void write(JsonGenerator json) throws IOException {
        json.writeStringField("job", job.secrets().redact(job.name()));
        json.writeNumberField("refresh_ms", job.refresh().toMillis());
        json.writeStringField("explore", explore);
        if (!stored) {
            json.writeBooleanField("files_alone", true);
        }
        JsonFields.array("lists", stored ? Rejections.withLists(job) : job.lists(), json, list -> write(list, json));
    }

    private static void write(ListSpec list, JsonGenerator json) throws IOException {
        write(list.name(), list.top(), json);
        json.writeBooleanField("filtered", list.filter() != null);
        json.writeNumberField(
                "longest_range_ms",
                StepLayout.MOST_WINDOWS * list.largestWindow().size());
        JsonFields.array("windows", list.windows(), json, window -> {
            json.writeStringField("label", window.label());
            json.writeNumberField("size_ms", window.size());
            json.writeNumberField("slide_ms", window.slide());
        });
    }

    private static void write(String name, Aggregation aggregation, JsonGenerator json) throws IOException {
        json.writeStringField("name", name);
        if (aggregation instanceof Aggregation.TopK topk) {
            writeTopK(topk, json);
        } else if (aggregation instanceof Aggregation.TopHits hits) {
            writeTopHits(hits, json);
        } else if (aggregation instanceof Aggregation.Metric metric) {
            writeMeasure(metric.operation().name().toLowerCase(Locale.ROOT), metric.field(), json);
        } else if (aggregation instanceof Aggregation.Ratio) {
            json.writeStringField("type", "ratio");
        } else if (aggregation instanceof Aggregation.Cardinality cardinality) {
            writeMeasure("cardinality", cardinality.field(), json);
        } else if (aggregation instanceof Aggregation.Percentiles percentiles) {
            writeMeasure("percentiles", percentiles.field(), json);
            json.writeObjectField("percents", percentiles.percents());
        }
    }

    private static void writeTopK(Aggregation.TopK topk, JsonGenerator json) throws IOException {
        json.writeStringField("type", topk.hasKeys() ? "topk" : "totals");
        json.writeNumberField("size", topk.size());
        json.writeObjectField("fields", topk.fields());
        json.writeStringField("weight", topk.weight());
        if (topk.missing() != null) {
            json.writeStringField("missing", topk.missing());
        }
        Aggregation.Order order = topk.order();
        if (order != null) {
            json.writeStringField("sort", order.aggregation());
            if (topk.aggs().get(order.aggregation()) instanceof Aggregation.Percentiles) {
                json.writeNumberField("sort_percent", order.percent());
            }
            json.writeStringField("order", order.descending() ? "desc" : "asc");
        }
        if (topk.minShare() != null) {
            json.writeNumberField("min_share", topk.minShare());
        }
        JsonFields.array("aggs", topk.aggs().entrySet(), json, inner -> write(inner.getKey(), inner.getValue(), json));
    }

    private static void writeTopHits(Aggregation.TopHits hits, JsonGenerator json) throws IOException {
        json.writeStringField("type", "top_hits");
        json.writeNumberField("size", hits.size());
        json.writeBooleanField("has_source", hits.showsSource());
        Aggregation.Sort sort = hits.sort();
        if (sort != null) {
            json.writeStringField("sort", sort.field());
            json.writeStringField("order", sort.descending() ? "desc" : "asc");
        }
    }

    private static void writeMeasure(String type, String field, JsonGenerator json) throws IOException {
        json.writeStringField("type", type);
        json.writeStringField("field", field);
    }
}
