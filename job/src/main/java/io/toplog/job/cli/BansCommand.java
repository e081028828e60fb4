package io.toplog.job.cli;

import static java.util.Objects.requireNonNullElse;

import io.toplog.alerts.ban.BanFormat;
import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.config.read.CurrentJob;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import io.toplog.job.cli.print.BanText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code toplog bans}: the complete ban list, printed or kept in a file. */
@Command(
        name = "bans",
        description = "The addresses that are banned, for a web server or a firewall.",
        footer = {
            "",
            "Examples:",
            "  toplog bans --config job.yaml --output table",
            "  toplog bans --config job.yaml --format nftables | nft -f -",
            "  toplog bans --config job.yaml --format nginx --watch /etc/nginx/bans.conf --exec 'nginx -s reload'"
        })
public final class BansCommand extends StoreCommand {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final long DAY = Duration.ofDays(1).toMillis();

    @Option(names = "--format", paramLabel = BanFormat.CHOICES, description = "Default: plain.")
    private @Nullable String formatName;

    @Option(
            names = "--output",
            paramLabel = "table|json",
            description = "For people and scripts: each ban with its end and its cause, and the decisions by hand.")
    private @Nullable TableOrJson output;

    @Option(names = "--file", paramLabel = "FILE", description = "Replace this file with the list, and end.")
    private @Nullable Path once;

    @Option(names = "--watch", paramLabel = "FILE", description = "Keep this file current, until stopped.")
    private @Nullable Path watched;

    @Option(
            names = "--exec",
            paramLabel = "COMMAND",
            description = "A shell command to run after the file is replaced.")
    private @Nullable String command;

    public BansCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path file = watched == null ? once : watched;
        require(once == null || watched == null, "give either --file or --watch");
        require(command == null || file != null, "--exec goes with --file or --watch");
        require(
                output == null || (formatName == null && file == null),
                "--output goes with neither --format nor a file");
        BanFormat format = BanFormat.named(requireNonNullElse(formatName, "plain"))
                .orElseThrow(() -> usage("--format must be one of " + BanFormat.CHOICES));
        Job first = storedJob(null);
        CurrentJob current = new CurrentJob(config, first, this::readJob, console::say);
        try (Storage storage = Stores.forReading(first)) {
            AlertNotes notes = new AlertNotes(storage);

            String written = null;
            while (true) {
                Job job = watched == null ? first : current.get();
                long now = System.currentTimeMillis();
                List<BanList.BannedRange> entries = notes.banList(job, now);
                if (output != null) {
                    console.out()
                            .print(new BanText(
                                            entries,
                                            notes.decisions(),
                                            now,
                                            job.time().zone())
                                    .render(output == TableOrJson.JSON));
                    return 0;
                }
                if (file == null) {
                    console.out().print(format.render(entries, now));
                    return 0;
                }
                // The time that is left changes by itself, which is no reason to write.
                String content = now / DAY + format.render(entries, now - now % DAY);
                if (!content.equals(written)) {
                    replace(file, format.render(entries, now));
                    runCommand();
                    written = content;
                }
                if (watched == null) {
                    return 0;
                }
                Thread.sleep(POLL.toMillis());
            }
        }
    }

    /** A reader sees the old list or the new one, also after a crash. A link stays a link. */
    private static void replace(Path file, String text) {
        try {
            boolean exists = Files.exists(file);
            Path target = exists ? file.toRealPath() : file;
            if (exists && !Files.isRegularFile(target)) {
                throw StopException.of(file + " is not a regular file, and is not replaced");
            }
            Path next = target.resolveSibling("." + target.getFileName() + "." + UUID.randomUUID() + ".new");
            try {
                Files.writeString(
                        next, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                if (exists) {
                    Files.setPosixFilePermissions(next, Files.getPosixFilePermissions(target));
                }
                Files.move(next, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(next);
            }
        } catch (IOException e) {
            throw StopException.of("cannot replace " + file + ": its folder must exist, be writable and have room", e);
        }
    }

    private void runCommand() throws IOException, InterruptedException {
        if (command != null) {
            int status =
                    new ProcessBuilder("sh", "-c", command).inheritIO().start().waitFor();
            if (status != 0) {
                throw StopException.of("the command of --exec ended with status " + status);
            }
        }
    }
}
