package io.toplog.job.cli.write;

import static java.util.Objects.requireNonNull;

import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.kafka.KafkaProbe;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Bounds;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import io.toplog.core.time.Spans;
import io.toplog.history.input.NewLines;
import io.toplog.history.input.Overlap;
import io.toplog.history.read.Marks;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Attempts;
import io.toplog.history.write.BoundedWrite;
import io.toplog.history.write.EventCounter;
import io.toplog.history.write.Retention;
import io.toplog.history.write.TopicSet;
import io.toplog.history.write.WriteSummary;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.threads.Intake;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A run that ends and stores its results. It says what it stored, and prints no result. */
public final class WriteRun {

    /** Counts these parts of files or, without any, the plan's range of Kafka. */
    @FunctionalInterface
    public interface InputCounter {
        Intake count(Plan plan, List<FileRange> ranges, Consumer<Result> receiver) throws Exception;
    }

    private final Plan plan;
    private final List<String> only;
    private final Overlap overlap;
    private final boolean shows;
    private final InputCounter counter;
    private final Console console;

    /** It writes {@code only} the lists of these names, if there are any. */
    public WriteRun(
            Plan plan, List<String> only, Overlap overlap, boolean shows, InputCounter counter, Console console) {
        this.plan = plan;
        this.only = only;
        this.overlap = overlap;
        this.shows = shows;
        this.counter = counter;
        this.console = console;
    }

    public void store(List<FileRange> files, ResultPrinter printer) throws Exception {
        Bounds bounds = requireNonNull(plan.bounds());
        boolean whole = !files.isEmpty() && bounds.from() <= 0 && bounds.to() >= Bounds.FAR_FUTURE;
        try (Storage storage = Stores.forImport(plan.job());
                RereadableFiles inputs = new RereadableFiles(files)) {
            Job job = plan.job().under(Ledger.read(storage).meanings);
            BoundedWrite write = new BoundedWrite(
                    new Attempts(storage, job, shows, System::currentTimeMillis),
                    job.lists().stream()
                            .filter(list -> only.isEmpty() || only.contains(list.name()))
                            .toList(),
                    overlap,
                    // Rules are not tried on what is stored.
                    (lists, time, pieces, receiver) ->
                            count(new Plan(job.withLists(lists), time, plan.run(), true), pieces, inputs, receiver));
            List<ImportedFile> logs = inputs.files().stream()
                    .map(file -> new ImportedFile(file, plan, console))
                    .toList();
            List<WriteSummary> summaries = files.isEmpty()
                    ? write.range(new TopicSet(requireNonNull(job.kafka()), KafkaProbe.topicIds(job)), bounds)
                    : whole ? write.files(logs, line -> console.say("toplog: " + line)) : write.excerpt(logs, bounds);
            // An import cannot tell whether the stream has rules.
            new AlertNotes(storage).expire(new Retention(storage, job), System.currentTimeMillis(), true);
            summaries.forEach(summary -> console.out()
                    .print(printer.format() == OutputFormat.JSON ? json(summary) : text(summary, printer)));
            console.flush();
        }
    }

    private EventCounter.Counted count(
            Plan part, List<NewLines.Piece> pieces, RereadableFiles inputs, Consumer<Result> receiver)
            throws Exception {
        List<FileRange> ranges = pieces.stream()
                .map(piece -> ((ImportedFile) piece.file())
                        .range.between(piece.bytes().start(), piece.bytes().end()))
                .toList();
        Intake intake = counter.count(part, ranges, receiver);
        inputs.checkUnmoved();
        Map<String, String> names =
                ranges.stream().collect(Collectors.toMap(FileRange::origin, FileRange::name, (one, same) -> one));
        Map<String, Spans> times = new HashMap<>();
        TimeSpan.byOrigin(intake.spans().stream())
                .forEach((origin, time) -> times.put(
                        origin instanceof Origin.File file
                                ? names.getOrDefault(file.path(), file.path())
                                : origin.toString(),
                        time));
        return new EventCounter.Counted(intake.inRange(), times);
    }

    private static String json(WriteSummary summary) {
        return ResultPrinter.jsonLine(json -> {
            json.writeStringField("aggregation", summary.list());
            json.writeNumberField("windows_written", summary.windows());
            if (summary.time().isPresent()) {
                json.writeStringField("from", Marks.spell(summary.time().get().start()));
                json.writeStringField("to", Marks.spell(summary.time().get().end()));
            }
            if (summary.rolledUp().isPresent()) {
                json.writeStringField(
                        "rollups_from", Marks.spell(summary.rolledUp().get().start()));
            }
            for (Map.Entry<String, Long> number : List.of(
                    Map.entry("windows_expired", summary.expired()),
                    Map.entry("hidden_total", summary.hidden()),
                    Map.entry("import", summary.imported()))) {
                if (number.getValue() != 0) {
                    json.writeNumberField(number.getKey(), number.getValue());
                }
            }
        });
    }

    private static String text(WriteSummary summary, ResultPrinter printer) {
        String stored = summary.time()
                .map(span -> "stored " + windows(summary.windows()) + ", " + printer.time(span.start()) + " to "
                        + printer.time(span.end()))
                .orElse(
                        summary.expired() > 0
                                ? "stored no window"
                                : summary.imported() > 0 ? "no event to store" : "nothing new to store");
        stored += summary.rolledUp()
                .map(span -> (summary.time().isEmpty() ? " of its own, but" : ", and") + " rollups from "
                        + printer.time(span.start()) + " to " + printer.time(span.end()))
                .orElse("");
        return summary.list() + ": " + stored
                + (summary.imported() > 0 ? " (import " + summary.imported() + ")" : "")
                + (summary.expired() > 0
                        ? "; left out " + windows(summary.expired()) + " older than the retention"
                        : "")
                + (summary.hidden() != 0
                        ? String.format(
                                Locale.ROOT,
                                "; a total of %,d from the job's source is hidden in that time",
                                summary.hidden())
                        : "")
                + "\n";
    }

    private static String windows(long count) {
        return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "window" : "windows");
    }
}
