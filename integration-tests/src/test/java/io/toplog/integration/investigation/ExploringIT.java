package io.toplog.integration.investigation;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Background;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.ExploringServer;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import io.toplog.job.Main;
import io.toplog.job.cli.console.Console;
import io.toplog.sandbox.server.JsonClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is promised of reading the events again, beside true numbers. */
class ExploringIT {

    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");
    private static final String SUSPECT = "192.0.2.7";

    /** As {@code openssl dgst -sha256 -hmac} gives it. */
    private static final String PSEUDONYM = "f055672418f188cf5456";

    private static final String WHOLE = "from=2026-01-15T10:00:00Z&to=2026-01-15T10:10:00Z";
    private static final String SPIKE = "from=2026-01-15T10:05:00Z&to=2026-01-15T10:10:00Z";
    private static final String PATHS = """
            aggs: {paths: {topk: {field: path}, aggs: {some: {top_hits: {size: 5, _source: true}}}}}
            """;

    @TempDir
    Path folder;

    private final String name = Names.unique("exploring");

    @Test
    void deletedRecordsAreAGapAndNoGroupIsMade() throws IOException {
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(1);
        kafka.produce(topic, usual(0, 600));
        Path job = Commands.job(folder, name, source(kafka, topic) + PATHS);
        try (ExploringServer server = new ExploringServer(job, List.of())) {
            JsonNode before = server.get("top", parameters(WHOLE + "&field=ip"));
            assertThat(before.get("total").asInt()).isEqualTo(600);
            assertThat(before.path("gaps")).isEmpty();

            kafka.administer(admin -> admin.deleteRecords(
                            Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(130)))
                    .all());

            for (JsonNode reply : List.of(
                    server.get("top", parameters(WHOLE + "&field=ip")),
                    server.get("view", parameters(WHOLE + "&field=ip")),
                    server.get("lines", parameters(WHOLE)),
                    toplog("query", job, WHOLE + "&field=ip&output=json").json().get(0))) {
                assertThat(reply.get("total").asInt()).isEqualTo(470);
                assertThat(reply.get("gaps")).hasSize(1);
                assertThat(reply.at("/gaps/0").toString()).contains("\"expired\"", "T10:00:00", "T10:02:10");
            }
            assertThat(toplog("lines", job, WHOLE).stderr()).contains("Kafka no longer has");
        }
        Collection<GroupListing> groups =
                kafka.administer(admin -> admin.listGroups().all());
        assertThat(groups).noneMatch(group -> group.groupId().contains(name));
    }

    @Test
    void aKeyIsNotNewBecauseItsRecordsWereDeleted() throws IOException {
        Broker kafka = SharedServers.kafka();
        List<String> topics = List.of(kafka.newTopic(1), kafka.newTopic(1));
        for (String topic : topics) {
            kafka.produce(
                    topic,
                    IntStream.range(0, 600)
                            .mapToObj(second -> event(second, "192.0.2.1", "/" + topic))
                            .toList());
        }
        Path job = Commands.job(folder, name, source(kafka, String.join(", ", topics)) + PATHS);
        toplog("run", job, WHOLE, "--write");
        kafka.administer(admin -> admin.deleteRecords(
                        Map.of(new TopicPartition(topics.get(0), 0), RecordsToDelete.beforeOffset(300)))
                .all());

        JsonNode explained =
                toplog("explain", job, SPIKE + "&output=json").json().get(0);
        JsonNode compared = toplog("query", job, SPIKE + "&field=path&filter=status=200&compare=previous&output=json")
                .json()
                .get(0);

        assertThat(explained.get("verdict").asText()).isEqualTo("no_rise");
        assertThat(compared.get("buckets")).isEmpty();
        assertThat(compared.get("notes").toString()).contains("the earlier period has only a part of its events");
    }

    @Test
    void aStragglerDoesNotHideWhatWasDeletedBeforeIt() throws IOException {
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(1);
        kafka.produce(
                topic,
                Stream.of(usual(0, 300), usual(5, 6), usual(300, 600))
                        .flatMap(List::stream)
                        .toList());
        kafka.administer(
                admin -> admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(300)))
                        .all());

        JsonNode reply = toplog(
                        "query",
                        Commands.job(folder, name, source(kafka, topic) + PATHS),
                        WHOLE + "&field=ip&output=json")
                .json()
                .get(0);

        assertThat(reply.at("/gaps/0").toString()).contains("\"expired\"", "T10:00:00", "T10:05:00");
    }

    @Test
    void aPartitionThatAloneHasLostAllItsRecordsMakesTheAnswerPartial() throws IOException {
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(2);
        kafka.produce(topic, usual(0, 600));
        kafka.administer(
                admin -> admin.deleteRecords(Map.of(new TopicPartition(topic, 1), RecordsToDelete.beforeOffset(-1)))
                        .all());

        JsonNode reply = toplog(
                        "query",
                        Commands.job(folder, name, source(kafka, topic) + PATHS),
                        WHOLE + "&field=ip&output=json")
                .json()
                .get(0);

        assertThat(reply.get("total").asInt()).isBetween(1, 599);
        assertThat(reply.path("partial").asBoolean()).isTrue();
    }

    @Test
    void aPrintedCauseWithAControlCharacterIsAFilter() throws IOException {
        List<String> lines = new ArrayList<>(usual(0, 600));
        IntStream.range(300, 600)
                .forEach(second -> lines.add(event(second, "198.18." + second % 50 + ".1", "/a\\tb${c}")));
        Path log = Files.write(folder.resolve("log"), lines);

        String printed = Toplog.inThisJvm(
                        "explain", log, "--from", START.plusSeconds(300), "--to", START.plusSeconds(600))
                .stdout();

        String filter = printed.substring(0, printed.indexOf(": 100 %"));
        assertThat(Toplog.inThisJvm("lines", log, "--filter", filter, "-n", 1_000)
                        .stdout())
                .hasLineCount(300);
        assertThat(Toplog.inThisJvm("lines", log, "--filter", "path=/none").stderr())
                .contains("no event of this time passes");
    }

    @Test
    void onlyThoseWithTheTokenMayReadTheEvents() throws IOException {
        Path log = Files.write(folder.resolve("log"), incident());
        Path job = Commands.job(folder, name, PATHS);
        try (ExploringServer exploring = new ExploringServer(job, List.of(log));
                Background plain = new Background("serve", "--port=0", "--config", job)) {
            JsonClient off = new JsonClient(
                    plain.awaitStdout(text -> text.endsWith("\n")).strip());
            for (String target : List.of(
                    "top?field=ip&" + WHOLE,
                    "top?list=paths&agg=top(ip)&" + WHOLE,
                    "history?list=paths&filter=status%3D200&" + WHOLE,
                    "compare?field=ip&compare=previous&" + SPIKE,
                    "view?field=ip&" + WHOLE,
                    "overview?field=ip&" + WHOLE,
                    "explain?filter=status%3D200&" + SPIKE,
                    "lines?" + WHOLE,
                    "fields?within=1m")) {
                // Its answer may be kept for the next who asks.
                exploring.get(target.split("\\?", -1)[0], parameters(target.split("\\?", -1)[1].replace("%3D", "=")));
                for (JsonClient client : List.of(off, exploring.stranger)) {
                    for (String token : List.of("", "&token=", "&token=0")) {
                        assertThat(client.send("GET", "/api/" + target + token, "")
                                        .statusCode())
                                .as(target + token)
                                .isEqualTo(403);
                    }
                }
            }
            assertThat(exploring.get("explain", parameters(SPIKE)).toString()).contains(SUSPECT);
            assertThat(exploring.stranger.get("/api/explain?" + SPIKE).toString())
                    .doesNotContain(SUSPECT);
        }
    }

    @Test
    void aForgottenValueGoesAlsoFromWhatWasKept() throws IOException {
        Path log = Files.write(folder.resolve("log"), incident());
        Path job = Commands.job(folder, name, PATHS);
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        try (ExploringServer server = new ExploringServer(job, List.of(log))) {
            assertThat(answers(server, job, log, "ip")).allMatch(answer -> answer.contains(SUSPECT));

            Toplog.inThisJvm("forget", "--config", job, "--key", SUSPECT).succeeded();

            assertThat(answers(server, job, log, "ip")).noneMatch(answer -> answer.contains(SUSPECT));
            assertThat(server.get("top", parameters(WHOLE + "&field=referer")).toString())
                    .doesNotContain(SUSPECT);
            assertThat(server.get("lines", parameters(WHOLE + "&filter=ip=" + SUSPECT))
                            .get("total")
                            .asInt())
                    .isZero();
        }
    }

    @Test
    void anAnonymizedValueShowsOnlyAsItsPseudonym() throws IOException {
        Path log = Files.write(folder.resolve("log"), incident());
        Path job = Commands.job(
                folder, name, "fields: {client: {anonymize: {field: ip, secret: sixteen characters}}}\n" + PATHS);
        try (ExploringServer server = new ExploringServer(job, List.of(log))) {
            assertThat(answers(server, job, log, "client"))
                    .noneMatch(answer -> answer.contains(SUSPECT))
                    .allMatch(answer -> answer.contains(PSEUDONYM));
        }
        for (String asked : List.of(
                "--field=ip",
                "--field=ip/32",
                "--field=referer",
                "--filter=ip=" + SUSPECT,
                "--filter=client=" + SUSPECT,
                "--agg=top(ip)",
                "--order=distinct(referer)")) {
            Toplog.Outcome refused =
                    Toplog.inThisJvm("query", "--field=path", asked, "--from", START, "--config", job, log);
            assertThat(refused.exit()).as(asked).isEqualTo(2);
            assertThat(refused.stderr()).containsAnyOf("anonymizes", "pseudonyms");
        }
    }

    @Test
    void controlCharactersAreSpelledOutOnATerminal() throws IOException {
        String line = "192.0.2.1 - - [15/Jan/2026:10:00:00 +0000] \"GET /\u001b[2J\u009b HTTP/1.1\" 200 5";
        String log = Files.writeString(folder.resolve("log"), line + "\n").toString();
        assertThat(Toplog.inThisJvm("lines", log).stdout()).isEqualTo(line + "\n");
        for (String[] words :
                List.of(new String[] {"lines", log}, new String[] {"query", "--field=path", "--from=" + START, log})) {
            StringWriter screen = new StringWriter();
            Console console = new Console(Map.of(), new PrintWriter(screen), new PrintWriter(screen), true);
            assertThat(Main.commandLine(console).execute(words)).isZero();
            assertThat(screen.toString()).contains("[2J").doesNotContain("\u001b[2J", "\u009b");
        }
    }

    @Test
    void followingLosesAndDoublesNoLineOfARotatedFile() throws IOException {
        Path log = Files.writeString(
                folder.resolve("log"), text(usual(0, 5)) + usual(5, 6).get(0).substring(0, 50));
        try (Background lines = new Background("lines", log, "--follow", "-n", 2)) {
            lines.awaitStdout(text(usual(3, 5))::equals);
            Files.writeString(log, text(usual(5, 8)).substring(50), APPEND);
            lines.awaitStdout(text(usual(3, 8))::equals);

            Path old = Files.move(log, folder.resolve("log.1"));
            Files.write(old, usual(8, 10), APPEND);
            Files.write(log, usual(10, 20));
            lines.awaitStdout(text(usual(3, 20))::equals);

            Files.write(log, usual(20, 40));
            lines.awaitStdout(text(usual(3, 40))::equals);
        }
    }

    @Test
    void followingLosesAndDoublesNoLineOfATopic() throws IOException {
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(3);
        Path job = Commands.job(folder, name, source(kafka, topic) + PATHS);
        try (Background lines = new Background("lines", "--config", job, "--from", START, "--follow", "-n", 1_000)) {
            for (int portion = 1; portion <= 4; portion++) {
                int end = 50 * portion;
                kafka.produce(topic, List.of(text(usual(end - 50, end - 40))));
                kafka.produce(topic, usual(end - 40, end));
                assertThat(lines.awaitStdout(text -> text.lines().count() >= end)
                                .lines())
                        .containsExactlyInAnyOrderElementsOf(usual(0, end));
            }
        }
    }

    /** Every way to see who sent the {@link #incident}. */
    private static List<String> answers(ExploringServer server, Path job, Path log, String field) {
        String hits = WHOLE + "&filter=status=200";
        return List.of(
                server.get("top", parameters(WHOLE + "&field=" + field)).toString(),
                server.get("top", parameters(WHOLE + "&list=paths&agg=top(" + field + ")"))
                        .toString(),
                server.get("top", parameters(SPIKE + "&list=paths&filter=status=200"))
                        .toString(),
                server.get("lines", parameters(WHOLE)).toString(),
                server.get("explain", parameters(SPIKE)).toString(),
                toplog("query", job, WHOLE + "&field=" + field, log).stdout(),
                toplog("query", job, SPIKE + "&filter=status=200&output=json", "paths", log)
                        .stdout(),
                toplog("lines", job, hits, log).stdout(),
                toplog("explain", job, SPIKE, log).stdout());
    }

    /** One event a second. */
    private static List<String> usual(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(second -> event(second, "198.18." + second % 50 + ".1", "/" + second % 3))
                .toList();
    }

    /** Ten minutes, in the last five of which the suspect asks for the usual paths. */
    private static List<String> incident() {
        List<String> lines = new ArrayList<>();
        for (int second = 0; second < 600; second++) {
            lines.addAll(usual(second, second + 1));
            for (int path = 0; second >= 300 && path < 3; path++) {
                lines.add(event(second, SUSPECT, "/" + path));
            }
        }
        return lines;
    }

    private static String event(int second, String ip, String path) {
        return "{\"@timestamp\":\"%s\",\"ip\":\"%s\",\"path\":\"%s\",\"status\":200,\"referer\":\"/?from=%s\"}"
                .formatted(START.plusSeconds(second), ip, path, ip);
    }

    private static String text(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(joining());
    }

    private static String source(Broker kafka, String topic) {
        return "source: {kafka: {bootstrap_servers: '%s', topics: [%s]}}\n".formatted(kafka.bootstrapServers(), topic);
    }

    private static List<String> parameters(String query) {
        return List.of(query.split("&", -1));
    }

    private static Toplog.Outcome toplog(String command, Path job, String query, Object... words) {
        return Toplog.inThisJvm(Stream.of(
                                Stream.of(command, "--config=" + job),
                                parameters(query).stream().map(parameter -> "--" + parameter),
                                Stream.of(words))
                        .flatMap(part -> part)
                        .toArray())
                .succeeded();
    }
}
