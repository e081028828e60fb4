package io.toplog.config.tree;

import io.toplog.config.JobFileException;
import io.toplog.config.text.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:-default}} while one job file is read, and gathers its secrets. */
public final class Environment {

    private static final Pattern REFERENCE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private final Map<String, String> variables;
    private final Map<String, String> standIns = new HashMap<>();

    public Environment(Map<String, String> variables) {
        this.variables = variables;
    }

    /**
     * The text with its references filled in; {@code $${NAME}} stands for {@code ${NAME}} itself.
     *
     * @param nginx the text is a {@code log_format}, where a name in lower case is one of nginx's variables
     */
    String expand(String written, String place, boolean nginx) {
        if (!written.contains("${")) {
            return written;
        }
        return REFERENCE.matcher(written).replaceAll(reference -> {
            String name = reference.group(2);
            if (!reference.group(1).isEmpty()) {
                return Matcher.quoteReplacement(reference.group().substring(1));
            }
            if (nginx && name.equals(name.toLowerCase(Locale.ROOT))) {
                return Matcher.quoteReplacement(reference.group());
            }
            String value = variables.get(name);
            String fallback = reference.group(3);
            if (fallback != null && (value == null || value.isEmpty())) {
                return Matcher.quoteReplacement(fallback);
            }
            if (value == null) {
                throw new JobFileException(place + ": the environment variable " + name + " is not set");
            }
            hide(value, "${" + name + "}");
            return Matcher.quoteReplacement(value);
        });
    }

    /** The text as a job file must spell it, for it to stay as it is. */
    public static String escape(String text) {
        return REFERENCE.matcher(text).replaceAll(reference -> Matcher.quoteReplacement("$" + reference.group()));
    }

    /** Marks a password or key, wherever it came from. */
    public void hide(String secret) {
        hide(secret, "***");
    }

    /** Marks a section's password and its login for HTTP's basic authentication, and returns that login. */
    public String hideLogin(Node section) {
        String pair =
                section.get("username").text() + ":" + section.get("password").text();
        String encoded = Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
        hide(section.get("password").text());
        hide(encoded);
        return encoded;
    }

    /** Marks a piece of a value, such as the host of a URL, if the environment had a part in it. */
    public void hidePart(Node value, String part) {
        if (!value.written().contains(part)) {
            hide(part);
        }
    }

    private void hide(String secret, String standIn) {
        if (!secret.isBlank()) {
            standIns.putIfAbsent(secret.strip(), standIn);
        }
    }

    public Secrets secrets() {
        return new Secrets(Map.copyOf(standIns));
    }
}
