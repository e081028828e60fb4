package io.toplog.benchmarks.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.toplog.sandbox.traffic.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A real access log, repeated as often as needed, with each line's time replaced. */
public record RecordedLog(Path file) {

    private static final Pattern LINE = Pattern.compile("(\\S+)( \\S+ \\S+ \\[)[^]]+(].*)");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);

    /** The public log, which may be absent. */
    public static RecordedLog ofApache() {
        return new RecordedLog(
                Path.of(System.getProperty("toplog.checkout", "."), "../shared/data/apache-combined.log"));
    }

    /** Only the time and the address are what their names say: {@link #line} finds the rest in the host and the path. */
    Stream<Request> between(long from, long to, long count) {
        List<MatchResult> lines;
        try {
            lines = Files.readAllLines(file, ISO_8859_1).stream()
                    .flatMap(line -> LINE.matcher(line).results())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        double step = (double) (to - from) / count;
        return LongStream.range(0, count).mapToObj(index -> {
            MatchResult line = lines.get((int) (index % lines.size()));
            return new Request(
                    from + (long) (index * step), line.group(1), "", line.group(2), line.group(3), 0, 0, 0, "");
        });
    }

    static String line(Request request) {
        return request.ip() + request.host() + TIME.format(Instant.ofEpochMilli(request.time())) + request.path();
    }

    /** Part of the name under which its inputs are kept, wherever the checkout is. */
    @Override
    public String toString() {
        return String.valueOf(file.getFileName());
    }
}
