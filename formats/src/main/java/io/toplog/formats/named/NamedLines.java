package io.toplog.formats.named;

import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.pattern.LinePattern;
import java.util.List;

/** The text formats that are known by name. No line can have the head of two of them. */
public final class NamedLines {

    /** AWS adds fields at the end from time to time, here and for S3. */
    private static final LinePattern ALB = LinePattern.named(
                    "alb",
                    "$type ${time:iso_time} $elb ${client:endpoint} ${target:peer} ${request_processing_time:number}"
                            + " ${target_processing_time:number} ${response_processing_time:number} ${status:number}"
                            + " ${target_status_code:number} ${received_bytes:number} ${bytes:number} ${request:quoted}"
                            + " ${user_agent:quoted}"
                            + " $ssl_cipher $ssl_protocol $target_group_arn $trace_id $domain_name $chosen_cert_arn"
                            + " $matched_rule_priority $request_creation_time $actions_executed $redirect_url"
                            + " $error_reason $target_list $target_status_code_list $classification"
                            + " $classification_reason $conn_trace_id",
                    """
                    @time         time
                    ip            without_port client
                    request_time  sum request_processing_time target_processing_time response_processing_time
                    """,
                    "client",
                    "user_agent")
            .withHostInUrl();

    private static final LinePattern HAPROXY = LinePattern.named(
                    "haproxy",
                    "${client_ip:client}:${client_port:number} [${request_date:local_time}] $frontend_name"
                            + " $backend_name/$server_name ${time_request:number}/${time_queue:number}/${time_connect:number}"
                            + "/${time_response:number}/${time_active:number} ${status_code:number} ${bytes_read:number}"
                            + " $request_cookie $response_cookie $termination_state ${actconn:number}/${feconn:number}"
                            + "/${beconn:number}/${srv_conn:number}/${retries:number} ${srv_queue:number}/${backend_queue:number}"
                            + " $captures\"$request\"",
                    """
            @time         request_date
            ip            client_ip
            status        status_code
            bytes         bytes_read
            request_time  millis time_active
            """,
                    "status_code",
                    "request")
            .with(Escapes.HASH);

    private static final LinePattern HAPROXY_TCP = LinePattern.named(
            "haproxy",
            "${client_ip:client}:${client_port:number} [${request_date:local_time}] $frontend_name"
                    + " $backend_name/$server_name ${time_queue:number}/${time_connect:number}/${time_total:number}"
                    + " ${bytes_read:number} $termination_state ${actconn:number}/${feconn:number}"
                    + "/${beconn:number}/${srv_conn:number}/${retries:number} ${srv_queue:number}/${backend_queue:number}",
            """
@time         request_date
ip            client_ip
bytes         bytes_read
""",
            "bytes_read",
            "backend_queue");

    private static final LinePattern ELB = LinePattern.named(
                    "elb",
                    "${time:iso_time} $elb ${client:endpoint} ${backend:peer} ${request_processing_time:number}"
                            + " ${backend_processing_time:number} ${response_processing_time:number} ${status:number}"
                            + " ${backend_status_code:number} ${received_bytes:number} ${bytes:number} ${request:quoted}"
                            + " ${user_agent:quoted} $ssl_cipher $ssl_protocol",
                    """
@time         time
ip            without_port client
request_time  sum request_processing_time backend_processing_time response_processing_time
""",
                    "request_processing_time",
                    "request")
            .withHostInUrl();

    private static final LinePattern ISTIO = LinePattern.named(
            "istio",
            "[${start_time:iso_time}] \"$request\" ${response_code:number} $response_flags $response_code_details"
                    + " $connection_termination_details ${upstream_transport_failure_reason:quoted} ${bytes_received:whole}"
                    + " ${bytes_sent:number} ${duration:number} ${upstream_service_time:number} \"$x_forwarded_for\""
                    + " \"$user_agent\" \"$request_id\" \"$authority\" \"$upstream_host\" $upstream_cluster"
                    + " $upstream_local_address $downstream_local_address ${downstream_remote_address:peer}"
                    + " $requested_server_name $route_name",
            """
@time          start_time
ip             claimed downstream_remote_address
forwarded_for  x_forwarded_for
status         response_code
bytes          bytes_sent
host           without_port authority
request_time   millis duration
""",
            "upstream_service_time",
            "downstream_remote_address");

