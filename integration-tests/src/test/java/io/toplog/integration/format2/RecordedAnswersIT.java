package io.toplog.integration.format2;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.format2.Transcript.Exchange;
import io.toplog.integration.harness.Fixtures;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.JsonClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The commands and the API give what the released version gave. Each {@link Transcript} has a copy of the stored
 * documents, and its questions are commands after {@code $}, or requests to {@code toplog serve}.
 *
 * <p>With {@link Fixtures#LAUNCHER} the released version is asked, and its answers are written into the files.
 */
@Slow
final class RecordedAnswersIT {
    private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

    @TempDir
    Path folder;

    private FixtureJob job;
    private Toplog.Running dashboard;
    private JsonClient api;

    @BeforeAll
    static void fillTheTopic() {
        SharedServers.startBoth();
        FixtureJob.createTopic(Story.EDGE_TOPIC, Story.EDGE);
    }

    @AfterEach
    void stopTheDashboard() {
        if (dashboard != null) {
            dashboard.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"api", "commands", "runs", "imports", "forget"})
    @Execution(ExecutionMode.CONCURRENT)
    void answersAsTheReleasedVersionDid(String subject) throws IOException {
        // Some answers hold the job's name, or a hash of it.
        job = FixtureJob.create("recorded-" + subject, folder).withDocuments();
        // Another test fills the job's topic, and explain would search it from then on.
        Files.writeString(
                folder.resolve("stored-only.yaml"),
                Files.readString(folder.resolve("job.yaml")).replace(Story.TOPIC, "never-made"));
        Path file = FixtureJob.FIXTURE.resolve("answers/" + subject + ".txt");
        List<Exchange> given = new ArrayList<>();
        SoftAssertions softly = new SoftAssertions();
        for (Exchange recorded : Transcript.read(file)) {
            List<String> answer = recorded.isRemark() ? List.of() : ask(recorded.question());
            given.add(new Exchange(recorded.question(), answer));
            softly.assertThat(String.join("\n", Transcript.comparable(answer)))
                    .as(recorded.question())
                    .isEqualTo(String.join("\n", Transcript.comparable(recorded.answer())));
        }
        assertThat(given).anyMatch(exchange -> !exchange.isRemark());
        if (Fixtures.areBeingWritten()) {
            Transcript.write(file, given);
        } else {
            // For comparing the files, where many answers differ.
            Transcript.write(Path.of("target", file.getFileName().toString()), given);
            softly.assertAll();
        }
    }

    private List<String> ask(String question) {
        String[] parts = question.split(" ", 2);
        return parts[0].equals("$") ? command(parts[1]) : request(parts[0], parts[1]);
    }

    private List<String> command(String line) {
        Object[] words = WORD.matcher(line)
                .results()
                .map(word -> word.group().replace("'", ""))
                .map(word -> line.startsWith("explain") && word.equals("job.yaml") ? "stored-only.yaml" : word)
                .map(word -> word.matches("[a-z-]+\\.(yaml|log)") ? folder.resolve(word) : word)
                .toArray();
        Toplog.Outcome outcome =
                Fixtures.areBeingWritten() ? Fixtures.toplog(words).run() : Toplog.inThisJvm(words);
        if (line.startsWith("forget") || line.contains("--write")) {
            job.refresh();
        }
        return Transcript.answer(String.valueOf(outcome.exit()), local(outcome.stdout()), local(outcome.stderr()));
    }

    /** Without the folder and the servers' addresses. */
    private String local(String text) {
        return text.replace(folder + "/", "")
                .replace(SharedServers.elasticsearch().url(), "SEARCH")
                .replace(SharedServers.kafka().bootstrapServers(), "KAFKA");
    }

    private List<String> request(String method, String target) {
        if (dashboard == null) {
            dashboard = Fixtures.toplog("serve", "--config", job.file(), "--port", 0)
                    .start();
            api = new JsonClient(dashboard.awaitFirstLine());
        }
        HttpResponse<String> reply = api.send(method, target, "");
        String type = reply.headers().firstValue("Content-Type").orElse("");
        return Transcript.answer(reply.statusCode() + " " + type, reply.body(), "");
    }
}
