package io.toplog.core.plan;

import io.toplog.config.Job;
import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.Meaning;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.event.FieldLayout;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The built-in list of rejected records: its keys are reasons, each with a few positions and no content. */
public final class Rejections {

    public static final String NAME = "_rejected";

    /** The sub-aggregation that holds a reason's sample positions. */
    public static final String SAMPLES = "samples";

    /** The reason for an event that counts, but without the address that a rule would ban. */
    public static final String UNVOUCHED = "unvouched_address";

    /** What a tally of that reason adds. */
    public static final String UNVOUCHED_MEANS =
            "such events count, but without their address, and ban nobody, as a stranger may have chosen it";

    /** The key for the lines that none of a job's regular expressions matches. */
    public static final String UNMATCHED = "unmatched";

    public static final FieldLayout LAYOUT = new FieldLayout(List.of("reason"), true);

    /** More than there can be reasons, as two of them name a list. */
    private static final int SIZE = 500;

    private Rejections() {}

    /** Whether a reason is worth a warning. */
    public static boolean isFault(String reason) {
        return !reason.equals(UNMATCHED);
    }

    /** The list of a streaming job. It follows the job's shortest slide. */
    public static ListSpec list(Job job) {
        long slide = job.lists().stream()
                .flatMap(list -> list.windows().stream())
                .mapToLong(window -> window.isTumbling() ? window.slide() : window.size())
                .min()
                .orElseThrow();
        return list(new WindowSpec(slide, slide));
    }

    /** All lists that a streaming job stores. */
    public static List<ListSpec> withLists(Job job) {
        return Stream.concat(job.lists().stream(), Stream.of(list(job))).toList();
    }

    /** The list of a run that ends. */
    public static ListSpec wholeInput() {
        return list(WindowSpec.WHOLE_INPUT);
    }

    private static ListSpec list(WindowSpec window) {
        Aggregation samples = new Aggregation.TopHits(3, null, List.of(), false);
        Aggregation.TopK reasons = new Aggregation.TopK(
                LAYOUT.names(), SIZE, null, Accuracy.APPROXIMATE, SIZE, null, Map.of(SAMPLES, samples));
        return new ListSpec(NAME, null, reasons, List.of(window), NAME, new Meaning(NAME, "", List.of(SAMPLES)));
    }
}
