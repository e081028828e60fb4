package io.toplog.formats.pattern;

import io.toplog.config.JobFileException;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.SharedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The layout of a line, as its variables and the text around them.
 *
 * @param title what messages call it
 * @param opening the text before the first variable
 * @param head so many variables must fit, whatever is wanted, so that lines of another format are not counted
 * @param required a line may end after so many
 * @param hostInUrl the request holds a whole URL, whose host is the field {@code host}
 */
public record LinePattern(
        String title,
        String opening,
        List<Variable> variables,
        List<SharedName> shared,
        int head,
        int required,
        boolean hostInUrl,
        Escapes escapes) {

    /**
     * A variable, and the text up to the next one.
     *
     * @param ownSpaces the spaces inside each of its values
     */
    record Variable(String name, VariableShape shape, int ownSpaces, String following) {}

    private static final Pattern NAMED_VARIABLE = Pattern.compile("\\$\\{?(\\w+)(?::(\\w+))?}?([^$]*)");
    private static final Pattern APACHE_DIRECTIVE = Pattern.compile("(?s)\\s*(LogFormat|CustomLog)\\s.*");

    /** An nginx {@code log_format} or an Apache {@code LogFormat}, alone or as the whole directive. */
    public static LinePattern parse(String pattern) {
        boolean apache =
                APACHE_DIRECTIVE.matcher(pattern).matches() || (pattern.contains("%") && !pattern.contains("$"));
        return apache ? ApachePattern.parse(pattern) : NginxPattern.parse(pattern);
    }

    /**
     * A built-in format. A variable is a word, or any text where the layout puts quotes around it, unless it names its
     * {@link VariableShape} as in <code>${size:number}</code>.
     */
    public static LinePattern named(String title, String layout, String table, String lastOfHead, String lastRequired) {
        List<Variable> variables = new ArrayList<>();
        for (Matcher matcher = NAMED_VARIABLE.matcher(layout); matcher.find(); ) {
            String following = matcher.group(3);
            VariableShape shape = matcher.group(2) != null
                    ? VariableShape.valueOf(matcher.group(2).toUpperCase(Locale.ROOT))
                    : following.startsWith("\"") ? VariableShape.TEXT : VariableShape.WORD;
            variables.add(new Variable(matcher.group(1), shape, 0, following));
        }
        List<String> names = variables.stream().map(Variable::name).toList();
        return new LinePattern(
                title,
                layout.substring(0, layout.indexOf('$')),
                List.copyOf(variables),
                SharedName.table(table),
                names.indexOf(lastOfHead) + 1,
                names.indexOf(lastRequired) + 1,
                false,
                Escapes.BACKSLASH);
    }

    public LinePattern withHostInUrl() {
        return new LinePattern(title, opening, variables, shared, head, required, true, escapes);
    }

    public LinePattern with(Escapes others) {
        return new LinePattern(title, opening, variables, shared, head, required, hostInUrl, others);
    }

    /** This pattern as a named format, of which a line must have all up to the variable {@code lastOfHead}. */
    public LinePattern as(String name, String lastOfHead) {
        return new LinePattern(
                name, opening, variables, shared, names().indexOf(lastOfHead) + 1, required, hostInUrl, escapes);
    }

    public List<String> names() {
        return variables.stream().map(Variable::name).toList();
    }

    /** Whether its lines are JSON objects. */
    public boolean writesJson() {
        return opening.matches("\\{\\s*\".*")
                && variables.get(variables.size() - 1).following().endsWith("}");
    }

    static JobFileException problem(String text) {
        return new JobFileException("format.pattern: " + text);
    }
}
