package io.toplog.benchmarks.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.toplog.sandbox.traffic.Request;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A real log's lines, repeated over 30 days as logrotate leaves them: a file for each day, and the older half in gzip. */
public record RotatedMonth(RecordedLog log, long lines) {
    private static final int DAYS = 30;
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final Pattern RESPONSE = Pattern.compile("\" (\\d{3}) (\\d+|-)");

    /** What the lines add up to. */
    public record Recount(long requests, long bytes, Map<String, Long> byAddress, Map<String, Long> byStatus) {}

    private Stream<Request> requests(int day) {
        return log.between(START + day * DAY, START + (day + 1) * DAY, lines / DAYS + (day < lines % DAYS ? 1 : 0));
    }

    /** Makes this folder. */
    public Written write(Path folder) {
        try {
            Files.createDirectory(folder);
            for (int day = 0; day < DAYS; day++) {
                int age = DAYS - 1 - day;
                boolean packed = age >= DAYS / 2;
                OutputStream file = Files.newOutputStream(
                        folder.resolve("access.log" + (age == 0 ? "" : "." + age) + (packed ? ".gz" : "")));
                try (Writer out = new BufferedWriter(
                        new OutputStreamWriter(packed ? new GZIPOutputStream(file, 1 << 16) : file, ISO_8859_1),
                        1 << 16)) {
                    for (Iterator<Request> each = requests(day).iterator(); each.hasNext(); ) {
                        out.write(RecordedLog.line(each.next()) + "\n");
                    }
                }
            }
            return new Written(folder.toString(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Recount recount() {
        Map<String, Long> byAddress = new HashMap<>();
        Map<String, Long> byRest = new HashMap<>();
        for (int day = 0; day < DAYS; day++) {
            requests(day).forEach(request -> {
                byAddress.merge(request.ip(), 1L, Long::sum);
                byRest.merge(request.path(), 1L, Long::sum);
            });
        }
        Map<String, Long> byStatus = new HashMap<>();
        long bytes = 0;
        for (Map.Entry<String, Long> rest : byRest.entrySet()) {
            MatchResult response =
                    RESPONSE.matcher(rest.getKey()).results().findFirst().orElseThrow();
            byStatus.merge(response.group(1), rest.getValue(), Long::sum);
            bytes += rest.getValue() * Long.parseLong(response.group(2).replace("-", "0"));
        }
        return new Recount(lines, bytes, byAddress, byStatus);
    }
}
