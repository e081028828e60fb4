package io.toplog.config.read;

import static io.toplog.config.read.JobFileTest.KAFKA;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.Cidr;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FilterReaderTest {

    private static final Filter HAS_A = new Filter.Exists("a");

    @Test
    void takesShortAndLongForms() {
        assertThat(List.of(
                        "{term: {status: 404}}", "{term: {status: {value: '404'}}}", "{terms: {status: [404, 404]}}"))
                .map(FilterReaderTest::read)
                .containsOnly(new Filter.Terms("status", List.of("404"), List.of()));
        assertThat(List.of("{prefix: {path: /api}}", "{prefix: {path: {value: /api}}}"))
                .map(FilterReaderTest::read)
                .containsOnly(new Filter.Prefix("path", "/api"));
        assertThat(read("{range: {t: {gt: -1.5, lte: 1e3}}}"))
                .isEqualTo(new Filter.Range("t", new Filter.Bound(-1.5, false), new Filter.Bound(1000, true)));
    }

    @Test
    void keepsValuesAsTheyAreWritten() {
        assertThat(((Filter.Terms) read("{terms: {a: [NO, 1.10, 010, '', 'null', true]}}")).values())
                .containsExactly("NO", "1.10", "010", "", "null", "true");
    }

    @Test
    void findsTheRangesAmongValues() {
        Filter.Terms terms = (Filter.Terms) read("""
                {terms: {ip: [10.0.0.0/8, '::/127', '2001:DB8::ffff/113', '::ffff:192.0.2.1', example.com/8, '10:30', a/b]}}""");

        assertThat(terms.values()).hasSize(7);
        assertThat(terms.ranges())
                .containsExactlyInAnyOrder(
                        new Cidr(0, 0xFFFF_0A00_0000L, 104),
                        new Cidr(0, 0, 127),
                        new Cidr(0x2001_0DB8_0000_0000L, 0x8000, 113),
                        new Cidr(0, 0xFFFF_C000_0201L, 128));
    }

    @Test
    void shouldIsOptionalOnlyBesideMustOrFilter() {
        List<Filter> one = List.of(HAS_A);
        String clause = "{exists: {field: a}}";

        assertThat(read("{bool: {should: " + clause + ", must_not: [" + clause + "]}}"))
                .isEqualTo(new Filter.Bool(List.of(), one, one, 1));
        assertThat(read("{bool: {should: " + clause + ", filter: " + clause + "}}"))
                .isEqualTo(new Filter.Bool(one, List.of(), one, 0));
        assertThat(read("{bool: {should: " + clause + ", must: " + clause + ", minimum_should_match: 1}}"))
                .isEqualTo(new Filter.Bool(one, List.of(), one, 1));
    }

    @Test
    void commandLineTermsNarrowEveryList() {
        Job job = JobFile.parse(
                "aggs: {all: {top_hits: {}}, some: {top_hits: {}, filter: {exists: {field: a}}}}",
                new Options(Map.of(), false, false, List.of("url=/?a=b")));
        Filter term = new Filter.Terms("url", List.of("/?a=b"), List.of());

        assertThat(job.lists())
                .map(ListSpec::filter)
                .containsExactly(term, new Filter.Bool(List.of(HAS_A, term), List.of(), List.of(), 0));
    }

    private static Filter read(String filter) {
        return JobFile.parse("aggs: {top: {top_hits: {}, filter: " + filter + "}}", KAFKA)
                .lists()
                .get(0)
                .filter();
    }
}
