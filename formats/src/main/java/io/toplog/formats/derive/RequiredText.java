package io.toplog.formats.derive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The words that a text must hold for a regular expression to match in it, whatever their case. Asking is far cheaper
 * than trying the expression, and never rules out a match: what is not understood of an expression requires nothing.
 */
public sealed interface RequiredText {

    RequiredText NOTHING = new AllOf(List.of());

    boolean isIn(SearchedText subject);

    /** For an expression of {@link java.util.regex.Pattern} that compiles. */
    static RequiredText of(String expression) {
        // Flags, looking around, quoting, nested classes and escapes of several characters.
        return ExpressionReader.UNKNOWN.matcher(expression).find()
                ? NOTHING
                : new ExpressionReader(expression).alternatives();
    }

    /** A text in lower case, with the pairs of neighbouring characters that it has. */
    final class SearchedText {
        private final String text;
        private final long[] pairs = new long[(1 << 14) / Long.SIZE];

        public SearchedText(String original) {
            text = original.toLowerCase(Locale.ROOT);
            for (int at = 0; at + 1 < text.length(); at++) {
                int pair = pair(text, at);
                pairs[pair / Long.SIZE] |= 1L << pair;
            }
        }

        private static int pair(String text, int at) {
            return (text.charAt(at) & 0x7F) << 7 | (text.charAt(at + 1) & 0x7F);
        }

        private boolean has(int pair) {
            return (pairs[pair / Long.SIZE] & 1L << pair) != 0;
        }
    }

    /** At least two characters, with the first and the last pair of them. */
    record Word(String text, int first, int last) implements RequiredText {
        @Override
        public boolean isIn(SearchedText subject) {
            return subject.has(first) && subject.has(last) && subject.text.contains(text);
        }
    }

    record AllOf(List<RequiredText> parts) implements RequiredText {
        @Override
        public boolean isIn(SearchedText subject) {
            for (int index = 0; index < parts.size(); index++) {
                if (!parts.get(index).isIn(subject)) {
                    return false;
                }
            }
            return true;
        }
    }

    record AnyOf(List<RequiredText> parts) implements RequiredText {
        @Override
        public boolean isIn(SearchedText subject) {
            for (int index = 0; index < parts.size(); index++) {
                if (parts.get(index).isIn(subject)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Goes through an expression once. */
    final class ExpressionReader {
        private static final Pattern UNKNOWN = Pattern.compile("\\(\\?[^:]|\\\\[^\\p{Punct} dDwWsSbB]|\\[\\^?]|&&");
        private static final Pattern CLASS = Pattern.compile("\\[(?:\\\\.|[^\\]\\[\\\\])+]");
        private static final Pattern BOTH_CASES = Pattern.compile("(?i)\\[([a-z])\\1]");
        private static final Pattern QUANTIFIER = Pattern.compile("(?:[?*+]|\\{\\d+(?:,\\d*)?})[?+]?");

        private final String expression;
        private int at;
        private boolean lost;

        private ExpressionReader(String expression) {
            this.expression = expression;
        }

        private RequiredText alternatives() {
            List<RequiredText> parts = new ArrayList<>(List.of(sequence()));
            while (expression.startsWith("|", at)) {
                at++;
                parts.add(sequence());
            }
            return lost || parts.contains(NOTHING) ? NOTHING : parts.size() == 1 ? parts.get(0) : new AnyOf(parts);
        }

        private RequiredText sequence() {
            List<RequiredText> parts = new ArrayList<>();
            StringBuilder word = new StringBuilder();
            while (at < expression.length() && "|)".indexOf(expression.charAt(at)) < 0) {
                boolean opens = expression.charAt(at) == '(';
                RequiredText group = opens ? group() : NOTHING;
                String character = opens ? "" : character();
                String quantifier = take(QUANTIFIER);
                boolean optional = !quantifier.isEmpty() && !quantifier.matches("\\+.*|\\{[1-9].*");
                word.append(optional ? "" : character);
                if (character.isEmpty() || !quantifier.isEmpty()) {
                    end(word, parts);
                }
                if (!optional && !group.equals(NOTHING)) {
                    parts.add(group);
                }
            }
            end(word, parts);
            return parts.size() == 1 ? parts.get(0) : new AllOf(parts);
        }

        private RequiredText group() {
            at += expression.startsWith("(?:", at) ? 3 : 1;
            RequiredText inner = alternatives();
            at++;
            return inner;
        }

        /** The one character that the next item matches, in lower case; empty if it may match others, or none. */
        private String character() {
            String members = take(CLASS);
            if (!members.isEmpty()) {
                return BOTH_CASES.matcher(members).matches()
                        ? members.substring(1, 2).toLowerCase(Locale.ROOT)
                        : "";
            }
            char next = expression.charAt(at++);
            if (next == '\\') {
                next = expression.charAt(at++);
                return Character.isLetter(next) ? "" : String.valueOf(next);
            }
            lost |= "[{?*+".indexOf(next) >= 0;
            return next > 0x7F || ".^$".indexOf(next) >= 0 ? "" : String.valueOf(Character.toLowerCase(next));
        }

        private String take(Pattern pattern) {
            Matcher found = pattern.matcher(expression).region(at, expression.length());
            String taken = found.lookingAt() ? found.group() : "";
            at += taken.length();
            return taken;
        }

        private static void end(StringBuilder word, List<RequiredText> parts) {
            String text = word.toString();
            word.setLength(0);
            if (text.length() > 1) {
                parts.add(new Word(text, SearchedText.pair(text, 0), SearchedText.pair(text, text.length() - 2)));
            }
        }
    }
}
