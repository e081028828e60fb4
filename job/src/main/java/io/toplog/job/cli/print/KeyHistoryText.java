package io.toplog.job.cli.print;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.list.Aggregation;
import io.toplog.core.key.Key;
import io.toplog.core.time.Interval;
import io.toplog.history.answer.KeyHistory;
import io.toplog.history.answer.KeyTotal;
import io.toplog.history.answer.TimeStep;
import io.toplog.history.read.Amount;
import io.toplog.history.read.KeyCount;
import io.toplog.history.read.Marks;
import io.toplog.job.cli.console.Terminal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One key, window by window, as text. Windows in which it certainly had nothing are left out. */
public final class KeyHistoryText {
    private final KeyHistory history;
    private final boolean weighted;
    private final List<TimeStep> steps;

    public KeyHistoryText(KeyHistory history) {
        this.history = history;
        weighted = ((Aggregation.TopK) history.list().top()).weight() != null;
        steps = history.steps().stream()
                .filter(step ->
                        count(step).events() > 0 || count(step).amount().width().signum() > 0)
                .toList();
    }

    public String render(ResultPrinter printer) {
        return switch (printer.format()) {
            case TABLE -> table(printer);
            case CSV, TSV, KEYS -> sheet(printer.format());
            case JSON ->
                steps.stream()
                        .map(step -> ResultPrinter.jsonLine(json -> write(step, json)))
                        .collect(Collectors.joining());
        };
    }

    private static KeyCount count(TimeStep step) {
        return step.counts().get(0);
    }

    private void write(TimeStep step, JsonGenerator json) throws IOException {
        json.writeStringField("aggregation", history.list().name());
        json.writeStringField("window", history.window().label());
        step.marks().write(json);
        if (history.widened()) {
            json.writeBooleanField("widened", true);
        }
        history.key().write(json);
        count(step).write(weighted, json);
        json.writeNumberField("total", step.total());
        KeyTotal.writeAggs(
                Optional.ofNullable(history.buckets().get(step.marks().time().start())), json);
    }

    private String sheet(OutputFormat format) {
        StringBuilder text = new StringBuilder(
                Sheet.line(format, List.of("window_start", "window_end", "doc_count", "ranked", "max_error", "total")));
        for (TimeStep step : steps) {
            Interval time = step.marks().time();
            Amount amount = count(step).amount();
            List<?> cells = List.of(
                    Marks.spell(time.start()),
                    Marks.spell(time.end()),
                    count(step).events(),
                    amount.min(),
                    amount.width(),
                    step.total());
            text.append(Sheet.line(format, cells));
        }
        return text.toString();
    }

    /** It ends with the sum of all windows, and its sub-aggregations. */
    private String table(ResultPrinter printer) {
        String spellings = history.key().keys().stream().map(Key::toString).collect(Collectors.joining(" + "));
        String title = Terminal.safe(String.join(
                        "  ", history.list().name(), history.window().label(), spellings)) + "\n";
        Optional<TimeStep> sum = history.sum();
        if (sum.isEmpty()) {
            return title + "  nothing is stored for this range\n";
        }
        Grid grid = new Grid().textColumn("window").numberColumn("count");
        if (weighted) {
            grid.numberColumn("weight");
        }
        grid.numberColumn("up to").numberColumn("of all keys").textColumn("");
        steps.forEach(step -> grid.add(cells(printer.time(step.marks().time().start()), step)));
        grid.add(cells("total", sum.get()));
        return title
                + grid.render()
                + (history.widened()
                        ? "  widened to whole windows of " + history.window().label()
                                + ", as smaller ones are not stored for all of this time\n"
                        : "")
                + history.whole()
                        .map(whole -> BodyTable.renderAggs(whole, history.list().top()))
                        .orElse("");
    }

    private List<String> cells(String time, TimeStep step) {
        Amount amount = count(step).amount();
        List<String> cells = new ArrayList<>(
                List.of(time, number(BigDecimal.valueOf(count(step).events()))));
        if (weighted) {
            cells.add(number(amount.min()));
        }
        cells.add(amount.width().signum() == 0 ? "" : number(amount.max()));
        cells.add(number(step.total()));
        cells.add(step.marks().words());
        return cells;
    }

    private static String number(BigDecimal value) {
        return Amount.exactly(value).spell();
    }
}
