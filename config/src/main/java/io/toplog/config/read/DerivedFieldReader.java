package io.toplog.config.read;

import io.toplog.config.address.AddressRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code fields}, and puts each after those that it reads. */
final class DerivedFieldReader {

    private static final int SHORTEST_SECRET = 16;

    private final Node declared;
    private final Path jobFile;
    private final Environment environment;
    private final RangeReader ranges;
    private final Map<String, DerivedField> ordered = new LinkedHashMap<>();
    private final List<String> waiting = new ArrayList<>();

    private DerivedFieldReader(Node declared, Path jobFile, Environment environment, RangeReader ranges) {
        this.ranges = ranges;
        this.jobFile = jobFile;
        this.environment = environment;
        this.declared = declared;
    }

    static Map<String, DerivedField> read(Node fields, Path jobFile, Environment environment, RangeReader ranges) {
        DerivedFieldReader reader = new DerivedFieldReader(fields, jobFile, environment, ranges);
        fields.entries().keySet().forEach(reader::add);
        return Collections.unmodifiableMap(reader.ordered);
    }

    private void add(String name) {
        if (!declared.has(name) || ordered.containsKey(name)) {
            return;
        }
        if (waiting.contains(name)) {
            String cycle = String.join(" -> ", waiting.subList(waiting.indexOf(name), waiting.size()));
            throw declared.get(name)
                    .error("is made from itself (" + cycle + " -> " + name + "); give it a name of its own");
        }
        DerivedField field = field(declared.get(name).only());
        waiting.add(name);
        field.inputs().forEach(this::add);
        waiting.remove(name);
        ordered.put(name, field);
    }

    private DerivedField field(Map.Entry<String, Node> kind) {
        Node settings = kind.getValue();
        String from = settings.get("field").text();
        return switch (kind.getKey()) {
            case "ip" -> ip(from, settings);
            case "subnet" ->
                new DerivedField.Subnet(
                        from, settings.get("v4").wholeOr(24), settings.get("v6").wholeOr(64));
            case "geoip" -> geoip(from, settings);
            case "user_agent" ->
                new DerivedField.UserAgent(
                        from, settings.get("property").choiceOr(DerivedField.UserAgent.AgentAttribute.NAME));
            case "bot" -> bot(from, settings);
            case "anonymize" -> anonymize(from, settings.get("secret"));
            case "route" -> new DerivedField.Route(from);
            case "param" ->
                new DerivedField.Parameter(from, settings.get("name").text());
            default ->
                new DerivedField.Simple(
                        from,
                        DerivedField.Simple.TextFunction.valueOf(kind.getKey().toUpperCase(Locale.ROOT)));
        };
    }

    /** The file is not opened here, as only a command that counts needs it. */
    private DerivedField geoip(String from, Node settings) {
        try {
            Path database =
                    jobFile.resolveSibling(settings.get("database").text()).toAbsolutePath();
            return new DerivedField.Geoip(
                    from,
                    database.toString(),
                    database.toFile().lastModified(),
                    settings.get("property").choiceOr(DerivedField.Geoip.GeoAttribute.COUNTRY));
        } catch (InvalidPathException e) {
            throw settings.get("database").expected("the path of an MMDB file");
        }
    }

    private DerivedField anonymize(String from, Node secret) {
        // A secret that is read from a file often ends in a newline on one machine and not on another.
        String text = secret.text().strip();
        environment.hide(text);
        if (text.length() < SHORTEST_SECRET) {
            throw secret.error("must have at least " + SHORTEST_SECRET
                    + " characters, or the values can be found by trying; openssl rand -hex 16 makes one");
        }
        return new DerivedField.Anonymize(from, text);
    }

    private DerivedField bot(String from, Node settings) {
        Map<String, AddressRanges> verify = new TreeMap<>();
        settings.get("verify").entries().forEach((name, own) -> verify.put(name, ranges.all(own)));
        DerivedField.Bot.BotAttribute property = settings.get("property").choiceOr(DerivedField.Bot.BotAttribute.NAME);
        if (property == DerivedField.Bot.BotAttribute.VERIFIED && verify.isEmpty()) {
            throw settings.error("needs the key 'verify', with the ranges of each bot");
        }
        return new DerivedField.Bot(
                from, property, settings.get("ip").textOr("ip"), Collections.unmodifiableMap(verify));
    }

    private DerivedField ip(String from, Node settings) {
        if (settings.has("forwarded_for") != settings.has("trusted_proxies")) {
            throw settings.error("forwarded_for and trusted_proxies go together: anyone can send the header");
        }
        return new DerivedField.Ip(
                from, settings.get("forwarded_for").textOrNull(), ranges.all(settings.get("trusted_proxies")));
    }
}
