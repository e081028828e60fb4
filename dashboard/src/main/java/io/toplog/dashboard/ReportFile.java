package io.toplog.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.core.result.JsonFields;
import io.toplog.dashboard.api.ReportReplies;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** One HTML file with a report's replies, and the page's own modules and styles to show them. It can load and send nothing. */
public final class ReportFile {
    private static final List<String> STYLES =
            List.of("theme", "layout", "panels", "chart", "tables", "explore", "report");

    private static final String HTML = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; \
            base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <meta name="robots" content="noindex">
            <title>Report</title>
            <link rel="icon" href="data:image/svg+xml;base64,%s">
            <style>%s</style>
            </head>
            <body>
            <main id="main"><noscript><p class="notice">This report needs JavaScript. If this is a preview, save the file and open it in a browser.</p></noscript></main>
            <footer class="colophon hint">Made by toplog. A count is exact unless it is shown as a range, or after ≈, ≥ or ≤. Sizes are rounded, and a kB is 1,000 bytes.</footer>
            <script type="application/json" id="replies">%s</script>
            <script type="module">%s</script>
            </body>
            </html>
            """;

    private ReportFile() {}

    public static String html(ReportReplies replies) {
        String style = STYLES.stream()
                .map(name -> Page.text("/style/" + name + ".css"))
                .collect(Collectors.joining());
        String script = PageBundle.of("/report/main.js");
        // JSON has a < only inside its strings. Without any, no key can end the element, or begin a comment in it.
        String json = JsonFields.object(replies).replace("<", "\\u003c");
        return HTML.formatted(
                hash(script), hash(style), base64(Page.text("/icon.svg").getBytes(UTF_8)), style, json, script);
    }

    private static String hash(String text) {
        try {
            return "sha256-" + base64(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
