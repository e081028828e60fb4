package io.toplog.formats.pattern;

import io.toplog.formats.bytes.ByteSearch;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the end of a variable that a client writes and that has no quotes around it. Its value may hold the text that
 * follows it in the pattern, and imitations of the variables after that.
 *
 * <p>What a client cannot write is an <em>anchor</em>: servers escape quotes and control characters, and a few variables
 * never hold a space. If only the server writes between the variable and the next anchor, the variable ends at the last
 * place from which that part fits. If a second text of the client's comes first, the part between the two is
 * <em>contested</em>: no reading is safe, and the first that fits is taken.
 */
final class ClientText {

    static final int NOWHERE = -1;

    private static final Pattern ANY_TEXT =
            Pattern.compile("(sent_|upstream_)?(http|cookie|trailer)_.*|ssl_client_[si]_dn"
                    + "|remote_user|ident|request(_uri|_body|_filename)?|(document_)?uri|content_type|ssl_server_name"
                    + "|proxy_add_x_forwarded_for");
    private static final Pattern ANY_WORD = Pattern.compile("host|request_method|args|query_string|arg_.*");

    /** These have no shape to check, but no spaces either, so they can be counted back from an anchor. */
    private static final Pattern ONE_WORD = Pattern.compile(".*_addr|host|server_name|request_method|scheme");

    /** The server's part is short, and holds the following text only a few times. */
    private static final int MOST_TRIES = 256;

    /** Tries the variables from {@code first} to {@code last} on a part of a line. */
    interface Trial {
        boolean fits(byte[] bytes, int from, int to, int first, int last);
    }

    final int last;
    final boolean contested;

    private final int index;
    private final byte[] following;
    private final int anchor;
    private final boolean mayEndLine;

    /** The text before a user name may have taken too little, so that Apache's two quotes for none come later. */
    private final boolean mayMeetEmptyName;

    /** One byte of the following text, and how often the server writes it before the anchor. */
    private final int markOffset;

    private final int mark;
    private final int marks;

    /** Absent where the variable simply ends at the first place where its following text is. */
    static @Nullable ClientText of(List<LinePattern.Variable> variables, int index) {
        LinePattern.Variable variable = variables.get(index);
        boolean word = isWord(variable);
        if (!(word || isText(variable))
                || variable.following().isEmpty()
                || anchorIn(variable.following(), word) < variable.following().length()) {
            return null;
        }
        return of(variables, index, word);
    }

    private static @Nullable ClientText of(List<LinePattern.Variable> variables, int index, boolean spaceAnchors) {
        String following = variables.get(index).following();
        StringBuilder written = new StringBuilder(following);
        int lastFirm = NOWHERE;
        for (int next = index + 1; next < variables.size(); next++) {
            LinePattern.Variable other = variables.get(next);
            if (isText(other) || (isWord(other) && !following.contains(" "))) {
                return lastFirm == NOWHERE ? null : new ClientText(variables, index, lastFirm, true, '"', true, "");
            }
            if (spaceAnchors && (spacesOf(other) > 0 || other.shape() == VariableShape.LIST)) {
                return of(variables, index, false);
            }
            lastFirm =
                    other.shape().isChecked() || ONE_WORD.matcher(other.name()).matches() ? next : lastFirm;
            int end = anchorIn(other.following(), spaceAnchors);
            written.append(" ".repeat(spacesOf(other))).append(other.following(), 0, end);
            boolean found = end < other.following().length();
            if (found || next + 1 == variables.size()) {
                int anchor = found ? other.following().charAt(end) : spaceAnchors ? ' ' : '"';
                return lastFirm == NOWHERE
                        ? null
                        : new ClientText(variables, index, next, false, anchor, !found, written.toString());
            }
        }
        return null;
    }

