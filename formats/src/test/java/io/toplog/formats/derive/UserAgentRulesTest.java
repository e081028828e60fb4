package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import ua_parser.Parser;

/** Passing over rules changes no answer. {@code -Dtoplog.seeds=300} is the long form. */
final class UserAgentRulesTest {
    private static final int ROUNDS = Integer.getInteger("toplog.seeds", 1);
    private static final List<String> FRAMES = List.of(
            "%s",
            "Mozilla/5.0 (compatible; %s/2.1; +http://example.com/)",
            "Mozilla/5.0 (Linux; Android 13; %s Build/TQ3A) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36",
            "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) %s/12.3.4 Safari/537.36",
            "%s/1.2.3 CFNetwork/1410.0.3 Darwin/22.6.0");

    @Test
    void agentsMadeOfTheRulesWordsGetTheLibrarysAnswers() throws IOException {
        List<String> words = Pattern.compile("[A-Za-z][\\w ;/-]+")
                .matcher(IOUtils.resourceToString("/ua_parser/regexes.yaml", UTF_8)
                        .replaceAll("(?m)^(?!.*regex: ).*\n", ""))
                .results()
                .map(word -> word.group())
                .distinct()
                .toList();
        Parser library = new Parser();
        List<UserAgentRules> ours =
                Stream.of(false, true).map(UserAgentRules::new).toList();
        Random random = new Random(1);
        for (int round = 0; round < 100 * ROUNDS; round++) {
            int word = random.nextInt(words.size() - 2);
            String agent = FRAMES.get(round % FRAMES.size())
                    .formatted(String.join(
                            random.nextBoolean() ? " " : "/1.0 ", words.subList(word, word + 1 + random.nextInt(2))));

            assertThat(ours.stream().map(rules -> rules.family(agent)))
                    .as(agent)
                    .containsExactly(library.parseUserAgent(agent).family, library.parseOS(agent).family);
        }
    }

    @Test
    void noMatchIsRuledOutAndMuchElseIs() {
        List<String> items = List.of(
                "a", "b", "ab", "B", "\\.", ".", "\\d", "\\b", "[Aa]", "[ab]", "[^a]", "[\\]a]", "[a[b]]", "(", "(?:",
                "(?!", ")", ")", "|", "?", "*", "+", "+?", "{2}", "{0,2}", "^", "$", "\\x61", "İ");
        Random random = new Random(2);
        int ruledOut = 0;
        for (int round = 0; round < 3_000 * ROUNDS; round++) {
            String expression = draw(random, items);
            Pattern pattern;
            try {
                pattern = Pattern.compile(expression, round % 2 * Pattern.CASE_INSENSITIVE);
            } catch (PatternSyntaxException notOne) {
                continue;
            }
            RequiredText required = RequiredText.of(expression);
            for (int text = 0; text < 20; text++) {
                String subject = draw(random, List.of("a", "A", "b", "b", ".", "1", "İ"));
                if (!required.isIn(new RequiredText.SearchedText(subject))) {
                    assertThat(pattern.matcher(subject).find())
                            .as("%s in %s", expression, subject)
                            .isFalse();
                    ruledOut++;
                }
            }
        }
        assertThat(ruledOut).isGreaterThan(1_000);
    }

    private static String draw(Random random, List<String> items) {
        return random.ints(1 + random.nextInt(8), 0, items.size())
                .mapToObj(items::get)
                .collect(Collectors.joining());
    }
}
