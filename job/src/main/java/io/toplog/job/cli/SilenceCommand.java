package io.toplog.job.cli;

import static java.util.Objects.requireNonNull;

import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.Decisions;
import io.toplog.config.Job;
import io.toplog.config.settings.AlertRule;
import io.toplog.config.text.NearestWord;
import io.toplog.core.key.Key;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toplog silence}. */
@Command(
        name = "silence",
        description =
                "Tell no receiver of a rule's alerts, or of one key's, for a while. The rule goes on judging and banning.",
        footer = {
            "",
            "Examples:",
            "  toplog silence flood --key 203.0.113.50 --for 2h --config job.yaml",
            "  toplog silence flood --key 203.0.113.50 --for 0s --config job.yaml"
        })
public final class SilenceCommand extends DecisionCommand {
    @Parameters(paramLabel = "RULE", description = "A rule of the job file, or toplog_no_events.")
    private String name;

    @Option(names = "--key", paramLabel = "K", description = "Only this key. Once for each field.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            required = true,
            description = "Such as 2h; 0s ends the same silence.")
    private String length;

    public SilenceCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        Duration duration = duration("--for", length);
        Job job = alertingJob(null);
        Optional<AlertRule> rule = job.alerting().rules().stream()
                .filter(one -> one.name().equals(name))
                .findAny();
        require(
                rule.isPresent() || (name.equals(Transition.STALL) && key.isEmpty()),
                "the job file has no such rule; "
                        + NearestWord.suggest(
                                name,
                                job.alerting().rules().stream()
                                        .map(AlertRule::name)
                                        .toList()));
        Key silenced = key.isEmpty() ? Key.NONE : keyOf(job, rule.orElseThrow());
        try (Storage storage = open(job)) {
            Decision silence = decision(Decision.DecisionKind.SILENCE, name, silenced, duration, Map.of());
            new Decisions(storage).add(silence);
            console.out()
                    .println(Terminal.safe((name + " " + silenced.joined(" ")).strip())
                            + (duration.isZero()
                                    ? " is no longer silenced"
                                    : " is silenced until " + spell(job, silence.until())));
        }
        return 0;
    }

    /** It is read as a question's is, so a key that the list cannot have is refused. */
    private Key keyOf(Job job, AlertRule rule) {
        NamedTexts texts = times(job, "now-1m", null).with("list", rule.list().name());
        key.forEach(part -> texts.with("key", part));
        return requireNonNull(Question.parse(QuestionForm.RANGE, texts, job).key())
                .usual();
    }
}
