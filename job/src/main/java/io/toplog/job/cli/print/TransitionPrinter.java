package io.toplog.job.cli.print;

import io.toplog.alerts.rule.Transition;
import io.toplog.job.cli.console.Console;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** Renders transitions as whole lines: JSON, or a table in any other format. */
public record TransitionPrinter(String job, ResultPrinter results) implements Serializable {
    public String json(Transition transition) {
        return ResultPrinter.jsonLine(json -> transition.write(job, json));
    }

    public String render(String title, List<Transition> transitions) {
        if (results.format() == OutputFormat.JSON) {
            return transitions.stream().map(this::json).collect(Collectors.joining());
        }
        Grid grid = new Grid()
                .textColumn("at")
                .textColumn("alert")
                .textColumn("status")
                .textColumn("key")
                .numberColumn("value");
        for (Transition transition : transitions) {
            grid.add(List.of(
                    results.time(transition.at()),
                    transition.alert(),
                    transition.displaced() ? "displaced" : transition.status(),
                    transition.overflow() ? "(keys left out)" : transition.key().joined(" "),
                    transition.alert().equals(Transition.STALL) ? "" : transition.shownValue()));
        }
        return title + (transitions.isEmpty() ? ": none\n" : "\n" + grid.render() + "\n");
    }

    /** A sheet or a list of keys has no place for them, so there they go to standard error. */
    public void print(String title, List<Transition> transitions, Console console) {
        String text = render(title, transitions);
        if (results.format() == OutputFormat.JSON || results.format() == OutputFormat.TABLE) {
            console.out().print(text);
            console.flush();
        } else {
            text.stripTrailing().lines().forEach(console::say);
        }
    }
}
