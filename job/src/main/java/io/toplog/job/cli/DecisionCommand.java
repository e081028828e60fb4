package io.toplog.job.cli;

import io.toplog.alerts.ban.Decision;
import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.text.Durations;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.key.Key;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** A command that stores a person's decision, with who, when and why. */
abstract class DecisionCommand extends StoreCommand {
    private static final int LONGEST_REASON = 500;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, such as an incident's number.")
    private String reason = "";

    DecisionCommand(Console console) {
        super(console);
    }

    final Duration duration(String option, String text) {
        require(text.matches(Durations.SYNTAX), option + " takes " + Durations.EXPECTED);
        Duration duration = Durations.parse(text);
        require(duration.toDays() <= 3_660, option + " may be up to 10y");
        return duration;
    }

    /** {@code 192.0.2.9/24} is refused, as it may be a slip for either of two very different things. */
    final Cidr range(String typed) {
        String text = typed.strip();
        Cidr range = Networks.parse(Networks.canonical(text))
                .orElseThrow(
                        () -> usage("expected an address or a network such as 192.0.2.0/24, found '" + typed + "'"));
        Cidr first = Networks.parse(Networks.canonical(text.split("/", 2)[0])).orElseThrow();
        require(
                first.high() == range.high() && first.low() == range.low(),
                "the network around " + text + " is " + Networks.spell(range) + "; give that, or the address alone");
        return range;
    }

    final Decision decision(
            Decision.DecisionKind kind, String rule, Key key, Duration length, Map<String, Long> lifted) {
        require(reason.length() <= LONGEST_REASON, "--reason may have up to " + LONGEST_REASON + " characters");
        long now = System.currentTimeMillis();
        return new Decision(
                kind,
                rule,
                key,
                now,
                now + length.toMillis(),
                console.environment().getOrDefault("SUDO_USER", System.getProperty("user.name")),
                reason,
                lifted);
    }

    /** A store that the job has yet to make is most likely the wrong one. */
    final Storage open(Job job) throws InterruptedException {
        Stores.checkReadable(job);
        return Stores.forImport(job);
    }

    static String spell(Job job, long time) {
        return new ResultPrinter(OutputFormat.TABLE, List.of(), job.time().zone()).time(time);
    }
}
