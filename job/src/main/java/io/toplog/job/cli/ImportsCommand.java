package io.toplog.job.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.Job;
import io.toplog.connectors.sink.Stores;
import io.toplog.history.read.Marks;
import io.toplog.history.store.ImportRecord;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Attempts;
import io.toplog.history.write.Lease;
import io.toplog.history.write.Undo;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Terminal;
import io.toplog.job.cli.print.Grid;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code toplog imports}: what has been imported, and taking some of it back. */
@Command(
        name = "imports",
        description = "List the imports of files, or take one back.",
        footer = {"", "Examples:", "  toplog imports --config job.yaml", "  toplog imports --config job.yaml --undo 3"})
public final class ImportsCommand extends StoreCommand {
    private static final int FILES_IN_A_TABLE = 3;

    @Option(names = "--undo", paramLabel = "ID", description = "Take this import's events out, and forget its files.")
    private @Nullable Long undo;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Of the times in tables.")
    private @Nullable String zone;

    @Option(names = "--output", paramLabel = "table|json", description = "Default: table.")
    private TableOrJson output = TableOrJson.TABLE;

    public ImportsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        Job job = storedJob(zone);
        Stores.checkReadable(job);
        List<ImportRecord> imports;
        if (undo == null) {
            try (Storage storage = Stores.forReading(job)) {
                imports = ImportRecord.all(storage, Ledger.read(storage));
            }
        } else {
            imports = List.of(undo(job, undo));
        }
        if (output == TableOrJson.JSON) {
            imports.forEach(made -> console.out().print(json(made)));
        } else if (undo != null) {
            console.out().println("took back " + Terminal.safe(imports.get(0).describe()));
        } else {
            console.out()
                    .print(
                            imports.isEmpty()
                                    ? "nothing has been imported\n"
                                    : table(
                                            imports,
                                            new ResultPrinter(
                                                    OutputFormat.TABLE,
                                                    List.of(),
                                                    zone == null
                                                            ? null
                                                            : job.time().zone())));
        }
        return 0;
    }

    private ImportRecord undo(Job job, long number) throws InterruptedException {
        try (Storage storage = Stores.forImport(job);
                Lease unused = Attempts.turn(storage)) {
            ImportRecord made = Undo.of(
                    new Attempts(storage, job.under(Ledger.read(storage).meanings), true, System::currentTimeMillis),
                    number);
            for (ImportRecord left : ImportRecord.of(storage, Ledger.read(storage), List.of(made.id()))) {
                if (left.id() == made.id()) {
                    console.say(
                            "toplog: it stays in " + String.join(", ", left.lists())
                                    + ", which this job file lacks or has changed; the job file that it was made with takes it out there");
                }
            }
            return made;
        }
    }

    private static String table(List<ImportRecord> imports, ResultPrinter times) {
        Grid grid = new Grid()
                .numberColumn("id")
                .textColumn("from")
                .textColumn("to")
                .numberColumn("events")
                .textColumn("lists")
                .textColumn("files");
        for (ImportRecord made : imports) {
            int more = made.fileCount() - FILES_IN_A_TABLE;
            grid.add(List.of(
                    String.valueOf(made.number()),
                    times.time(made.seen().hull().start()),
                    times.time(made.seen().hull().end()),
                    made.isFormer() ? "" : String.format(Locale.ROOT, "%,d", made.events()),
                    String.join(", ", made.lists()),
                    made.isFormer()
                            ? "all that an earlier toplog imported"
                            : made.files().stream().limit(FILES_IN_A_TABLE).collect(Collectors.joining(", "))
                                    + (more > 0 ? " and " + more + " more" : "")
                                    + (made.added() ? " (added)" : "")));
        }
        return grid.render();
    }

    private static String json(ImportRecord made) {
        return ResultPrinter.jsonLine(json -> {
            json.writeNumberField("id", made.number());
            json.writeStringField("imported_at", Marks.spell(made.id()));
            json.writeStringField("from", Marks.spell(made.seen().hull().start()));
            json.writeStringField("to", Marks.spell(made.seen().hull().end()));
            writeTexts("lists", made.lists(), json);
            if (!made.isFormer()) {
                json.writeNumberField("events", made.events());
                json.writeBooleanField("added", made.added());
                writeTexts("files", made.files(), json);
                json.writeNumberField("file_count", made.fileCount());
            }
        });
    }

    private static void writeTexts(String name, List<String> texts, JsonGenerator json) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }
}
