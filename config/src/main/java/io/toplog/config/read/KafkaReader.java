package io.toplog.config.read;

import io.toplog.config.settings.KafkaOutputSettings;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.config.settings.TopicFormat;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Reads {@code source.kafka} and {@code sink.kafka}. */
final class KafkaReader {

    /** Properties that the job sets itself, each with the reason why it cannot be changed. */
    private static final Map<String, String> RESERVED = Map.of(
            "auto.offset.reset", "it would skip expired records silently; use source.kafka.start",
            "isolation.level", "aborted transactions are never counted",
            "enable.auto.commit", "offsets are committed with checkpoints",
            "key.deserializer", "records are read as bytes; use format",
            "value.deserializer", "records are read as bytes; use format",
            "bootstrap.servers", "use source.kafka.bootstrap_servers");

    private static final Map<String, String> RESERVED_FOR_OUTPUT = Map.of(
            "transactional.id",
            "it is made from the job's name and the topic",
            "key.serializer",
            "keys are text",
            "value.serializer",
            "values are JSON",
            "bootstrap.servers",
            "use sink.kafka.bootstrap_servers");

    private static final Pattern LOGIN = Pattern.compile("(security|sasl|ssl)\\..*");
    private static final Pattern SERVER = Pattern.compile("(?:\\w+://)?(\\[[\\w:.%]+]|[\\w.-]+):([0-9]{1,5})");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(password|secret|jaas\\.config|\\.key|user\\.info)");
    private static final Pattern JAAS_SECRET =
            Pattern.compile("(?i)(?:password|secret|token)\\w*\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^\\s;]+))");

    private KafkaReader() {}

    static KafkaSettings read(Node kafka, Node job, Path jobFile, Environment environment) {
        Node pattern = kafka.get("topic_pattern");
        try {
            Pattern.compile(pattern.text());
        } catch (PatternSyntaxException e) {
            throw pattern.expected("a regular expression such as logs-.*");
        }
        Map<String, TopicFormat> formats = new LinkedHashMap<>();
        for (Node topic : kafka.get("topics").each()) {
            if (topic.has("format") || topic.has("time")) {
                formats.put(topicName(topic), FormatReader.ofTopic(topic, job, jobFile, environment));
            }
        }
        return new KafkaSettings(
                servers(kafka.get("bootstrap_servers"), environment),
                kafka.get("topics").distinct(KafkaReader::topicName),
                pattern.textOrNull(),
                kafka.get("start").choiceOr(KafkaSettings.StartPosition.EARLIEST),
                properties(kafka.get("properties"), RESERVED, environment),
                Collections.unmodifiableMap(formats));
    }

    /** The source's login goes only to the source's servers. */
    static KafkaOutputSettings output(Node kafka, @Nullable KafkaSettings source, Environment environment) {
        String topic = kafka.get("topic").text();
        String servers = source == null || kafka.has("bootstrap_servers")
                ? servers(kafka.get("bootstrap_servers"), environment)
                : source.bootstrapServers();
        Map<String, String> properties = new LinkedHashMap<>();
        if (source != null && servers.equals(source.bootstrapServers())) {
            if (source.topics().contains(topic)
                    || (source.topicPattern() != null && topic.matches(source.topicPattern()))) {
                throw kafka.get("topic").error("the job reads this topic, and would count its own results");
            }
            properties.putAll(source.properties());
            properties.keySet().removeIf(name -> !LOGIN.matcher(name).matches());
        }
        properties.putAll(properties(kafka.get("properties"), RESERVED_FOR_OUTPUT, environment));
        return new KafkaOutputSettings(topic, servers, Collections.unmodifiableMap(properties));
    }

    private static String topicName(Node topic) {
        return topic.get("name").textOr(topic.text());
    }

    private static String servers(Node servers, Environment environment) {
        List<String> addresses = new ArrayList<>();
        for (Node item : servers.each()) {
            for (String address : item.text().split(",", -1)) {
                Matcher parts = SERVER.matcher(address.strip());
                if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
                    throw item.error("expected host:port, or several with commas between them");
                }
                environment.hidePart(item, parts.group(1));
                addresses.add(parts.group());
            }
        }
        return addresses.isEmpty() ? "localhost:9092" : String.join(",", addresses);
    }

    private static Map<String, String> properties(Node given, Map<String, String> reserved, Environment environment) {
        Map<String, String> properties = new LinkedHashMap<>();
        given.entries().forEach((name, value) -> {
            if (reserved.containsKey(name)) {
                throw value.error("cannot be set: " + reserved.get(name));
            }
            if (SECRET_NAME.matcher(name).matches()) {
                environment.hide(value.text());
                // Kafka's errors quote single words of a JAAS line.
                JAAS_SECRET.matcher(value.text()).results().forEach(option -> {
                    for (int quoting = 1; quoting <= option.groupCount(); quoting++) {
                        if (option.group(quoting) != null) {
                            environment.hide(option.group(quoting));
                        }
                    }
                });
            }
            properties.put(name, value.text());
        });
        return Collections.unmodifiableMap(properties);
    }
}
