package io.toplog.dashboard.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.Job;
import io.toplog.core.result.JsonFields;
import io.toplog.history.answer.ListReading;
import io.toplog.history.explore.EventSource;
import io.toplog.history.question.Question;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the API would reply for the overview and for each list. The overview is made of the lists' own readings, so a number is
 * the same wherever it stands.
 *
 * @param readings the view of each of the question's lists
 * @param events where they came from, unless that is the store
 */
public record ReportReplies(
        Job job,
        Question question,
        List<ListReading> readings,
        @Nullable EventSource events,
        Incidents incidents,
        Heading heading)
        implements JsonFields {

    /**
     * What a report says of itself.
     *
     * @param standard its lists are the standard ones
     * @param files the names of those that were read
     * @param compared a comparison was asked for
     */
    public record Heading(boolean standard, List<String> files, List<String> filters, boolean compared, long madeAt) {}

    @Override
    public void write(JsonGenerator json) throws IOException {
        ZoneId zone = requireNonNull(question.zone());
        // Browsers know regions and offsets, and none of Java's other spellings.
        ZoneId known = zone.getId().contains("/") && !zone.getId().startsWith("SystemV") ? zone : zone.normalized();
        json.writeStringField(
                "zone", known.equals(ZoneOffset.UTC) || known.getId().equals("Etc/UTC") ? "utc" : known.getId());
        json.writeBooleanField("standard", heading.standard);
        json.writeObjectField("files", heading.files);
        json.writeObjectField("filters", heading.filters);
        json.writeBooleanField("asked_to_compare", heading.compared);
        AnswerJson.writeTime("made_at", heading.madeAt, json);
        write("job", new Outline(job, "off", false), json);
        write("origin", events == null ? none -> {} : events::write, json);
        write(
                "overview",
                new Overview(question, readings, readings.get(question.lists().indexOf(question.list())), incidents),
                json);
        JsonFields.array(
                "views",
                readings,
                json,
                reading -> new ListView(question.of(reading.list()), reading, incidents, Optional.empty()).write(json));
    }

    private static void write(String name, JsonFields fields, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart(name);
        fields.write(json);
        json.writeEndObject();
    }
}
