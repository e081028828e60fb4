package io.toplog.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonScannerTest {

    private static final JsonMapper MAPPER = new JsonMapper();
    private static final List<String> KEYS = List.of(
            "a",
            "b",
            "a.b",
            "b.a",
            "é\"",
            "",
            "eight_ch",
            "a_key_of_1_more_than_sixteen",
            "a_key_of_2_more_than_sixteen",
            "k".repeat(70));

    @Test
    void agreesWithJackson() throws IOException {
        Random random = new Random(7);
        int found = 0;
        for (int job = 0; job < 150; job++) {
            String[] names = Stream.generate(() -> key(random) + (random.nextBoolean() ? "" : "." + key(random)))
                    .distinct()
                    .limit(1 + random.nextInt(5))
                    .toArray(String[]::new);
            ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, names);
            for (int round = 0; round < 60; round++) {
                byte[] text = (random.nextBoolean() ? MAPPER.writer() : MAPPER.writerWithDefaultPrettyPrinter())
                        .with(
                                random.nextBoolean()
                                        ? JsonWriteFeature.ESCAPE_NON_ASCII
                                        : JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
                        .writeValueAsBytes(object(random, 3));
                JsonNode document = MAPPER.readTree(text);
                List<List<String>> expected = Stream.of(names)
                        .map(name -> lookUp(document, name).stream()
                                .filter(node -> node.isValueNode() && !node.isNull())
                                .map(JsonNode::asText)
                                .toList())
                        .toList();

                assertThat(reading.read(text).values())
                        .as("%s in %s", List.of(names), document)
                        .isEqualTo(expected);
                assertThat(reading.parser.describe(text, 0).getOrDefault(names[0], List.of()))
                        .isEqualTo(expected.get(0));
                found += expected.get(0).size();
            }
        }
        assertThat(found).isGreaterThan(1000);
    }

    /** The nodes at a dotted name: those of the first key that leads to any, and of every element of an array. */
    private static List<JsonNode> lookUp(JsonNode node, String name) {
        if (node.isArray()) {
            return node.valueStream()
                    .flatMap(element -> lookUp(element, name).stream())
                    .toList();
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            String prefix = member.getKey() + ".";
            if (name.equals(member.getKey())) {
                return flatten(member.getValue()).toList();
            }
            List<JsonNode> inside =
                    name.startsWith(prefix) ? lookUp(member.getValue(), name.substring(prefix.length())) : List.of();
            if (!inside.isEmpty()) {
                return inside;
            }
        }
        return List.of();
    }

    private static Stream<JsonNode> flatten(JsonNode node) {
        return Stream.concat(
                Stream.of(node),
                node.isArray() ? node.valueStream().flatMap(JsonScannerTest::flatten) : Stream.empty());
    }

    private static String key(Random random) {
        return KEYS.get(random.nextInt(1 + random.nextInt(KEYS.size())));
    }

    private static ObjectNode object(Random random, int depth) {
        ObjectNode object = MAPPER.createObjectNode();
        for (int count = random.nextInt(6); count > 0; count--) {
            object.set(key(random), value(random, depth - 1));
        }
        return object;
    }

    private static JsonNode value(Random random, int depth) {
        ArrayNode nodes = MAPPER.createArrayNode();
        return switch (random.nextInt(depth > 0 ? 9 : 6)) {
            case 0 -> nodes.nullNode();
            case 1 -> nodes.booleanNode(random.nextBoolean());
            case 2 -> nodes.numberNode(random.nextLong() >> random.nextInt(64));
            case 3 -> nodes.numberNode(random.nextInt(9999) * Math.pow(10, random.nextInt(20) - 10));
            case 4, 5 -> {
                int[] alphabet =
                        "abx0-\"\\\\/{}[],: \n\b\u0001é€😀".codePoints().toArray();
                int[] text = random.ints(random.nextInt(20), 0, 1 + random.nextInt(alphabet.length))
                        .map(index -> alphabet[index])
                        .toArray();
                yield nodes.textNode(new String(text, 0, text.length));
            }
            case 6 ->
                nodes.addAll(Stream.generate(() -> value(random, depth - 1))
                        .limit(random.nextInt(4))
                        .toList());
            default -> object(random, depth);
        };
    }

    @Test
    void keepsBytesThatTheJdkFindsInvalidAsText() {
        Random random = new Random(8);
        byte[] alphabet = HexFormat.of().parseHex("61808f909fa0bfc0c1c2dfe0edeff0f4f5ff");
        ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, "a");
        for (int round = 0; round < 10_000; round++) {
            byte[] raw = new byte[random.nextInt(12)];
            for (int index = 0; index < raw.length; index++) {
                raw[index] = alphabet[random.nextInt(alphabet.length)];
            }
            HexFormat escapes = HexFormat.of().withPrefix("\\x").withUpperCase();
            CharsetDecoder decoder = UTF_8.newDecoder();
            ByteBuffer in = ByteBuffer.wrap(raw);
            CharBuffer out = CharBuffer.allocate(4 * raw.length);
            while (decoder.decode(in, out, true).isError()) {
                out.put(escapes.formatHex(new byte[] {in.get()}));
            }
            String spelled = round % 2 == 0 ? new String(raw, ISO_8859_1) : escapes.formatHex(raw);

            assertThat(reading.read(("{\"a\":\"" + spelled + "\"}").getBytes(ISO_8859_1))
                            .values())
                    .containsExactly(List.of(out.flip().toString()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
                    {"a.b":1,"c":2}                            => 1|2
                    {"a":[{"b":1},{"b":2}],"c":3}              => 1,2|3
                    {"c":1,"a":[{"b":1,"b":9},{"b":[2,3]}]}    => 1,2,3|1
                    {"c":1,"c":2,"a.b":null,"a":{"b":3}}       => ~|1
                    {"c":{"x":1},"a.b":""}                     => |~
                    {"c":"a \\x22b\\x22 caf\\xC3\\xA9"}        => ~|a "b" café
                    {"c":"c:\\\\x22"}                          => ~|c:\\x22
                    {"c":"\\ud83d\\ude00 \\ud83d \\q"}         => ~|😀 \\xED\\xA0\\xBD \\q
                    {"a.b":-,"c":007}                          => ~|007
                    {"a.b":1,"c":"x", and then anything        => 1|x
                    {"c":"x","a.b":"cu                         => ~|x
                    {"c":"x","a.b":20                          => ~|x
                    {"c":"192.0                                => malformed_json
                    {"c":"a "b" c"}                            => malformed_json
                    {"x":None,"y":,"c":1}                      => ~|1
                    {"c":nope}                                 => malformed_json
                    {"x":NaN,"a.b":-Infinity,"c":Infinity}     => -Infinity|Infinity
                    {"c":1.}                                   => malformed_json
                    {"x":[1},"c":1}                            => malformed_json
                    {"x":1,}                                   => malformed_json
                    {"x":1}{"c":1}                             => ~|~ ; ~|1
                    {}                                         => ~|~
                    """)
    void settlesWhatJsonLeavesOpen(String record, String expected) {
        assertThat(ParserProbe.of(ParserProbe.AUTO, "a.b", "c").show(record)).isEqualTo(expected);
    }

    @Test
    void readsSixtyFourLevelsAndNoMore() {
        ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, "a", "b");

        assertThat(reading.show("{\"a\":" + "[".repeat(63) + 1 + "]".repeat(63) + "}"))
                .isEqualTo("1|~");
        assertThat(reading.show("{\"a\":" + "[".repeat(64) + 1 + "]".repeat(64) + "}"))
                .isEqualTo("too_deep");
        assertThat(reading.show("{\"b\":1,\"x\":" + "{\"x\":".repeat(100_000))).isEqualTo("too_deep");
    }

    @Test
    void findsFieldsAmongMoreKeysThanItRemembers() {
        ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, "k7", "k2999", "o.k7");
        List<String> members = new ArrayList<>(IntStream.range(0, 3000)
                .mapToObj(key -> "\"k" + key + "\":" + key)
                .toList());
        members.add("\"o\":{\"k2999\":0,\"k7\":true}");
        Random random = new Random(9);
        for (int round = 0; round < 40; round++) {
            if (round % 2 == 0) {
                Collections.shuffle(members, random);
            }
            assertThat(reading.show("{" + String.join(",", members) + "}")).isEqualTo("7|2999|true");
        }
    }
}
