package io.toplog.config.tree;

import io.toplog.config.text.Secrets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** A job file's tree as YAML that reads back as the same tree, with references to the environment left as they were. */
public final class YamlText {

    private static final Set<String> WITH_SECRETS = Set.of("source", "sink", "notify", "secret");

    private YamlText() {}

    /** Passwords and keys that the file spelled out are hidden. */
    public static String of(Node root, Secrets secrets) {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new TextOrNull())
                .setSplitLines(false)
                .build();
        return new Dump(settings).dumpToString(plain(root, secrets, false));
    }

    private static Object plain(Node node, Secrets secrets, boolean connection) {
        if (node.kind() == Node.NodeType.SEQUENCE) {
            return node.items().stream()
                    .map(item -> plain(item, secrets, connection))
                    .toList();
        }
        if (node.kind() == Node.NodeType.MAPPING) {
            Map<String, Object> entries = new LinkedHashMap<>();
            node.entries()
                    .forEach((key, value) ->
                            entries.put(key, plain(value, secrets, connection || WITH_SECRETS.contains(key))));
            return entries;
        }
        String text = node.written().equals(node.text()) ? Environment.escape(node.text()) : node.written();
        return connection ? secrets.redact(text) : text;
    }

    /** As the reader sees scalars, so that a number gets no quotes, and a word for nothing does. */
    private static final class TextOrNull extends FailsafeSchema {
        @Override
        public ScalarResolver getScalarResolver() {
            return (text, plain) -> plain && YamlTree.NULLS.contains(text) ? Tag.NULL : Tag.STR;
        }
    }

    /** Any text as a scalar on one line that reads back as that text, also inside brackets. */
    public static String scalar(String text) {
        if (text.matches("[A-Za-z/][\\w./*-]*") && !YamlTree.NULLS.contains(text)) {
            return text;
        }
        DumpSettings settings = DumpSettings.builder()
                .setDefaultScalarStyle(ScalarStyle.DOUBLE_QUOTED)
                .setSplitLines(false)
                .build();
        return new Dump(settings).dumpToString(Environment.escape(text)).strip();
    }
}
