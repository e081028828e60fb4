package io.toplog.dashboard.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.toplog.core.StopException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Speaks HTTP on one address. It is the JDK's own server, which adds no library to a jar that has to live on Flink's class path. */
public final class HttpListener implements AutoCloseable {
    /** The JDK reads these once, from system properties. A connection has one thread at most. */
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.httpserver.maxConnections", "512",
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "120",
            "sun.net.httpserver.nodelay", "true");

    /** Makes the reply to a request, and may set further headers. */
    @FunctionalInterface
    public interface Responder {
        HttpReply reply(HttpExchange exchange) throws IOException, InterruptedException;
    }

    /** No request waits for a thread, so the page still loads while others wait for an Elasticsearch that hangs. */
    private final ExecutorService pool = Executors.newCachedThreadPool();

    private final HttpServer http;

    /** Takes the address, or stops and names the {@code options} that choose another. */
    public HttpListener(InetSocketAddress address, String options) {
        this(address, false, options);
    }

    /** With {@code anyPort}, a free port stands in for one that is taken. */
    public HttpListener(InetSocketAddress address, boolean anyPort, String options) {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        try {
            http = bound(address, anyPort);
        } catch (IOException e) {
            throw StopException.of("cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                    + e.getMessage() + "; choose another with " + options);
        }
    }

    private static HttpServer bound(InetSocketAddress address, boolean anyPort) throws IOException {
        try {
            return HttpServer.create(address, 0);
        } catch (BindException taken) {
            if (!anyPort) {
                throw taken;
            }
            return HttpServer.create(new InetSocketAddress(address.getAddress(), 0), 0);
        }
    }

    public void start(Responder responder) {
        http.setExecutor(pool);
        http.createContext("/", exchange -> {
            try (exchange) {
                responder.reply(exchange).send(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        http.start();
    }

    public int port() {
        return http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
        pool.shutdownNow();
    }
}
