package io.toplog.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.fixture.Programs;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.JsonClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingIT {
    @Test
    void theJobJarHoldsNothingThatAClusterBringsOrOnlyTestsNeed() throws IOException {
        try (JarFile jar = new JarFile(Toplog.JOB_JAR.toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo("io.toplog.job.Main");
            List<String> entries = jar.stream().map(JarEntry::getName).toList();
            assertThat(entries)
                    .contains("io/toplog/job/Main.class", "org/apache/kafka/clients/consumer/KafkaConsumer.class");
            assertThat(entries.stream().filter(name -> name.endsWith(".class")))
                    .noneMatch(name ->
                            name.matches("org/apache/flink/(api|client|core|runtime|shaded|table|streaming/api)/.*"))
                    .noneMatch(name -> name.matches("org/(slf4j|apache/logging|junit|assertj|duckdb|openjdk/jmh)/.*"))
                    .noneMatch(name -> name.matches("(com/clearspring|io/toplog/sandbox)/.*"));
        }
    }

    @Test
    @Slow
    void theArchiveRunsAnywhereInAnAsciiLocale(@TempDir Path folder) throws IOException {
        Programs.needThat(System.getProperty("quick") == null, "the archive, which -Dquick does not make");
        // The shell spells the names, because this JVM may itself be in an ASCII locale.
        Path script = Files.writeString(folder.resolve("try.sh"), """
                set -e
                mkdir -p 'un dépôt'
                tar -xzf "$CHECKOUT"/job/target/toplog-*.tar.gz -C 'un dépôt' --strip-components 1
                ln -sf 'un dépôt/bin/toplog' toplog
                printf '{"clé":"%s"}\\n' 東京 Zürich 東京 >journée.json
                ./toplog run journée.json --field clé --output json
                ls 'un dépôt/LICENSE' 'un dépôt'/config/examples/*.yaml >/dev/null
                test -s cache/toplog/startup/*.jsa
                status=0
                ./toplog demo || status=$?
                test $status = 2
                """);
        Toplog.Outcome outcome = Toplog.commandOf(Path.of("sh"), script)
                .directory(folder)
                .env("CHECKOUT", Toplog.CHECKOUT.toString())
                .env("XDG_CACHE_HOME", folder.resolve("cache").toString())
                .env("LC_ALL", "C")
                .run()
                .succeeded();
        List<JsonNode> results = outcome.json();
        assertThat(results).hasSize(1);
        assertThat(results.get(0).findValuesAsText("key")).containsExactly("東京", "Zürich");
        assertThat(outcome.stderr()).contains("'demo' needs a checkout");
    }

    @Test
    @Slow
    void theReadmesFirstCommandWorksInTheUnpackedArchive(@TempDir Path folder) throws IOException {
        Programs.needThat(System.getProperty("quick") == null, "the archive, which -Dquick does not make");
        String command = Files.readAllLines(Toplog.CHECKOUT.resolve("README.md")).stream()
                .filter(line -> line.startsWith("$ "))
                .findFirst()
                .orElseThrow()
                .replaceAll("^\\$ | *#.*", "");
        assertThat(command).isEqualTo("./toplog serve access.log");
        Files.writeString(
                folder.resolve("access.log"),
                "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET /a HTTP/1.1\" 200 5\n".repeat(3));
        String script = "tar -xzf \"$CHECKOUT\"/job/target/toplog-*.tar.gz --strip-components 1 && exec " + command
                + " --port 0";
        try (Toplog.Running server = Toplog.commandOf(Path.of("sh"), "-c", script)
                .directory(folder)
                .env("CHECKOUT", Toplog.CHECKOUT.toString())
                .env("XDG_CACHE_HOME", folder.resolve("cache").toString())
                .start()) {
            String[] link = server.awaitFirstLine().split("/\\?", -1);
            JsonClient dashboard = new JsonClient(link[0]);
            assertThat(dashboard.send("GET", "/", "").body()).contains("main.js");
            assertThat(dashboard
                            .get("/api/view?list=top_ips&" + link[1])
                            .at("/buckets/0/doc_count")
                            .asInt())
                    .isEqualTo(3);
        }
    }
}
