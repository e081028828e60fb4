package io.toplog.config.read;

import static io.toplog.config.read.JobFileTest.EVERYTHING;
import static io.toplog.config.read.JobFileTest.KAFKA;
import static io.toplog.config.read.JobFileTest.ONE_LIST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileErrorsTest {

    private static final String SINK = "sink: {elasticsearch: {url: 'http://localhost:9200'}}\n";

    @Test
    void namesTheFileTheLineAndTheNearestKey(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("job.yaml"), "aggregations:\n  top:\n    topk:\n      feild: ip\n");

        assertThatThrownBy(() -> JobFile.of(file, AdHoc.NONE, KAFKA))
                .isInstanceOf(JobFileException.class)
                .hasMessage(file + ":4: aggregations.top.topk.feild: unknown key; did you mean 'field'?");
        assertThatThrownBy(() -> JobFile.of(folder, AdHoc.NONE, KAFKA)).hasMessageContaining("a folder");
        assertThatThrownBy(() -> JobFile.of(folder.resolve("absent"), AdHoc.NONE, KAFKA))
                .hasMessageContaining("no such file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name: Edge                                        | fit for an index
            name: a-windows-b                                 | index pattern
            name:                                             | found nothing
            refresh: 99ms                                     | from 100ms
            refresh: 5                                        | a duration such as
            memory: 512                                       | a size such as
            windows: []                                       | must not be empty
            windows: [1m, 60s]                                | windows[1]: repeats
            windows: [1500ms]                                 | whole seconds
            windows: [0s]                                     | whole seconds
            windows: [1M]                                     | a window such as
            windows: [{size: 1m, slide: 7s}]                  | must divide
            windows: [{size: 1m, slide: 2m}]                  | must divide
            windows: [{size: 1441s, slide: 1s}]               | 1440 slides
            time: {zone: Paris}                               | a time zone
            time: {field: ''}                                 | it is empty
            time: {field: @timestamp}                         | needs quotes
            format: json                                      | expected a mapping
            format: {type: xml}                               | one of auto, json, access, alb
            format: {columns: [a, b]}                         | needs type: csv
            format: {type: json, pattern: $status}            | not both
            fields: {a: {route: {field: b}}, b: {ip: {field: a}}} | a -> b -> a
            fields: {a: {subnet: {field: ip, v4: 33}}}        | from 0 to 32
            fields: {a: {ip: {field: ip, forwarded_for: x}}}  | go together
            fields: {a: {ip: {field: ip, forwarded_for: x, trusted_proxies: localhost}}} | an address or a CIDR range
            source: {kafka: {topics: a}, files: a.log}        | not both
            source: {files: ['logs/**/a.log']}                | any part of one name
            source: {kafka: {start: latest}}                  | topics, topic_pattern
            source: {kafka: {topics: [a], topic_pattern: a}}  | not both
            source: {kafka: {topics: 'a,b'}}                  | a topic's name
            source: {kafka: {topic_pattern: '*'}}             | a regular expression
            source: {kafka: {topics: a, bootstrap_servers: broker}} | host:port
            source: {kafka: {topics: a, properties: {auto.offset.reset: latest}}} | cannot be set
            source: {kafka: {topics: a, properties: {isolation.level: x}}}        | cannot be set
            source: {kafka: {topics: a, properties: {enable.auto.commit: true}}}  | cannot be set
            source: {kafka: {topics: a, properties: {value.deserializer: x}}}     | cannot be set
            sink: {elasticsearch: {url: 'localhost:9200'}}    | a URL such as
            sink: {elasticsearch: {url: 'http://c_1:92000'}}  | a URL such as
            sink: {elasticsearch: {url: ['http://c', 'https://d']}}     | the same scheme and path
            sink: {elasticsearch: {url: 'http://c', index_settings: {index.hidden: true}}}    | from searches
            sink: {elasticsearch: {url: 'http://c', index_settings: {refresh_interval: -1}}}  | from searches
            sink: {elasticsearch: {url: 'http://a:b@c'}}      | credentials
            sink: {elasticsearch: {url: ${URL}}}              | in quotes
            sink: {elasticsearch: {url: '${URL}'}}            | URL is not set
            sink: {elasticsearch: {url: 'http://c', username: a}}       | go together
            sink: {elasticsearch: {url: 'http://c', retention: 6m}}     | m is minutes
            sink: {elasticsearch: {url: 'http://c', ca_file: ca.pem}}   | https
            sink: {elasticsearch: {url: 'https://c', ca_file: ca.pem}}  | no such file
            sink: {elasticsearch: {url: 'https://c', ca_file: pom.xml}} | PEM certificates
            aggregations: {}                                  | given twice
            fields: &loop {a: *loop}                          | levels deep
            """)
    void refusesAWrongSetting(String line, String cause) {
        assertRefused(ONE_LIST + line, "job file:2: ", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            windows: 1m                                              | topk, top_hits
            topk: {size: 5}                                          | field, fields
            topk: {field: [a, b]}                                    | found a list
            topk: {fields: [a, a]}                                   | repeats
            topk: {field: a, size: 0}                                | from 1 to 1000000
            topk: {field: a, size: 1000001}                          | from 1 to 1000000
            topk: {field: a, size: 2.5}                              | a whole number
            topk: {field: a, size: 20, capacity: 19}                 | at least the list's size
            topk: {field: a, accuracy: exact, capacity: 100}         | drop capacity
            topk: {field: a}, top_hits: {}                           | not both
            topk: {field: a}, aggs: {doc_count: {sum: {field: b}}}   | a bucket has a field
            topk: {field: a}, aggs: {b: {topk: {field: b}, aggs: {c: {topk: {field: c}}}}} | b.aggs.c.topk: unknown key
            topk: {field: a}, aggs: {p: {percentiles: {field: b, percents: [101]}}}        | from 0 to 100
            top_hits: {}, aggs: {b: {sum: {field: b}}}               | only topk has buckets
            top_hits: {sort: [a, b]}                                 | the limit is 1
            top_hits: {_source: ['a*']}                              | wildcards
            top_hits: {}, filter: {match: {a: b}}                    | unknown key
            top_hits: {}, filter: {term: {a: 1, b: 2}}               | the limit is 1
            top_hits: {}, filter: {term: {a: null}}                  | found nothing
            top_hits: {}, filter: {term: {a: 10.0.0.0/33}}           | from 0 to 32
            top_hits: {}, filter: {range: {a: {}}}                   | gt, gte, lt, lte
            top_hits: {}, filter: {range: {a: {gt: 5, lte: 5}}}      | no number
            top_hits: {}, filter: {range: {a: {gt: NaN}}}            | expected a number
            top_hits: {}, filter: {range: {a: {gt: 1e999}}}          | expected a number
            top_hits: {}, filter: {bool: {minimum_should_match: 1}}  | at most 0
            """)
    void refusesAWrongList(String list, String cause) {
        assertRefused("aggs:\n  top: {" + list + "}", "job file:2: aggs.top", cause);
    }

    @Test
    void refusesWhatIsNoJobFile() {
        assertRefused("# nothing\n", "job file: ", "empty");
        assertRefused("name: a\n", "job file:1: ", "aggregations");
        assertRefused("aggs:\n\ttop: {}", "job file:2: ", "not tabs");
        assertRefused("name:\u00A0a\n" + ONE_LIST, "job file:2: ", "no-break space");
        assertRefused(ONE_LIST + "---\n" + ONE_LIST, "job file:2: ", "one document");
        assertRefused("aggs: {_rejected: {top_hits: {}}}", "job file:1: ", "reserved");
        assertRefused("\0\1", "job file: ", "not a text file");
        assertRefused("[".repeat(5_000), "job file:", "");
    }

    @Test
    void refusesAliasesThatMultiply() {
        String bomb = IntStream.range(1, 40)
                .mapToObj(level -> "a" + level + ": &a" + level + " [*a" + (level - 1) + ", *a" + (level - 1) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 [x]\n", ""));

        assertRefused(bomb, "job file: ", "aliases");
    }

    @Test
    void takesAJobUpToEachLimitAndNoFurther() {
        assertThat(JobFile.parse(lists(200, 10_000) + SINK + "windows: 1440s/1s", KAFKA)
                        .lists())
                .hasSize(200);
        assertRefused(lists(201, 10), "job file:1: ", "the limit is 200");
        assertRefused(lists(1, 10_001) + SINK, "job file:2: ", "at most 10000");
        for (Job printed : List.of(
                JobFile.parse(lists(1, 1_000_000), KAFKA),
                JobFile.parse(lists(1, 1_000_000) + SINK, new Options(Map.of(), true, true, List.of())))) {
            assertThat(printed.lists().get(0).top().size()).isEqualTo(1_000_000);
        }
    }

    @Test
    void anyDamageGivesAJobOrOneLine() {
        Random random = new Random(7);
        List<String> pieces = List.of(
                "",
                "",
                " ",
                "\n",
                ":",
                "-",
                "[",
                "]",
                "{",
                "}",
                ",",
                "'",
                "\"",
                "\"\\x",
                "&a ",
                "*a",
                "!",
                "%",
                "|",
                "#",
                "? ",
                "~",
                "${A}",
                "9999999999",
                "\t",
                "\u001b",
                "😀",
                ".");
        int refused = 0;
        for (int round = 0; round < 1_000; round++) {
            StringBuilder text = new StringBuilder(EVERYTHING);
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(6), pieces.get(random.nextInt(pieces.size())));
            try {
                JobFile.parse(text.toString(), KAFKA);
            } catch (JobFileException e) {
                assertThat(e.getMessage()).startsWith("job file").hasLineCount(1);
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 999);
    }

    private static String lists(int count, int size) {
        return IntStream.range(0, count)
                .mapToObj(list -> "  list" + list + ": {topk: {field: ip, size: " + size + "}}\n")
                .collect(Collectors.joining("", "aggregations:\n", ""));
    }

    private static void assertRefused(String text, String place, String cause) {
        assertThatThrownBy(() -> JobFile.parse(text, KAFKA))
                .isInstanceOf(JobFileException.class)
                .hasMessageStartingWith(place)
                .hasMessageContaining(cause);
    }
}
