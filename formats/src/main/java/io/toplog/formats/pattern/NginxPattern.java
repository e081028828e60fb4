package io.toplog.formats.pattern;

import io.toplog.formats.field.Conversion;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.SharedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an nginx {@code log_format}. */
public final class NginxPattern {

    /** What nginx's variables give. The parts of {@code $request} come after these. */
    public static final List<SharedName> SHARED = SharedName.table("""
            ip             remote_addr
            user           remote_user
            method         request_method
            url            request_uri
            path           path url
            path           path request_uri
            protocol       server_protocol
            bytes          body_bytes_sent
            bytes          bytes_sent
            referer        http_referer
            user_agent     http_user_agent
            host           http_host
            host           server_name
            forwarded_for  http_x_forwarded_for
            forwarded_for  proxy_add_x_forwarded_for
            """);

    private static final List<SharedName> WITHOUT_REQUEST = SharedName.table("path path uri");

    /** Apache's other units of time. */
    private static final List<SharedName> DURATIONS =
            SharedName.table("request_time micros request_time_us\nrequest_time millis request_time_ms");

    private static final int MAX_HEAD = 3;

    /** Their values start with a slash, which shows where they begin even right after another variable. */
    private static final Set<String> PATHS = Set.of("request_uri", "uri", "document_uri");

    private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)})?");

    /** The directive up to its first string. A paste that starts at the strings is known by its semicolon. */
    private static final Pattern DIRECTIVE =
            Pattern.compile("\\s*log_format\\s+\\S+\\s+(?:escape=\\w+\\s+)?|\\s*(?='(?s:.*)['\"]\\s*;\\s*$)");

    private static final Pattern PIECE = Pattern.compile(
            "(?s)(?:\\s|#[^\\n]*+)*+(?:'((?:[^'\\\\]++|\\\\.)*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s;'\"]++))");

    private NginxPattern() {}

    static LinePattern parse(String pattern) {
        String format = withoutDirective(pattern)
                .replaceAll("[\r\n]+$", "")
                .replaceAll("\\$uri\\$is_args\\$(args|query_string)\\b", "\\${request_uri}");
        List<LinePattern.Variable> variables = new ArrayList<>();
        List<MatchResult> found = VARIABLE.matcher(format).results().toList();
        for (int index = 0; index < found.size(); index++) {
            MatchResult match = found.get(index);
            String name = match.group(1) != null ? match.group(1) : match.group(2);
            if (name == null) {
                throw LinePattern.problem("a $ must start a variable, such as $status or ${status}");
            }
            int next = index + 1 < found.size() ? found.get(index + 1).start() : format.length();
            variables.add(variable(name.toLowerCase(Locale.ROOT), format.substring(match.end(), next)));
        }
        if (found.isEmpty()) {
            throw LinePattern.problem(
                    "it has no variable; give an nginx log_format, such as '$remote_addr [$time_local] $status'");
        }
        return of(format.substring(0, found.get(0).start()), variables);
    }

    /** nginx joins the strings of a directive with nothing between them. */
    private static String withoutDirective(String pattern) {
        Matcher directive = DIRECTIVE.matcher(pattern);
        if (!directive.lookingAt()) {
            return pattern;
        }
        StringBuilder joined = new StringBuilder();
        Matcher piece = PIECE.matcher(pattern);
        int at = directive.end();
        for (; piece.region(at, pattern.length()).lookingAt(); at = piece.end()) {
            joined.append(unescape(piece.group(piece.group(1) != null ? 1 : piece.group(2) != null ? 2 : 3)));
        }
        if (!pattern.substring(at).matches("\\s*;?\\s*(#.*)?\\s*")) {
            throw LinePattern.problem("give one log_format, with each of its quotes closed");
        }
        return joined.toString();
    }

    /** Undoes the escapes of a string in either server's configuration. */
    static String unescape(String text) {
        return Pattern.compile("\\\\([\"'\\\\tn])").matcher(text).replaceAll(escape -> switch (escape.group(1)) {
            case "t" -> "\t";
            case "n" -> "\n";
            default -> Matcher.quoteReplacement(escape.group(1));
        });
    }

    static LinePattern.Variable variable(String name, String following) {
        VariableShape shape = switch (name) {
            case "remote_addr", "ip" -> VariableShape.CLIENT;
            case "body_bytes_sent",
                    "bytes_sent",
                    "bytes",
                    "request_length",
                    "request_time",
                    "request_time_us",
                    "request_time_ms" -> VariableShape.NUMBER;
            case "status" -> VariableShape.STATUS;
            case "time_iso8601", "msec" -> VariableShape.TIME;
            case "time_local" -> VariableShape.LOCAL_TIME;
            case "request" -> VariableShape.REQUEST;
            default ->
                name.startsWith("upstream_") || name.endsWith("forwarded_for")
                        ? VariableShape.LIST
                        : VariableShape.TEXT;
        };
        return new LinePattern.Variable(name, shape, 0, following);
    }

    /** The head ends with the first time or status, and has at most three variables. */
    static LinePattern of(String opening, List<LinePattern.Variable> variables) {
        List<SharedName> shared = new ArrayList<>(SHARED);
        shared.addAll(DURATIONS);
        int head = Math.min(MAX_HEAD, variables.size());
        boolean hasRequest = false;
        for (int index = 0; index < variables.size(); index++) {
            LinePattern.Variable variable = variables.get(index);
            if (variable.following().isEmpty()
                    && index + 1 < variables.size()
                    && !PATHS.contains(variables.get(index + 1).name())) {
                throw LinePattern.problem(
                        "nothing shows where $%s ends and $%s starts; write one variable in place of both"
                                .formatted(
                                        variable.name(),
                                        variables.get(index + 1).name()));
            }
            if (variable.shape().isTime()) {
                shared.add(new SharedName(SharedName.TIME, Conversion.COPY, List.of(variable.name())));
            }
            if (variable.shape().isTime() || variable.shape() == VariableShape.STATUS) {
                head = Math.min(head, index + 1);
            }
            hasRequest |= variable.shape() == VariableShape.REQUEST;
        }
        if (!hasRequest) {
            shared.addAll(WITHOUT_REQUEST);
        }
        return new LinePattern(
                "the pattern",
                opening,
                List.copyOf(variables),
                List.copyOf(shared),
                head,
                variables.size(),
                false,
                Escapes.BACKSLASH);
    }
}
