package io.toplog.formats.pattern;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.bytes.GluedLines;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.Doubt;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.RequestLine;
import io.toplog.formats.field.SharedFields;
import io.toplog.formats.field.WantedFields;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lines of a {@link LinePattern}. A variable ends where the text after it first occurs, unless it is a {@link ClientText}.
 *
 * <p>The line is first split and checked, and only then are values taken, so a line of another format leaves no trace.
 * A word between bare spaces proves nothing, since any text has those. It is believed once a checked value or a quote
 * has been found in its place after it.
 */
public final class PatternScanner implements RecordScanner {

    private static final int NOWHERE = ClientText.NOWHERE;

    private final LinePattern pattern;
    private final boolean guessed;
    private final @Nullable PatternHeader header;
    private final byte[] opening;
    private final VariableSpan[] steps;
    private final int head;
    private final int required;
    private final int needed;
    private final int checked;
    private final SharedFields shared;
    private final Misfit misfit;
    private final Remarks remarks;
    private final boolean hasOneRequest;
    private final ClientWords clients = new ClientWords();
    private final ClientText.Trial trial = this::fits;

    /** Those that a ban rests on, among the variables that a client can imitate. */
    private final FieldValues[] contested;

    private boolean trying;

    /** How many of the steps that {@link #split} passed are to be believed. */
    private int believed;

    private boolean misread;
    private boolean paddedText;

    /** For the pattern of a job. */
    public static PatternScanner ofJob(LinePattern pattern, WantedFields fields) {
        return new PatternScanner(pattern, fields, false, true);
    }

    /** For a named format, which is {@code guessed} when it is one of several that are tried. */
    public static PatternScanner ofNamed(LinePattern pattern, WantedFields fields, boolean guessed) {
        return new PatternScanner(pattern, fields, guessed, false);
    }

    private PatternScanner(LinePattern pattern, WantedFields fields, boolean guessed, boolean mayMeetHeaders) {
        this.pattern = pattern;
        this.guessed = guessed;
        header = mayMeetHeaders ? new PatternHeader(pattern) : null;
        opening = pattern.opening().getBytes(StandardCharsets.UTF_8);
        head = pattern.head();
        required = pattern.required();
        misfit = fields.misfit();
        remarks = fields.remarks();
        List<String> names = pattern.names();
        hasOneRequest = Collections.frequency(names, "request") == 1 && !names.contains("server_protocol");
        shared = SharedFields.ofFixed(pattern.shared(), names, fields);
        steps = new VariableSpan[names.size()];
        int lastNeeded = 0;
        int lastClient = 0;
        for (int index = 0; index < steps.length; index++) {
            String name = names.get(index);
            boolean taken = names.indexOf(name) == index;
            RequestLine request = taken && name.equals("request") ? requestLine(fields) : null;
            steps[index] =
                    new VariableSpan(pattern, index, taken ? shared.targetsOf(name) : new FieldValues[0], request);
            lastNeeded = request != null || steps[index].targets.length > 0 ? index + 1 : lastNeeded;
            lastClient = steps[index].shape.isAddress() ? index + 1 : lastClient;
        }
        contested = IntStream.range(0, steps.length)
                .boxed()
                .flatMap(index -> {
                    ClientText text = steps[index].text;
                    return IntStream.rangeClosed(index + 1, text != null && text.contested ? text.last : index)
                            .boxed();
                })
                .flatMap(index -> Stream.of(steps[index].targets))
                .filter(FieldValues::isGuarded)
                .toArray(FieldValues[]::new);
        needed = lastNeeded;
        checked = Math.max(Math.max(head, needed), lastClient);
    }

    private @Nullable RequestLine requestLine(WantedFields fields) {
        RequestLine request = new RequestLine(
                name -> shared.gives(name) ? FieldValues.UNWANTED : fields.get(name),
                pattern.hostInUrl() ? fields.get("host") : FieldValues.UNWANTED,
                pattern.escapes());
        return request.isWanted() ? request : null;
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (to - from < opening.length || !VariableSpan.continuesWith(opening, bytes, from, to)) {
            if (!guessed) {
                misfit.note(from, "the line does not start as the format does");
            }
            return Rejection.WRONG_FORMAT;
        }
        int start = from + opening.length;
        if (header != null && header.matches(bytes, start, to)) {
            return Rejection.NO_RECORD;
        }
        int passed = split(bytes, start, to, checked, true);
        // Spaces before free text are padding only if the whole line fits that way. Otherwise the text is empty.
        if (paddedText && split(bytes, start, to, steps.length, true) < steps.length) {
            passed = split(bytes, start, to, checked, false);
        }
        if (passed < head || misread) {
            return Rejection.WRONG_FORMAT;
        }
        for (int index = Math.min(believed, needed) - 1; index >= 0; index--) {
            VariableSpan step = steps[index];
            if (step.start != NOWHERE) {
                for (FieldValues target : step.targets) {
                    target.add(pattern.escapes(), bytes, step.start, step.end);
                }
                if (step.request != null) {
                    step.request.add(bytes, step.start, step.end);
                }
            }
        }
        shared.fill();
        int glued = hasOneRequest ? GluedLines.byRequests(bytes, from, to) : 0;
        remarks.glued = glued > 0 && isOneLine(bytes, from, to) ? 0 : glued;
        for (FieldValues field : contested) {
            field.doubt(Doubt.BETWEEN_CLIENT_TEXTS);
        }
        return believed < needed ? Rejection.DAMAGED_LINE : null;
    }

