package io.toplog.job.cli;

import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.plan.Bounds;
import io.toplog.core.time.Interval;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.store.Storage;
import io.toplog.history.write.Heartbeat;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.print.TransitionPrinter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code toplog alerts}: what is firing, or what has fired. */
@Command(
        name = "alerts",
        description = "The alerts that are firing, or their history.",
        footer = {
            "",
            "Examples:",
            "  toplog alerts --config job.yaml",
            "  toplog alerts --config job.yaml --from now-1d --output json"
        })
public final class AlertsCommand extends StoreCommand {
    private static final Duration SILENCE = Duration.ofSeconds(30);

    @Option(names = "--from", paramLabel = "T", description = "Show the transitions since this time, such as now-1d.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "Show them up to this time.")
    private @Nullable String to;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Of times that name none, and of those in tables.")
    private @Nullable String zone;

    @Option(names = "--output", paramLabel = "table|json", description = "Default: table.")
    private TableOrJson output = TableOrJson.TABLE;

    public AlertsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        require(to == null || from != null, "--to needs --from");
        Job job = alertingJob(zone);
        NamedTexts times = times(job, from, to);
        Interval time = times.range(0, Bounds.FAR_FUTURE);
        OutputFormat format = output == TableOrJson.JSON ? OutputFormat.JSON : OutputFormat.TABLE;
        ZoneId shown = zone == null ? null : job.time().zone();
        TransitionPrinter printer = new TransitionPrinter(job.name(), new ResultPrinter(format, List.of(), shown));
        try (Storage storage = Stores.forReading(job)) {
            AlertNotes notes = new AlertNotes(storage);
            if (from != null) {
                printer.print("transitions", notes.history(time), console);
                return 0;
            }
            List<Transition> firing = notes.board().firing().stream()
                    .map(FiringAlert::began)
                    .sorted(Comparator.comparingLong(Transition::at))
                    .toList();
            if (Heartbeat.read(storage)
                    .filter(beat -> times.now() - beat.at() < SILENCE.toMillis())
                    .isEmpty()) {
                console.say("toplog: the job is not running, so this is what it last knew");
            }
            printer.print("firing", firing, console);
        }
        return 0;
    }
}
