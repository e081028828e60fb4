package io.toplog.job.cli.print;

import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import io.toplog.core.result.Result;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** The list of rejected records, as lines for standard error. */
public final class RejectionTally {

    private RejectionTally() {}

    public static boolean isRejections(Result result) {
        return result.aggregation().equals(Rejections.NAME);
    }

    public static List<String> lines(Result rejections) {
        return ((Body.Ranking) rejections.body())
                .buckets().stream().map(RejectionTally::line).toList();
    }

    public static List<String> reasons(Result rejections) {
        return ((Body.Ranking) rejections.body())
                .buckets().stream().map(bucket -> bucket.key().first()).toList();
    }

    private static String line(Body.Bucket reason) {
        if (!Rejections.isFault(reason.key().first())) {
            return String.format(
                    Locale.ROOT,
                    "passed over %,d %s that no regexp matches",
                    reason.docCount(),
                    reason.docCount() == 1 ? "line" : "lines");
        }
        String samples = ((Body) Objects.requireNonNull(reason.aggs().get(Rejections.SAMPLES))
                        .measured())
                .allHits()
                .map(Hit::position)
                .collect(Collectors.joining(", "));
        return String.format(
                        Locale.ROOT,
                        "rejected %,d %s: %s, as at %s",
                        reason.docCount(),
                        reason.docCount() == 1 ? "record" : "records",
                        reason.key().first(),
                        samples)
                + (reason.key().first().equals(Rejections.UNVOUCHED) ? "; " + Rejections.UNVOUCHED_MEANS : "");
    }
}
