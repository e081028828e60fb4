package io.toplog.config.read;

import io.toplog.config.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives the long forms of conditions such as {@code status>=500}, calls such as {@code top(path,3)} and fields such as
 * {@code host(referer)}, for the command line and the job file alike. A long form keeps the place of its short one.
 */
final class Expressions {
    private static final Pattern CONDITION =
            Pattern.compile("([^=!<>~]*[^=!<>~\\s])(\\s*)(!?~\\*?|[!<>=]=|[=<>])(.*)", Pattern.DOTALL);
    private static final Pattern CALL = Pattern.compile("\\s*([\\w.]+)\\s*\\((.*)\\)\\s*");
    private static final Pattern SUBNET = Pattern.compile("([^/]+)/(\\d{1,3})(?:/(\\d{1,3}))?");
    private static final Map<String, String> BOUNDS = Map.of(">", "gt", ">=", "gte", "<", "lt", "<=", "lte");
    private static final Set<String> OF_ONE_FIELD = Set.of("route", "host", "extension", "lower", "status_class");
    private static final Set<String> GEOIP_PROPERTIES = Set.of("country", "city", "asn", "organization");
    private static final Map<String, String> AGENT_PROPERTIES = Map.of("browser", "name", "os", "os", "bot", "bot");
    private static final int MOST_CALLS = 16;

    /** Text that is no call has no function. */
    private record Call(String function, List<String> arguments) {
        static Call of(String text) {
            Matcher call = CALL.matcher(text);
            if (!call.matches()) {
                return new Call("", List.of());
            }
            List<String> arguments = new ArrayList<>();
            int start = call.start(2);
            for (int at = start, depth = 0; at < call.end(2); at++) {
                depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
                if (text.charAt(at) == ',' && depth == 0) {
                    arguments.add(text.substring(start, at).strip());
                    start = at + 1;
                }
            }
            arguments.add(text.substring(start, call.end(2)).strip());
            return new Call(call.group(1), arguments);
        }
    }

    private final Node declared;
    private final @Nullable String geoip;
    private final Map<String, Node> derived = new LinkedHashMap<>();

    /** Takes the job file's {@code fields}, and the database of {@code --geoip}. */
    Expressions(Node declared, @Nullable String geoip) {
        this.declared = declared;
        this.geoip = geoip;
    }

    /** A job file that the grammar has accepted, with the long form in place of each short one. */
    static Node expand(Node root) {
        Expressions expressions = new Expressions(root.get("fields"), null);
        return expressions.declaredIn(expressions.expandAggs(root));
    }

    /** Takes the job, a list or a sub-aggregation. */
    private Node expandAggs(Node owner) {
        if (owner.kind() == Node.NodeType.SCALAR) {
            return aggregation(owner);
        }
        return replacing(owner, (key, value) -> switch (key) {
            case "aggs", "aggregations" -> replacing(value, (name, inner) -> expandAggs(inner));
            case "filter", "ratio" ->
                expandFilter(value.each().size() == 1 ? value.each().get(0) : under("bool", under("must", value)));
            default -> value;
        });
    }

    private Node expandFilter(Node filter) {
        return switch (filter.kind()) {
            case SCALAR -> condition(filter);
            case SEQUENCE ->
                Node.sequence(
                        filter.place(),
                        filter.items().stream().map(this::expandFilter).toList());
            default ->
                !filter.has("bool")
                        ? filter
                        : filter.with(
                                "bool",
                                replacing(
                                        filter.get("bool"),
                                        (key, clauses) ->
                                                key.equals("minimum_should_match") ? clauses : expandFilter(clauses)));
        };
    }

    private static Node replacing(Node mapping, BiFunction<String, Node, Node> replacement) {
        Map<String, Node> entries = new LinkedHashMap<>(mapping.entries());
        entries.replaceAll(replacement);
        return Node.mapping(mapping.place(), entries);
    }

    /** The job with the derived fields that expressions have named. */
    Node declaredIn(Node job) {
        Map<String, Node> fields = new LinkedHashMap<>(declared.entries());
        derived.forEach(fields::putIfAbsent);
        if (derived.isEmpty()) {
            return job;
        }
        // Printed, the fields stand before the lists that use them.
        Map<String, Node> entries = new LinkedHashMap<>();
        job.entries().forEach((key, value) -> {
            if (key.equals("fields") || key.equals("windows") || key.startsWith("agg")) {
                entries.put("fields", Node.mapping(declared.place(), fields));
            }
            entries.putIfAbsent(key, value);
        });
        entries.putIfAbsent("fields", Node.mapping(declared.place(), fields));
        return Node.mapping(job.place(), entries);
    }

    boolean usedGeoip() {
        return derived.values().stream().anyMatch(field -> field.has("geoip"));
    }

    Node aggregation(Node text) {
        Call call = Call.of(text.text());
        String function = call.function().toLowerCase(Locale.ROOT);
        if (function.equals("ratio")) {
            return under(
                    function,
                    condition(part(
                            text,
                            text.text()
                                    .replaceFirst("(?s)^[^(]*\\((.*)\\)\\s*$", "$1")
                                    .strip())));
        }
        String kind = switch (function) {
            case "sum", "min", "max", "avg", "cardinality" -> function;
            case "distinct" -> "cardinality";
            case "top" -> "topk";
            default -> function.matches("median|p\\d+(\\.\\d+)?") ? "percentiles" : "";
        };
        boolean sized = kind.equals("topk")
                && call.arguments().size() == 2
                && call.arguments().get(1).matches("\\d+");
        if (kind.isEmpty() || (call.arguments().size() > 1 && !sized)) {
            throw text.expected(
                    "sum, min, max, avg, distinct, median, p99 or top of a field, such as 'sum(bytes)' or 'top(path,3)', or 'ratio(status>=500)'");
        }
        Node settings = fieldOf(text, call);
        if (kind.equals("topk")) {
            settings =
                    settings.with("size", sized ? part(text, call.arguments().get(1)) : Node.scalar(text.place(), "3"));
        } else if (kind.equals("percentiles")) {
            settings = settings.with(
                    "percents",
                    function.equals("median") ? Node.scalar(text.place(), "50") : part(text, function.substring(1)));
        }
        return under(kind, settings);
    }

