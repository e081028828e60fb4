package io.toplog.benchmarks.input;

import static io.toplog.benchmarks.input.ServerLines.seconds;
import static io.toplog.benchmarks.input.ServerLines.time;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.toplog.sandbox.traffic.Request;
import java.util.List;
import java.util.function.Function;

/** The ways to write a request as a line, each with the job file's settings that read it. */
public enum Spelling {
    /** 271 bytes on average; the time and the address come first. */
    JSON("", Request::json),
    REORDERED("", Spelling::reordered),
    NESTED("", Spelling::nested),
    /** The address stands at the end of a key of some 200 bytes. */
    LONG_KEYS("", request -> request.json().replace("\"ip\":\"", "\"ip\":\"" + Spelling.LONG_PREFIX)),
    /** The address is in {@code xff}, behind two proxies. */
    PROXIED(
            "fields: {client: {ip: {field: ip, forwarded_for: xff, trusted_proxies: [10.0.0.0/8]}}}",
            request -> request.json()
                    .replace(
                            "\"ip\":\"" + request.ip(),
                            "\"ip\":\"10.0.0.7\",\"xff\":\"" + request.ip() + ", 10.1.2.3")),
    /** Each of the seven agents in 7,143 versions, of which a client keeps to one. */
    AGENTS(
            "",
            request -> request.json()
                    .replace(
                            request.userAgent(),
                            request.userAgent() + " r"
                                    + Math.floorMod(request.ip().hashCode(), 7_143))),
    ACCESS("", Request::accessLog),
    /** For requests of a {@link RecordedLog}. */
    RECORDED("", RecordedLog::line),
    FILEBEAT("format: {envelope: message}", Spelling::filebeat),
    ALB("format: {type: alb}", Spelling::alb),
    PATTERN(
            "format: {pattern: '$time_iso8601 $host \"$request\" $status $body_bytes_sent $request_time"
                    + " \"$http_user_agent\" $remote_addr'}",
            Spelling::custom),
    // These are recognised with no setting.
    VHOST("", ServerLines::vhost),
    SYSLOG("", ServerLines::syslog),
    INGRESS("", ServerLines::ingress),
    AUTO_ALB("", Spelling::alb),
    HAPROXY("", ServerLines::haproxy),
    ENVOY("", ServerLines::envoy),
    SQUID("", ServerLines::squid),
    S3("", ServerLines::s3),
    IIS("", ServerLines::iis),
    CLOUDFRONT("", ServerLines::cloudFront),
    CSV("", ServerLines::csv),
    LOGFMT("", ServerLines::logfmt),
    CADDY("", ServerLines::caddy),
    TRAEFIK("", ServerLines::traefik),
    CLOUDFLARE("", ServerLines::cloudflare),
    GOOGLE("", ServerLines::google),
    AUTO_FILEBEAT("", Spelling::filebeat),
    DOCKER("", ServerLines::docker),
    // These are binary, and only for topics.
    AVRO("", Request::json),
    OTLP("", Request::json),
    OTLP_LINES("", Request::accessLog);

    public static final String LONG_PREFIX =
            "tenants/example/regions/north-west/zones/b/clusters/storefront/pools/general/"
                    + "services/checkout/versions/2025-01-01/listeners/https/rules/default/targets/primary/sessions/anonymous/clients/";

    private final String settings;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final Function<Request, String> line;

    Spelling(String settings, Function<Request, String> line) {
        this.settings = settings;
        this.line = line;
    }

    public String settings() {
        return this == AVRO ? BinaryValues.avroSettings() : settings;
    }

    /** How many requests share a line or a Kafka value. */
    int perValue() {
        return this == OTLP || this == OTLP_LINES ? 200 : 1;
    }

    byte[] value(List<Request> requests) {
        return switch (this) {
            case AVRO -> BinaryValues.avro(requests.get(0));
            case OTLP, OTLP_LINES -> BinaryValues.otlp(requests, this == OTLP_LINES);
            default -> line(requests.get(0)).getBytes(US_ASCII);
        };
    }

    /** What a file starts with. */
    String header() {
        return switch (this) {
            case IIS -> ServerLines.IIS_HEADER;
            case CLOUDFRONT -> ServerLines.CLOUDFRONT_HEADER;
            case CSV -> ServerLines.CSV_HEADER;
            default -> "";
        };
    }

    public String line(Request request) {
        return line.apply(request);
    }

    private static String reordered(Request request) {
        return "{\"user_agent\":\"" + request.userAgent() + "\",\"path\":\"" + request.path() + "\",\"request_time\":"
                + seconds(request) + ",\"status\":" + request.status() + ",\"host\":\"" + request.host()
                + "\",\"bytes\":" + request.bytes() + ",\"method\":\"" + request.method() + "\",\"ip\":\""
                + request.ip()
                + "\",\"@timestamp\":\"" + time(request) + "\"}";
    }

    private static String nested(Request request) {
        return "{\"http\":{\"request\":{\"method\":\"" + request.method() + "\"},\"response\":{\"status_code\":"
                + request.status() + ",\"body\":{\"bytes\":" + request.bytes() + "}}},\"url\":{\"domain\":\""
                + request.host() + "\",\"path\":\"" + request.path() + "\"},\"client\":{\"port\":50412,\"ip\":\""
                + request.ip() + "\"},\"user_agent\":{\"original\":\"" + request.userAgent() + "\"},\"@timestamp\":\""
                + time(request) + "\"}";
    }

    private static String filebeat(Request request) {
        return "{\"@timestamp\":\"" + time(request)
                + "\",\"@metadata\":{\"beat\":\"filebeat\",\"type\":\"_doc\",\"version\":\"8.19.0\"},"
                + "\"log\":{\"offset\":" + request.time() % 1_000_000_000
                + ",\"file\":{\"path\":\"/var/log/nginx/access.log\"}},\"message\":\""
                + request.accessLog().replace("\"", "\\\"")
                + "\",\"input\":{\"type\":\"filestream\"},\"ecs\":{\"version\":\"8.0.0\"},\"host\":{\"name\":\"web-1\"},"
                + "\"agent\":{\"name\":\"web-1\",\"type\":\"filebeat\",\"version\":\"8.19.0\"}}";
    }

    private static String alb(Request request) {
        String time = time(request);
        return "https " + time + " app/shop/0123456789abcdef " + request.ip() + ":50412 10.0.0.7:80 0.000 "
                + seconds(request) + " 0.000 " + request.status() + " " + request.status() + " 412 " + request.bytes()
                + " \"" + request.method() + " https://" + request.host() + ":443" + request.path() + " HTTP/1.1\" \""
                + request.userAgent() + "\" ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2"
                + " arn:aws:elasticloadbalancing:eu-west-1:000000000000:targetgroup/shop/0123456789abcdef"
                + " \"Root=1-67748580-" + Long.toHexString(request.time() * 0x9E3779B97F4A7C15L) + "\" \""
                + request.host() + "\" \"-\" 0 " + time + " \"forward\" \"-\" \"-\" \"10.0.0.7:80\" \""
                + request.status() + "\" \"-\" \"-\"";
    }

    private static String custom(Request request) {
        return time(request) + " " + request.host() + " \"" + request.method() + " " + request.path() + " HTTP/1.1\" "
                + request.status() + " " + request.bytes() + " " + seconds(request) + " \"" + request.userAgent()
                + "\" " + request.ip();
    }
}
