package io.toplog.formats.detect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.derive.RequiredText;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.SharedFields;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.named.FlatNames;
import io.toplog.formats.text.LinePrefix;
import io.toplog.formats.text.QuotedLine;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lines of any kind, by the first of a job's regular expressions that matches behind the line's prefix, or else in all of it.
 * RE2 takes time linear in the line, whatever a stranger has written. It is slow and allocates, so it is spared the lines
 * that lack an expression's words.
 */
public final class RegexpScanner implements RecordScanner {

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Group(int number, FieldValues[] targets) {}

    private record Expression(Matcher matcher, RequiredText words, List<Group> groups, SharedFields shared) {}

    private final List<Expression> expressions;
    private final LinePrefix prefix;
    private final QuotedLine quoted;
    private final FieldValues ip;
    private final Misfit misfit;
    private final ClientWords clients = new ClientWords();

    public RegexpScanner(List<String> regexps, WantedFields fields) {
        expressions = regexps.stream().map(regexp -> compile(regexp, fields)).toList();
        prefix = new LinePrefix(fields, true);
        quoted = new QuotedLine(fields);
        ip = fields.get("ip");
        misfit = fields.misfit();
    }

    private static Expression compile(String regexp, WantedFields fields) {
        Pattern pattern = Pattern.compile(regexp);
        SharedFields shared = SharedFields.ofFixed(
                FlatNames.ofAnyWriter(fields), pattern.namedGroups().keySet(), fields);
        List<Group> groups = pattern.namedGroups().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(group -> new Group(group.getValue(), shared.targetsOf(group.getKey())))
                .toList();
        return new Expression(
                pattern.matcher(new byte[0]),
                RequiredText.of(regexp.replaceAll("\\(\\?P?<\\w+>", "(")),
                groups,
                shared);
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (quoted.is(bytes, from, to)) {
            return quoted.scan(this, bytes, from, to);
        }
        int start = prefix.end(bytes, from, to);
        int trimmed = ByteSearch.trimEnd(bytes, start, prefix.limit());
        RequiredText.SearchedText text = new RequiredText.SearchedText(new String(bytes, from, to - from, ISO_8859_1));
        for (Expression expression : expressions) {
            if (expression.words.isIn(text)
                    && (take(expression, bytes, start, prefix.limit())
                            || (trimmed < prefix.limit() && take(expression, bytes, start, trimmed))
                            || (start > from && take(expression, bytes, from, to)))) {
                prefix.complete(bytes, true);
                if (ip.count() > 0 && !clients.isClient(ip.bytes(), ip.start(0), ip.end(0))) {
                    misfit.insist(from, "its ip is neither an address nor a host name");
                    return Rejection.WRONG_FORMAT;
                }
                return null;
            }
        }
        return Rejection.UNMATCHED;
    }

    private static boolean take(Expression expression, byte[] bytes, int from, int to) {
        byte[] line = Arrays.copyOfRange(bytes, from, to);
        Matcher matcher = expression.matcher.reset(line);
        if (from == to || !matcher.find()) {
            return false;
        }
        for (Group group : expression.groups) {
            for (FieldValues target : group.targets) {
                if (matcher.end(group.number) > matcher.start(group.number)) {
                    target.add(Escapes.NONE, line, matcher.start(group.number), matcher.end(group.number));
                }
            }
        }
        expression.shared.fill();
        return true;
    }
}
