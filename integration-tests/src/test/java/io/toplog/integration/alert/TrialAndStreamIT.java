package io.toplog.integration.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rule that is tried on a file says what it will do in a stream. */
@Slow
final class TrialAndStreamIT {
    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");
    private static final int MINUTES = 40;

    /** Each rule has ended before the log does, so that no open window is compared. */
    private static final int QUIET_MINUTES = 12;

    @Test
    void bothGiveTheSameTransitions(@TempDir Path folder) throws IOException {
        Path log = Files.write(folder.resolve("access.log"), traffic(new Random(23)));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                source: {files: ["%s"]}
                aggregations:
                  clients: {topk: {field: ip}}
                  pairs: {topk: {fields: [host, ip]}}
                  nets: {networks: {field: ip}}
                  hosts: {topk: {field: host}, aggs: {errors: {ratio: "status>=500"}}}
                alerts:
                  flood: {aggregation: clients, when: {count: {gte: 60}}, except: [203.0.113.2]}
                  lasting: {aggregation: pairs, when: {count: {gte: 40}}, for: 1m, keep_firing_for: 2m}
                  botnet: {aggregation: nets, when: {count: {gte: 150}}}
                  failing: {aggregation: hosts, when: {errors: {gte: 0.2}, count: {gte: 50}}}
                  down: {aggregation: hosts, when: {fall: {over: 4m, gte: 10}}}
                  up: {aggregation: clients, when: {rise: {over: 4m, gte: 20}}}
                sink: {directory: "%s"}
                """.formatted(log, folder.resolve("store")));
        Set<String> tried = transitions(
                Toplog.inThisJvm("run", log, "--config", job, "--output=json").succeeded());
        assertThat(tried.stream()
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .distinct())
                .containsExactlyInAnyOrder("flood", "lasting", "botnet", "failing", "down", "up");

        try (Toplog.Running running =
                Toplog.command("run", "--config", job, "--parallelism", 2).start()) {
            Supplier<Set<String>> stored =
                    () -> transitions(Toplog.inThisJvm("alerts", "--config", job, "--from", START, "--output=json"));
            running.await("judge the log", () -> stored.get().size() >= tried.size());
            running.terminate();
            assertThat(stored.get()).containsExactlyElementsOf(tried);
        }
    }

    private static Set<String> transitions(Toplog.Outcome outcome) {
        return outcome.json().stream()
                .filter(line -> line.has("alert") && !line.get("key").isNull())
                .map(line -> Stream.of("alert", "key", "status", "at", "since", "value")
                        .map(name -> line.get(name).toString().replace("\"", ""))
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static List<String> traffic(Random random) {
        List<String> lines = new ArrayList<>();
        for (int minute = 0; minute < MINUTES; minute++) {
            boolean eventful = minute >= 6 && minute < MINUTES - QUIET_MINUTES;
            int flooder = eventful ? random.nextInt(3) : -1;
            boolean botnet = eventful && random.nextInt(4) == 0;
            boolean failing = eventful && random.nextInt(4) == 0;
            for (int second = 0; second < 60; second++) {
                Instant time = START.plusSeconds(60L * minute + second);
                for (int host = 0; host < (minute / 3 == 5 ? 2 : 3); host++) {
                    lines.add(line(time, (20 + random.nextInt(80)) + ".0.0.1", host, failing && host == 1 ? 500 : 200));
                }
                for (int extra = flooder < 0 ? 0 : random.nextInt(4); extra > 0; extra--) {
                    lines.add(line(time, "203.0.113." + flooder, 0, 200));
                }
                for (int extra = botnet ? 3 : 0; extra > 0; extra--) {
                    lines.add(line(time, "198.18." + (16 + random.nextInt(16)) + "." + random.nextInt(256), 0, 200));
                }
            }
        }
        return lines;
    }

    private static String line(Instant time, String ip, int host, int status) {
        return "{\"@timestamp\":\"%s\",\"ip\":\"%s\",\"host\":\"h%d\",\"status\":%d}".formatted(time, ip, host, status);
    }
}
