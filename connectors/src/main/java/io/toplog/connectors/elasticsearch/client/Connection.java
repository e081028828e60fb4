package io.toplog.connectors.elasticsearch.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.config.Job;
import io.toplog.config.settings.ElasticsearchSettings;
import io.toplog.config.settings.ServerUrl;
import io.toplog.core.StopException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.http.ContentTooLongException;
import org.apache.http.Header;
import org.apache.http.HttpHost;
import org.apache.http.StatusLine;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.message.BasicHeader;
import org.apache.http.ssl.SSLContexts;
import org.apache.http.util.EntityUtils;
import org.elasticsearch.client.Cancellable;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestClientBuilder;
import org.jspecify.annotations.Nullable;

/**
 * JSON over HTTP to one cluster, whose addresses take turns and stand in for each other. It sorts failures into those that waiting may mend, which are an {@link IOException},
 * and refusals, which are a {@link StopException}. Safe for several threads.
 */
public final class Connection implements AutoCloseable {

    /** The stored counts of a large list are one string, longer than Jackson allows by default. */
    public static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    static final ContentType LINES = ContentType.create("application/x-ndjson");

    private static final int CONNECT_MILLIS = 5_000;
    private static final int LONGEST_REASON = 600;

    private final Job job;
    private final List<ServerUrl> urls;
    private final RestClient client;

    /** The reply does not fit the client's buffer of 100 MB: ask for less. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge(Throwable cause) {
            super("its reply is larger than 100 MB", cause);
        }
    }

    Connection(Job job, List<ServerUrl> urls, Duration replyTimeout) {
        this.job = job;
        this.urls = urls;
        ElasticsearchSettings settings = settings(job);
        SSLContext trust = settings.caCertificates() == null ? null : trusting(settings.caCertificates());
        RestClientBuilder builder = RestClient.builder(urls.stream()
                        .map(url -> new HttpHost(url.host(), url.port(), url.scheme()))
                        .toArray(HttpHost[]::new))
                .setDefaultHeaders(credentials(settings))
                .setRequestConfigCallback(config -> config.setConnectTimeout(CONNECT_MILLIS)
                        .setSocketTimeout((int) replyTimeout.toMillis())
                        // A redirect would carry the credentials to a host that the user did not name.
                        .setRedirectsEnabled(false))
                .setHttpClientConfigCallback(http -> {
                    http.setDefaultIOReactorConfig(
                            IOReactorConfig.custom().setIoThreadCount(1).build());
                    return trust == null ? http : http.setSSLContext(trust);
                });
        String prefix = urls.get(0).prefix();
        client = (prefix.isEmpty() ? builder : builder.setPathPrefix(prefix)).build();
    }

    public static ElasticsearchSettings settings(Job job) {
        return (ElasticsearchSettings) Objects.requireNonNull(job.store(), "the job has no Elasticsearch sink");
    }

    private static Header[] credentials(ElasticsearchSettings settings) {
        if (settings.apiKey() != null) {
            return new Header[] {new BasicHeader("Authorization", "ApiKey " + settings.apiKey())};
        }
        if (settings.username() != null) {
            byte[] pair = (settings.username() + ":" + settings.password()).getBytes(UTF_8);
            return new Header[] {
                new BasicHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair))
            };
        }
        return new Header[0];
    }

    private static SSLContext trusting(String pem) {
        try {
            KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
            authorities.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                authorities.setCertificateEntry("authority" + authorities.size(), certificate);
            }
            return SSLContexts.custom().loadTrustMaterial(authorities, null).build();
        } catch (GeneralSecurityException | IOException e) {
            throw StopException.of("sink.elasticsearch.ca_file does not hold PEM certificates: " + e.getMessage());
        }
    }

    /** One attempt, which the server must grant. The path may have a query. */
    public JsonNode send(String method, String path, @Nullable JsonNode body) throws IOException, InterruptedException {
        return granted(method + " " + path.split("\\?", 2)[0], ask(method, path, body));
    }

    /** One attempt, whose refusal is the caller's to judge. */
    public ServerAnswer ask(String method, String path, @Nullable JsonNode body)
            throws IOException, InterruptedException {
        return ask(method, path, body == null ? null : JSON.writeValueAsBytes(body), ContentType.APPLICATION_JSON);
    }

