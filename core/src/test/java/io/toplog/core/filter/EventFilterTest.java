package io.toplog.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import inet.ipaddr.ipv6.IPv6Address;
import io.toplog.config.address.Cidr;
import io.toplog.config.list.Filter;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class EventFilterTest {

    private static final FieldLayout LAYOUT = new FieldLayout(List.of("ip", "other"), false);

    @Test
    void termsMatchWholeValuesOfAnyElement() {
        List<String> terms = IntStream.range(0, 50_000).mapToObj(n -> "é" + n).toList();

        assertThat(passing(new Filter.Terms("other", terms, List.of()), "é0", "é49999", "é50000", "é", "x|é7", ""))
                .containsExactly("é0", "é49999", "x|é7");
    }

    @Test
    void aTermThatLooksLikeAnAddressIsText() {
        List<String> terms = List.of("2001:0DB8:0::1", "192.0.2.01:80", "crawler");
        String[] events = {"2001:db8::1", "192.0.2.1", "crawler", "192.0.2.2"};

        assertThat(passing(new Filter.Terms("other", terms, List.of()), events)).containsExactly("crawler");
    }

    @Test
    void overlappingRangesAgreeWithAnIndependentLibrary() {
        Random random = new Random(3);
        List<Cidr> ranges = new ArrayList<>();
        List<IPv6Address> blocks = new ArrayList<>();
        for (int count = 0; count < 150; count++) {
            IPv6Address address = sparseAddress(random);
            int bits = 40 + random.nextInt(89);
            ByteBuffer words = ByteBuffer.wrap(address.getBytes());
            ranges.add(new Cidr(words.getLong(), words.getLong(), bits));
            blocks.add(address.toPrefixBlock(bits));
        }
        List<IPv6Address> addresses =
                Stream.generate(() -> sparseAddress(random)).limit(1000).toList();
        List<String> expected = addresses.stream()
                .filter(address -> blocks.stream().anyMatch(block -> block.contains(address)))
                .map(IPv6Address::toString)
                .toList();

        assertThat(expected).hasSizeBetween(100, 900);
        assertThat(passing(
                        new Filter.Terms("other", List.of(), ranges),
                        addresses.stream().map(IPv6Address::toString).toArray(String[]::new)))
                .isEqualTo(expected);
    }

    @Test
    void rangesKeepToTheirBoundsAndPassNumbersOnly() {
        Filter range = new Filter.Range("other", new Filter.Bound(0, false), new Filter.Bound(500, true));

        assertThat(passing(range, "0", "-0", "1e-9", "500", "500.001", "5e2", "many", ""))
                .containsExactly("1e-9", "500", "5e2");
        assertThat(passing(new Filter.Range("other", null, new Filter.Bound(5, false)), "-1e300", "5"))
                .containsExactly("-1e300");
    }

    @Test
    void boolCombinesItsClauses() {
        Filter bool = new Filter.Bool(
                List.of(new Filter.Exists("other")),
                List.of(prefix("x"), prefix("y")),
                List.of(prefix("a"), prefix("ab"), prefix("c")),
                2);

        assertThat(passing(bool, "a", "ab", "a|c", "c", "ab|y", "")).containsExactly("ab", "a|c");
        assertThat(passing(new Filter.Bool(List.of(), List.of(new Filter.Exists("other")), List.of(), 0), "a", ""))
                .containsExactly("");
    }

    @Test
    void wildcardsAndExpressionsAgreeWithTheJdk() {
        Random random = new Random(5);
        List<String> wildcards = List.of("*", "*", "?", "a", "k", "K", "é", ".", "\\*");
        List<String> expressions = List.of(".*", ".*", ".", "a", "k", "K", "é", "\\.", "\\*", "[ak]+", "(a|É)");
        List<String> letters = List.of("a", "A", "k", "K", "\u212A", "é", "É", ".", "*", "\n");
        int passed = 0;
        for (int round = 0; round < 2_000; round++) {
            boolean wildcard = random.nextBoolean();
            boolean anyCase = random.nextBoolean();
            int[] parts = random.ints(1 + random.nextInt(5), 0, (wildcard ? wildcards : expressions).size())
                    .toArray();
            String expression = joined(expressions, parts);
            String[] values = Stream.generate(() -> joined(
                            letters,
                            random.ints(1 + random.nextInt(5), 0, letters.size())
                                    .toArray()))
                    .limit(60)
                    .toArray(String[]::new);
            Pattern oracle = Pattern.compile((anyCase ? "(?siu)" : "(?s)") + expression);
            Filter filter = wildcard
                    ? new Filter.Wildcard("other", joined(wildcards, parts), anyCase)
                    : new Filter.Regexp("other", expression, anyCase);

            List<String> expected =
                    Stream.of(values).filter(oracle.asMatchPredicate()).toList();
            assertThat(passing(filter, values)).as("%s", filter).isEqualTo(expected);
            passed += expected.size();
        }
        assertThat(passed).isGreaterThan(5_000);
    }

    @Test
    void valuesThatDifferOnlyInDigitsGetTheirOwnVerdicts() {
        String[] values =
                IntStream.range(0, 1_000).mapToObj(number -> "/" + number).toArray(String[]::new);
        for (String expression :
                List.of("/[0-9]+5", "/[3-6]+", "/[^7]+", "/\\d{2}", "/[!-4]+", "/\\x35+", "/\\065+", "/[8-z]+")) {
            assertThat(passing(new Filter.Regexp("other", expression, false), values))
                    .as(expression)
                    .isNotEmpty()
                    .isEqualTo(Stream.of(values)
                            .filter(Pattern.compile(expression).asMatchPredicate())
                            .toList());
        }
    }

    @Test
    @Timeout(60)
    void expressionsThatWouldBacktrackForEverEnd() {
        String value = "a".repeat(20_000);

        assertThat(passing(new Filter.Regexp("other", "(a+)+b", false), value)).isEmpty();
        assertThat(passing(new Filter.Wildcard("other", "*a".repeat(20) + "*b*", false), value))
                .isEmpty();
        assertThat(passing(new Filter.Wildcard("other", "*a?".repeat(20) + "*b*", false), value))
                .isEmpty();
    }

    private static String joined(List<String> words, int[] chosen) {
        return IntStream.of(chosen).mapToObj(words::get).collect(Collectors.joining());
    }

    private static Filter prefix(String text) {
        return new Filter.Prefix("other", text);
    }

    private static IPv6Address sparseAddress(Random random) {
        byte[] bits = new byte[16];
        for (int index = 0; index < bits.length; index++) {
            bits[index] = (byte) (random.nextBoolean() ? 0x80 : 0);
        }
        return new IPv6Address(bits);
    }

    /** Each event is its values joined by a bar; the empty one has none. */
    private static List<String> passing(Filter filter, String... events) {
        EventBatch batch = new EventBatch(2);
        for (String event : events) {
            for (String value : event.isEmpty() ? new String[0] : event.split("\\|", -1)) {
                byte[] bytes = value.getBytes(UTF_8);
                batch.column(0).add(bytes, 0, bytes.length);
                batch.column(1).add(bytes, 0, bytes.length);
            }
            batch.accept(0, 0);
        }
        EventFilter compiled = EventFilter.of(filter, LAYOUT);
        return IntStream.range(0, events.length)
                .filter(event -> compiled.matches(batch, event))
                .mapToObj(event -> events[event])
                .toList();
    }
}
