package io.toplog.formats.unpack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.config.settings.AvroSchemas;
import io.toplog.config.settings.ServerUrl;
import io.toplog.core.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a registry with Confluent's API for the schemas of ids. Only its own word that it has no such schema rejects a record.
 * After any other failure a stream waits, and a command that ends says why it cannot go on.
 */
final class SchemaRegistry {

    /** A schema, or why the id has none. */
    record Answer(@Nullable AvroShape shape, String lack, long askedAt) {}

    private static final Logger LOG = LoggerFactory.getLogger(SchemaRegistry.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int MOST_KEPT = 1_000;
    private static final int MOST_REFERENCES = 100;
    private static final int LONGEST_REPLY = 8 << 20;

    /** Its codes for a subject, a version and a schema that it does not have. */
    private static final Set<Integer> NOT_FOUND = Set.of(40401, 40402, 40403);

    private final AvroSchemas.Registry server;
    private final BooleanSupplier waits;
    private final ObjectMapper json = new ObjectMapper();
    private final Map<Integer, Answer> known = new HashMap<>();
    private int lastId;
    private @Nullable Answer last;

    SchemaRegistry(AvroSchemas.Registry server, BooleanSupplier waits) {
        this.server = server;
        this.waits = waits;
    }

    Answer schema(int id) {
        if (last != null && id == lastId && last.shape != null) {
            return last;
        }
        Answer answer = known.get(id);
        if (answer == null || (answer.shape == null && System.nanoTime() - answer.askedAt > MINUTE.toNanos())) {
            answer = await(id);
            if (known.size() == MOST_KEPT) {
                known.clear();
            }
            known.put(id, answer);
        }
        lastId = id;
        last = answer;
        return answer;
    }

    private Answer await(int id) {
        long began = System.nanoTime();
        for (long warned = began - MINUTE.toNanos(); ; ) {
            try {
                return ask(id);
            } catch (IOException e) {
                String failure = "cannot get schema %d from the registry at %s: %s"
                        .formatted(id, server.url().text(), e.getMessage());
                if (!waits.getAsBoolean() && System.nanoTime() - began > PATIENCE.toNanos()) {
                    throw StopException.of(failure + "; check format.schema_registry", e);
                }
                if (waits.getAsBoolean() && System.nanoTime() - warned >= MINUTE.toNanos()) {
                    LOG.warn("{}; the job waits for it", failure);
                    warned = System.nanoTime();
                }
            }
            try {
                Thread.sleep(PAUSE.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("stopped while waiting for the schema registry", e);
            }
        }
    }

    private Answer ask(int id) throws IOException {
        JsonNode reply = get("/schemas/ids/" + Integer.toUnsignedString(id));
        try {
            List<String> schemas = new ArrayList<>();
            collect(reply, schemas, new HashSet<>());
            return new Answer(AvroShape.parse(schemas), "", 0);
        } catch (IllegalArgumentException e) {
            return new Answer(
                    null,
                    "the registry has no Avro schema with its id, " + id + ": " + e.getMessage(),
                    System.nanoTime());
        }
    }

    /** Adds a schema after those that it refers to. */
    private void collect(JsonNode reply, List<String> schemas, Set<String> seen) throws IOException {
        String type = reply.path("schemaType").asText("AVRO");
        if (!reply.has("schema") || !type.equals("AVRO") || seen.size() > MOST_REFERENCES) {
            throw new IllegalArgumentException(
                    !reply.has("schema")
                            ? "it is not there"
                            : type.equals("AVRO") ? "it has too many references" : "it is " + type);
        }
        for (JsonNode reference : reply.path("references")) {
            String path = "/subjects/"
                    + URLEncoder.encode(reference.path("subject").asText(), UTF_8)
                            .replace("+", "%20") + "/versions/"
                    + reference.path("version").asInt();
            if (seen.add(path)) {
                collect(get(path), schemas, seen);
            }
        }
        schemas.add(reply.get("schema").asText());
    }

    /** Unlike the newer client, this one takes the host names that Docker Compose makes. */
    @SuppressWarnings("deprecation")
    private JsonNode get(String path) throws IOException {
        ServerUrl url = server.url();
        HttpURLConnection request =
                (HttpURLConnection) new URL(url.scheme(), url.host(), url.port(), url.prefix() + path).openConnection();
        request.setConnectTimeout((int) TIMEOUT.toMillis());
        request.setReadTimeout((int) TIMEOUT.toMillis());
        request.setInstanceFollowRedirects(false);
        request.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (server.login() != null) {
            request.setRequestProperty("Authorization", "Basic " + server.login());
        }
        int status = request.getResponseCode();
        try (InputStream body =
                status >= HttpURLConnection.HTTP_BAD_REQUEST ? request.getErrorStream() : request.getInputStream()) {
            JsonNode reply = body == null ? json.missingNode() : json.readTree(body.readNBytes(LONGEST_REPLY));
            if (status == HttpURLConnection.HTTP_OK
                    ? reply.has("schema")
                    : NOT_FOUND.contains(reply.path("error_code").asInt())) {
                return reply;
            }
        } catch (JsonProcessingException notARegistry) {
            // Told below, by its status.
        }
        throw new IOException(
                status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN
                        ? "it refuses the login (" + status + ")"
                        : "it answers with the status " + status + ", and no schema");
    }
}
