package io.toplog.formats.named;

import io.toplog.formats.field.SharedName;
import java.util.List;

/**
 * The names in one product's JSON.
 *
 * @param markers a record must have one of these fields, where the product's other names could mean anything
 * @param yields it gives a field only if no product before it does, as others' records may have its names too
 */
public record JsonDialect(String title, List<String> markers, List<SharedName> shared, boolean yields) {

    public static final List<JsonDialect> ALL = List.of(
            of("Caddy", "request.remote_ip request.remote_addr", """
                    @time          ts
                    ip             claimed request.client_ip
                    ip             request.remote_ip
                    ip             request.remote_addr
                    user           user_id
                    method         request.method
                    url            request.uri
                    path           path request.uri
                    protocol       request.proto
                    host           without_port request.host
                    bytes          size
                    referer        request.headers.Referer
                    user_agent     request.headers.User-Agent
                    forwarded_for  request.headers.X-Forwarded-For
                    request_time   duration duration
                    """),
            of("Traefik", "ClientHost ClientAddr DownstreamStatus", """
                    @time          StartUTC
                    @time          time
                    ip             last ClientHost
                    ip             ClientAddr
                    user           ClientUsername
                    method         RequestMethod
                    url            RequestPath
                    path           path RequestPath
                    protocol       RequestProtocol
                    host           RequestHost
                    status         DownstreamStatus
                    bytes          DownstreamContentSize
                    referer        request_Referer
                    user_agent     request_User-Agent
                    forwarded_for  request_X-Forwarded-For
                    request_time   nanos Duration
                    """),
            of("Cloudflare", "", """
                    @time          EdgeStartTimestamp
                    ip             ClientIP
                    method         ClientRequestMethod
                    url            ClientRequestURI
                    path           ClientRequestPath
                    path           path ClientRequestURI
                    protocol       ClientRequestProtocol
                    host           without_port ClientRequestHost
                    status         EdgeResponseStatus
                    bytes          EdgeResponseBytes
                    referer        ClientRequestReferer
                    user_agent     ClientRequestUserAgent
                    request_time   millis EdgeTimeToFirstByteMs
                    """),
            of("Google Cloud", "httpRequest.requestUrl httpRequest.remoteIp", """
                    @time          timestamp
                    ip             httpRequest.remoteIp
                    method         httpRequest.requestMethod
                    url            httpRequest.requestUrl
                    path           path httpRequest.requestUrl
                    protocol       httpRequest.protocol
                    host           url_host httpRequest.requestUrl
                    status         httpRequest.status
                    bytes          httpRequest.responseSize
                    referer        httpRequest.referer
                    user_agent     httpRequest.userAgent
                    request_time   duration httpRequest.latency
                    """),
            of("ECS", "", """
                    ip             claimed client.ip
                    ip             claimed source.ip
                    ip             last client.address
                    ip             last source.address
                    user           user.name
                    method         http.request.method
                    url            url.original
                    url            url.full
                    path           url.path
                    path           path url.original
                    path           path url.full
                    protocol       http_version http.version
                    host           url.domain
                    status         http.response.status_code
                    bytes          http.response.body.bytes
                    bytes          http.response.bytes
                    referer        http.request.referrer
                    user_agent     user_agent.original
                    request_time   nanos event.duration
                    """),
            yielding("OpenTelemetry", JsonDialect.OF_OTLP, """
ip             last http.client_ip
ip             network.peer.address
ip             net.sock.peer.addr
method         http.method
url            url url.path url.query
url            http.target
url            http.url
path           path http.target
path           path http.url
protocol       http_version network.protocol.version
protocol       http_version http.flavor
host           server.address
host           net.host.name
host           url_host url.full
status         http.status_code
bytes          http.response.body.size
bytes          http.response_content_length
referer        http.request.header.referer
user_agent     http.user_agent
forwarded_for  http.request.header.x-forwarded-for
"""),
            yielding(
                    "nginx",
                    "remote_addr time_local time_iso8601 request_uri body_bytes_sent",
                    """
@time          time_iso8601
@time          time_local
@time          msec
@time          timestamp
@time          time
ip             remote_addr
user           remote_user
method         request_method
url            request_uri
path           path request_uri
protocol       server_protocol
host           without_port http_host
host           server_name
bytes          body_bytes_sent
bytes          bytes_sent
referer        http_referer
referer        http_referrer
user_agent     http_user_agent
forwarded_for  http_x_forwarded_for
""" + FlatNames.OF_REQUEST + """
url            url uri args
path           uri
"""),
            yielding("Envoy", "downstream_remote_address response_flags", """
@time          start_time
ip             downstream_direct_remote_address
ip             claimed downstream_remote_address
ip             last x_forwarded_for
url            path
url            x-envoy-origin-path
path           path x-envoy-origin-path
host           without_port authority
host           without_port :authority
status         response_code
status         code
bytes          bytes_sent
user_agent     user-agent
forwarded_for  x_forwarded_for
forwarded_for  x-forwarded-for
request_time   millis duration
"""),
            yielding("Fluent Bit", "code", """
@time          beside time size
@time          beside date size
ip             beside remote size
ip             beside host size
url            beside path size
status         beside code size
bytes          size
user_agent     beside agent size
"""),
            yielding("CloudFront", "c-ip x-edge-location", """
@time          utc_time date time
@time          timestamp(ms)
@time          timestamp
ip             c-ip
method         cs-method
url            url cs-uri-stem cs-uri-query
path           cs-uri-stem
protocol       cs-protocol-version
host           x-host-header
status         sc-status
bytes          sc-bytes
referer        cs(Referer)
user_agent     percent_decoded cs(User-Agent)
forwarded_for  percent_decoded x-forwarded-for
request_time   duration time-taken
"""),
            yielding(
                    "Azure's Application Gateway v2",
                    "listenerName properties.originalRequestUriWithArgs properties.transactionId",
                    """
url            properties.originalRequestUriWithArgs
path           path properties.originalRequestUriWithArgs
request_time   duration properties.timeTaken
"""),
            yielding("Azure", "properties.clientIP resourceId", """
@time          timeStamp
@time          time
ip             properties.clientIP
method         properties.httpMethod
url            properties.requestUri
path           path properties.requestUri
protocol       properties.httpVersion
host           without_port properties.originalHost
host           without_port properties.host
status         properties.httpStatus
bytes          properties.sentBytes
user_agent     properties.userAgent
"""),
            yielding(
                    "Azure's Application Gateway v1",
                    "properties.sslEnabled",
                    "request_time millis properties.timeTaken"),
            yielding("Zeek", "id.orig_h", """
@time          ts
ip             id.orig_h
user           username
url            uri
path           path uri
status         status_code
bytes          response_body_len
bytes          resp_bytes
referer        referrer
"""));

    /** Every record that was decoded from OTLP has this field. Only there is {@link #BODY} a log line. */
    public static final String OF_OTLP = "severity_number";

    public static final String BODY = "body";

    /** The arrays in which Azure, CloudTrail, CloudWatch Logs and OTLP send many records at once. */
    public static final List<String> BATCH_FIELDS = List.of("records", "Records", "logEvents", "resourceLogs");

    /** Where Filebeat, Docker and Fluent Bit, journald and Google Cloud put the line that they carry. */
    public static final List<String> LINE_FIELDS = List.of("message", "log", "MESSAGE", "textPayload");

    /** Where they put their own time, which counts when the line has none. */
    public static final List<String> SHIPPER_TIMES = List.of("time", "date", "timestamp", "__REALTIME_TIMESTAMP");

    private static JsonDialect of(String title, String markers, String table) {
        return new JsonDialect(
                title, markers.isEmpty() ? List.of() : List.of(markers.split(" ", -1)), SharedName.table(table), false);
    }

    private static JsonDialect yielding(String title, String markers, String table) {
        return new JsonDialect(title, List.of(markers.split(" ", -1)), SharedName.table(table), true);
    }
}