    /** One attempt at a bulk of one action. A failure of the whole request counts as the item's. */
    public ServerAnswer askItem(String verb, ObjectNode action, @Nullable JsonNode document)
            throws IOException, InterruptedException {
        String lines = JSON.createObjectNode().set(verb, action) + "\n" + (document == null ? "" : document + "\n");
        ServerAnswer whole = ask("POST", "/_bulk", lines.getBytes(UTF_8), LINES);
        return whole.status() >= 300
                ? whole
                : lasting(ServerAnswer.ofItem(granted("POST /_bulk", whole).at("/items/0/" + verb)));
    }

    /** A body that is found too large is sent once more, packed: a proxy's limit is on the bytes that it passes on. */
    ServerAnswer ask(String method, String path, byte @Nullable [] body, ContentType type)
            throws IOException, InterruptedException {
        ServerAnswer plain = askAsItIs(method, path, body == null ? null : new ByteArrayEntity(body, type));
        if (plain.status() != 413 || body == null) {
            return plain;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packer = new GZIPOutputStream(bytes)) {
            packer.write(body);
        }
        ByteArrayEntity entity = new ByteArrayEntity(bytes.toByteArray(), type);
        entity.setContentEncoding("gzip");
        ServerAnswer packed = askAsItIs(method, path, entity);
        return packed.status() < 300 ? packed : plain;
    }

    ServerAnswer askAsItIs(String method, String path, @Nullable ByteArrayEntity body)
            throws IOException, InterruptedException {
        Request request = new Request(method, path);
        request.setEntity(body);
        Response response = exchange(request);
        StatusLine line = response.getStatusLine();
        ServerAnswer answer = lasting(new ServerAnswer(line.getStatusCode(), parse(response), line.getReasonPhrase()));
        if (answer.status() == 401) {
            throw stop("refused the credentials (" + answer.reason() + "); check username and password, or api_key");
        }
        return answer;
    }

    private static ServerAnswer lasting(ServerAnswer answer) throws IOException {
        if (answer.isPassing()) {
            throw new IOException(answer.reason());
        }
        return answer;
    }

    /** The answer's content, unless it is a refusal of {@code request}. */
    public JsonNode granted(String request, ServerAnswer answer) {
        if (answer.status() < 300 && answer.json().isObject()) {
            return answer.json();
        }
        throw stop(
                answer.status() == 200
                        ? "does not answer in JSON; check sink.elasticsearch.url"
                        : "refused " + request + ": " + answer.reason());
    }

    /** The blocking call of the client wraps an interrupt and leaves the request running. */
    private Response exchange(Request request) throws IOException, InterruptedException {
        CompletableFuture<Response> reply = new CompletableFuture<>();
        Cancellable running = client.performRequestAsync(request, new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
                reply.complete(response);
            }

            @Override
            public void onFailure(Exception failure) {
                if (failure instanceof ResponseException refusal) {
                    reply.complete(refusal.getResponse());
                } else {
                    reply.completeExceptionally(failure);
                }
            }
        });
        try {
            return reply.get();
        } catch (InterruptedException e) {
            running.cancel();
            throw e;
        } catch (ExecutionException e) {
            throw sorted(Objects.requireNonNull(e.getCause()));
        }
    }

    private IOException sorted(Throwable failure) {
        if (failure instanceof ContentTooLongException) {
            return new TooLarge(failure);
        }
        if (failure instanceof SSLPeerUnverifiedException) {
            throw stop("has a certificate for another host: " + failure.getMessage());
        }
        if (ExceptionUtils.findThrowable(failure, CertificateException.class).isPresent()) {
            throw stop("has a certificate that is not trusted; give its authority as sink.elasticsearch.ca_file ("
                    + failure.getMessage() + ")");
        }
        return new IOException(Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName()));
    }

    private static JsonNode parse(Response response) throws IOException {
        try {
            return response.getEntity() == null
                    ? MissingNode.getInstance()
                    : JSON.readTree(EntityUtils.toByteArray(response.getEntity()));
        } catch (JsonProcessingException e) {
            // A proxy's error page, for one: the status says enough.
            return MissingNode.getInstance();
        }
    }

    /** A failure whose message is {@link #describe}. It has no cause, whose message could hold a secret. */
    public StopException stop(String predicate) {
        return StopException.of(describe(predicate));
    }

    /** One line about this cluster, fit for a log or a terminal although servers quote keys in their reasons. */
    String describe(String predicate) {
        String line = job.secrets()
                .redact("Elasticsearch at " + urls.stream().map(ServerUrl::text).collect(Collectors.joining(", ")) + " "
                        + predicate)
                .replaceAll("[\\p{Cc}\\p{Cf}]+", " ");
        return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line;
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
