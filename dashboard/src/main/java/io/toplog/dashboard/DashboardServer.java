package io.toplog.dashboard;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.dashboard.api.Api;
import io.toplog.dashboard.api.Exploring;
import io.toplog.dashboard.http.HttpListener;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.dashboard.login.Login;
import io.toplog.history.explore.Explorer;
import io.toplog.history.store.Storage;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dashboard of one job. It guards every request, and hands it to the API or the page. */
public final class DashboardServer implements AutoCloseable {
    private static final String API = "/api/";

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store",
            "Allow",
            "GET");

    /**
     * Where it listens, and whom it answers.
     *
     * @param hostNames further names that browsers may use
     * @param users a file of {@code htpasswd -B}, if it asks for a login
     * @param proxyLogin a proxy checks logins, so that it may listen beyond loopback without {@code users}
     * @param anyPort if the port is taken, a free one will do
     */
    public record Access(
            InetSocketAddress address,
            List<String> hostNames,
            @Nullable Path users,
            boolean proxyLogin,
            boolean anyPort) {
        public Access {
            if (users == null && !proxyLogin && !address.getAddress().isLoopbackAddress()) {
                throw new JobFileException(
                        "whoever reaches " + address.getAddress().getHostAddress() + " could read the results:"
                                + " give --users FILE, made with htpasswd -B, or --proxy-login if a proxy checks logins");
            }
        }
    }

    private final InetSocketAddress address;
    private final Hosts hosts;
    private final @Nullable Login login;
    private final Exploring exploring;
    private final Api api;
    private final HttpListener listener;

    /** Serves until it is closed. With an {@code explorer}, it also reads events again, and without a {@code storage} it answers from those alone. It tells {@code say} of a users' file that has gone wrong, and {@code complain} of failed requests. */
    public DashboardServer(
            Job job,
            Supplier<Job> current,
            @Nullable Storage storage,
            @Nullable Explorer explorer,
            Access access,
            Consumer<String> say,
            Consumer<Throwable> complain) {
        address = access.address();
        hosts = Hosts.of(address, access.hostNames());
        Path users = access.users();
        login = users == null ? null : new Login(users, say);
        exploring = Exploring.of(explorer, users != null || access.proxyLogin());
        listener = new HttpListener(address, access.anyPort(), "--host or --port");
        api = new Api(job, current, storage, exploring, complain);
        listener.start(this::reply);
    }

    /** An address that a browser on this machine can open. */
    public String url() {
        String host = address.getAddress().isAnyLocalAddress() ? "127.0.0.1" : address.getHostString();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + listener.port()
                + (exploring.token() == null ? "" : "/?token=" + exploring.token());
    }

    private HttpReply reply(HttpExchange exchange) throws IOException, InterruptedException {
        HEADERS.forEach(exchange.getResponseHeaders()::set);
        Optional<HttpReply> refusal = login == null ? Optional.empty() : login.refusal(exchange);
        if (refusal.isPresent()) {
            return refusal.get();
        }
        List<String> named = exchange.getRequestHeaders().getOrDefault("Host", List.of());
        if (named.size() != 1 || !hosts.allows(named.get(0))) {
            return HttpReply.error(
                    HttpURLConnection.HTTP_FORBIDDEN,
                    "this host name is not allowed; start toplog serve with --allow-host NAME");
        }
        if (!exchange.getRequestMethod().equals("GET")) {
            return HttpReply.error(HttpURLConnection.HTTP_BAD_METHOD, "the dashboard is read-only: use GET");
        }
        URI target = exchange.getRequestURI();
        String path = target.getRawPath();
        if (path.equals("/metrics")) {
            return api.metrics();
        }
        return path.startsWith(API)
                ? api.reply(path.substring(API.length()), requireNonNullElse(target.getRawQuery(), ""))
                : Page.file(path);
    }

    @Override
    public void close() {
        listener.close();
        api.close();
    }
}