    /** The default fields, which CloudWatch has without their header. */
    private static final LinePattern VPC_FLOW = LinePattern.named(
            "vpc_flow",
            "2 $account_id $interface_id ${srcaddr:address} ${dstaddr:address} ${srcport:number} ${dstport:number}"
                    + " ${protocol:number} ${packets:number} ${bytes:number} ${start:whole} ${end:whole} $action $log_status",
            """
@time  start
ip     srcaddr
""",
            "end",
            "log_status");

    private static final LinePattern ENVOY = LinePattern.named(
            "envoy",
            "[${start_time:iso_time}] \"$request\" ${response_code:number} $response_flags ${bytes_received:number}"
                    + " ${bytes_sent:number} ${duration:number} ${upstream_service_time:number} \"$x_forwarded_for\""
                    + " \"$user_agent\" \"$request_id\" \"$authority\" \"$upstream_host\"",
            """
            @time          start_time
            ip             last x_forwarded_for
            forwarded_for  x_forwarded_for
            status         response_code
            bytes          bytes_sent
            host           without_port authority
            request_time   millis duration
            """,
            "duration",
            "upstream_host");

    private static final LinePattern SQUID = LinePattern.named(
            "squid",
            "${time:epoch} ${elapsed:number} ${client:client} $result_code/${status:status} ${bytes:whole}"
                    + " ${method:method} $url $user $hierarchy_code/$peer $content_type",
            """
            @time         time
            ip            client
            path          path url
            host          url_host url
            request_time  millis elapsed
            """,
            "status",
            "content_type");

    private static final LinePattern S3 = LinePattern.named(
            "s3",
            "$bucket_owner $bucket [${time:local_time}] ${remote_ip:address} $requester $request_id $operation $key"
                    + " ${request:quoted}"
                    + " ${status:number} $error_code ${bytes_sent:number} ${object_size:number} ${total_time:number}"
                    + " ${turn_around_time:number} ${referer:quoted} ${user_agent:quoted}"
                    + " $version_id $host_id $signature_version"
                    + " $cipher_suite $authentication_type $host_header $tls_version $access_point_arn $acl_required",
            """
            @time         time
            ip            remote_ip
            user          requester
            bytes         bytes_sent
            host          host_header
            request_time  millis total_time
            """,
            "remote_ip",
            "version_id");

    /** An access log line with more behind it, so it is tried only for the sake of that. */
    public static final LinePattern INGRESS_NGINX = LinePattern.parse(
                    "$remote_addr - $remote_user [$time_local] \"$request\" $status $body_bytes_sent \"$http_referer\""
                            + " \"$http_user_agent\" $request_length $request_time [$proxy_upstream_name]"
                            + " [$proxy_alternative_upstream_name] $upstream_addr $upstream_response_length"
                            + " $upstream_response_time $upstream_status $req_id")
            .as("ingress_nginx", "proxy_upstream_name");

    private static final List<LinePattern> ALL =
            List.of(ALB, HAPROXY, ENVOY, SQUID, S3, ISTIO, ELB, HAPROXY_TCP, VPC_FLOW);

    private NamedLines() {}

    /** The patterns to try for this type: all of them for {@code auto}. */
    public static List<LinePattern> of(FormatSettings.Type type) {
        return ALL.stream()
                .filter(pattern ->
                        type == FormatSettings.Type.AUTO || type.name().equalsIgnoreCase(pattern.title()))
                .toList();
    }
}
