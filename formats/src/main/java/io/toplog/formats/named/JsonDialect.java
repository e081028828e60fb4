package io.toplog.formats.named;

import io.toplog.formats.field.SharedName;
import java.util.List;

/**
 * The names in one product's JSON.
 *
 * @param markers a record must have one of these fields, where the product's other names could mean anything
 */
public record JsonDialect(String title, List<String> markers, List<SharedName> shared) {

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
                    """));

    /** Where Filebeat, Docker and Fluent Bit, journald and Google Cloud put the line that they carry. */
    public static final List<String> LINE_FIELDS = List.of("message", "log", "MESSAGE", "textPayload");

    /** Where they put their own time, which counts when the line has none. */
    public static final List<String> SHIPPER_TIMES = List.of("time", "date", "timestamp", "__REALTIME_TIMESTAMP");

    private static JsonDialect of(String title, String markers, String table) {
        return new JsonDialect(
                title, markers.isEmpty() ? List.of() : List.of(markers.split(" ", -1)), SharedName.table(table));
    }
}