    /** A client's own text may end as a request does. */
    private boolean isOneLine(byte[] bytes, int from, int to) {
        VariableSpan last = steps[steps.length - 1];
        return fitsWhole(bytes, from, to) && last.end + last.following.length + 1 >= to;
    }

    /** Whether its lines begin as a syslog header does, so that a client's text could pass for the rest of one. */
    public boolean startsWithTime() {
        return opening.length == 0 && steps[0].shape.isTime();
    }

    /** Whether its lines are never one quoted text. */
    public boolean isNotQuoted() {
        return !pattern.opening().startsWith("\"");
    }

    /** Whether the line has every variable. This takes no value. */
    public boolean fitsWhole(byte[] bytes, int from, int to) {
        return to - from >= opening.length
                && VariableSpan.continuesWith(opening, bytes, from, to)
                && split(bytes, from + opening.length, to, steps.length, true) == steps.length;
    }

    /** Finds at least {@code count} variables, and goes on until the last is borne out. Returns how many fit. */
    private int split(byte[] bytes, int from, int to, int count, boolean padding) {
        believed = 0;
        misread = false;
        paddedText = false;
        return split(bytes, from, to, 0, count, steps.length, padding);
    }

    /** Whether a part of the line can be these variables. A value that holds what belongs to its neighbour is none. */
    private boolean fits(byte[] bytes, int from, int to, int first, int last) {
        int wasBelieved = believed;
        boolean wasPadded = paddedText;
        boolean wasTrying = trying;
        trying = true;
        boolean fits = split(bytes, from, to, first, last + 1, last + 1, false) > last;
        for (int index = first; fits && index <= last; index++) {
            VariableSpan step = steps[index];
            if (step.shape.isTime()) {
                fits = ByteSearch.count(bytes, step.start, step.end, ' ') <= step.mostSpaces
                        && (!step.hasColon || ByteSearch.indexOf(bytes, step.start, step.end, ':') < step.end);
            } else if (step.shape == VariableShape.LIST) {
                fits = !ByteSearch.startsWith(bytes, step.start, to, ": ")
                        && !VariableSpan.joinsList(bytes, 0, step.start - 1, to);
            } else if (step.shape.isChecked()) {
                fits = step.end > step.start || step.first != ' ';
            }
        }
        believed = wasBelieved;
        paddedText = wasPadded;
        trying = wasTrying;
        misread = false;
        return fits;
    }

    private int split(byte[] bytes, int from, int to, int first, int count, int most, boolean padding) {
        int at = from;
        int index = first;
        for (; index < most && (index < count || believed < count); index++) {
            VariableSpan step = steps[index];
            int textEnd = step.text == null ? NOWHERE : step.text.end(bytes, at, to, trial);
            if (textEnd != NOWHERE) {
                step.start = step.padded ? ByteSearch.skip(bytes, at, textEnd, ' ') : at;
                step.end = step.loose && steps[index + 1].padded
                        ? ByteSearch.trimEnd(bytes, step.start, textEnd)
                        : textEnd;
                at = textEnd + step.following.length;
                believed = step.loose ? believed : index + 1;
                continue;
            }
            int usualEnd = step.simple ? step.endOfUsual(bytes, at, to, clients) : NOWHERE;
            if (usualEnd != NOWHERE) {
                step.start = at;
                step.end = usualEnd;
                at = usualEnd + step.following.length;
                believed = step.loose ? believed : index + 1;
                continue;
            }
            if (at >= to && index >= required) {
                step.start = NOWHERE;
                believed = index + 1;
                continue;
            }
            if (peek(bytes, at, to) == ' ' && step.padded && (padding || step.shape.isChecked())) {
                at = ByteSearch.skip(bytes, at, to, ' ');
                paddedText |= !step.shape.isChecked() && step.shape != VariableShape.WORD;
            }
            boolean quoted = step.quotable && peek(bytes, at, to) == '"';
            int end = at > to ? to : quoted ? VariableSpan.endOfQuoted(bytes, at + 1, to) : step.endOf(bytes, at, to);
            boolean mayEndLine = !quoted && (step.last ? step.following.length == 0 : index + 1 >= required);
            boolean ranOut = at > to || (end == to && !mayEndLine);
            if (ranOut || end == NOWHERE || !step.shape.fits(bytes, at, end, clients)) {
                // A line that merely has fewer words than the pattern casts no doubt on those that it has.
                believed = ranOut && step.loose && !quoted ? index : believed;
                misread = !ranOut && step.shape.isAddress();
                explain(index, Math.min(at, to));
                return index;
            }
            step.start = quoted ? at + 1 : at;
            step.end = end;
            at = (quoted ? end + 1 : end) + step.following.length;
            believed = step.loose && !quoted ? believed : index + 1;
        }
        return index;
    }

    private void explain(int index, int at) {
        if (misfit.isListening() && !trying && (!guessed || index >= Math.min(head, 3))) {
            LinePattern.Variable variable = pattern.variables().get(index);
            misfit.note(
                    at,
                    "%s expects $%s here: %s%s"
                            .formatted(
                                    pattern.title(),
                                    variable.name(),
                                    variable.shape().description,
                                    variable.following().isEmpty() ? "" : ", and then '" + variable.following() + "'"));
        }
    }
}
