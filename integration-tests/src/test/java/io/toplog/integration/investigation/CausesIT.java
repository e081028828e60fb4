package io.toplog.integration.investigation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.fixture.SharedData;
import io.toplog.integration.harness.Slow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Incidents planted in a real log. The filters that {@code explain} gives are applied here, to the lines themselves. */
@Slow
class CausesIT {

    private static final Pattern LINE = Pattern.compile(
            "(\\S+) \\S+ \\S+ \\[(.*?)] \"(\\S+) (([^? ]*)\\S*) .*?\" (\\d+) (\\S+) \"(.*?)\" \"(.*?)\"?");
    private static final List<String> FIELDS =
            List.of("ip", "time", "method", "url", "path", "status", "bytes", "referer", "user_agent");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);

    private final List<String> real =
            Files.readAllLines(SharedData.file("apache-combined.log"), StandardCharsets.ISO_8859_1);

    @TempDir
    Path folder;

    private Random random = new Random(0);
    private Instant from = Instant.EPOCH;
    private Duration length = Duration.ZERO;

    CausesIT() throws IOException {}

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("toplog.seeds", 4));
    }

    /** From one to twelve hours, with as many before them. The log has about 120 events an hour. */
    private void choose(int seed) {
        random = new Random(seed * 7_919L);
        length = Duration.ofHours(1 + random.nextInt(12));
        from = Instant.parse("2015-05-18T00:00:00Z").plus(Duration.ofHours(random.nextInt(56)));
    }

    /** Copies of real requests, with other times and with these fields. */
    private List<String> plant(int count, Supplier<Map<String, String>> changes) {
        return Stream.generate(() -> {
                    Map<String, String> event = fields(real.get(random.nextInt(real.size())));
                    event.putAll(changes.get());
                    return "%s - - [%s] \"%s %s HTTP/1.1\" %s %s \"%s\" \"%s\""
                            .formatted(
                                    event.get("ip"),
                                    STAMP.format(from.plusSeconds(random.nextLong(length.toSeconds()))),
                                    event.get("method"),
                                    event.get("url"),
                                    event.get("status"),
                                    event.get("bytes"),
                                    event.get("referer"),
                                    event.get("user_agent"));
                })
                .limit(count)
                .toList();
    }

    /** From once to twenty times the usual traffic. */
    private int someSize() {
        return (int) length.toHours() * (120 + random.nextInt(2_300));
    }

    /** A network of a /22 to a /17, on a path that others ask for too. */
    private List<String> botnet(int count) {
        int addresses = 1 << (10 + random.nextInt(6));
        String path = List.of("/favicon.ico", "/", "/search").get(random.nextInt(3));
        return plant(count, () -> {
            int host = random.nextInt(addresses);
            return Map.of("ip", "100.64." + host / 256 + "." + host % 256, "url", path);
        });
    }

    private List<String> oneAgent(int count) {
        return plant(count, () -> Map.of("ip", anyAddress(), "user_agent", "scraper/2.1"));
    }

    private String anyAddress() {
        return random.ints(4, 1, 224).mapToObj(String::valueOf).collect(Collectors.joining("."));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aBotnetOnOnePath(int seed) throws IOException {
        choose(seed);
        assertFinds(List.of(botnet(someSize())));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void oneAgentFromManyNetworks(int seed) throws IOException {
        choose(seed);
        assertFinds(List.of(oneAgent(someSize())));
    }

    /** Others have the same agent, and others the same path. */
    @ParameterizedTest
    @MethodSource("seeds")
    void anAttackThatNoSingleFieldTellsFromTheTraffic(int seed) throws IOException {
        choose(seed);
        String agent = "UniversalFeedParser/4.2-pre-314-svn +http://feedparser.org/";
        assertFinds(List.of(
                plant(someSize(), () -> Map.of("ip", anyAddress(), "url", "/favicon.ico", "user_agent", agent))));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void twoAtOnce(int seed) throws IOException {
        choose(seed);
        int size = someSize();
        assertFinds(List.of(botnet(size), oneAgent(size / 2 + random.nextInt(size))));
    }

    /** The days differ as real days do, in their visitors and their networks. */
    @ParameterizedTest
    @CsvSource({"2015-05-19T00:00:00Z, 24", "2015-05-20T00:00:00Z, 24", "2015-05-18T12:00:00Z, 12"})
    void aPlainDoublingHasNoCause(Instant start, int hours) throws IOException {
        from = start;
        length = Duration.ofHours(hours);
        JsonNode answer = explain(real.stream().filter(this::isInTheRange).toList());
        assertThat(answer.get("causes")).isEmpty();
        assertThat(answer.get("verdict").asText()).isEqualTo("spread");
    }

    private void assertFinds(List<List<String>> attacks) throws IOException {
        List<String> planted = attacks.stream().flatMap(List::stream).toList();
        JsonNode causes = explain(planted).get("causes");
        assertThat(causes).hasSameSizeAs(attacks);
        Set<List<String>> found = new HashSet<>();
        for (JsonNode cause : causes) {
            Predicate<String> selects =
                    line -> cause.get("filter").valueStream().allMatch(one -> holds(one.asText(), fields(line)));
            List<String> attack = Collections.max(attacks, Comparator.comparingDouble(lines -> share(lines, selects)));
            List<String> others = Stream.concat(
                            real.stream(),
                            attacks.stream()
                                    .filter(other -> !other.equals(attack))
                                    .flatMap(List::stream))
                    .toList();
            assertThat(share(attack, selects)).as("%s", cause).isGreaterThanOrEqualTo(0.95);
            assertThat(share(others, selects)).as("%s", cause).isLessThan(0.01);
            assertThat(cause.get("doc_count").asLong())
                    .isEqualTo(Stream.concat(real.stream(), planted.stream())
                            .filter(this::isInTheRange)
                            .filter(selects)
                            .count());
            assertThat(found.add(attack)).isTrue();
        }
    }

    private JsonNode explain(List<String> planted) throws IOException {
        Path log = Files.write(
                folder.resolve("access.log"),
                Stream.concat(real.stream(), planted.stream()).toList(),
                StandardCharsets.ISO_8859_1);
        return Commands.json("explain", log, "--from", from, "--to", from.plus(length));
    }

    private boolean isInTheRange(String line) {
        Instant time = Instant.from(STAMP.parse(fields(line).get("time")));
        return !time.isBefore(from) && time.isBefore(from.plus(length));
    }

    private static double share(List<String> lines, Predicate<String> selects) {
        return (double) lines.stream().filter(selects).count() / lines.size();
    }

    private static Map<String, String> fields(String line) {
        Matcher parts = LINE.matcher(line);
        assertThat(parts.matches()).as(line).isTrue();
        Map<String, String> fields = new HashMap<>();
        FIELDS.forEach(name -> fields.put(name, parts.group(FIELDS.indexOf(name) + 1)));
        return fields;
    }

    private static boolean holds(String condition, Map<String, String> event) {
        if (condition.endsWith("!~")) {
            return event.getOrDefault(condition.replace("!~", ""), "-").equals("-");
        }
        String[] sides = condition.split("=", 2);
        if (!sides[0].equals("ip") || !sides[1].contains("/")) {
            return sides[1].equals(event.get(sides[0]));
        }
        String[] network = sides[1].split("/", 2);
        return (number(network[0]) ^ number(event.get("ip"))) >> (32 - Integer.parseInt(network[1])) == 0;
    }

    private static long number(String address) {
        return Stream.of(address.split("\\.", -1))
                .mapToLong(Long::parseLong)
                .reduce(0, (high, low) -> 256 * high + low);
    }
}
