package io.toplog.job.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.core.plan.Rejections;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import io.toplog.history.answer.Answering;
import io.toplog.history.answer.Answers;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.explore.EventAnswers;
import io.toplog.history.explore.Explorer;
import io.toplog.history.explore.ReadProgress;
import io.toplog.history.question.NamedTexts;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import io.toplog.history.question.QuestionForm;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.StoredHistory;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Exit;
import io.toplog.job.cli.console.Screen;
import io.toplog.job.cli.console.StopRequests;
import io.toplog.job.cli.print.ComparisonText;
import io.toplog.job.cli.print.KeyHistoryText;
import io.toplog.job.cli.print.OutputFormat;
import io.toplog.job.cli.print.RangeText;
import io.toplog.job.cli.print.ResultPrinter;
import io.toplog.job.cli.print.SourceText;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the options of {@code toplog query}, and prints the answer that they ask for. */
@Command(
        name = "query",
        description = "The top N of any time range: from what is stored, or with a filter or a field from the events.",
        footer = {
            "",
            "Examples:",
            "  toplog query top_ips --config job.yaml --from now-6h --to now",
            "  toplog query top_ips --config job.yaml --from now-1h --key 192.0.2.1",
            "  toplog query top_ips --config job.yaml --from now-15m --compare previous",
            "  toplog query top_paths --config job.yaml --from now-15m --filter 'status>=500'",
            "  toplog query --field user_agent --config job.yaml --from now-15m",
            "  toplog query top_ips --config job.yaml --watch"
        })
public final class QueryCommand extends EventsCommand {

    /** A table that is redrawn has to fit the screen. */
    private static final int WATCHED_SIZE = 15;

    /** What a shell shows for a program that Ctrl-C ended. */
    private static final int STOPPED = 130;

    @Parameters(
            paramLabel = "LIST [FILE]",
            description =
                    "A list of the job file, or _rejected; none with --field. Files are read in place of its topics.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--field", paramLabel = "NAME", description = "Rank by this, in place of a list. Repeatable.")
    private List<String> fields = new ArrayList<>();

    @Option(names = "--weight", paramLabel = "NAME", description = "Rank by the sum of this field.")
    private @Nullable String weight;

    @Option(names = "--agg", paramLabel = "CALL", description = "A column, such as 'sum(bytes)'. Repeatable.")
    private List<String> aggs = new ArrayList<>();

    @Option(names = "--order", paramLabel = "CALL", description = "Rank by such a column.")
    private @Nullable String order;

    @Option(names = "--networks", description = "List the addresses and networks that have a share of the traffic.")
    private boolean networks;

