package io.toplog.config.read;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.toplog.config.JobFileException;
import io.toplog.config.tree.Node;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles a job's regular expressions, unless that would take all memory or the whole stack. */
final class Regexps {

    private static final int MOST_STEPS = 100_000;
    private static final int DEEPEST = 100;

    /** Matching recurses once for each of these that it can pass without reading a character. */
    private static final int MOST_CHOICES = 2_000;

    /** An escape, a class, a count of repetitions, or any other character. */
    private static final java.util.regex.Pattern ITEM = java.util.regex.Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{\\w*+}|\\\\.|\\[\\^?+]?+(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]|\\{(\\d{1,4})(?:,(\\d{0,4}))?}|.");

    /** Of a group or an item, with its repetitions written out. */
    private record Size(long steps, long choices) {
        static final Size NONE = new Size(0, 0);

        Size plus(Size other) {
            return new Size(steps + other.steps, choices + other.choices);
        }

        Size times(long count) {
            return new Size(steps * count, choices * count);
        }
    }

    private Regexps() {}

    static Pattern compile(Node value) {
        try {
            if (isTooLarge(value.text())) {
                throw tooLarge(value);
            }
            return Pattern.compile(value.text());
        } catch (PatternSyntaxException e) {
            throw value.expected("a regular expression in RE2's syntax, which has no look-around or back-references ("
                    + e.getDescription() + ")");
        } catch (StackOverflowError e) {
            throw tooLarge(value);
        }
    }

    private static JobFileException tooLarge(Node value) {
        return value.error(
                "this regular expression is too large to compile; use fewer or smaller repetitions, and fewer groups inside each other");
    }

    private static boolean isTooLarge(String expression) {
        Deque<Size> outer = new ArrayDeque<>();
        Size group = Size.NONE;
        Size last = Size.NONE;
        for (java.util.regex.Matcher item = ITEM.matcher(expression); item.find(); ) {
            String text = item.group();
            if (item.group(1) != null) {
                long least = Long.parseLong(item.group(1));
                long most = item.group(2) == null || item.group(2).isEmpty() ? least : Long.parseLong(item.group(2));
                last = last.times(Math.max(1, most)).plus(new Size(0, Math.max(0, most - least) / 10));
            } else if (text.equals("(")) {
                outer.push(group.plus(last));
                group = Size.NONE;
                last = Size.NONE;
            } else if (text.equals(")") && !outer.isEmpty()) {
                last = group.plus(last).plus(new Size(1, 1));
                group = outer.pop();
            } else if (text.equals("?") || text.equals("*") || text.equals("+")) {
                last = last.plus(new Size(1, 1));
            } else {
                group = group.plus(last);
                last = new Size(text.startsWith("\\Q") ? text.length() : 1, 0);
            }
            Size sum = group.plus(last);
            if (sum.steps() > MOST_STEPS || sum.choices() > MOST_CHOICES || outer.size() > DEEPEST) {
                return true;
            }
        }
        return false;
    }
}
