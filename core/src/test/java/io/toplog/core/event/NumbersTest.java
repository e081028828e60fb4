package io.toplog.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {

    @Test
    void agreesWithBigDecimal() {
        Random random = new Random(1);
        BigDecimal most = BigDecimal.valueOf(1L << 53);
        for (int round = 0; round < 50_000; round++) {
            String text = (random.nextInt(8) == 0 ? "-" : "")
                    + digits(random)
                    + (random.nextBoolean() ? "." + digits(random) : "")
                    + (random.nextInt(3) == 0 ? "e" + (random.nextInt(60) - 30) : "");
            BigDecimal exact = new BigDecimal(text);
            boolean weight =
                    exact.signum() >= 0 && exact.stripTrailingZeros().scale() <= 0 && exact.compareTo(most) <= 0;

            assertThat(Double.valueOf(parse(text))).as(text).isEqualTo(Double.valueOf(text));
            assertThat(weigh(text)).as(text).isEqualTo(weight ? exact.longValueExact() : Numbers.NOT_A_WEIGHT);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                ".",
                "1e",
                "1e+",
                "e5",
                "1.2.3",
                " 1",
                "1f",
                "0x10",
                "NaN",
                "Infinity",
                "1e999",
                "1:",
                "/1",
                "1é"
            })
    void otherTextIsNoNumber(String text) {
        assertThat(parse(text)).isNaN();
        assertThat(weigh(text)).isEqualTo(Numbers.NOT_A_WEIGHT);
    }

    @ParameterizedTest
    @CsvSource({
        "12.0, 12",
        "1e3, 1000",
        "0e99999999999, 0",
        "9007199254740992, 9007199254740992",
        "9007199254740993, -1",
        "1.00000000000000000001, -1",
        "1e-400, -1"
    })
    void aWeightIsNeverRounded(String text, long weight) {
        assertThat(weigh(text)).isEqualTo(weight);
    }

    private static String digits(Random random) {
        StringBuilder digits = new StringBuilder();
        for (int count = 1 + random.nextInt(1 + random.nextInt(22)); count > 0; count--) {
            digits.append(random.nextBoolean() ? 0 : random.nextInt(10));
        }
        return digits.toString();
    }

    private static double parse(String text) {
        return Numbers.parse(("7" + text + "7".repeat(8)).getBytes(UTF_8), 1, text.length());
    }

    private static long weigh(String text) {
        return Numbers.parseWeight(("7" + text + "7".repeat(8)).getBytes(UTF_8), 1, text.length());
    }
}
