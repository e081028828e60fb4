package io.toplog.job.cli.print;

import io.toplog.core.key.Key;
import io.toplog.history.compare.Comparison;
import io.toplog.history.read.Amount;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Terminal;
import java.util.ArrayList;
import java.util.List;

/** A comparison's risers or fallers, in each of the output formats. */
public final class ComparisonText {

    private static final List<String> COLUMNS = List.of(
            "aggregation",
            "rank",
            "key",
            "now.min",
            "now.max",
            "before.min",
            "before.max",
            "change.min",
            "change.max",
            "certain",
            "by_rate");

    private final Comparison comparison;
    private final Comparison.Leaderboard leaders;

    public ComparisonText(Comparison comparison, int size, boolean falling) {
        this.comparison = comparison;
        leaders = comparison.leaders(size, falling);
    }

    /** What goes before the first list. */
    public static String header(OutputFormat format) {
        return format.isSheet() ? Sheet.line(format, COLUMNS) : "";
    }

    /** Tells the notes on standard error, if the format has no room for them. */
    public String render(ResultPrinter printer, Console console) {
        if (printer.format() != OutputFormat.TABLE && printer.format() != OutputFormat.JSON) {
            comparison.notes().forEach(note -> console.say("toplog: " + comparison.list() + ": " + note));
        }
        return switch (printer.format()) {
            case TABLE -> table(printer);
            case JSON -> ResultPrinter.jsonLine(json -> comparison.write(leaders, json));
            case CSV, TSV -> sheet(printer.format());
            case KEYS -> ResultPrinter.keys(leaders.movers().stream().map(Comparison.Mover::key));
        };
    }

    private String sheet(OutputFormat format) {
        StringBuilder text = new StringBuilder();
        int rank = 0;
        for (Comparison.Mover mover : leaders.movers()) {
            text.append(line(
                    format,
                    ++rank,
                    mover.key(),
                    List.of(mover.now(), mover.before(), mover.change()),
                    leaders.isCertain(mover)));
        }
        if (!comparison.topk().hasKeys() && comparison.isPossible()) {
            List<Amount> totals = List.of(
                    Amount.exactly(comparison.now().total()),
                    Amount.exactly(comparison.before().total()),
                    comparison.change());
            text.append(line(format, 1, Key.NONE, totals, true));
        }
        return text.toString();
    }

    private String line(OutputFormat format, int rank, Key key, List<Amount> amounts, boolean certain) {
        List<Object> cells = new ArrayList<>(List.of(comparison.list(), rank, key));
        amounts.forEach(amount -> cells.addAll(List.of(Amount.plain(amount.min()), Amount.plain(amount.max()))));
        cells.addAll(List.of(certain, comparison.isByRate()));
        return Sheet.line(format, cells);
    }

    private String table(ResultPrinter printer) {
        StringBuilder text =
                new StringBuilder(Terminal.safe(comparison.list() + "  " + periods(comparison, printer)) + "\n");
        if (comparison.isPossible()) {
            text.append(grid().render());
            if (leaders.movers().isEmpty() && comparison.topk().hasKeys()) {
                text.append(
                        leaders.falling() ? "  no key is known to have fallen\n" : "  no key is known to have risen\n");
            }
            if (!leaders.movers().stream().allMatch(leaders::isCertain)) {
                text.append("  ? a key that is not shown may have moved further: by up to "
                        + Amount.exactly(leaders.othersMax()).spell() + "\n");
            }
        }
        comparison.notes().forEach(note -> text.append("  ").append(note).append('\n'));
        return text.append('\n').toString();
    }

    /** The two times, for a title. */
    public static String periods(Comparison comparison, ResultPrinter printer) {
        return printer.span(comparison.now().time()) + ", against "
                + printer.span(comparison.before().time());
    }

    private Grid grid() {
        Grid grid = new Grid()
                .numberColumn("#")
                .textColumn(String.join(" | ", comparison.topk().fields()))
                .numberColumn("change")
                .numberColumn("now")
                .numberColumn("before")
                .textColumn("");
        int rank = 0;
        for (Comparison.Mover mover : leaders.movers()) {
            boolean gone = mover.now().max().signum() == 0 && !comparison.now().isPartial();
            grid.add(List.of(
                    ++rank + (leaders.isCertain(mover) ? "" : "?"),
                    mover.key().toString(),
                    mover.change().spellChange(),
                    mover.now().spell(),
                    mover.before().spell(),
                    comparison.isNew(mover) ? "new" : gone ? "gone" : ""));
        }
        grid.add(List.of(
                "",
                comparison.topk().hasKeys() ? "all keys" : "all events",
                comparison.change().spellChange(),
                Amount.exactly(comparison.now().total()).spell(),
                Amount.exactly(comparison.before().total()).spell(),
                ""));
        return grid;
    }
}