    @Option(
            names = "--from",
            paramLabel = "T",
            description = "Such as now-15m, 14:05 or ISO 8601. Without it, the newest window.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "Default: now.")
    private @Nullable String to;

    @Option(names = "--key", paramLabel = "K", description = "Show this key, window by window. Once for each field.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = {"-n", "--size"},
            paramLabel = "N",
            description = "Default: the list's.")
    private @Nullable Integer size;

    @Option(names = "--window", paramLabel = "LABEL", description = "Use only these windows, such as 1h.")
    private @Nullable String window;

    @Option(
            names = "--compare",
            paramLabel = "WHEN",
            description = "Rank by growth since an earlier time: " + EarlierTime.HELP)
    private @Nullable String compare;

    @Option(names = "--falling", description = "With --compare, rank by loss.")
    private boolean falling;

    @Option(names = "--output", paramLabel = OutputFormat.CHOICES, description = "Default: table.")
    private OutputFormat output = OutputFormat.TABLE;

    @Option(names = "--watch", description = "Ask again at every refresh, until stopped.")
    private boolean watch;

    public QueryCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws Exception {
        require(from != null || (to == null && key.isEmpty()), "--to and --key need --from");
        require(compare != null || !falling, "--falling goes with --compare");
        require(
                compare == null || (from != null && key.isEmpty() && window == null),
                "--compare needs --from, and goes with neither --key nor --window");

        require(
                !fields.isEmpty() || (config != null && !words.isEmpty()),
                "name a list of a job file, or a field with --field");
        List<String> files = words.subList(fields.isEmpty() ? 1 : 0, words.size());
        Job job = job(files);
        for (ListSpec list : job.lists()) {
            require(!files.contains(list.name()) || new File(list.name()).exists(), "give either a list or --field");
        }
        Asked first = ask(job, files);
        ListSpec list = first.question.list();
        require(
                output != OutputFormat.KEYS || (key.isEmpty() && list.top().hasKeys()),
                "--output keys is for a list of keys, without --key");
        ResultPrinter printer = new ResultPrinter(output, List.of(list), reading.shownZone(job));

        if (first.narrowing.needsEvents() || !files.isEmpty()) {
            requireEvents(job, files);
            return recount(job, files, first, printer);
        }
        requireStore(job);
        try (StoredHistory reader = new StoredHistory(Stores.forReading(job))) {
            Answers answers = new Answers(job, reader);
            if (watch) {
                watch(job, () -> answer(answers, ask(job, files).question, printer));
            } else {
                console.out().print(answer(answers, first.question, printer));
                console.flush();
                tellOfRejections(answers, first.question);
            }
        }
        return 0;
    }

    private int recount(Job job, List<String> files, Asked asked, ResultPrinter printer) throws Exception {
        Explorer.Use use =
                watch ? Explorer.Use.SERVING : compare != null ? Explorer.Use.ONE_QUESTION : Explorer.Use.ONE_PASS;
        try (Rereading events = new Rereading(job, files, use, false, console)) {
            if (watch) {
                watch(job, () -> recount(events, ask(job, files), new ReadProgress((progress, ahead) -> {}), printer));
                return 0;
            }
            AtomicReference<@Nullable ReadProgress> stopped = new AtomicReference<>();
            try (StopRequests stops = Exit.isAllowed() ? new StopRequests() : null) {
                Thread main = Thread.currentThread();
                String answer = events.watch(progress -> {
                    stopped.set(progress);
                    if (stops != null) {
                        CompletableFuture<Void> unused = stops.first.thenRun(main::interrupt);
                    }
                    return recount(events, asked, progress, printer);
                });
                console.out().print(answer);
                return 0;
            } catch (InterruptedException e) {
                printSoFar(requireNonNull(stopped.get()), asked.question.range(), printer);
                return STOPPED;
            }
        }
    }

    private String recount(Rereading events, Asked asked, ReadProgress progress, ResultPrinter printer)
            throws InterruptedException {
        EventAnswers answers = new EventAnswers(events.explorer, asked.narrowing, progress);
        String text = ofRange(answers, asked.question, printer);
        if (!watch) {
            events.tell(answers.source(), asked.question.range(), printer);
        }
        return SourceText.add(text, answers.source(), output);
    }

    private void printSoFar(ReadProgress progress, Interval time, ResultPrinter printer) {
        console.say(
                "toplog: stopped after " + 100 * progress.done() / Math.max(1, progress.total()) + " % of the events");
        if (compare == null) {
            progress.soFar()
                    .forEach((list, ranking) -> console.out()
                            .print(RangeText.render(
                                    list,
                                    new RangeResult(time, ranking, null, 1, false, true, false, false, List.of(), null),
                                    printer)));
            console.flush();
        }
    }

    /** Runs until nobody reads the output. Only a failure of the first answer ends it: later ones are an outage. */
    private void watch(Job job, Callable<String> answer) throws Exception {
        Screen screen = console.screen();
        Consumer<String> show = redraws() ? text -> screen.draw(List.of(text)) : console.out()::print;
        show.accept(answer.call());
        while (!console.out().checkError()) {
            Thread.sleep(job.refresh().toMillis());
            try {
                show.accept(answer.call());
            } catch (StopException e) {
                String message = e.getMessage() + "; trying again";
                if (redraws()) {
                    show.accept(console.safe(message) + "\n");
                } else {
                    console.say(message);
                }
            }
        }
    }

    /** Whether each answer is drawn over the last one, and not below it. */
    private boolean redraws() {
        return watch && console.terminal() && output == OutputFormat.TABLE;
    }

    private record Asked(Narrowing narrowing, Question question) {}

    private Asked ask(Job job, List<String> files) {
        NamedTexts texts = texts(job, from, to)
                .with("list", fields.isEmpty() ? words.get(0) : null)
                .with("weight", weight)
                .with("order", order)
                .with("networks", networks)
                .with("size", size)
                .with("window", window)
                .with("compare", compare)
                .with("falling", falling);
        key.forEach(part -> texts.with("key", part));
        fields.forEach(field -> texts.with("field", field));
        aggs.forEach(call -> texts.with("agg", call));
        QuestionForm form =
                compare != null ? QuestionForm.COMPARISON : from != null ? QuestionForm.RANGE : QuestionForm.WINDOW;
        Narrowing narrowing = Narrowing.parse(form, texts, job);
        if (narrowing.needsEvents() || !files.isEmpty()) {
            require(from != null, "counting the events again needs --from");
            require(
                    key.isEmpty() && window == null,
                    "--key and --window are for stored results; --filter selects one key's events");
            require(!words.contains(Rejections.NAME), "only a store has " + Rejections.NAME);
        }
        Question question = Question.parse(form, texts, narrowing.job());
        return new Asked(narrowing, size == null && redraws() ? question.limitedTo(WATCHED_SIZE) : question);
    }

    private String ofRange(Answering answers, Question question, ResultPrinter printer) throws InterruptedException {
        return compare == null
                ? RangeText.render(question.list().name(), answers.range(question), printer)
                : ComparisonText.header(output)
                        + new ComparisonText(answers.comparison(question), question.size(), question.falling())
                                .render(printer, console);
    }

    private String answer(Answers answers, Question question, ResultPrinter printer) throws InterruptedException {
        if (question.time() == null) {
            return RangeText.ofWindow(
                    question.list().name(), question.windowOrFirst(), answers.window(question), printer);
        }
        return question.key() == null
                ? ofRange(answers, question, printer)
                : new KeyHistoryText(answers.keyHistory(question)).render(printer);
    }

    /** An answer lacks the records that were rejected, and nothing in it shows that. Without a range, of the last hour. */
    private void tellOfRejections(Answers answers, Question question) throws InterruptedException {
        if (question.list().name().equals(Rejections.NAME)) {
            return;
        }
        Interval lastHour = new Interval(question.now() - Duration.ofHours(1).toMillis(), question.now());
        List<Body.Bucket> reasons = answers.rejections(requireNonNullElse(question.time(), lastHour));
        long total = reasons.stream().mapToLong(Body.Bucket::docCount).sum();
        if (total > 0) {
            console.say(String.format(
                    Locale.ROOT,
                    "toplog: the job rejected %,d %s in %s, most as %s; see toplog query _rejected",
                    total,
                    total == 1 ? "record" : "records",
                    from == null ? "the last hour" : "this time",
                    reasons.get(0).key().first()));
        }
    }
}
