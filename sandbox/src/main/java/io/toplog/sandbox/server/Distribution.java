package io.toplog.sandbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.process.SandboxException;
import io.toplog.sandbox.process.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A server's files. They are fetched through the user's Maven, so that its mirrors and proxies apply, and kept in a
 * cache: {@code toplog} under {@code XDG_CACHE_HOME} or {@code ~/.cache}, and {@code /var/cache/toplog} for root, whose
 * home the unprivileged search server could not read.
 */
enum Distribution {
    KAFKA("kafka", jar("org.apache.kafka", "kafka_2.13", "kafka") + logging()),
    ELASTICSEARCH("elasticsearch", zip("elasticsearch")),
    OPENSEARCH("opensearch", zip("opensearch")),
    FLINK(
            "flink",
            Stream.of(
                                    "clients",
                                    "container",
                                    "streaming-java",
                                    "runtime-web",
                                    "connector-base",
                                    "connector-files",
                                    "statebackend-rocksdb")
                            .map(module -> jar("org.apache.flink", "flink-" + module, "flink"))
                            .collect(joining())
                    + logging());

    static final boolean ROOT = System.getProperty("user.name").equals("root");

    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>io.toplog</groupId><artifactId>server</artifactId><version>1</version><packaging>pom</packaging>
              <dependencies>%s</dependencies>
            </project>
            """;

    private final String product;
    private final String dependencies;

    Distribution(String product, String dependencies) {
        this.product = product;
        this.dependencies = dependencies;
    }

    /** The folder of jars, or the unpacked archive's top folder. Safe to call from several JVMs at once. */
    Path folder() {
        return folder(version(product));
    }

    synchronized Path folder(String version) {
        String release = product + "-" + version;
        String dependencies = this.dependencies
                .replace(">" + version(product) + "<", ">" + version + "<")
                // Later releases of 1.20 did not publish it.
                .replaceAll("(flink-container</artifactId><version>1\\.20)\\.\\d+", "$1.0");
        String fingerprint =
                UUID.nameUUIDFromBytes(dependencies.getBytes(UTF_8)).toString().substring(0, 8);
        Path folder = cache().resolve(release + "-" + fingerprint);
        if (!Files.isDirectory(folder)) {
            try {
                Files.createDirectories(cache());
                try (FileChannel lock = FileChannel.open(cache().resolve(product + ".lock"), CREATE, WRITE)) {
                    lock.lock();
                    if (!Files.isDirectory(folder)) {
                        fetch(release, dependencies, folder);
                    }
                }
            } catch (IOException e) {
                throw new SandboxException("cannot keep " + release + " in " + cache(), e);
            }
        }
        return folder;
    }

    private void fetch(String release, String dependencies, Path folder) throws IOException {
        System.err.println("Fetching " + release + " through Maven into " + cache() + ", once.");
        boolean archive = this == ELASTICSEARCH || this == OPENSEARCH;
        Path staging = cache().resolve(product + ".partial");
        Workspace.delete(staging);
        try (Workspace work = Workspace.create("fetch")) {
            work.write("pom.xml", POM.formatted(dependencies));
            ProcessBuilder maven = new ProcessBuilder(
                    "mvn",
                    "-B",
                    "-q",
                    "org.apache.maven.plugins:maven-dependency-plugin:" + version("dependency-plugin")
                            + (archive ? ":unpack-dependencies" : ":copy-dependencies"),
                    "-DincludeScope=runtime",
                    "-DoutputDirectory=" + staging);
            Child.run("Maven", maven.directory(work.root().toFile()), work.resolve("maven.log"));
            if (ROOT) {
                Child.run("chmod", new ProcessBuilder("chmod", "a+rx", cache().toString()), work.resolve("chmod.log"));
                Child.run(
                        "chmod",
                        new ProcessBuilder("chmod", "-R", "a+rX", staging.toString()),
                        work.resolve("chmod.log"));
            }
        }
        Files.move(archive ? staging.resolve(release) : staging, folder, StandardCopyOption.ATOMIC_MOVE);
        Workspace.delete(staging);
    }

    private static Path cache() {
        if (ROOT) {
            return Path.of("/var/cache/toplog");
        }
        String base = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (base.isEmpty() ? Path.of(home, ".cache") : Path.of(base))
                .resolve("toplog")
                .toAbsolutePath();
    }

    private static String logging() {
        return jar("org.apache.logging.log4j", "log4j-slf4j-impl", "log4j")
                + jar("org.apache.logging.log4j", "log4j-core", "log4j")
                + jar("org.apache.logging.log4j", "log4j-api", "log4j");
    }

    private static String jar(String group, String artifact, String product) {
        return dependency(group, artifact, product, "");
    }

    private static String zip(String product) {
        return dependency(
                "org." + product + ".distribution.integ-test-zip",
                product,
                product,
                "<type>zip</type><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>");
    }

    private static String dependency(String group, String artifact, String product, String more) {
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>"
                .formatted(group, artifact, version(product), more);
    }

    private static String version(String product) {
        try (InputStream stream = Distribution.class.getResourceAsStream("versions.properties")) {
            Properties versions = new Properties();
            versions.load(stream);
            return requireNonNull(versions.getProperty(product), product);
        } catch (IOException e) {
            throw new SandboxException("cannot read the servers' versions", e);
        }
    }
}
