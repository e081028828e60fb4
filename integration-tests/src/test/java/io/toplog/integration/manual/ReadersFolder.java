package io.toplog.integration.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.GZIPOutputStream;

/** A folder with the files that the manual's commands name, and events at each time that they ask about. */
record ReadersFolder(Path path) {

    static final Path TUTORIAL = Toplog.CHECKOUT.resolve("docs/tutorial.md");

    private static final Pattern FILE = Pattern.compile("[\\w./-]*\\w\\.(log|yaml|conf|htpasswd|html)[\\w.*]*");
    private static final DateTimeFormatter LOG_TIME = DateTimeFormatter.ofPattern(
                    "dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);

    /** Its {@code job.yaml} is the tutorial's, for these servers and with this name for the job and the topic. */
    static ReadersFolder create(Path path, String name, String topic, String kafka, String elasticsearch)
            throws IOException {
        Files.createDirectories(path);
        String page = Files.readString(TUTORIAL);
        Files.writeString(
                path.resolve("job.yaml"),
                page.substring(page.indexOf("name: web"))
                        .split("```", 2)[0]
                        .replace("name: web", "name: " + name)
                        .replace("access-logs", topic)
                        .replace("${KAFKA_SERVERS}", kafka)
                        .replace("${ELASTICSEARCH_URL}", elasticsearch));
        Files.write(path.resolve("access.log"), events("/"));
        Files.write(path.resolve("sample.log"), events("/"));
        Files.write(path.resolve("other-server.log"), events("/other/"));
        Files.write(path.resolve("access.log.1"), events("/older/"));
        try (OutputStream archive = new GZIPOutputStream(Files.newOutputStream(path.resolve("access.log.2.gz")))) {
            archive.write(String.join("\n", events("/oldest/")).getBytes(UTF_8));
        }
        Files.writeString(
                path.resolve("app.log"), "192.0.2.1 [" + LOG_TIME.format(Instant.now()) + "] \"GET / HTTP/1.1\"\n");
        Files.writeString(
                path.resolve("users.htpasswd"), "ops:$2y$04$5f9UO9nB.pQlq6zl73JH.OZxnirf9NEjROh1i949cqcMRPFjH68xS\n");
        return new ReadersFolder(path);
    }

    private static List<String> events(String prefix) {
        Instant now = Instant.now();
        Instant afternoon = LocalDate.now(ZoneId.systemDefault())
                .atTime(14, 10)
                .atZone(ZoneId.systemDefault())
                .toInstant();
        Stream<Instant> bursts = Stream.of(
                Instant.parse("2026-01-15T13:10:00Z"),
                afternoon.minus(Duration.ofHours(24)),
                afternoon.minus(Duration.ofMinutes(20)),
                afternoon,
                now.minus(Duration.ofMinutes(20)),
                now.minus(Duration.ofMinutes(5)));
        return events(prefix, bursts);
    }

    /** In order of time. They are JSON, as the combined format has no {@code request_time}. */
    static List<String> events(String prefix, Stream<Instant> bursts) {
        return bursts.sorted()
                .flatMap(time -> IntStream.range(0, 120).mapToObj(number -> """
                        {"@timestamp":"%s","ip":"192.0.2.%d","url":"%4$s%3$d","path":"%4$s%3$d","status":%5$d,"bytes":%3$d,\
                        "request_time":0.%3$d,"user_agent":"curl/8.5"}""".formatted(
                                time,
                                number % 10 == 0 ? 2 : 1,
                                number,
                                prefix,
                                List.of(200, 404, 503).get(number % 3))))
                .toList();
    }

    /**
     * The command's words, kept to this folder and to loopback: its files are here, a server takes a free port, and
     * {@code --exec} runs nothing.
     */
    Object[] arguments(DocumentedCommand command) throws IOException {
        List<Object> arguments = new ArrayList<>();
        String option = "";
        for (String word : command.words()) {
            if (option.equals("--exec")) {
                arguments.add("true");
            } else if (option.matches("--.*port")) {
                arguments.add(Ports.free());
            } else if (option.matches("--(\\w+-)?host") && !option.equals("--allow-host")) {
                arguments.add(Ports.LOOPBACK);
            } else {
                arguments.addAll(FILE.matcher(word).matches() ? files(word) : List.of(word));
            }
            option = word;
        }
        if (command.name().equals("serve") && !arguments.contains("--port")) {
            arguments.add("--port=0");
        }
        return arguments.toArray();
    }

    private List<Path> files(String word) throws IOException {
        if (word.startsWith("config/examples/")) {
            return List.of(Toplog.CHECKOUT.resolve(word));
        }
        String name = word.substring(word.lastIndexOf('/') + 1);
        if (!name.contains("*")) {
            return List.of(path.resolve(name));
        }
        try (DirectoryStream<Path> matching = Files.newDirectoryStream(path, name)) {
            return StreamSupport.stream(matching.spliterator(), false).toList();
        }
    }

    /** Runs a command that ends. It must succeed, print something, and miss no field, event or key. */
    String run(DocumentedCommand command) throws IOException {
        Toplog.Outcome outcome = Toplog.inThisJvm(arguments(command)).succeeded();
        // A report is a file, which it names.
        assertThat(command.name().equals("report") ? outcome.stderr() : outcome.stdout())
                .as(outcome.stderr())
                .isNotBlank();
        assertThat(outcome.stderr()).doesNotContainIgnoringCase("no event", "nothing", "rejected");
        return outcome.stdout();
    }

    Toplog.Running start(DocumentedCommand command) throws IOException {
        return Toplog.command(arguments(command)).directory(path).start();
    }
}
