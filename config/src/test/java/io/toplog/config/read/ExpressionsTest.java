package io.toplog.config.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.AdHoc;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Short forms in a job file, and lists of totals. */
final class ExpressionsTest {
    private static final Options OPTIONS =
            Options.forKafka(Map.of("TOKEN", "hunter2hunter2", "WHOLE", "key=hunter2hunter2"));

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            filter: status>=500                          # filter: {range: {status: {gte: 500}}}
            filter: [status=404]                         # filter: {term: {status: 404}}
            filter: [a!=1, {exists: {field: b}}]         # filter: {bool: {must: [{bool: {must_not: {term: {a: 1}}}}, {exists: {field: b}}]}}
            filter: {bool: {should: [a=1, b~^x], minimum_should_match: 2}} # filter: {bool: {should: [{term: {a: 1}}, {regexp: {b: x.*}}], minimum_should_match: 2}}
            filter: {bool: {filter: {bool: {must_not: a=1}}}} # filter: {bool: {filter: {bool: {must_not: {term: {a: 1}}}}}}
            filter: {term: {filter: a=1}}                # filter: filter=a=1
            filter: status_class(status)=5xx             # filter: {term: {class: 5xx}}
            filter: 'key=${TOKEN}'                       # filter: {term: {key: '${TOKEN}'}}
            aggs: {filter: sum(bytes)}                   # aggs: {filter: {sum: {field: bytes}}}
            aggs: {a: 'top(path,5)', b: p99.9(t)}        # aggs: {a: {topk: {field: path, size: 5}}, b: {percentiles: {field: t, percents: 99.9}}}
            aggs: {a: {topk: {field: b}, aggregations: {c: median(t)}}} # aggs: {a: {topk: {field: b}, aggs: {c: {percentiles: {field: t, percents: 50}}}}}
            aggs: {a: 'top(lower(param(url,5)))'}        # aggs: {a: {topk: {field: lowered, size: 3}}}
            aggs: {a: distinct(host(referer))}           # aggs: {a: {cardinality: {field: site}}}
            """)
    void aShortFormIsTheSameListAsItsLongForm(String brief, String spelledOut) {
        String job = """
                fields:
                  class: {status_class: {field: status}}
                  five: {param: {field: url, name: 5}}
                  lowered: {lower: {field: five}}
                  site: {host: {field: referer}}
                aggs:
                  one:
                    topk: {field: ip}
                    %s
                """;
        ListSpec list = list(job.formatted(brief));
        assertThat(list.meaning()).isEqualTo(list(job.formatted(spelledOut)).meaning());
        assertThat(list.definition()).isEqualTo(list(job.formatted(spelledOut)).definition());
    }

    @Test
    void eachDerivedFieldIsAnotherList() {
        assertThat(Stream.of(
                                "url",
                                "host(url)",
                                "lower(url)",
                                "extension(url)",
                                "status_class(url)",
                                "param(url,a)",
                                "param(url,b)")
                        .map(field -> list("aggs: {one: {filter: '" + field + "=x', aggs: {}}}")
                                .meaning()
                                .fingerprint()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"key=${TOKEN}", "key~^${TOKEN}", "${WHOLE}", "param(url,${TOKEN})=1"})
    void whatCameFromTheEnvironmentIsNotSpelledOut(String filter, @TempDir Path folder) throws IOException {
        String text = "aggs: {one: {filter: '" + filter + "', aggs: {}}}";
        String spelled = JobFile.spell(Files.writeString(folder.resolve("job.yaml"), text), AdHoc.NONE, OPTIONS);
        assertThat(list(text).definition() + list(text).meaning() + spelled).doesNotContain("hunter2");
        assertThat(list(spelled)).isEqualTo(list(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            {filter: status, aggs: {}}                # aggs.one.filter: expected a condition
            {filter: status>=many, aggs: {}}          # aggs.one.filter: expected a number, found 'many'
            {filter: 'status>${TOKEN}', aggs: {}}     # found 'status>${TOKEN}'
            {filter: [a=1, 'b~('], aggs: {}}          # aggs.one.filter[1]: expected a regular expression
            {filter: param(url)=1, aggs: {}}          # a parameter's name
            {filter: status=500}                      # needs one of the keys topk, top_hits, networks, aggs
            {aggs: {a: top(path,3)}}                  # needs quotes
            {aggs: {a: total(bytes)}}                 # aggs.one.aggs.a: expected sum, min
            {aggs: {a: 'distinct(ip,user_agent)'}}    # of a field
            {aggs: {a: p101(t)}}                      # from 0 to 100
            {aggs: {a: sum()}}                        # it is empty
            {aggs: {key: sum(t)}}                     # choose another
            {aggs: {a: {aggs: {}}}}                   # needs one of the keys
            {aggs: {a: {topk: {field: b}, aggs: {c: top(d)}}}} # unknown key
            {top_hits: {}, aggs: {a: sum(b)}}         # only topk
            """)
    void aMistakeIsNamedAtItsPlace(String list, String message) {
        assertThatThrownBy(() -> list("aggs: {one: " + list + "}"))
                .isInstanceOf(JobFileException.class)
                .hasMessageStartingWith("job file:1: ")
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void totalsTakeNoRule() {
        assertThatThrownBy(() ->
                        list("aggs: {one: {aggs: {}}}\nalerts: {many: {aggregation: one, when: {count: {gt: 1}}}}"))
                .hasMessageContaining("a list of totals has none");
    }

    private static ListSpec list(String job) {
        return JobFile.parse(job, OPTIONS).lists().get(0);
    }
}