    private ClientText(
            List<LinePattern.Variable> variables,
            int index,
            int last,
            boolean contested,
            int anchor,
            boolean mayEndLine,
            String written) {
        String following = variables.get(index).following();
        mayMeetEmptyName = index > 0
                && variables.get(index).name().equals("remote_user")
                && isText(variables.get(index - 1))
                && !variables.get(index - 1).name().equals("ident");
        this.index = index;
        this.following = following.getBytes(StandardCharsets.UTF_8);
        this.last = last;
        this.contested = contested;
        this.anchor = anchor;
        this.mayEndLine = mayEndLine;
        markOffset = following.isBlank() ? 0 : ByteSearch.skip(this.following, 0, this.following.length, ' ');
        mark = this.following[markOffset] & 0xff;
        byte[] bytes = written.getBytes(StandardCharsets.UTF_8);
        marks = ByteSearch.count(bytes, 0, bytes.length, mark);
    }

    /** The built-in formats give their variables shapes of their own. */
    private static boolean isText(LinePattern.Variable variable) {
        return variable.shape() != VariableShape.WORD
                && !variable.shape().isChecked()
                && ANY_TEXT.matcher(variable.name()).matches();
    }

    private static boolean isWord(LinePattern.Variable variable) {
        return variable.shape() == VariableShape.TEXT
                && ANY_WORD.matcher(variable.name()).matches();
    }

    static int spacesOf(LinePattern.Variable variable) {
        return variable.shape() == VariableShape.LOCAL_TIME ? 1 : variable.ownSpaces();
    }

    private static int anchorIn(String text, boolean spaceAnchors) {
        int at = 0;
        while (at < text.length() && text.charAt(at) != '"' && text.charAt(at) >= (spaceAnchors ? '!' : ' ')) {
            at++;
        }
        return at;
    }

    /** Where the value that starts at {@code from} ends, or {@link #NOWHERE} if the line fits in no way. */
    int end(byte[] bytes, int from, int to, Trial trial) {
        int usual = contested || mayMeetEmptyName ? NOWHERE : endOfUsual(bytes, from, to);
        return usual != NOWHERE ? usual : search(bytes, from, to, trial);
    }

    /** If all the marks before the anchor are the server's, there is nothing to choose from. */
    private int endOfUsual(byte[] bytes, int from, int to) {
        int at = ByteSearch.indexOfEither(bytes, from, to, mark, anchor);
        int end = at - markOffset;
        if (end < from || !isFollowedAt(bytes, end, to)) {
            return NOWHERE;
        }
        int met = 0;
        for (; met < marks && at < to && bytes[at] != anchor; met++) {
            at = ByteSearch.indexOfEither(bytes, at + 1, to, mark, anchor);
        }
        return met == marks && (at == to ? mayEndLine : bytes[at] == anchor && bytes[at - 1] != '\\') ? end : NOWHERE;
    }

    private int search(byte[] bytes, int from, int to, Trial trial) {
        // Apache writes an empty user name as two quotes.
        int start = ByteSearch.startsWith(bytes, from, to, "\"\"") ? from + 2 : from;
        int stop = anchor == '"'
                ? ByteSearch.indexOfQuote(bytes, start, to)
                : ByteSearch.indexOf(bytes, start, to, anchor);
        if (mayMeetEmptyName && start == from && ByteSearch.startsWith(bytes, stop, to, "\"\"")) {
            int end = search(bytes, stop, to, trial);
            if (end != NOWHERE) {
                return end;
            }
        }
        if (contested) {
            for (int end = start; end < stop; end++) {
                // Of a run of spaces only the last is tried, as each try would pass over the rest.
                if (isFollowedAt(bytes, end, to)
                        && ByteSearch.peek(bytes, end + following.length, to) != ' '
                        && trial.fits(bytes, end + following.length, to, index + 1, last)) {
                    return end;
                }
            }
        } else if (stop < to || mayEndLine) {
            int limit = mayEndLine ? stop : stop + 1;
            for (int end = stop - 1, tries = 0; end >= start && tries < MOST_TRIES; end--) {
                if (isFollowedAt(bytes, end, limit)) {
                    tries++;
                    if (trial.fits(bytes, end + following.length, limit, index + 1, last)) {
                        return end;
                    }
                }
            }
        }
        return NOWHERE;
    }

    private boolean isFollowedAt(byte[] bytes, int at, int to) {
        if (to - at < following.length) {
            return false;
        }
        for (int offset = 0; offset < following.length; offset++) {
            if (bytes[at + offset] != following[offset]) {
                return false;
            }
        }
        return true;
    }
}
