package io.toplog.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.formats.LogSample.Hit;
import io.toplog.formats.ParserProbe.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A damaged line gives no value that its field had in no line. The exceptions here are those that the manual lists
 * under "What cannot be told".
 */
class DamageTest {

    private static final int ROUNDS = 25;

    /** Between fields: outside the quotes and brackets of a text line. */
    private static final Pattern FIELD =
            Pattern.compile("(?:\"(?:\\\\.|[^\"])*+\"|\\[(?:\\\\.|[^]])*]|[^ \t,\"\\[])++");

    private static final List<Hit> HITS = IntStream.range(0, 50)
            .mapToObj(seed -> Hit.random(new Random(7919L * seed * seed)))
            .toList();

    private final Random random = new Random(6);

    @ParameterizedTest
    @EnumSource
    void cutAtTheEnd(LogSample sample) {
        check(
                sample,
                (line, next) -> line.substring(0, random.nextInt(line.length())),
                (field, value, damaged) -> !sample.isJson() && isAtTheEnd(value, damaged));
    }

    @ParameterizedTest
    @EnumSource
    void cutAtTheStart(LogSample sample) {
        check(
                sample,
                (line, next) -> line.substring(random.nextInt(line.length())),
                (field, value, damaged) -> isClientOrHost(field) && isInFirstWord(value, damaged));
    }

    @ParameterizedTest
    @EnumSource
    void gluedToTheNextLine(LogSample sample) {
        check(
                sample,
                (line, next) -> line.substring(0, random.nextInt(line.length() + 1)) + next,
                (field, value, damaged) -> (isClientOrHost(field) && isInFirstWord(value, damaged))
                        || (sample == LogSample.VHOST && field.equals("host"))
                        || (sample == LogSample.INDENTED && field.equals("bytes"))
                        || (sample == LogSample.LOGFMT && value.contains("ts=")));
    }

    @ParameterizedTest
    @EnumSource
    void padded(LogSample sample) {
        check(
                sample,
                (line, next) -> {
                    String padding =
                            List.of("\0", " ", "\t").get(random.nextInt(3)).repeat(1 + random.nextInt(20));
                    int at = random.nextBoolean() || sample.isJson()
                            ? random.nextInt(2) * line.length()
                            : startOfAField(sample, line);
                    return line.substring(0, at)
                            + (at == 0 || at == line.length() ? padding : " ".repeat(padding.length()))
                            + line.substring(at);
                },
                (field, value, damaged) -> false);
    }

    @ParameterizedTest
    @EnumSource
    void shiftedByAField(LogSample sample) {
        check(
                sample,
                (line, next) -> {
                    int at = startOfAField(sample, line);
                    Matcher field = fieldsOf(sample).matcher(line);
                    int end = field.find(at) ? Math.min(field.end() + 1, line.length()) : at;
                    return random.nextBoolean() && !line.substring(at, end).matches(".*[{}].*")
                            ? line.substring(0, at) + line.substring(end)
                            : line.substring(0, at) + "extra" + (at > 0 ? line.charAt(at - 1) : ' ')
                                    + line.substring(at);
                },
                (field, value, damaged) -> sample.header.isEmpty()
                        && !sample.isJson()
                        && (!field.equals("ip") || sample == LogSample.ISTIO)
                        && !isOfRequest(sample, field));
    }

    @FunctionalInterface
    private interface Damage {
        String to(String line, String next);
    }

    @FunctionalInterface
    private interface Untellable {
        boolean is(String field, String value, String damaged);
    }

    private static boolean isOfRequest(LogSample sample, String field) {
        return sample != LogSample.SQUID && List.of("method", "url", "path").contains(field);
    }

    /** A record that has lost the member which gives a field has what another one gives. */
    private static boolean isNextBest(LogSample sample, String field, String value, Hit hit) {
        return sample == LogSample.VECTOR
                ? field.equals("host") && value.equals("node-17")
                : (sample == LogSample.AZURE || sample == LogSample.CLOUDFRONT_JSON)
                        && field.equals("url")
                        && value.equals(hit.parts().get("path"));
    }

    private static boolean isClientOrHost(String field) {
        return field.equals("ip") || field.equals("host");
    }

    /** Seconds are respelled. */
    private static boolean isAtTheEnd(String value, String damaged) {
        return damaged.stripTrailing().endsWith(value)
                || (value.matches("\\d+\\.\\d{3}") && damaged.matches(".*[ \t][0-9.]+"));
    }

    /** Addresses are respelled, so only the place is compared. */
    private static boolean isInFirstWord(String value, String damaged) {
        String first = damaged.strip().split(" ", -1)[0];
        return first.contains(value) || (value.contains(":") && first.contains("::"));
    }

    private static Pattern fieldsOf(LogSample sample) {
        return switch (sample) {
            case IIS -> Pattern.compile("[^ ]+");
            case CLOUDFRONT, TSV, ZEEK -> Pattern.compile("[^\t]+");
            default -> FIELD;
        };
    }

    private int startOfAField(LogSample sample, String line) {
        List<Integer> starts = fieldsOf(sample)
                .matcher(line)
                .results()
                .map(field -> field.start())
                .filter(start -> start == 0 || line.charAt(start - 1) != '\\')
                .toList();
        return starts.get(random.nextInt(starts.size()));
    }

    private void check(LogSample sample, Damage damage, Untellable untellable) {
        List<String> lines = HITS.stream().map(sample::line).toList();
        int counted = 0;
        List<List<String>> jobs =
                new ArrayList<>(sample.fields().stream().map(List::of).toList());
        jobs.add(sample.fields());
        for (List<String> fields : jobs) {
            ParserProbe probe = sample.probe(false, fields);
            probe.showFile(sample.header + lines.get(0));
            for (int round = 0; round < ROUNDS * Integer.getInteger("toplog.damage.factor", 1); round++) {
                int first = random.nextInt(HITS.size());
                int second = random.nextInt(HITS.size());
                Hit one = HITS.get(first);
                Hit other = HITS.get(second);
                String damaged = round == 0 ? lines.get(first) : damage.to(lines.get(first), lines.get(second));
                byte[] bytes = damaged.getBytes(UTF_8);
                for (Outcome outcome : probe.readAll(bytes, 0, bytes.length)) {
                    for (int slot = 0; slot < outcome.values().size(); slot++) {
                        String field = fields.get(slot);
                        for (String value : outcome.values().get(slot)) {
                            counted++;
                            if (!value.equals(one.parts().get(field))
                                    && !value.equals(other.parts().get(field))
                                    && !isNextBest(sample, field, value, one)
                                    && !untellable.is(field, value, damaged)) {
                                throw new AssertionError(field + " = " + value + " in " + damaged);
                            }
                        }
                    }
                }
            }
        }
        assertThat(counted).as("values that were checked").isPositive();
    }
}
