package io.toplog.dashboard;

import java.net.URI;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Joins the page's modules into one script, for a file that can load no others. It knows only the forms of import and export that the page uses. */
final class PageBundle {
    private static final Pattern IMPORT = Pattern.compile("(?m)^import (?:(\\{[^}]*}) from )?\"([^\"]+)\";$");
    private static final Pattern EXPORT = Pattern.compile("(?m)^export ((?:const|class|(?:async )?function) (\\w+))");

    private final StringBuilder script = new StringBuilder("const modules = {};\n");
    private final Set<String> begun = new HashSet<>();
    private final Set<String> done = new HashSet<>();

    private PageBundle() {}

    /** The module at this path of the page, after all that it needs. */
    static String of(String entry) {
        PageBundle bundle = new PageBundle();
        bundle.add(entry);
        return bundle.script.toString();
    }

    private void add(String path) {
        if (done.contains(path)) {
            return;
        }
        if (!begun.add(path)) {
            throw new IllegalStateException(path + " imports itself by way of others");
        }
        String text = IMPORT.matcher(Page.text(path)).replaceAll(found -> {
            String other = URI.create(path).resolve(found.group(2)).getPath();
            add(other);
            return found.group(1) == null
                    ? ""
                    : Matcher.quoteReplacement("const " + found.group(1) + " = modules[\"" + other + "\"];");
        });
        String names =
                EXPORT.matcher(text).results().map(found -> found.group(2)).collect(Collectors.joining(", "));
        script.append("modules[\"" + path + "\"] = (() => {\n"
                + EXPORT.matcher(text).replaceAll("$1") + "return { " + names + " };\n})();\n");
        done.add(path);
    }
}
