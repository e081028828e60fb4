package io.toplog.formats;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Every format that is recognised, as a template of its makers' layout. A name in angle brackets is a part of a
 * {@link Hit}, and {@code has} are the shared fields that the format gives beside the time.
 */
enum LogSample {
    COMBINED(Layout.ACCESS, Layout.OF_ACCESS),
    COMMON("<ip> - bob [<local>] \"<request>\" <status> <bytes>", "ip method url path status bytes"),
    VHOST("<host>:443 " + Layout.ACCESS, Layout.OF_ACCESS + " host"),
    INDENTED(" " + Layout.ACCESS, Layout.OF_ACCESS),
    BSD_SYSLOG("<190>Jan  5 09:59:00 10.0.0.5 nginx[7]: " + Layout.ACCESS, Layout.OF_ACCESS),
    RSYSLOG("2026-01-05T11:00:00.123456+01:00 web1 nginx: " + Layout.ACCESS, Layout.OF_ACCESS),
    RFC_5424("<190>1 2026-01-05T10:00:00Z web1 nginx 7 - [meta a=\"\\]\"] " + Layout.ACCESS, Layout.OF_ACCESS),
    CRI("2026-01-05T10:00:00.123456789Z stdout F " + Layout.ACCESS, Layout.OF_ACCESS),
    COMPOSE("web-1    | " + Layout.ACCESS, Layout.OF_ACCESS),
    KUBECTL("[pod/web-6f9c/nginx] " + Layout.ACCESS, Layout.OF_ACCESS),
    UNKNOWN_PREFIX("[2026-01-05 10:00:00] - INFO - " + Layout.ACCESS, Layout.OF_ACCESS),
    INGRESS_NGINX(
            Layout.ACCESS
                    + " 456 <seconds> [shop-web-80] [] 10.1.0.7:80, 10.1.0.8:80 0, 5 1.000, 0.031 502, 200 c0ffee",
            Layout.OF_ACCESS + " request_time"),
    ALB(
            "https <iso> app/shop/1 <ip>:2817 10.0.0.1:80 0.000 <seconds> 0.000 <status> <status> 412 <bytes>"
                    + " \"<method> https://<host>:443<url> HTTP/1.1\" \"<agent>\" AES TLSv1.2 arn:aws:x \"Root=1\"",
            "ip method path status bytes user_agent host request_time"),
    HAPROXY(
            "2026-01-15T10:00:00.5+00:00 lb1 haproxy[7]: <ip>:33317 [<haproxy>] in~ web/srv1 1/0/2/3/<millis> <status>"
                    + " <bytes> - - ---- 1/1/1/1/0 0/0 {<host>|a b} \"<request>\"",
            "ip method url path status bytes request_time"),
    ENVOY(
            "[<iso>] \"<request>\" <status> - 154 <bytes> <millis> - \"203.0.113.9, <ip>\" \"<agent>\" \"cc21\" \"<host>\""
                    + " \"tcp://10.0.2.1:80\"",
            Layout.OF_ALL),
    HAPROXY_TCP(
            "2026-01-15T10:00:00.5+00:00 lb1 haproxy[7]: <ip>:33317 [<haproxy>] in db/srv1 0/2/<millis> <bytes> -- 1/1/1/1/0 0/0",
            "ip bytes"),
    ELB(
            "<iso> shop <ip>:2817 10.0.0.1:80 0.000 <seconds> 0.000 <status> <status> 0 <bytes> \"<method> https://<host>:443<url> HTTP/1.1\" \"<agent>\" AES TLSv1.2",
            "ip method path status bytes user_agent host request_time"),
    ISTIO(
            "[<iso>] \"<request>\" <status> - via_upstream - \"-\" 0 <bytes> <millis> 4 \"-\" \"<agent>\" \"84961386\" \"<host>:8000\" \"10.44.1.27:80\" outbound|8000||shop 10.44.1.23:37652 10.0.45.184:8000 <endpoint> - default",
            Layout.OF_ALL),
    VPC_FLOW(
            "2 123456789010 eni-1235b8ca <ip> 172.31.16.21 20641 22 6 20 <bytes> <second> 1768571210 ACCEPT OK",
            "ip bytes"),
    VPC_HEADER(
            "version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status\n",
            "2 123456789010 eni-1235b8ca <ip> 172.31.16.21 20641 22 6 20 <bytes> <second> 1768571210 ACCEPT OK",
            "ip bytes"),
    ZEEK(
            "#separator \\x09\n#set_separator\t,\n#empty_field\t(empty)\n#unset_field\t-\n#path\thttp\n#fields\tts\tuid\tid.orig_h\tid.orig_p\tmethod\thost\turi\tuser_agent\tresponse_body_len\tstatus_code\n#types\ttime\tstring\taddr\tport\tstring\tstring\tstring\tstring\tcount\tcount\n",
            "<epoch>\tCab1\t<ip>\t4711\t<method>\t<host>\t<url>\t<agent>\t<bytes>\t<status>",
            Layout.OF_ACCESS + " host"),
    LOGSTASH("2026-01-05T10:00:11.000Z {name=web1} " + Layout.ACCESS, Layout.OF_ACCESS),
    SQUID(
            "<epoch> <padded> <ip> TCP_MISS/<status> <bytes> <method> http://<host><url> - HIER_DIRECT/10.0.0.1 text/html",
            "ip method path status bytes host request_time"),
    S3(
            "79a59df900b9 shop [<local>] <ip> - 3E57427F REST.GET.OBJECT a.png \"<request>\" <status> - <bytes> 9 <millis> 1"
                    + " \"-\" \"<agent>\" - s9lz= SigV4 AES AuthHeader <host> TLSv1.2 - -",
            Layout.OF_ALL),
    IIS(
            "#Software: Microsoft Internet Information Services 10.0\n#Version: 1.0\n#Date: 2026-01-15 00:00:00\n"
                    + "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent)"
                    + " cs-host sc-status sc-substatus sc-bytes time-taken\n",
            "<date> <clock> 10.0.0.1 <method> <path> <query> 443 - <ip> <plus> <host> <status> 0 <bytes> <millis>",
            Layout.OF_ALL),
    CLOUDFRONT(
            "#Version: 1.0\n#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status"
                    + " cs(Referer) cs(User-Agent) cs-uri-query x-host-header time-taken\n",
            "<date>\t<clock>\tLAX1\t<bytes>\t<ip>\t<method>\td1.cloudfront.net\t<path>\t<status>\t-\t<percent>\t<query>"
                    + "\t<host>\t<seconds>",
            Layout.OF_ALL),
    CADDY(Layout.CADDY, Layout.OF_ALL),
    TRAEFIK(
            "{'ClientAddr':'<endpoint>','ClientHost':'<ip>','DownstreamContentSize':<bytes>,'DownstreamStatus':<status>,"
                    + "'Duration':<nanos>,'RequestHost':'<host>','RequestMethod':'<method>','RequestPath':'<url>',"
                    + "'StartUTC':'<iso>','request_User-Agent':'<agent>','time':'2026-01-05T10:00:00Z'}",
            Layout.OF_ALL),
    CLOUDFLARE(
            "{'ClientIP':'<ip>','ClientRequestHost':'<host>','ClientRequestMethod':'<method>','ClientRequestURI':'<url>',"
                    + "'ClientRequestUserAgent':'<agent>','EdgeResponseBytes':<bytes>,'EdgeResponseStatus':<status>,"
                    + "'EdgeStartTimestamp':'<iso>','EdgeTimeToFirstByteMs':<millis>}",
            Layout.OF_ALL),
    GOOGLE(
            "{'httpRequest':{'latency':'<seconds>s','remoteIp':'<ip>','requestMethod':'<method>','requestUrl':"
                    + "'https://<host><url>','responseSize':'<bytes>','status':<status>,'userAgent':'<agent>'},"
                    + "'resource':{'type':'http_load_balancer'},'timestamp':'<iso>'}",
            "ip method path status bytes user_agent host request_time"),
    ECS(
            "{'@timestamp':'<iso>','host':{'name':'web1'},'url':{'domain':'<host>','original':'<url>'},'source':{'ip':'<ip>'},"
                    + "'http':{'request':{'method':'<method>'},'response':{'status_code':<status>,'body':{'bytes':<bytes>}}},"
                    + "'user_agent':{'original':'<agent>'},'event.duration':<nanos>}",
            Layout.OF_ALL),
    NGINX_JSON(
            "{'time_local':'<local>','remote_addr':'<ip>','request':'<request>','status':'<status>','body_bytes_sent':'<bytes>','http_user_agent':'<agent>','http_host':'<host>','request_time':'<seconds>'}",
            Layout.OF_ALL),
    FLUENT_BIT_NGINX(
            "{'date':<epoch>,'remote':'<ip>','user':'-','method':'<method>','path':'<url>','code':'<status>','size':'<bytes>','agent':'<agent>'}",
            "ip method url status bytes user_agent"),
    ENVOY_JSON(
            "{'start_time':'<iso>','method':'<method>','path':'<url>','response_code':<status>,'response_flags':'-','bytes_sent':<bytes>,'duration':<millis>,'user_agent':'<agent>','authority':'<host>:8080','downstream_remote_address':'<endpoint>'}",
            "ip method url status bytes user_agent host request_time"),
    CLOUDFRONT_JSON(
            "{'date':'<date>','time':'<clock>','x-edge-location':'LAX1','sc-bytes':'<bytes>','c-ip':'<ip>','cs-method':'<method>','cs-uri-stem':'<path>','sc-status':'<status>','cs(User-Agent)':'<percent>','cs-uri-query':'<query>','x-host-header':'<host>','time-taken':'<seconds>'}",
            Layout.OF_ALL),
    AZURE(
            "{'timeStamp':'<iso>','resourceId':'/SUBSCRIPTIONS/1','listenerName':'web','properties':{'clientIP':'<ip>','httpMethod':'<method>','originalRequestUriWithArgs':'<url>','requestUri':'<path>','userAgent':'<agent>','httpStatus':<status>,'sentBytes':<bytes>,'timeTaken':<seconds>,'originalHost':'<host>'}}",
            Layout.OF_ALL),
    ZEEK_JSON(
            "{'ts':<epoch>,'uid':'Cab1','id.orig_h':'<ip>','method':'<method>','host':'<host>','uri':'<url>','user_agent':'<agent>','response_body_len':<bytes>,'status_code':<status>}",
            Layout.OF_ACCESS + " host"),
    VECTOR(
            "{'host':'node-17','message':" + Layout.quote("<host> " + Layout.ACCESS)
                    + ",'timestamp':'2026-01-05T10:00:00Z'}",
            Layout.OF_ACCESS + " host"),
    FILEBEAT(
            "{'@timestamp':'2026-01-05T10:00:00Z','log':{'offset':0},'message':" + Layout.quote(Layout.ACCESS)
                    + ",'host':{'name':'web1'}}",
            Layout.OF_ACCESS),
    FLUENT_BIT("{'date':1767607200.5,'log':" + Layout.quote(Layout.ACCESS) + ",'tag':'web'}", Layout.OF_ACCESS),
    DOCKER(
            "{'log':" + Layout.quote(Layout.CADDY.replace('\'', '"') + "\\n")
                    + ",'stream':'stderr','time':'2026-01-05T10:00:00Z'}",
            Layout.OF_ALL),
    CRI_JSON("2026-01-05T10:00:00.123456789Z stderr F " + Layout.CADDY, Layout.OF_ALL),
    CSV(
            "time,ip,method,path,user_agent,status,bytes\n",
            "<iso>,<ip>,<method>,<path>,\"<agent>\",<status>,<bytes>",
            "ip method path status bytes user_agent"),
    TSV(
            "Timestamp\tRemote_Addr\tRequest_URI\tStatus\tHTTP_User_Agent\n",
            "<iso>\t<ip>\t<url>\t<status>\t<agent>",
            "ip url path status user_agent"),
    LOGFMT(
            "ts=<iso> level=info ip=<ip> method=<method> path=\"<path>\" status=<status> user_agent=\"<agent>\" cached",
            "ip method path status user_agent");

