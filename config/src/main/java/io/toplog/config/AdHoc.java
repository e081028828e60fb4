package io.toplog.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The command line's short forms of a job file's keys. What is empty or absent is left to the job file, or to its default.
 *
 * @param list takes the place of the job file's lists
 * @param geoip the absolute path of the database that gives fields such as {@code country}
 */
public record AdHoc(
        @Nullable OneList list,
        @Nullable String format,
        @Nullable String pattern,
        @Nullable String timeField,
        @Nullable String zone,
        @Nullable String geoip) {

    public static final AdHoc NONE = new AdHoc(null, null, null, null, null, null);

    /**
     * The list {@code top}.
     *
     * @param fields names, or expressions such as {@code ip/24} and {@code route(path)}
     * @param windows labels such as {@code 1m} or {@code 5m/10s}
     * @param aggs calls such as {@code sum(bytes)}
     * @param order such a call, followed by {@code asc} or {@code desc} or nothing
     * @param networks it lists networks, and not keys
     */
    public record OneList(
            List<String> fields,
            @Nullable Integer size,
            List<String> windows,
            @Nullable String weight,
            List<String> aggs,
            @Nullable Integer minCount,
            @Nullable String accuracy,
            @Nullable Integer capacity,
            @Nullable String order,
            boolean networks,
            @Nullable String minShare) {

        public static final OneList DEFAULT =
                new OneList(List.of(), null, List.of(), null, List.of(), null, null, null, null, false, null);
    }
}
