package io.toplog.benchmarks.contender;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.benchmarks.answer.ListWindow;
import io.toplog.benchmarks.answer.ReportedLists;
import io.toplog.benchmarks.answer.ReportedLists.Place;
import io.toplog.benchmarks.answer.Top;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.result.ResultJson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command that finds the top 100 addresses of a whole access log, timed from its start to its exit. */
public record WholeProcess(Program program, Task task) implements OnFile {

    /** The commands. Each finds the log in {@code $1} and the launcher in {@code $2}. */
    public enum Program {
        TOPLOG("toplog", "\"$2\" run \"$1\" --field ip --size 100 --output json"),
        /** Only the hosts panel, and more of its rows than are compared, as it breaks ties in its own way. */
        GOACCESS(
                "GoAccess",
                "goaccess \"$1\" --no-global-config --log-format=COMBINED --no-progress --max-items=1000 -o json"
                        + Stream.of(("VISITORS REQUESTS REQUESTS_STATIC NOT_FOUND OS BROWSERS VISIT_TIMES VIRTUAL_HOSTS"
                                                + " REFERRERS REFERRING_SITES KEYPHRASES STATUS_CODES REMOTE_USER"
                                                + " CACHE_STATUS GEO_LOCATION ASN MIME_TYPE TLS_TYPE")
                                        .split(" ", -1))
                                .map(panel -> " --ignore-panel=" + panel)
                                .collect(Collectors.joining())),
        /** In the C locale, and with the memory to sort without spilling. */
        PIPELINE(
                "awk, sort, uniq",
                "export LC_ALL=C; awk '{print $1}' \"$1\" | sort -S 2G | uniq -c | sort -S 1G -k1,1nr -k2 | head -n 100");

        private final String label;
        private final String script;

        Program(String label, String script) {
            this.label = label;
            this.script = script;
        }
    }

    @Override
    public String name() {
        return program.label;
    }

    @Override
    public boolean isAvailable() {
        return program != Program.GOACCESS || hasGoAccess();
    }

    public static boolean hasGoAccess() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "goaccess")));
    }

    /** A new process learns nothing from the last, but the launcher makes its start-up cache on first use. */
    @Override
    public void warmUp(Rig rig) throws IOException {
        read(rig.file(task.input().few()).name(), rig);
    }

    @Override
    public TimedLists read(String file, Rig rig) throws IOException {
        Shell shell = Shell.run(rig, program.script, List.of(file, Shell.launcher()));
        ReportedLists answer = switch (program) {
            case TOPLOG -> WarmFileRun.printed(shell.output().replace("top", Top.name(0)), task);
            case GOACCESS ->
                ranked(ResultJson.MAPPER
                        .readTree(shell.output())
                        .at("/hosts/data")
                        .valueStream()
                        .map(WholeProcess::host));
            case PIPELINE -> ranked(shell.output().lines().map(WholeProcess::counted));
        };
        return new TimedLists(answer, shell.cost());
    }

    private static Place host(JsonNode row) {
        return Place.exact(row.path("data").asText(), row.at("/hits/count").asLong());
    }

    private static Place counted(String line) {
        String[] words = line.strip().split(" ", -1);
        return Place.exact(words[1], Long.parseLong(words[0]));
    }

    private static ReportedLists ranked(Stream<Place> places) {
        ReportedLists answer = new ReportedLists();
        places.sorted(Comparator.comparingLong(Place::amount).reversed().thenComparing(Place::key))
                .limit(100)
                .forEach(place -> answer.add(new ListWindow(0, WindowSpec.WHOLE_INPUT, 0), place));
        return answer;
    }
}
