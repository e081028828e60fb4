package io.toplog.config.settings;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a record is read.
 *
 * @param pattern an nginx {@code log_format} or an Apache {@code LogFormat}, which takes the place of {@code type}
 * @param envelope the JSON field that holds the real line
 * @param fields further names, each with the record's field that it stands for
 * @param columns the header of CSV or W3C records that come without one
 * @param regexps regular expressions with named groups, which take the place of {@code type}
 * @param records the array that holds a batch's records
 * @param avro present for that type
 */
public record FormatSettings(
        Type type,
        @Nullable String pattern,
        @Nullable String envelope,
        Map<String, String> fields,
        List<String> columns,
        List<String> regexps,
        @Nullable String records,
        @Nullable AvroSchemas avro)
        implements Serializable {

    public FormatSettings(
            Type type,
            @Nullable String pattern,
            @Nullable String envelope,
            Map<String, String> fields,
            List<String> columns) {
        this(type, pattern, envelope, fields, columns, List.of(), null, null);
    }

    /** Whether the job describes its lines itself. */
    public boolean hasOwnLayout() {
        return pattern != null || !regexps.isEmpty();
    }

    /** The format of the text that is read, once a value has been decoded. */
    public Type textType() {
        return type == Type.OTLP || type == Type.AVRO ? Type.AUTO : type;
    }

    /** The record's field that gives this one. A mapped {@code url} gives {@code path} too. */
    public String sourceOf(String name) {
        return fields.getOrDefault(name, name.equals("path") ? fields.getOrDefault("url", name) : name);
    }

    /** The built-in formats. */
    public enum Type {
        AUTO,
        JSON,
        ACCESS,
        ALB,
        HAPROXY,
        ENVOY,
        INGRESS_NGINX,
        SQUID,
        S3,
        W3C,
        CSV,
        LOGFMT,
        ISTIO,
        ELB,
        VPC_FLOW,
        ZEEK,
        OTLP,
        AVRO
    }
}
