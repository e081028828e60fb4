package io.toplog.job.cli;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.ban.BanFormat;
import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.StopException;
import io.toplog.history.store.Storage;
import io.toplog.job.cli.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code toplog bans}: the complete ban list, printed or kept in a file. */
@Command(
        name = "bans",
        description = "The addresses that rules have banned, for a web server or a firewall.",
        footer = {
            "",
            "Examples:",
            "  toplog bans --config job.yaml --format nftables | nft -f -",
            "  toplog bans --config job.yaml --format nginx --watch /etc/nginx/bans.conf --exec 'nginx -s reload'"
        })
public final class BansCommand extends StoreCommand {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final long DAY = Duration.ofDays(1).toMillis();

    @Option(names = "--format", paramLabel = BanFormat.CHOICES, description = "Default: plain.")
    private BanFormat format = BanFormat.PLAIN;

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
        Job job = alertingJob(null);
        try (Storage storage = Stores.forReading(job)) {
            AlertNotes notes = new AlertNotes(storage);
            byte[] jobText = watched == null ? new byte[0] : Files.readAllBytes(config);
            String written = null;
            while (true) {
                List<Ban> bans = notes.board().bans();
                long now = System.currentTimeMillis();
                List<BanList.BannedRange> entries = BanList.of(job, bans, now);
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
                try {
                    byte[] newText = Files.readAllBytes(config);
                    if (!Arrays.equals(newText, jobText)) {
                        jobText = newText;
                        job = alertingJob(null);
                    }
                } catch (JobFileException | ParameterException e) {
                    console.say("toplog: the changed job file is not used: " + e.getMessage());
                } catch (NoSuchFileException beingSaved) {
                    jobText = new byte[0];
                }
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
