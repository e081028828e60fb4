package io.toplog.job.cli;

import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.connectors.sink.Stores;
import io.toplog.history.erase.Erasure;
import io.toplog.history.erase.ForgottenValues;
import io.toplog.history.erase.Sweep;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.Grid;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads the options of {@code toplog forget}, and tells what was erased. It never repeats the value. */
@Command(
        name = "forget",
        description = "Erase a value, such as an address, from every stored result and alert.",
        footer = {
            "",
            "Examples:",
            "  toplog forget --config job.yaml --key 192.0.2.1 --dry-run",
            "  toplog forget --config job.yaml --key ann@example.com --within-keys"
        })
public final class ForgetCommand extends StoreCommand {

    @Option(names = "--key", paramLabel = "VALUE", required = true, description = "A key, or one part of a key.")
    private String value;

    @Option(
            names = "--within-keys",
            description = "Also erase longer keys that have the value as a word, such as paths.")
    private boolean withinKeys;

    @Option(names = "--dry-run", description = "Tell what holds the value, and change nothing.")
    private boolean dryRun;

    public ForgetCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        require(!value.isBlank(), "--key is empty");
        Job job = storedJob(null);
        Stores.checkReadable(job);
        UnwantedValues unwanted = UnwantedValues.of(value, withinKeys, job);
        long now = System.currentTimeMillis();
        try (Sweep sweep = Stores.sweep(job, !dryRun);
                Storage storage = dryRun ? Stores.forReading(job) : Stores.forImport(job)) {
            if (dryRun) {
                sweep.run(new Erasure(unwanted, job));
            } else {
                new ForgottenValues(storage)
                        .forget(value, withinKeys, job, now, values -> sweep.run(new Erasure(values, job)));
            }
            AlertNotes.Erased alerts = new AlertNotes(storage).erase(unwanted, now, !dryRun);
            if (!dryRun) {
                sweep.purge();
            }
            tell(sweep.findings(), alerts);
        }
        return 0;
    }

    private void tell(Sweep.Findings found, AlertNotes.Erased alerts) {
        if (!found.results().isEmpty()
                || found.copies().values().stream().anyMatch(count -> count > 0)
                || alerts.entries() > 0) {
            console.out().print(table(found, alerts));
        } else {
            console.out().println("no stored result holds this value");
        }
        console.flush();
        alerts.bannedUntil()
                .ifPresent(until -> console.say("toplog: the value is banned until " + Instant.ofEpochMilli(until)
                        + ", and the ban stays stored; repeat this after that time"));
    }

    private String table(Sweep.Findings found, AlertNotes.Erased alerts) {
        Grid grid = new Grid()
                .textColumn(dryRun ? "would be erased from" : "erased from")
                .numberColumn("documents");
        found.results().forEach((list, count) -> grid.add(List.of(list, String.valueOf(count))));
        found.copies().forEach((place, count) -> grid.add(List.of("(" + place + ")", String.valueOf(count))));
        if (alerts.entries() > 0) {
            grid.add(List.of("(alerts and bans)", String.valueOf(alerts.entries())));
        }
        return grid.render();
    }
}
