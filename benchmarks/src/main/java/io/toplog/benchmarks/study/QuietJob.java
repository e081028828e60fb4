package io.toplog.benchmarks.study;

import io.toplog.benchmarks.contender.Rig;
import io.toplog.benchmarks.contender.Shell;
import io.toplog.benchmarks.flink.LocalJob;
import io.toplog.benchmarks.report.Line;
import io.toplog.benchmarks.row.Effort;
import io.toplog.benchmarks.row.Row;
import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.time.Interval;
import io.toplog.history.read.StoredHistory;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.traffic.Clients;
import io.toplog.sandbox.traffic.Request;
import io.toplog.sandbox.traffic.Traffic;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * What a job costs a small server all day. It is the job file that {@code toplog init} prints, run by the launcher with no
 * option. It first catches up with a log of 30 days, and then gets one request a second, which changes its lists at every
 * refresh. Its CPU time and resident memory are read from /proc, and its total is checked.
 */
public record QuietJob(long backlog, Clients clients) implements Row.Method {

    private static final int SETTLING_SECONDS = 60;
    private static final int MEASURED_SECONDS = 180;
    private static final int MOST_PERCENT = 3;
    private static final int MOST_MEGABYTES = 400;

    @Override
    public List<Line> measure(Row row, Rig rig, Effort effort) throws Exception {
        Path folder = Files.createDirectory(rig.newPath("quiet"));
        Path log = folder.resolve("access.log");
        long events = Math.max(1_000, Math.round(backlog * effort.scale()));
        long now = System.currentTimeMillis();
        append(log, now - (long) (Duration.ofDays(30).toMillis() * Math.min(1, effort.scale())), now, events);
        Path file = Files.writeString(
                folder.resolve("job.yaml"),
                Shell.run(rig, "\"$1\" init \"$2\"", List.of(Shell.launcher(), log.toString()))
                        .output());
        Job job = JobFile.of(file, AdHoc.NONE, Options.forKafka(Map.of()));

        ProcessBuilder command = Shell.built(List.of(Shell.launcher(), "run", "--config", file.toString()));
        try (Child run = Child.start("toplog run", command, rig.newPath("log"));
                StoredHistory store = new StoredHistory(Stores.forReading(job))) {
            awaitTotal(run, job, store, events);
            int settling = effort.isTrial() ? 5 : SETTLING_SECONDS;
            int measured = effort.isTrial() ? 10 : MEASURED_SECONDS;
            trickle(run, log, settling);
            Duration before = cpu(run);
            long start = System.nanoTime();
            long resident = trickle(run, log, measured);
            double percent = 100.0 * cpu(run).minus(before).toNanos() / (System.nanoTime() - start);
            awaitTotal(run, job, store, events + settling + measured);
            return List.of(
                    Line.limited(row.name(), row.work() + ": CPU", percent, MOST_PERCENT, "% of a core"),
                    Line.limited(row.name(), row.work() + ": resident", resident / 1e6, MOST_MEGABYTES, "MB"));
        }
    }

    private void append(Path log, long from, long to, long count) throws IOException {
        try (Writer out = Files.newBufferedWriter(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            Iterator<Request> requests =
                    Traffic.steady(from, clients).between(from, to, count).iterator();
            while (requests.hasNext()) {
                out.write(requests.next().accessLog() + "\n");
            }
        }
    }

    /** Writes a request each second, and returns the most bytes that were resident meanwhile. */
    private long trickle(Child run, Path log, int seconds) throws IOException, InterruptedException {
        long most = 0;
        for (int second = 0; second < seconds; second++) {
            long now = System.currentTimeMillis();
            append(log, now, now + 1, 1);
            Thread.sleep(1_000);
            String status = Files.readString(
                    Path.of("/proc", String.valueOf(run.process().pid()), "status"));
            most = Math.max(most, 1_024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")));
        }
        return most;
    }

    private static Duration cpu(Child run) {
        return run.process().info().totalCpuDuration().orElseThrow();
    }

    private static void awaitTotal(Child run, Job job, StoredHistory store, long events) throws InterruptedException {
        ListSpec totals = job.lists().get(0);
        long deadline = System.nanoTime() + LocalJob.PATIENCE.toNanos();
        long stored = 0;
        while (stored != events) {
            if (stored > events || !run.process().isAlive() || System.nanoTime() > deadline) {
                throw run.failure("has stored " + stored + " of " + events + " events");
            }
            Thread.sleep(1_000);
            if (run.log().contains("following")) {
                stored = store.range(totals, new Interval(0, System.currentTimeMillis()), 1)
                        .total()
                        .longValue();
            }
        }
    }
}
