package io.toplog.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher's decisions, in a skeleton checkout whose java prints its arguments and whose mvn counts its calls. */
class LauncherIT {
    @TempDir
    Path folder;

    private Path checkout;

    @BeforeEach
    void layOutCheckout() throws IOException {
        checkout = Files.createDirectory(folder.resolve("a checkout"));
        Files.copy(Toplog.CHECKOUT.resolve("toplog"), checkout.resolve("toplog"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createDirectories(checkout.resolve("operators/src/main"));
        Files.writeString(checkout.resolve("operators/src/main/Counter.java"), "");
        Files.writeString(checkout.resolve("pom.xml"), "");
        tool("java", """
                [ "$1" = -fullversion ] && echo "openjdk full version \\"${VERSION:-17.0.9+9}\\"" >&2 && exit
                printf '%s\\n' "$@"
                """);
        tool("mvn", """
                cd "$CHECKOUT"
                echo call >>calls
                echo build output
                mkdir -p job/target/lib
                touch job/target/toplog-job.jar
                sleep "${SECONDS_TO_BUILD:-0}"
                exit "${BUILD_STATUS:-0}"
                """);
    }

    @Test
    void buildsOnlyWhatIsMissingOrStale() throws IOException {
        Toplog.Outcome first = launcher("check").run().succeeded();
        assertThat(first.stderr()).contains("build output");
        assertThat(first.stdout()).doesNotContain("build output");
        assertThat(launcher("check").run().stderr()).isEmpty();
        assertThat(builds()).isEqualTo(1);

        Files.writeString(checkout.resolve("operators/src/main/Counter.java"), "edited");
        launcher("check").run().succeeded();
        assertThat(builds()).isEqualTo(2);

        Files.delete(checkout.resolve("operators/src/main/Counter.java"));
        launcher("check").run().succeeded();
        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void twoStartsShareOneBuild() throws IOException {
        try (Toplog.Running one = launcher("check").env("SECONDS_TO_BUILD", "1").start();
                Toplog.Running other =
                        launcher("check").env("SECONDS_TO_BUILD", "1").start()) {
            one.awaitExit().succeeded();
            other.awaitExit().succeeded();
        }
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedOrKilledBuildIsRepeated() throws IOException {
        Toplog.Outcome failed = launcher("check").env("BUILD_STATUS", "1").run();
        assertThat(failed.exit()).isEqualTo(1);
        assertThat(failed.stdout()).isEmpty();
        try (Toplog.Running killed =
                launcher("check").env("SECONDS_TO_BUILD", "60").start()) {
            killed.await("start building", () -> killed.stderr().contains("build output"));
        }
        launcher("check").run().succeeded();
        assertThat(builds()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_432-b06", "11.0.25+9", "24.0.2+12"})
    void namesAnUnsupportedJava(String version) {
        Toplog.Outcome outcome = launcher("check").env("VERSION", version).run();
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.stderr()).hasLineCount(1).contains("Java 17, 21 or 25", version);
    }

    @Test
    void namesAMissingJava() {
        Toplog.Outcome outcome =
                launcher("check").env("JAVA_HOME", checkout.toString()).run();
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.stderr()).hasLineCount(1).contains("cannot find", "JAVA_HOME");
    }

    @Test
    void passesArgumentsUntouchedAndYieldsToJavaOpts() {
        assertThat(javaArguments(launcher("check", "two words", "*", "").env("VERSION", "21+35")))
                .contains("-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC")
                .endsWith("io.toplog.job.Main", "check", "two words", "*", "");
        assertThat(javaArguments(launcher("run", "--config", "job.yaml")))
                .contains("-XX:+UseG1GC")
                .doesNotContain("-XX:+UseParallelGC");
        assertThat(javaArguments(launcher("check").env("JAVA_OPTS", "-Xmx1g -XX:+UseG1GC")))
                .contains("-Xmx1g", "-XX:+UseG1GC")
                .doesNotContain("-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC");
    }

    private static List<String> javaArguments(Toplog command) {
        return command.run().succeeded().stdout().lines().toList();
    }

    private Toplog launcher(Object... arguments) {
        return Toplog.commandOf(checkout.resolve("toplog"), arguments)
                .env("JAVA_HOME", folder.toString())
                .env("CHECKOUT", checkout.toString())
                .env("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("calls")).size();
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        Files.writeString(file, "#!/bin/sh\n" + script);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
