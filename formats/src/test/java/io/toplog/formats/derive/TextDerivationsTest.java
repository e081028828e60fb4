package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.list.DerivedField;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TextDerivationsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HOST         | https://www.Example.COM/a?b             | www.example.com
            HOST         | http://example.com:8080                 | example.com
            HOST         | http://example.com.:80/                 | example.com
            HOST         | http://example.com?next=http://evil/    | example.com
            HOST         | http://example.com#a@evil.example       | example.com
            HOST         | http://bob:p@ss@example.com/            | example.com
            HOST         | http://example.com\\@evil.example/      | example.com
            HOST         | http://[2001:DB8::1]:443/               | [2001:db8::1]
            HOST         | http://[::1]                            | [::1]
            HOST         | https://MÜNCHEN.example/                | münchen.example
            HOST         | android-app://com.google.android.gm/    | com.google.android.gm
            HOST         | -                                       |
            HOST         | ''                                      |
            HOST         | /go?to=http://example.com/              |
            HOST         | about:blank                             |
            HOST         | file:///C:/a.html                       |
            HOST         | http://:80/                             |
            HOST         | http://                                 |
            EXTENSION    | /a/Logo.PNG?v=2.1                       | png
            EXTENSION    | /a.tar.gz                               | gz
            EXTENSION    | a.7z                                    | 7z
            EXTENSION    | /cart.jsp;jsessionid=A.node1            | jsp
            EXTENSION    | https://example.com/a.html#part.two     | html
            EXTENSION    | https://example.com                     |
            EXTENSION    | https://example.com?a=/b.png            |
            EXTENSION    | /docs.old/                              |
            EXTENSION    | /docs.old/readme                        |
            EXTENSION    | /v1.2                                   |
            EXTENSION    | /.env                                   |
            EXTENSION    | /end.                                   |
            EXTENSION    | /a.thisIsASentence                      |
            EXTENSION    | ''                                      |
            STATUS_CLASS | 100                                     | 1xx
            STATUS_CLASS | 599                                     | 5xx
            STATUS_CLASS | 600                                     |
            STATUS_CLASS | 000                                     |
            STATUS_CLASS | 2000                                    |
            STATUS_CLASS | 2xx                                     |
            STATUS_CLASS | ''                                      |
            """)
    void aFunctionGivesOneValueOrNone(
            DerivedField.Simple.TextFunction function, String value, @Nullable String expected) {
        assertThat(DerivedFields.valuesOf(new DerivedField.Simple("x", function))
                        .apply(value))
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    @Test
    void everyCharacterIsLoweredAsTheJdkDoes() {
        int[] all = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(one -> Character.getType(one) != Character.SURROGATE)
                .toArray();
        String lowered = DerivedFields.valuesOf(new DerivedField.Simple("x", DerivedField.Simple.TextFunction.LOWER))
                .apply(new String(all, 0, all.length))
                .get(0);
        assertThat(Arrays.mismatch(
                        lowered.codePoints().toArray(),
                        IntStream.of(all).map(Character::toLowerCase).toArray()))
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /s?q=caf%C3%A9+au+lait     | [café au lait]
            /s?aq=1&q=2&qa=3&q=4       | [2, 4]
            /s?a=1&q                   | []
            /s?q=a=b#q=c               | [a=b]
            /s?%71=100%&q=%zz%4        | [100%, %zz%4]
            /s?q=%FF                   | [\\xFF]
            /s?q=%5Cn%22               | [\\n"]
            q=1&next=/a?q=2            | [1]
            http://example.com?q=1     | [1]
            ?q=1                       | [1]
            /q=1                       |
            /s#a?q=1                   |
            /s?Q=1                     |
            q                          |
            """)
    void aParameterIsDecoded(String url, @Nullable String expected) {
        List<String> values =
                DerivedFields.valuesOf(new DerivedField.Parameter("url", "q")).apply(url);
        assertThat(values.isEmpty() ? null : values.toString()).isEqualTo(expected);
    }

    @Test
    void whatAFormEncodesComesBack() {
        Random random = new Random(1);
        int[] alphabet = "a&=?#%+ /\\\"\n\0é😀".codePoints().toArray();
        Supplier<String> text = () -> new String(
                random.ints(6, 0, alphabet.length).map(index -> alphabet[index]).toArray(), 0, 1 + random.nextInt(6));
        for (int round = 0; round < 2000; round++) {
            String name = text.get();
            String value = text.get();
            String url = "/?z=1&" + URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8) + "&y";
            assertThat(DerivedFields.valuesOf(new DerivedField.Parameter("url", name))
                            .apply(url))
                    .as(url)
                    .containsExactly(value);
        }
    }
}
