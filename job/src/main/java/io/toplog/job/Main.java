package io.toplog.job;

import io.toplog.connectors.kafka.client.OAuthAllowances;
import io.toplog.history.question.QuestionException;
import io.toplog.job.cli.AlertsCommand;
import io.toplog.job.cli.BanCommand;
import io.toplog.job.cli.BansCommand;
import io.toplog.job.cli.ExplainCommand;
import io.toplog.job.cli.ForgetCommand;
import io.toplog.job.cli.ImportsCommand;
import io.toplog.job.cli.LinesCommand;
import io.toplog.job.cli.QueryCommand;
import io.toplog.job.cli.ReportCommand;
import io.toplog.job.cli.SchemaCommand;
import io.toplog.job.cli.ServeCommand;
import io.toplog.job.cli.SilenceCommand;
import io.toplog.job.cli.UnbanCommand;
import io.toplog.job.cli.check.CheckCommand;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.Exit;
import io.toplog.job.cli.console.Failures;
import io.toplog.job.cli.console.OutputException;
import io.toplog.job.cli.run.RunCommand;
import io.toplog.job.cli.standard.InitCommand;
import io.toplog.job.topology.FlinkClient;
import java.io.File;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line, and the entry point under {@code flink run}. */
@Command(
        name = "toplog",
        description = "The top N of your logs, live, with true counts.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        usageHelpAutoWidth = true,
        sortOptions = false)
public final class Main {

    private static final String[] FOOTER = {
        "",
        "In a checkout, also:",
        "  demo        Kafka, Elasticsearch, traffic, the job and the dashboard",
        "  sandbox     A local Kafka and Elasticsearch",
        "  benchmark   Speed beside Flink SQL and other rivals",
        "",
        "Examples:",
        "  toplog serve access.log",
        "  toplog access.log --field path --filter 'status>=500' -n 20",
        "  toplog run --config job.yaml",
        "  toplog query top_ips --config job.yaml --from now-1h --to now",
        "",
        "Exit status: 0 done, 1 failed, 2 wrong usage or job file."
    };

    private Main() {}

    public static void main(String[] args) {
        Console console = Console.ofProcess();
        if (!FlinkClient.isSubmitting()) {
            Exit.allow();
            Exit.with(execute(args, console));
        }
        FlinkClient.requireRecentFlink();
        // This may be the job manager's own JVM, which must not be made to exit.
        boolean named = args.length > 0 && args[0].equals("run");
        String[] command = named ? args : withRun(args);
        CommandLine line = commandLine(console);
        try {
            new CommandLine.RunLast().execute(line.parseArgs(command));
            console.flush();
        } catch (CommandLine.PicocliException e) {
            throw Failures.forFlink(e, console);
        }
    }

    /** Runs a command in this process, and returns its exit status. */
    public static int execute(String[] args, Map<String, String> environment, PrintWriter out, PrintWriter err) {
        return execute(args, new Console(environment, out, err, false));
    }

    private static int execute(String[] args, Console console) {
        OAuthAllowances.trustJobFiles();
        Map<String, Supplier<Object>> commands = commands(console);
        String[] words = impliesRun(args, commands.keySet()) ? withRun(args) : args;
        if (words.length > 0 && commands.containsKey(words[0]) && !words[0].equals("completion")) {
            // Each command's options take milliseconds to inspect.
            commands.keySet().retainAll(Set.of(words[0]));
        }
        try {
            int status = commandLine(commands, console).execute(words);
            if (status == 0) {
                console.flush();
            }
            return status;
        } catch (OutOfMemoryError | OutputException e) {
            return Failures.report(e, console);
        } finally {
            console.err().flush();
        }
    }

    /** A word that is neither a command nor a file is left for picocli, to suggest a command. */
    private static boolean impliesRun(String[] args, Set<String> commands) {
        if (args.length == 0
                || commands.contains(args[0])
                || Set.of("-h", "--help", "-V", "--version").contains(args[0])) {
            return false;
        }
        return !args[0].chars().allMatch(Character::isLetter) || new File(args[0]).exists();
    }

    private static String[] withRun(String[] args) {
        return Stream.concat(Stream.of("run"), Stream.of(args)).toArray(String[]::new);
    }

    private static Map<String, Supplier<Object>> commands(Console console) {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("run", () -> new RunCommand(console));
        commands.put("init", () -> new InitCommand(console));
        commands.put("check", () -> new CheckCommand(console));
        commands.put("query", () -> new QueryCommand(console));
        commands.put("explain", () -> new ExplainCommand(console));
        commands.put("lines", () -> new LinesCommand(console));
        commands.put("imports", () -> new ImportsCommand(console));
        commands.put("forget", () -> new ForgetCommand(console));
        commands.put("alerts", () -> new AlertsCommand(console));
        commands.put("bans", () -> new BansCommand(console));
        commands.put("ban", () -> new BanCommand(console));
        commands.put("unban", () -> new UnbanCommand(console));
        commands.put("silence", () -> new SilenceCommand(console));
        commands.put("serve", () -> new ServeCommand(console));
        commands.put("report", () -> new ReportCommand(console));
        commands.put("schema", () -> new SchemaCommand(console));
        commands.put("completion", AutoComplete.GenerateCompletion::new);
        return commands;
    }

    /** All commands, ready to parse. */
    public static CommandLine commandLine(Console console) {
        return commandLine(commands(console), console);
    }

    private static CommandLine commandLine(Map<String, Supplier<Object>> commands, Console console) {
        CommandLine line = new CommandLine(new Main());
        commands.forEach((name, command) -> line.addSubcommand(name, command.get()));
        line.getCommandSpec().usageMessage().footer(FOOTER);
        return line.setOut(console.out())
                .setErr(console.err())
                // Field names such as @timestamp are not files of arguments.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, args) -> Failures.report(failure, console))
                .setExecutionExceptionHandler((failure, command, parsed) -> Failures.report(
                        failure instanceof QuestionException
                                ? new CommandLine.ParameterException(command, failure.getMessage())
                                : failure,
                        console));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"toplog " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
