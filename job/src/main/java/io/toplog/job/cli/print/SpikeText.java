package io.toplog.job.cli.print;

import io.toplog.history.compare.Blame;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.Spike;
import io.toplog.history.explore.CauseSearch;
import io.toplog.history.read.Amount;
import io.toplog.job.cli.console.Terminal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** An explanation as JSON, or else as a table. */
public final class SpikeText {
    private SpikeText() {}

    public static String render(Spike spike, ResultPrinter printer) {
        if (printer.format() == OutputFormat.JSON) {
            return ResultPrinter.jsonLine(spike::write);
        }
        StringBuilder text = new StringBuilder();
        for (Blame cause : spike.causes()) {
            boolean ofEvents = cause.comparison().list().equals(CauseSearch.EVENTS);
            text.append(Terminal.safe(ofEvents ? ofEvents(cause) : ofList(cause)))
                    .append('\n');
        }
        text.append(
                switch (spike.verdict()) {
                    case "spread" -> "no key stands out: the rise is spread over the traffic\n";
                    case "no_rise" -> "traffic did not rise by 5 % or more\n";
                    case "no_data" -> "no list has data for both periods\n";
                    default -> "";
                });
        if (!spike.wider().isEmpty()) {
            String names = spike.wider().stream().map(Comparison::list).collect(Collectors.joining(", "));
            text.append(Terminal.safe("left out, as their windows reach beyond this time: " + names))
                    .append('\n');
        }
        Map<String, List<Comparison>> byTime = spike.lists().stream()
                .collect(Collectors.groupingBy(
                        list -> ComparisonText.periods(list, printer), LinkedHashMap::new, Collectors.toList()));
        byTime.forEach(
                (title, same) -> text.append('\n').append(title).append('\n').append(totals(same)));
        return text.toString();
    }

    private static String ofList(Blame cause) {
        return String.format(
                Locale.ROOT,
                "%s %s: at least %d %% of the rise (%s now, %s before%s)",
                cause.comparison().list(),
                cause.mover().key().toString(),
                cause.percent(),
                cause.mover().now().spell(),
                cause.comparison().scaled(cause.mover().before()).spell(),
                cause.comparison().isByRate() ? " in as much time" : "");
    }

    private static String ofEvents(Blame cause) {
        BigDecimal before = BigDecimal.valueOf(100 * cause.shareBefore()).round(new MathContext(2));
        return String.format(
                Locale.ROOT,
                "%s: %d %% of the rise (%,.0f more). Before, it matched %s of the traffic.",
                String.join(" and ", cause.filter()),
                cause.percent(),
                cause.mover().change().min(),
                before.signum() == 0 ? "none" : Amount.plain(before) + " %");
    }

    /** Lists mostly share their notes, so each note is told once. */
    private static String totals(List<Comparison> lists) {
        Grid grid = new Grid()
                .textColumn("list")
                .numberColumn("change")
                .numberColumn("now")
                .numberColumn("before");
        Map<String, List<String>> noted = new LinkedHashMap<>();
        for (Comparison list : lists) {
            grid.add(List.of(
                    list.list(),
                    list.isPossible() ? list.change().spellChange() : "",
                    Amount.exactly(list.now().total()).spell(),
                    Amount.exactly(list.before().total()).spell()));
            list.notes()
                    .forEach(note -> noted.computeIfAbsent(note, absent -> new ArrayList<>())
                            .add(list.list()));
        }
        StringBuilder text = new StringBuilder(grid.render());
        noted.forEach((note, names) -> text.append("  ")
                .append(names.size() == lists.size() ? "" : Terminal.safe(String.join(", ", names)) + ": ")
                .append(note)
                .append('\n'));
        return text.toString();
    }
}
