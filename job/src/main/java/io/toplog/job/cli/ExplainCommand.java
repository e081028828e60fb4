package io.toplog.job.cli;

import io.toplog.config.Job;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.history.answer.Answers;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.Spike;
import io.toplog.history.explore.CauseSearch;
import io.toplog.history.explore.Explorer;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.read.StoredHistory;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.print.SourceText;
import io.toplog.job.cli.print.SpikeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the options of {@code toplog explain}, and prints its answer. */
@Command(
        name = "explain",
        description = "What accounts for a rise: a filter for each cause.",
        footer = {
            "",
            "Examples:",
            "  toplog explain --config job.yaml --from now-15m",
            "  toplog explain --config job.yaml --from 14:00 --to 14:20 --compare 1d",
            "  toplog explain access.log --from 14:00 --to 14:20"
        })
public final class ExplainCommand extends EventsCommand {

    @Parameters(paramLabel = "FILE", description = "Search these, and not the job's topics and lists.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--from", paramLabel = "T", required = true, description = "Such as now-15m, 14:05 or ISO 8601.")
    private String from;

    @Option(names = "--to", paramLabel = "T", description = "Default: now.")
    private String to = "now";

    @Option(names = "--compare", paramLabel = "WHEN", description = EarlierTime.HELP + " Default: previous.")
    private String compare = "previous";

    @Option(names = "--output", paramLabel = "table|json", description = "Default: table.")
    private OutputFormat output = OutputFormat.TABLE;

    public ExplainCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(output == OutputFormat.TABLE || output == OutputFormat.JSON, "--output is table or json here");
        Job job = job(files);
        NamedTexts texts = texts(job, from, to).with("compare", compare);
        Narrowing asked = Narrowing.parse(QuestionForm.EXPLANATION, texts, job);
        Question question = Question.parse(QuestionForm.EXPLANATION, texts, job);
        ResultPrinter printer = new ResultPrinter(output, List.of(), reading.shownZone(job));

        boolean fromStore = job.store() != null && files.isEmpty() && !asked.needsEvents();
        Spike stored = Spike.NONE;
        if (fromStore) {
            try (StoredHistory history = new StoredHistory(Stores.forReading(job))) {
                stored = new Answers(job, history).explanation(question);
            }
        } else {
            requireEvents(job, files);
        }
        if (!job.hasSource() && files.isEmpty()) {
            console.out().print(SpikeText.render(stored, printer));
            return 0;
        }
        try (Rereading events = new Rereading(job, files, Explorer.Use.ONE_QUESTION, false, console)) {
            Spike lists = stored;
            CauseSearch.Found found =
                    events.watch(progress -> CauseSearch.explain(events.explorer, asked, question, lists, progress));
            String text = SpikeText.render(found.spike(), printer);
            if (found.hasSearched() || !fromStore) {
                events.tell(found.source(), question.range(), printer);
                text = SourceText.add(text, found.source(), output);
            } else {
                console.say("toplog: only the stored lists were searched: " + found.shortfall());
            }
            console.out().print(text);
        } catch (StopException e) {
            if (!fromStore) {
                throw e;
            }
            console.say("toplog: only the stored lists were searched: " + e.getMessage());
            console.out().print(SpikeText.render(stored, printer));
        }
        return 0;
    }
}
