package io.toplog.connectors.file.follow;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Follows files as a job does, on a clock of its own, and keeps the field {@code n} of each event. */
final class Follower implements FollowedFiles.Clock, AutoCloseable {

    static final long START = 1_768_471_200_000L;

    /** What a checkpoint holds. */
    @SuppressWarnings("ArrayRecordComponent")
    record Saved(byte[] positions, List<String> counted) {}

    final List<String> notices = new ArrayList<>();
    final List<String> counted = new ArrayList<>();
    final List<Origin> origins = new ArrayList<>();
    long now = START + Duration.ofDays(100).toMillis();
    int rejected;
    int late;
    long missedUntil = EventBatch.NO_TIME;
    FollowedFiles files;

    private final Plan plan;
    private final List<String> patterns;

    Follower(String settings, Path... patterns) {
        Job job = JobFile.parse(
                settings + "\naggs: {top: {topk: {field: n}}}",
                new Options(Map.of(), !settings.contains("windows"), true, List.of()));
        plan = new Plan(job, null, 0, false);
        this.patterns = Stream.of(patterns).map(Path::toString).toList();
        files = new FollowedFiles(plan, this.patterns, true, this, notices::add);
    }

    boolean step() {
        return files.step(batch -> {
            rejected += batch.rejected();
            missedUntil = Math.max(missedUntil, batch.missedUntil());
            for (int event = 0; event < batch.size(); event++) {
                counted.add(batch.column(0).text(event));
                origins.add(batch.origin());
                late += batch.time(event) < files.watermark() ? 1 : 0;
            }
        });
    }

    /** Reads all that there is, and returns what was new. */
    List<String> catchUp() {
        int before = counted.size();
        for (int look = 0; look < 2; look++) {
            files.look();
            while (step()) {
                now++;
            }
        }
        return List.copyOf(counted.subList(before, counted.size()));
    }

    Saved save() throws IOException {
        return new Saved(files.save(), List.copyOf(counted));
    }

    void restart(Saved saved) throws IOException {
        files.close();
        files = new FollowedFiles(plan, patterns, true, this, notices::add);
        files.restore(saved.positions);
        counted.clear();
        counted.addAll(saved.counted);
    }

    static byte[] gzip(byte[] text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        return packed.toByteArray();
    }

    @Override
    public long wall() {
        return now;
    }

    @Override
    public long moment() {
        return now;
    }

    @Override
    public void close() {
        files.close();
    }
}
