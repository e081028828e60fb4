package io.toplog.job.cli;

import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.alerts.store.Decisions;
import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.core.StopException;
import io.toplog.core.key.Key;
import io.toplog.history.question.AddressText;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toplog ban}. */
@Command(
        name = "ban",
        description =
                "Ban an address or a network by hand. It first says how much of the last day's traffic that would have hit.",
        footer = {"", "Example:", "  toplog ban 198.51.100.0/24 --for 4h --reason INC-123 --config job.yaml"})
public final class BanCommand extends DecisionCommand {
    @Parameters(paramLabel = "RANGE", description = "An address, or a network such as 198.51.100.0/24.")
    private String typed;

    @Option(names = "--for", paramLabel = "DURATION", required = true, description = "Such as 4h or 7d.")
    private String length;

    @Option(names = "--dry-run", description = "Say what it would hit, and ban nothing.")
    private boolean dryRun;

    public BanCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        Cidr range = range(typed);
        String spelled = Networks.spell(range);
        Duration duration = duration("--for", length);
        require(duration.toSeconds() > 0, "--for must be at least 1s");
        Job job = storedJob(null);
        BanList.objection(job, range).ifPresent(why -> {
            throw StopException.of(spelled + " is not banned: " + why);
        });
        try (Storage storage = open(job)) {
            console.out().println(new BanReach(job, storage, console).of(range));
            console.flush();
            Decisions decisions = new Decisions(storage);
            Decision ban = decision(Decision.DecisionKind.BAN, "", Key.of(spelled), duration, Map.of());
            List<Decision> unbans = decisions.all().stream()
                    .filter(one -> one.kind() == Decision.DecisionKind.UNBAN)
                    .toList();
            boolean whole =
                    BanList.of(
                                    job,
                                    List.of(),
                                    Stream.concat(unbans.stream(), Stream.of(ban))
                                            .toList(),
                                    ban.at())
                            .stream()
                            .anyMatch(entry -> entry.range().equals(range));
            if (!dryRun) {
                decisions.add(ban);
            }
            String longer = dryRun
                    ? ""
                    : new AlertNotes(storage)
                            .banList(job, ban.at()).stream()
                                    .filter(entry ->
                                            entry.until() > ban.until() && AddressText.overlap(entry.range(), range))
                                    .max(Comparator.comparingLong(BanList.BannedRange::until))
                                    .map(entry -> "; " + Networks.spell(entry.range()) + " has another ban, until "
                                            + spell(job, entry.until()))
                                    .orElse("");
            console.out()
                    .println((dryRun ? "would ban " : "banned ") + spelled + " until " + spell(job, ban.until())
                            + (whole ? "" : ", but for its addresses that are excepted or allowed") + longer);
        }
        return 0;
    }
}
