package io.toplog.job.cli;

import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.connectors.sink.Stores;
import io.toplog.dashboard.DashboardServer;
import io.toplog.dashboard.Hosts;
import io.toplog.history.explore.Explorer;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.console.ConsoleCommand;
import io.toplog.job.cli.console.Failures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the options of {@code toplog serve}, and serves until the process ends or the thread is interrupted. */
@Command(
        name = "serve",
        description = "The live dashboard and its JSON API, of some files or of what a job stores. Prints its address.",
        footer = {
            "",
            "Examples:",
            "  toplog serve /var/log/nginx/access.log*",
            "  toplog serve --config job.yaml",
            "  toplog serve --config job.yaml --port 9000 --allow-host top.example.com",
            "  toplog serve --config job.yaml --host 0.0.0.0 --users users.htpasswd",
            "  toplog serve --config job.yaml --explore"
        })
public final class ServeCommand extends ConsoleCommand {
    private static final int USUAL_PORT = 8080;

    private static final int LAST_PORT = 65_535;

    @Option(names = "--host", paramLabel = "H", description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "P",
            description = "0 takes a free one. Default: 8080; for files, a free one if that is taken.")
    private @Nullable Integer port;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description = "A further name that browsers may use, such as a proxy's. Can be repeated.")
    private List<String> allowedHosts = new ArrayList<>();

    @Option(names = "--users", paramLabel = "FILE", description = "Ask for a login from this file of htpasswd -B.")
    private @Nullable Path users;

    @Option(names = "--proxy-login", description = "Listen beyond loopback without --users: a proxy checks logins.")
    private boolean proxyLogin;

    @Option(
            names = "--explore",
            description = "Offer filters, any field and the requests themselves, by reading the events again.")
    private boolean explore;

    @Parameters(
            paramLabel = "FILE",
            description =
                    "Logs to read and follow, with no store. With --config and --explore, they stand in for the job's source.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private ShownJob shown = new ShownJob();

    public ServeCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(port == null || (port >= 0 && port <= LAST_PORT), "--port must be from 0 to 65535");
        for (String name : allowedHosts) {
            require(Hosts.isHost(name), "--allow-host takes a name such as top.example.com, not '" + name + "'");
        }
        Job job = shown.read(files, console, spec.commandLine());
        boolean alone =
                files.isEmpty() ? job.store() == null && !job.files().isEmpty() : job.store() == null || !explore;
        require(alone || job.store() != null, "the job file has no sink.directory or sink.elasticsearch to read from");
        require(
                !explore || job.hasSource() || !files.isEmpty(),
                "--explore needs the events, and the job file has no source: name the files to read");
        InetSocketAddress address = new InetSocketAddress(host, requireNonNullElse(port, USUAL_PORT));
        require(!address.isUnresolved(), "--host '" + host + "' is not a known address");

        DashboardServer.Access access =
                new DashboardServer.Access(address, allowedHosts, users, proxyLogin, alone && port == null);
        try (Storage storage = alone ? null : Stores.forReading(job);
                Rereading events =
                        explore || alone ? new Rereading(job, files, Explorer.Use.SERVING, false, console) : null;
                DashboardServer server = new DashboardServer(
                        job,
                        shown.current(job, files, console, spec.commandLine()),
                        storage,
                        events == null ? null : events.explorer,
                        access,
                        console::say,
                        cause -> console.say("toplog: " + Failures.describe(cause)))) {
            console.out().println(server.url());
            console.out().flush();
            new CountDownLatch(1).await();
        }
        return 0;
    }
}
