package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.job.cli.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line on files. */
final class MainTest {

    @TempDir
    Path folder;

    @Test
    void everyCommandThatReadsTimesHasTheZoneThatItsHintNames() {
        assertThat(Main.commandLine(Console.ofProcess()).getSubcommands().values())
                .map(command -> command.getCommandSpec().optionsMap().keySet())
                .filteredOn(options -> options.contains("--from"))
                .hasSizeGreaterThan(3)
                .allMatch(options -> options.contains("--zone"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            log --follow --write                   | --follow goes with neither
            log --follow --to=now                  | --follow goes with neither
            log --follow -Da=b                     | --follow goes with neither
            log --follow --from=now --compare=1h   | --compare needs files and --from
            log --compare=1h --falling             | --compare needs files and --from
            log --from=now --compare=1h --write    | --compare needs files and --from
            --config=job --to=now --compare=1h     | --compare needs files and --from
            log --falling                          | --falling goes with --compare
            --config=job --from=now                | --from needs --to
            --config=job --write                   | --write is for a run that ends
            --config=job --add --replace           | give either --add or --replace
            log --add                              | --add and --replace go with --write
            log --replace                          | --add and --replace go with --write

            log --state=here                       | --state is for following a job
            --config=job --to=now --metrics-port=1 | --metrics-port is for following a job
            --config=job --metrics-host=127.0.0.1  | --metrics-host goes with --metrics-port
            --config=job --metrics-port=70000      | --metrics-port goes from 0 to 65535
            """)
    void anOptionOfAnotherKindOfRunIsRefused(String options, String refusal) {
        CommandOutcome outcome = toplog((Object[]) ("run " + options).split(" ", -1));

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).startsWith("toplog: " + refusal).hasLineCount(1);
    }

    @Test
    void aRunThatStartsNoFlinkSaysThatItIgnoresFlinksSettings() throws IOException {
        CommandOutcome outcome = toplog("run", file("events", "{\"ip\":\"a\"}"), "--output=keys", "-Dpipeline.name=x");

        assertThat(outcome.exit() + outcome.out()).isEqualTo("0a\n");
        assertThat(outcome.err()).startsWith("toplog: -D is ignored").hasLineCount(1);
    }

    @Test
    void theSmallestJobFileGivesBuckets() throws IOException {
        Path job = file("job.json", "{\"aggregations\":{\"top_ips\":{\"topk\":{\"field\":\"ip\",\"size\":100}}}}");
        Path log = file("events", "{\"ip\":\"foo\"}", "{\"ip\":42}", "{\"ip\":\"foo\"}", "{\"ip\":true}", "{}");

        assertThat(toplog("run", log, "--config", job, "--output", "json")).isEqualTo(new CommandOutcome(0, """
                        {"aggregation":"top_ips","final":true,"exact":true,"total":4,"other":0,"unlisted_max":0,\
                        "missing_count":1,"buckets":[{"key":"foo","doc_count":2,"max_error":0,"certain":true},\
                        {"key":"42","doc_count":1,"max_error":0,"certain":true},\
                        {"key":"true","doc_count":1,"max_error":0,"certain":true}]}
                        """, ""));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void tiesGoToTheSmallerKeyInAnyOrder(int parallelism) throws IOException {
        List<Object> arguments = new ArrayList<>();
        for (int host = 1; host <= 5; host++) {
            arguments.add(file("log" + host, "{\"ip\":\"192.0.2." + host + "\"}"));
        }
        Collections.shuffle(arguments, new Random(parallelism));
        arguments.addAll(0, List.of("run", "--size=3", "--output=json", "--parallelism=" + parallelism));

        assertThat(toplog(arguments.toArray()).json().get(0).findValuesAsText("key"))
                .containsExactly("192.0.2.1", "192.0.2.2", "192.0.2.3");
    }

    @Test
    void windowsComeInOrderOfStartAndARangeCountsExactlyItsTime() throws IOException {
        Path log = file(
                "events",
                Stream.of("10:03:00", "10:00:10", "10:02:59", "10:01:00", "10:01:59", "10:02:00", "10:01:30")
                        .map(time -> "{\"at\":\"2026-01-15T" + time + "Z\",\"ip\":\"a\"}")
                        .toArray(String[]::new));

        CommandOutcome outcome = toplog(
                "run",
                log,
                "--time-field=at",
                "--from=2026-01-15T10:01:30Z",
                "--to=2026-01-15T10:02:01Z",
                "--window=1m",
                "--output=json");

        assertThat(outcome.json())
                .map(result ->
                        result.get("window_start").asText() + " " + result.get("total") + " " + result.get("partial"))
                .containsExactly("2026-01-15T10:01:00Z 2 true", "2026-01-15T10:02:00Z 1 true");
    }

    @Test
    void malformedRecordsAreTalliedOnStandardErrorAndTheRestCounts() throws IOException {
        Path log = file(
                "events", "{\"ip\":\"a\",\"n\":5}", "{\"ip\":\"192.0", "{\"ip\":\"a\",\"n\":-1}", "{\"ip\":\"192.0");

        CommandOutcome outcome = toplog("run", log, "--weight=n");

        assertThat(outcome.exit()).isZero();
        assertThat(outcome.out()).isEqualTo("""
                top
                  #  key  count  weight   share
                  1  a        1       5  100.0%
                  total 5, other 0

                """);
        assertThat(outcome.err().lines().filter(line -> !line.startsWith("  ")))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("rejected 2 records")
                                .contains(log + " byte 17"),
                        line -> assertThat(line).startsWith("rejected 1 record: bad_weight:top"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json"})
    void keysCannotDriveTheTerminal(String output) throws IOException {
        Path log = file("events", "{\"ip\":\"\\u001b[2J\\u009b\\u007f\\u202e\\r\\né\"}");

        String out = toplog("run", log, "--output", output).out();

        assertThat(out).containsIgnoringCase("\\u001b[2J\\u009b\\u007f\\u202e").contains("é");
        assertThat(out.replace("\n", "").chars()).noneMatch(Character::isISOControl);
    }

    @Test
    void whenNothingCountsTheMessageNamesTheFieldsThatAreThere() throws IOException {
        CommandOutcome outcome = toplog("run", file("events", "{\"client\":{\"address\":\"a\"},\"status\":200}"));

        assertThat(outcome)
                .isEqualTo(new CommandOutcome(
                        1,
                        "",
                        "toplog: nothing was counted: no event has the field ip;"
                                + " the first records have the fields client.address, status\n"));
    }

    @Test
    void anEmptyFileIsNoFailure() throws IOException {
        assertThat(toplog("run", file("empty"))).isEqualTo(new CommandOutcome(0, "", "toplog: the input is empty\n"));
    }

    @Test
    void tooManyKeysForAnExactListStopTheRun() throws IOException {
        Path job = file("job.yaml", "{memory: 16m, aggregations: {ids: {topk: {field: id, accuracy: exact}}}}");
        Path log = file(
                "events",
                IntStream.range(0, 300_000)
                        .mapToObj(id -> "{\"id\":" + id + "}")
                        .toArray(String[]::new));

        CommandOutcome outcome = toplog("run", log, "--config", job);

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err().lines()).singleElement().asString().contains("list 'ids'", "raise `memory`");
    }

    @Test
    void checkShowsHowRecordsParse() throws IOException {
        Path job = file("job.yaml", "aggregations: {paths: {topk: {field: path}}}");
        Path log = file("access.log", "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET /a?b HTTP/1.1\" 200 1", "junk");

        CommandOutcome outcome = toplog("check", "--config", job, log);

        assertThat(outcome.exit()).isZero();
        assertThat(outcome.out())
                .contains("record 1: an event", "  * path = /a\n", "    status = 200\n", "record 2: rejected as")
                .contains("paths: 1 counted, 0 without a key");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2 | Missing required subcommand | ",
                "2 | name a file to read | run",
                "2 | Unknown option: '--feild' | run LOG --feild ip",
                "2 | --size | run LOG --size 0",
                "2 | is not a time | run LOG --to soon",
                "2 | --from needs --to | run --config JOB --from now-1h",
                "2 | in the job file | run LOG --config JOB --size 3",
                "2 | has no source | run --config JOB",
                "2 | --follow is for files | run --config JOB --follow",
                "2 | needs a job file with sink | run LOG --write",
                "2 | no such file | run LOG --config absent.yaml",
                "1 | absent.log | run absent.log"
            })
    void aMistakeGetsOneLineAndItsStatus(int status, String message, String arguments) throws IOException {
        Map<String, Object> files =
                Map.of("LOG", file("log", "{}"), "JOB", file("job", "aggregations: {a: {topk: {field: ip}}}"));

        CommandOutcome outcome = toplog(Stream.ofNullable(arguments)
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .map(word -> files.getOrDefault(word, word))
                .toArray());

        assertThat(outcome.exit()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err().lines())
                .singleElement()
                .asString()
                .startsWith("toplog: ")
                .contains(message);
    }

    private Path file(String name, String... lines) throws IOException {
        return Files.write(folder.resolve(name), List.of(lines));
    }
}
