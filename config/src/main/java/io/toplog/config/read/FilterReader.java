package io.toplog.config.read;

import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.config.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads filters, in Elasticsearch's shapes. */
record FilterReader(Map<String, DerivedField> fields, RangeReader named) {
    Filter read(Node filter) {
        String kind = filter.only().getKey();
        Node body = filter.only().getValue();
        if (kind.equals("bool")) {
            return bool(body);
        }
        if (kind.equals("exists")) {
            return new Filter.Exists(body.get("field").text());
        }
        Map.Entry<String, Node> test = body.only();
        Node value = test.getValue().has("value") ? test.getValue().get("value") : test.getValue();
        String field = test.getKey();
        boolean anyCase =
                Boolean.parseBoolean(test.getValue().get("case_insensitive").text());
        // Hosts are counted in lower case.
        boolean ofHost = field.equals("host") && !fields.containsKey(field);
        anyCase |= ofHost && !kind.startsWith("term") && value.text().chars().anyMatch(Character::isUpperCase);
        return switch (kind) {
            case "range" -> range(field, value);
            case "wildcard" -> new Filter.Wildcard(field, value.text(), anyCase);
            case "regexp" -> new Filter.Regexp(field, regexp(value), anyCase);
            case "prefix" ->
                anyCase
                        ? new Filter.Wildcard(field, literal(value) + "*", true)
                        : new Filter.Prefix(field, value.text());
            default ->
                anyCase && named.any(value).isEmpty()
                        ? new Filter.Wildcard(field, literal(value), true)
                        : terms(field, value, ofHost);
        };
    }

    private static String literal(Node value) {
        return value.text().replaceAll("[*?\\\\]", "\\\\$0");
    }

    /** The text, if it is a regular expression. */
    static String regexp(Node value) {
        return Regexps.compile(value).pattern();
    }

    /** A range stays a value too, so that it matches a subnet field; a lone address is text outside address fields. */
    private Filter terms(String field, Node values, boolean inLowerCase) {
        Set<Cidr> ranges = new LinkedHashSet<>();
        for (Node value : values.each()) {
            if (value.text().startsWith("@")) {
                ranges.addAll(DerivedField.isAddress(field, fields) ? named.required(value) : named.any(value));
            } else if (value.text().contains("/")) {
                value.range().ifPresent(ranges::add);
            } else if (DerivedField.isAddress(field, fields)) {
                String usual = Networks.canonical(value.text());
                if (!usual.equals(value.text())) {
                    Networks.parse(usual).ifPresent(ranges::add);
                }
            }
        }
        return new Filter.Terms(
                field,
                values.texts().stream()
                        .map(text -> inLowerCase ? DerivedField.Simple.lower(text) : text)
                        .distinct()
                        .toList(),
                AddressRanges.of(ranges));
    }

    private static Filter range(String field, Node bounds) {
        Filter.Bound lower = bound(bounds, "gt", "gte");
        Filter.Bound upper = bound(bounds, "lt", "lte");
        if (lower == null && upper == null) {
            throw bounds.error("needs one of the keys gt, gte, lt, lte");
        }
        if (lower != null
                && upper != null
                && ((lower.inclusive() && upper.inclusive())
                        ? lower.value() > upper.value()
                        : lower.value() >= upper.value())) {
            throw bounds.error("no number is within these bounds");
        }
        return new Filter.Range(field, lower, upper);
    }

    private static Filter.@Nullable Bound bound(Node bounds, String exclusive, String inclusive) {
        bounds.refuseBoth(exclusive, inclusive);
        String key = bounds.has(inclusive) ? inclusive : exclusive;
        return bounds.has(key) ? new Filter.Bound(bounds.get(key).number(), key.equals(inclusive)) : null;
    }

    private Filter bool(Node bool) {
        List<Filter> must = clauses(bool, "must", "filter");
        List<Filter> should = clauses(bool, "should");
        Node minimum = bool.get("minimum_should_match");
        int matches = minimum.wholeOr(must.isEmpty() && !should.isEmpty() ? 1 : 0);
        if (matches > should.size()) {
            throw minimum.expected("at most " + should.size() + ", the number of should clauses");
        }
        return new Filter.Bool(must, clauses(bool, "must_not"), should, matches);
    }

    private List<Filter> clauses(Node bool, String... keys) {
        List<Filter> clauses = new ArrayList<>();
        for (String key : keys) {
            bool.get(key).each().forEach(clause -> clauses.add(read(clause)));
        }
        return List.copyOf(clauses);
    }
}
