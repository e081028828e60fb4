package io.toplog.job.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.dashboard.ReportFile;
import io.toplog.dashboard.api.Incidents;
import io.toplog.dashboard.api.ReportReplies;
import io.toplog.history.answer.Answers;
import io.toplog.history.answer.Freshness;
import io.toplog.history.answer.ListReading;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.explore.EventAnswers;
import io.toplog.history.explore.EventSource;
import io.toplog.history.explore.Explorer;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.write.RereadableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the options of {@code toplog report}, and writes the file. */
@Command(
        name = "report",
        description = "The overview and every list as one HTML file, to mail or to print.",
        footer = {
            "",
            "Examples:",
            "  toplog report access.log* -o report.html",
            "  toplog report access.log* --filter 'path~^/api' --zone Europe/Paris -o api.html",
            "  toplog report --config job.yaml --from 'last week' --to 'this week' -o week.html"
        })
public final class ReportCommand extends ConsoleCommand {
    private static final String STANDARD_STREAM = "-";

    @Parameters(paramLabel = "FILE", description = "The logs; - is standard input. Default: what the job has stored.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "- is standard output. Default: ${DEFAULT-VALUE}.")
    private String output = "report.html";

    @Option(
            names = "--from",
            paramLabel = "T",
            description = "Such as now-7d, yesterday, 'last week' or ISO 8601. Default: the first event.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "Default: the last event.")
    private @Nullable String to;

    @Option(
            names = "--filter",
            paramLabel = "CONDITION",
            description = "Only such events: status=404, 'ip!=10.0.0.0/8', 'path~^/api'. Repeatable.")
    private List<String> filters = new ArrayList<>();

    @Option(names = "--compare", paramLabel = "WHEN", description = EarlierTime.HELP)
    private @Nullable String compare;

    @Mixin
    private ShownJob shown = new ShownJob();

    public ReportCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        // A pipe is looked at for its fields before it is counted.
        try (RereadableFiles inputs = new RereadableFiles(FileRange.whole(files))) {
            report(inputs.files().stream().map(FileRange::path).toList());
        }
        return 0;
    }

    private void report(List<String> paths) throws IOException, InterruptedException {
        Job job = shown.read(paths, console, spec.commandLine());
        NamedTexts texts = texts(job).with("from", from).with("to", to);
        // What is wrong with the options is said before anything is read.
        Interval asked = texts.range(Interval.ALWAYS.start(), Interval.ALWAYS.end());
        Question ofAnyTime = Question.parse(QuestionForm.OVERVIEW, texts(job), job);
        filters.forEach(filter -> texts.with("filter", filter));
        Narrowing narrowing = Narrowing.parse(QuestionForm.OVERVIEW, texts, job);
        boolean ofStore = files.isEmpty() && job.store() != null && !narrowing.needsEvents();
        require(
                ofStore || job.hasSource() || !files.isEmpty(),
                "this needs the events, and the job file has no source: name the files to read");
        ReportTarget target = output.equals(STANDARD_STREAM) ? null : ReportTarget.of(Path.of(output));
        String html = ReportFile.html(
                ofStore ? ofStore(job, ofAnyTime, asked) : ofEvents(paths, narrowing, ofAnyTime, asked));
        if (target == null) {
            console.out().print(html);
        } else {
            target.write(html);
            console.say("toplog: wrote " + output);
        }
    }

    private NamedTexts texts(Job job) {
        return times(job, null, null)
                .with("zone", requireNonNullElse(job.time().zone(), ZoneId.systemDefault()))
                .with("compare", compare);
    }

    private ReportReplies ofStore(Job job, Question ofAnyTime, Interval asked) throws InterruptedException {
        try (Storage storage = Stores.forReading(job)) {
            Interval all = Freshness.stored(job, storage, ofAnyTime.now())
                    .orElseThrow(() -> StopException.of("the job has stored nothing yet"));
            Question question = during(job, ofAnyTime, asked, Spans.of(all));
            List<ListReading> readings = new Answers(job, new StoredHistory(storage)).views(question);
            return new ReportReplies(
                    job,
                    question,
                    readings,
                    null,
                    Incidents.read(job, storage, question.range(), question.now()),
                    heading(ofAnyTime));
        }
    }

    /** The events are read once. If that is what tells their time, they are then counted from memory. */
    private ReportReplies ofEvents(List<String> paths, Narrowing narrowing, Question ofAnyTime, Interval asked)
            throws IOException, InterruptedException {
        Job job = narrowing.job();
        ResultPrinter printer = new ResultPrinter(OutputFormat.TABLE, List.of(), ofAnyTime.zone());
        try (Rereading events = new Rereading(job, paths, Explorer.Use.ONE_QUESTION, false, console)) {
            Spans covered = Spans.NONE;
            if (from == null || (to == null && !events.explorer.readsKafka())) {
                EventSource all = events.watch(progress ->
                        new EventAnswers(events.explorer, narrowing, progress).readAll(ofAnyTime.now(), false));
                if (!all.hasEvents()) {
                    events.tell(all, Interval.ALWAYS, printer);
                    throw StopException.of("there are no events to report on");
                }
                covered = all.covered();
            }
            Question question = during(job, ofAnyTime, asked, covered);
            ReportReplies replies = events.watch(progress -> {
                EventAnswers answers = new EventAnswers(events.explorer, narrowing, progress);
                List<ListReading> readings = answers.views(question);
                return new ReportReplies(
                        job, question, readings, answers.source(), Incidents.none(job), heading(ofAnyTime));
            });
            events.tell(requireNonNull(replies.events()), question.range(), printer);
            return replies;
        }
    }

    /** An end that was not asked for is that of the time which is {@code covered}. */
    private Question during(Job job, Question ofAnyTime, Interval asked, Spans covered) {
        Interval all = covered.hasAny() ? covered.hull() : new Interval(asked.start(), ofAnyTime.now());
        Interval time = new Interval(from == null ? all.start() : asked.start(), to == null ? all.end() : asked.end());
        if (time.length() <= 0) {
            throw StopException.of("there is no event of this time"
                    + (covered.hasAny()
                            ? "; the events are from "
                                    + new ResultPrinter(OutputFormat.TABLE, List.of(), ofAnyTime.zone()).span(all)
                            : ""));
        }
        if (compare != null) {
            texts(job).earlier(time);
        }
        // Time that is yet to come is no gap, unless the events themselves reach into it.
        long end = Math.min(time.end(), Math.max(ofAnyTime.now(), all.end()));
        return ofAnyTime.during(end > time.start() ? new Interval(time.start(), end) : time);
    }

    private ReportReplies.Heading heading(Question question) {
        List<String> names = files.stream()
                .filter(file -> !file.equals(STANDARD_STREAM))
                .map(file -> String.valueOf(Path.of(file).getFileName()))
                .distinct()
                .toList();
        return new ReportReplies.Heading(shown.isStandard(), names, filters, compare != null, question.now());
    }
}