    /** What the command line calls a sub-aggregation, such as {@code sum_bytes}. */
    static String columnName(String aggregation) {
        Call call = Call.of(aggregation);
        return (call.function().toLowerCase(Locale.ROOT) + "_"
                        + call.arguments().get(0))
                .replaceAll("[^A-Za-z0-9]+", "_")
                .replaceFirst("_$", "");
    }

    /** A field's name. An expression is declared as a derived field, of which it is the name. */
    Node field(Node name) {
        if (name.text().chars().filter(character -> character == '(').count() > MOST_CALLS) {
            throw name.expected("at most " + MOST_CALLS + " calls inside each other");
        }
        Node definition = definition(name);
        if (definition != null) {
            derived.putIfAbsent(name.text(), definition);
        }
        return name;
    }

    private @Nullable Node definition(Node name) {
        Matcher subnet = SUBNET.matcher(name.text());
        if (subnet.matches()) {
            boolean onlyV6 = subnet.group(3) == null && Integer.parseInt(subnet.group(2)) > 32;
            Node settings = under("field", field(part(name, subnet.group(1))))
                    .with(onlyV6 ? "v6" : "v4", part(name, subnet.group(2)));
            return under(
                    "subnet", subnet.group(3) == null ? settings : settings.with("v6", part(name, subnet.group(3))));
        }
        Call call = Call.of(name.text());
        String function = call.function();
        if (function.equals("param")) {
            if (call.arguments().size() != 2) {
                throw name.expected("a field and a parameter's name, such as 'param(url,utm_source)'");
            }
            return under(
                    function,
                    fieldOf(name, call).with("name", part(name, call.arguments().get(1))));
        }
        if (call.arguments().size() > 1) {
            return null;
        }
        if (OF_ONE_FIELD.contains(function)) {
            return under(function, fieldOf(name, call));
        }
        if (AGENT_PROPERTIES.containsKey(function)) {
            return under(
                    "user_agent",
                    fieldOf(name, call).with("property", Node.scalar(name.place(), AGENT_PROPERTIES.get(function))));
        }
        String property = function.isEmpty() ? name.text() : function;
        if (geoip == null || !GEOIP_PROPERTIES.contains(property)) {
            return null;
        }
        if (declared.has(name.text())) {
            throw Node.empty("--geoip")
                    .error("the job file defines " + name.text() + " already; name the database there");
        }
        Node settings = function.isEmpty() ? under("field", Node.scalar(name.place(), "ip")) : fieldOf(name, call);
        return under(
                "geoip",
                settings.with("database", Node.scalar("--geoip", geoip)).with("property", part(name, property)));
    }

    private Node fieldOf(Node text, Call call) {
        return under("field", field(part(text, call.arguments().get(0))));
    }

    Node condition(Node text) {
        Matcher condition = CONDITION.matcher(text.text());
        if (!condition.matches()) {
            throw text.expected("FIELD=VALUE, or one of != < <= > >= ~ !~ in place of ="
                    + (text.place().equals("--filter") ? ", in quotes to keep the shell from it" : ""));
        }
        String field = field(part(text, condition.group(1).strip())).text();
        String operator = condition.group(3);
        String bound = BOUNDS.get(operator);
        boolean spaced = bound != null || !condition.group(2).isEmpty();
        Node value = part(text, spaced ? condition.group(4).strip() : condition.group(4));
        if (bound != null) {
            return under("range", under(field, under(bound, value)));
        }
        Node test = operator.contains("~")
                ? under("regexp", under(field, search(value, operator.endsWith("*"))))
                : under("term", under(field, value));
        return operator.startsWith("!") ? under("bool", under("must_not", test)) : test;
    }

    /** A job file's expression matches a whole value, while {@code ~} searches, as grep does. */
    private static Node search(Node value, boolean anyCase) {
        String expression = FilterReader.regexp(value);
        String whole;
        if (expression.contains("|") || expression.contains("(?") || expression.contains("\\Q")) {
            whole = ".*(?:" + expression + ").*";
        } else {
            boolean atStart = expression.matches("(?s)\\^(?![*+?{]).*");
            boolean atEnd = expression.endsWith("$") && !expression.endsWith("\\$");
            whole = (atStart ? "" : ".*")
                    + expression.substring(atStart ? 1 : 0, expression.length() - (atEnd ? 1 : 0))
                    + (atEnd ? "" : ".*");
        }
        Node pattern = part(value, whole);
        return anyCase ? under("value", pattern).with("case_insensitive", Node.scalar(value.place(), "true")) : pattern;
    }

    /** What follows from a short form. If it came from the environment, it stays out of errors and definitions. */
    private static Node part(Node whole, String text) {
        boolean open = whole.written().equals(whole.text())
                || whole.written().replaceAll("\\$\\{[^}]*}", "\0").contains(text);
        return Node.scalar(whole.place(), open ? text : whole.written(), text);
    }

    static Node under(String key, Node value) {
        return Node.mapping(value.place(), Map.of(key, value));
    }
}
