package io.toplog.job.cli.print;

import io.toplog.config.list.WindowSpec;
import io.toplog.core.result.Result;
import io.toplog.history.read.RangeResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A range's result as text. */
public final class RangeText {

    private static final int GAPS_IN_A_TABLE = 3;

    private RangeText() {}

    public static String render(String list, RangeResult reading, ResultPrinter printer) {
        return render(list, "", reading, printer);
    }

    private static String render(String list, String label, RangeResult reading, ResultPrinter printer) {
        return switch (printer.format()) {
            case TABLE -> table(list, reading, printer);
            case CSV, TSV, KEYS -> {
                boolean partial = reading.partial() || !reading.gaps().isEmpty();
                yield printer.header() + printer.render(asResult(list, label, reading, partial));
            }
            case JSON ->
                ResultPrinter.jsonLine(json -> {
                    if (!label.isEmpty()) {
                        json.writeStringField("window", label);
                    }
                    reading.write(list, json);
                });
        };
    }

    /** One window as the result that it is, unless there is more to say of it than a result can. */
    public static String ofWindow(String list, WindowSpec size, Optional<RangeResult> found, ResultPrinter printer) {
        if (found.isEmpty()) {
            return printer.header()
                    + (printer.format() == OutputFormat.TABLE ? list + "  nothing is stored yet\n" : "");
        }
        RangeResult window = found.get();
        // The gap of a live window is time that has yet to come.
        if (!window.supplemented() && (window.live() || window.gaps().isEmpty())) {
            return printer.header() + printer.render(asResult(list, size.label(), window, window.partial()));
        }
        return render(list, size.label(), window, printer);
    }

    private static Result asResult(String list, String label, RangeResult reading, boolean partial) {
        return new Result(
                list,
                new Result.Window(label, reading.time().start(), reading.time().end()),
                reading.live() ? Result.Status.LIVE : Result.Status.FINAL,
                partial,
                Result.Lineage.NONE,
                reading.body(),
                null);
    }

    private static String table(String list, RangeResult reading, ResultPrinter printer) {
        String title = String.join(
                "  ", list, printer.span(reading.time()), reading.marks().words());
        String table = printer.table(title.stripTrailing(), list, reading.body());
        String notes = gaps(reading, RangeResult.Gap.Reason.EXPIRED, "Kafka no longer has the events from ", printer)
                + gaps(reading, RangeResult.Gap.Reason.UNSEEN, "no data from ", printer)
                + gaps(
                        reading,
                        RangeResult.Gap.Reason.OTHER_DEFINITION,
                        "stored under another definition of the list from ",
                        printer)
                + (reading.thinned() ? "  widened, as only larger windows are stored for some of this time\n" : "");
        return notes.isEmpty() ? table : table.stripTrailing() + "\n" + notes + "\n";
    }

    private static String gaps(RangeResult reading, RangeResult.Gap.Reason reason, String lead, ResultPrinter printer) {
        List<RangeResult.Gap> gaps =
                reading.gaps().stream().filter(gap -> gap.reason() == reason).toList();
        String first = gaps.stream()
                .limit(GAPS_IN_A_TABLE)
                .map(gap -> printer.span(gap.time()))
                .collect(Collectors.joining(", "));
        String more = gaps.size() > GAPS_IN_A_TABLE ? ", and " + (gaps.size() - GAPS_IN_A_TABLE) + " more" : "";
        return gaps.isEmpty() ? "" : "  " + lead + first + more + "\n";
    }
}
