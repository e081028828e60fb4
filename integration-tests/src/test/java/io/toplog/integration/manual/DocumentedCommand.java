package io.toplog.integration.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One of toplog's commands as the manual, the README or an example shows it.
 *
 * @param text what follows {@code toplog}
 */
record DocumentedCommand(String text) {

    /** The arguments of a command that begins a line or a code span, up to a comment or the span's end. */
    private static final Pattern COMMAND = Pattern.compile(
            "(?m)(?:^\\$ |^# +(?=\\./)|`)(?:(?:\\./)?toplog |flink run [^`\\n]*toplog-job\\.jar (?=(-)))([^`#&\\n]+)");

    private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");
    private static final Pattern PLACEHOLDER = Pattern.compile("[…\\[]| [A-Z]+( |$)");
    private static final Pattern LOG = Pattern.compile("\\S+\\.log\\S*");

    /** All but {@code benchmark}, which is another module's. What {@code flink run} submits counts as {@code run}. */
    static List<DocumentedCommand> all() throws IOException {
        Set<String> texts = new TreeSet<>();
        for (String folder : List.of("", "docs", "config/examples")) {
            try (Stream<Path> files = Files.list(Toplog.CHECKOUT.resolve(folder))) {
                for (Path page : files.filter(file -> file.toString().matches(".*\\.(md|yaml)"))
                        .toList()) {
                    COMMAND.matcher(Files.readString(page))
                            .results()
                            .forEach(found -> texts.add((found.group(1) == null ? "" : "run ")
                                    + found.group(2)
                                            .strip()
                                            .replaceFirst(" > \\S+$", "")
                                            .replaceFirst("^(?=\\S+\\.log)", "run ")));
                }
            }
        }
        assertThat(texts).contains("demo", "run --config job.yaml");
        return texts.stream()
                .filter(text -> !text.startsWith("benchmark"))
                .map(DocumentedCommand::new)
                .toList();
    }

    List<String> words() {
        return WORD.matcher(text)
                .results()
                .map(word -> word.group().replace("'", ""))
                .toList();
    }

    String name() {
        return words().get(0);
    }

    /** Whether it can be typed as it stands. The text often names a command without all that it needs. */
    boolean isWhole() {
        return text.matches(".*\\.(yaml|log)\\b.*|schema|completion|--version")
                && !PLACEHOLDER.matcher(text.replaceAll("'[^']*'", "")).find();
    }

    boolean needsServers() {
        return text.contains("--config") && (!readsFiles() || name().equals("report") || text.contains("--write"));
    }

    /** Whether it goes on until it is stopped. */
    boolean isEndless() {
        return name().equals("serve")
                || text.matches(".* --(follow|watch)\\b.*")
                || (name().equals("run") && !readsFiles() && !text.contains("--to "));
    }

    private boolean readsFiles() {
        return LOG.matcher(text).find();
    }

    @Override
    public String toString() {
        return text;
    }
}
