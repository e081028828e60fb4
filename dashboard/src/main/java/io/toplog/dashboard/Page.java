package io.toplog.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.dashboard.http.HttpReply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.regex.Pattern;

/** The page's files, from the class path. A name has one dot, so it cannot reach any other resource. */
final class Page {

    private static final Pattern NAME = Pattern.compile("(?:/[a-z-]+){1,2}\\.(?:html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private Page() {}

    static HttpReply file(String path) throws IOException {
        String name = path.equals("/") ? "/index.html" : path;
        try (InputStream in = NAME.matcher(name).matches() ? Page.class.getResourceAsStream("page" + name) : null) {
            if (in == null) {
                return HttpReply.error(HttpURLConnection.HTTP_NOT_FOUND, "there is no such file");
            }
            String type = requireNonNull(TYPES.get(name.substring(name.indexOf('.') + 1)));
            return new HttpReply(HttpURLConnection.HTTP_OK, type, new String(in.readAllBytes(), UTF_8));
        }
    }

    /** One that the page is known to have, with the line ends that a browser would give it. */
    static String text(String path) {
        try (InputStream in = requireNonNull(Page.class.getResourceAsStream("page" + path), path)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
