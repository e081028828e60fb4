package io.toplog.job.cli;

import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.alerts.store.Decisions;
import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.core.key.Key;
import io.toplog.history.question.AddressText;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toplog unban}. */
@Command(
        name = "unban",
        description = "Lift the bans of an address or a network, whoever made them.",
        footer = {"", "Example:", "  toplog unban 203.0.113.50 --allow-for 7d --reason 'a customer' --config job.yaml"})
public final class UnbanCommand extends DecisionCommand {
    @Parameters(paramLabel = "RANGE", description = "An address, or a network such as 198.51.100.0/24.")
    private String typed;

    @Option(
            names = "--allow-for",
            paramLabel = "DURATION",
            description = "For so long, no rule bans it again; 0s ends an earlier allowance.")
    private @Nullable String allowed;

    public UnbanCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        Cidr range = range(typed);
        String spelled = Networks.spell(range);
        Duration duration = allowed == null ? Duration.ZERO : duration("--allow-for", allowed);
        Job job = storedJob(null);
        try (Storage storage = open(job)) {
            AlertNotes notes = new AlertNotes(storage);
            long now = System.currentTimeMillis();
            boolean banned =
                    notes.banList(job, now).stream().anyMatch(entry -> AddressText.overlap(entry.range(), range));
            Map<String, Long> lifted = BanList.lifted(range, notes.board().bans(), notes.decisions(), now);
            Decision unban = decision(Decision.DecisionKind.UNBAN, "", Key.of(spelled), duration, lifted);
            if (banned || allowed != null) {
                new Decisions(storage).add(unban);
            }
            String next = notes.decisions().stream()
                    .filter(one -> one.kind() == Decision.DecisionKind.UNBAN
                            && one.until() > unban.at()
                            && Networks.contains(one.range(), range))
                    .max(Comparator.comparingLong(Decision::until))
                    .map(one -> "; it is allowed until " + spell(job, one.until())
                            + (one.range().equals(range)
                                    ? ""
                                    : ", with all of " + one.key().first()))
                    .orElse(
                            banned
                                    ? "; a rule may ban it again, unless you give --allow-for"
                                    : allowed != null ? "; a rule may ban it" : "");
            console.out().println((banned ? "unbanned " + spelled : spelled + " was not banned") + next);
        }
        return 0;
    }
}
