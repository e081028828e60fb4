package io.toplog.integration.investigation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.log.FileLog;
import io.toplog.dashboard.api.Api;
import io.toplog.dashboard.api.Exploring;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.explore.EventLog;
import io.toplog.history.explore.Explorer;
import io.toplog.history.store.Storage;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server whose reading of the second of two files does not end until the test says so. */
class LongReadingIT {

    private static final String TIME = "from=2026-01-15T10:00:00Z&to=2026-01-15T10:01:00Z";

    @Test
    @Timeout(300)
    void itShowsWhatItHasSoFarAndTheStoreAnswersMeanwhile(@TempDir Path folder)
            throws IOException, InterruptedException {
        String line = "{\"@timestamp\":\"2026-01-15T10:00:30Z\",\"ip\":\"192.0.2.1\",\"path\":\"/\"}";
        Path quick = Files.write(folder.resolve("quick"), Collections.nCopies(30, line));
        Path slow = Files.write(folder.resolve("slow"), Collections.nCopies(70, line.replace(":30Z", ":40Z")));
        Path file = Commands.job(folder, Names.unique("long"), "aggs: {paths: {topk: {field: path}}}");
        Toplog.inThisJvm("run", quick, slow, "--config", file, "--write").succeeded();
        Job job = JobFile.of(file, AdHoc.NONE, Options.forKafka(Map.of()));
        FileLog log = new FileLog(job, FileRange.whole(List.of(quick.toString(), slow.toString())), false);
        CountDownLatch goOn = new CountDownLatch(1);
        EventLog held = (EventLog) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {EventLog.class}, (self, method, arguments) -> {
                    if (method.getName().equals("read")
                            && arguments[0].toString().contains(slow.toString())) {
                        goOn.await();
                    }
                    return method.invoke(log, arguments);
                });
        try (Storage storage = ElasticsearchStorage.forReading(job);
                Explorer explorer = new Explorer(job, held, () -> UnwantedValues.NONE, Explorer.Use.SERVING);
                Api api = new Api(job, () -> job, storage, Exploring.of(explorer, true), failure -> {})) {
            JsonNode part;
            do {
                part = json(api.reply("top", TIME + "&field=ip&within=1s"), 202);
            } while (part.at("/lists/0/total").asInt() == 0);
            assertThat(part.get("partial").asBoolean()).isTrue();
            assertThat(part.at("/lists/0/buckets/0/doc_count").asInt()).isEqualTo(30);
            assertThat(part.at("/lists/0/buckets/0/certain").asBoolean()).isFalse();
            assertThat(part.at("/reading/done").asLong()).isEqualTo(Files.size(quick));
            assertThat(part.at("/reading/total").asLong()).isEqualTo(Files.size(quick) + Files.size(slow));

            json(api.reply("top", TIME + "&field=ip&size=3&within=1s"), 202);
            assertThat(json(api.reply("view", TIME + "&list=paths"), 200)
                            .get("total")
                            .asInt())
                    .isEqualTo(100);

            goOn.countDown();
            assertThat(json(api.reply("top", TIME + "&field=ip"), 200)
                            .get("total")
                            .asInt())
                    .isEqualTo(100);
        }
    }

    private static JsonNode json(HttpReply reply, int status) throws IOException {
        assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        return new ObjectMapper().readTree(reply.body());
    }
}
