package io.toplog.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that bans has an event's address only if no stranger can have chosen it, or its file vouches for it. */
class BanGuardTest {

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            COMBINED       => {}                              => true
            VHOST          => {}                              => true
            RSYSLOG        => {}                              => true
            ALB            => {}                              => true
            CADDY          => {}                              => true
            UNKNOWN_PREFIX => {}                              => false
            ENVOY          => {type: envoy}                   => false
            ENVOY          => {fields: {ip: ip}}              => true
            TRAEFIK        => {}                              => false
            TRAEFIK        => {fields: {ip: ClientAddr}}      => true
            ECS            => {}                              => false
            ECS            => {fields: {ip: source.ip}}       => true
            FILEBEAT       => {}                              => false
            FILEBEAT       => {fields: {ip: peer}}            => false
            FILEBEAT       => {envelope: message}             => true
            VHOST          => {pattern: '$host:$server_port $remote_addr - $remote_user [$time_local] "$request" $status'} => true
            VHOST          => {pattern: '$http_host $remote_addr - $remote_user [$time_local] "$request" $status'}         => false
            """)
    void anAddressNeedsVouchingOnlyForABan(LogSample sample, String format, boolean vouched) {
        LogSample.Hit hit = LogSample.Hit.random(new Random(1));
        String status = hit.parts().get("status");
        String whole = hit.parts().get("ip") + "|" + status;
        for (String field : List.of("ip", "client")) {
            ParserProbe banning = probe(format, field, ", ban: 1h");

            assertThat(probe(format, field, "").show(sample.line(hit))).isEqualTo(whole);
            assertThat(banning.show(sample.line(hit))).isEqualTo(vouched ? whole : "~|" + status);
            assertThat(banning.batch.nextUnvouched(0)).isEqualTo(vouched ? -1 : 0);
            if (!vouched) {
                assertThat(banning.explanation()).contains("format: {fields: {ip: ip}}");
            }
        }
    }

    private static ParserProbe probe(String format, String field, String ban) {
        String file = """
                format: %s
                fields: {client: {ip: {field: ip}}}
                aggs: {top: {topk: {field: %s}}}
                alerts: {flood: {aggregation: top, when: {count: {gte: 9}}%s}}
                sink: {directory: /store}
                """.formatted(format, field, ban);
        return new ParserProbe(
                JobFile.parse(file, new Options(Map.of(), true, true, List.of())), true, List.of(field, "status"));
    }
}
