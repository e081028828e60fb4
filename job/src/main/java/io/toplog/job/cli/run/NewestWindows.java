package io.toplog.job.cli.run;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.core.result.Result;
import io.toplog.job.cli.print.ResultPrinter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The live result of each list's newest window, for a terminal. */
final class NewestWindows {

    private final ResultPrinter printer;
    /** By list and window size, in the job's order. */
    private final Map<String, Optional<Result>> newest = new LinkedHashMap<>();

    NewestWindows(Job job, ResultPrinter printer) {
        this.printer = printer;
        for (ListSpec list : job.lists()) {
            list.windows()
                    .forEach(window -> newest.put(
                            list.name() + (window.isWholeInput() ? "" : "@" + window.label()), Optional.empty()));
        }
    }

    void offer(Result result) {
        Result.Window window = result.window();
        newest.computeIfPresent(
                result.aggregation() + (window == null ? "" : "@" + window.label()),
                (series, shown) -> shown.isEmpty() || replaces(result, shown.get()) ? Optional.of(result) : shown);
    }

    /** A stray time in the future must not keep its window on the screen. */
    private static boolean replaces(Result result, Result shown) {
        Result.Window window = result.window();
        Result.Window other = shown.window();
        long now = System.currentTimeMillis();
        return window == null
                || other == null
                || other.start() > now
                || (window.start() >= other.start() && window.start() <= now);
    }

    List<String> tables() {
        return newest.values().stream()
                .flatMap(Optional::stream)
                .map(printer::render)
                .toList();
    }
}
