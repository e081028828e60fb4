package io.toplog.formats.named;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.field.SharedName;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.pattern.NginxPattern;
import java.util.List;
import java.util.stream.Stream;

/** The shared fields of formats whose records name their own: by a header, or key by key. Names are in lower case. */
public final class FlatNames {

    /** IIS and CloudFront. */
    public static final List<SharedName> W3C = SharedName.table("""
            @time          utc_time date time
            ip             c-ip
            user           cs-username
            method         cs-method
            url            cs-uri
            url            url cs-uri-stem cs-uri-query
            url            cs-uri-stem
            path           cs-uri-stem
            path           path cs-uri
            protocol       cs-version
            protocol       cs-protocol-version
            host           x-host-header
            host           without_port cs-host
            host           without_port cs(host)
            host           url_host cs-uri
            status         sc-status
            bytes          sc-bytes
            referer        cs(referer)
            user_agent     cs(user-agent)
            forwarded_for  x-forwarded-for
            forwarded_for  cs(x-forwarded-for)
            request_time   time_taken time-taken
            """);

    public static final List<SharedName> ZEEK = SharedName.table("""
@time          ts
ip             id.orig_h
user           username
url            uri
path           path uri
status         status_code
bytes          response_body_len
bytes          resp_bytes
referer        referrer
""");

    /** What follows from a request line. */
    static final String OF_REQUEST = """
method    request_method request
url       request_url request
path      request_path request
protocol  request_protocol request
""";

    /** Netfilter's names, and those of VPC flow logs. */
    private static final List<SharedName> OTHERS = SharedName.table(OF_REQUEST + """
ip  SRC
ip  srcaddr
""");

    private static final List<SharedName> TIMES = SharedName.table("""
            @time  timestamp
            @time  date_time date time
            @time  time
            @time  ts
            @time  datetime
            @time  time_iso8601
            @time  time_local
            @time  date
@time  beside start end
""");

    private FlatNames() {}

    /** For CSV and logfmt: nginx's names, and the usual ones for a time unless {@code time.field} names another. */
    public static List<SharedName> ofAnyWriter(WantedFields fields) {
        return Stream.of(
                        NginxPattern.SHARED,
                        OTHERS,
                        TimeSettings.DEFAULT_FIELD.equals(fields.timeName()) ? TIMES : List.<SharedName>of())
                .flatMap(List::stream)
                .toList();
    }
}