    private static final class Layout {
        static final String ACCESS = "<ip> - - [<local>] \"<request>\" <status> <bytes> \"-\" \"<agent>\"";
        static final String OF_ACCESS = "ip method url path status bytes user_agent";
        static final String OF_ALL = OF_ACCESS + " host request_time";
        static final String CADDY =
                "{'level':'info','ts':<epoch>,'msg':'handled request','request':{'remote_ip':'<ip>','method':'<method>',"
                        + "'host':'<host>:8443','uri':'<url>','headers':{'User-Agent':['<agent>']}},'duration':<seconds>,"
                        + "'size':<bytes>,'status':<status>}";

        static String quote(String line) {
            return '"' + line.replace("\"", "\\\"") + '"';
        }
    }

    /** A request, as its shared fields and the other spellings that templates use. */
    record Hit(long millis, Map<String, String> parts) {

        static Hit random(Random random) {
            Instant time = Instant.ofEpochSecond(1_768_471_210L + random.nextInt(100_000));
            String path = "/shop/" + random.nextInt(100_000) + ".html";
            String method = List.of("GET", "POST", "DELETE").get(random.nextInt(3));
            String query = "q=" + random.nextInt(100);
            String agent = "Mozilla/5.0 (KHTML, like Gecko; +http://example.org) Build/" + random.nextInt(1000);
            int millis = random.nextInt(1 << random.nextInt(20));
            String seconds = BigDecimal.valueOf(millis, 3).toPlainString();
            Map<String, String> parts = new HashMap<>();
            parts.put(
                    "ip",
                    random.nextInt(4) == 0
                            ? "2001:db8::" + Integer.toHexString(1 + random.nextInt(65_535))
                            : "192.0.2." + random.nextInt(256));
            parts.put(
                    "endpoint", parts.get("ip").contains(":") ? "[" + parts.get("ip") + "]:4" : parts.get("ip") + ":4");
            parts.put("method", method);
            parts.put("path", path);
            parts.put("query", query);
            parts.put("url", path + "?" + query);
            parts.put("request", method + " " + path + "?" + query + " HTTP/1.1");
            parts.put("status", Integer.toString(200 + random.nextInt(305)));
            parts.put("bytes", Integer.toString(1000 + random.nextInt(1_000_000)));
            parts.put("agent", agent);
            parts.put("user_agent", agent);
            parts.put("plus", agent.replace(' ', '+'));
            parts.put("percent", agent.replace(" ", "%20"));
            parts.put("host", "shop" + random.nextInt(10) + ".example.com");
            parts.put("millis", Integer.toString(millis));
            parts.put("padded", "%6d".formatted(millis));
            parts.put("nanos", Long.toString(millis * 1_000_000L));
            parts.put("seconds", seconds);
            parts.put("request_time", seconds);
            parts.put("iso", time.toString());
            parts.put("second", Long.toString(time.getEpochSecond()));
            parts.put("epoch", time.getEpochSecond() + ".000");
            Map.of(
                            "local",
                            "dd/MMM/uuuu:HH:mm:ss xx",
                            "haproxy",
                            "dd/MMM/uuuu:HH:mm:ss.SSS",
                            "date",
                            "uuuu-MM-dd",
                            "clock",
                            "HH:mm:ss")
                    .forEach((name, layout) -> parts.put(
                            name,
                            DateTimeFormatter.ofPattern(layout, Locale.ENGLISH).format(time.atOffset(ZoneOffset.UTC))));
            return new Hit(time.toEpochMilli(), parts);
        }
    }

    private static final Pattern PART = Pattern.compile("<([a-z]+)>");

    final String header;
    private final String template;
    private final String has;

    LogSample(String template, String has) {
        this("", template, has);
    }

    LogSample(String header, String template, String has) {
        this.header = header;
        this.template = template.replace('\'', '"');
        this.has = has;
    }

    List<String> fields() {
        return List.of(has.split(" ", -1));
    }

    boolean isJson() {
        return template.endsWith("}");
    }

    String line(Hit hit) {
        return PART.matcher(template).replaceAll(part -> hit.parts().get(part.group(1)));
    }

    ParserProbe probe(boolean needsTime, List<String> fields) {
        return new ParserProbe(ParserProbe.AUTO, Map.of(), needsTime, fields);
    }
}
