package io.toplog.history.explore;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.core.event.FieldLayout;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of a job's fields may be asked about, and which are kept before anyone has. */
final class OpenFields {

    /** What web servers' logs have in common, with what says most about a client first. */
    static final List<String> USUAL = List.of(
            "ip", "path", "user_agent", "host", "user", "referer", "url", "method", "status", "bytes", "request_time");

    /** These say nothing of who sent a request. */
    private static final Set<String> IMPERSONAL = Set.of("method", "status", "bytes", "request_time", "protocol");

    /** The event's time or its request line once more. Each would cost more than all usual fields, and be no key. */
    private static final Pattern REPEATED = Pattern.compile(
            "(?i)(.*[.@])?(time|timestamp|date|datetime|ts|msec|time_?local|time_?iso8601|request_date|request|message|log)");

    private static final int MOST_KEPT = 40;

    private final Job job;
    private final Set<String> listed;
    private final Set<String> anonymized;

    OpenFields(Job job) {
        this.job = job;
        listed = new LinkedHashSet<>(FieldLayout.of(job.lists()).names());
        anonymized = job.fields().values().stream()
                .filter(DerivedField.Anonymize.class::isInstance)
                .map(DerivedField::field)
                .collect(Collectors.toSet());
    }

    /** Whether one of the job's lists reads it. */
    boolean isListed(String field) {
        return listed.contains(field);
    }

    /** Nobody can tell which other fields repeat an anonymized value, so such a job shows only those that it names. */
    boolean isOpen(String field) {
        if (anonymized.isEmpty()
                || listed.contains(field)
                || job.fields().get(field) instanceof DerivedField.Anonymize) {
            return true;
        }
        return !anonymized.contains(field)
                && (IMPERSONAL.contains(field)
                        || (job.fields().containsKey(field) && !(job.fields().get(field) instanceof DerivedField.Ip)));
    }

    /** The fields worth keeping of a log whose records have these. */
    List<String> worthKeeping(Set<String> sampled) {
        return Stream.concat(listed.stream(), others(Stream.concat(USUAL.stream(), sampled.stream())))
                .distinct()
                .toList();
    }

    /** Those of these that may be asked about, and are no further copy of the time or the request. */
    Stream<String> others(Stream<String> fields) {
        return fields.filter(field -> !field.isBlank()
                        && !field.equals(job.time().field())
                        && !REPEATED.matcher(field).matches())
                .filter(this::isOpen)
                .distinct()
                .limit(MOST_KEPT);
    }
}
