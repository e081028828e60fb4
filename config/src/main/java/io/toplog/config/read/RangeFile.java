package io.toplog.config.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.tree.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a file of ranges: a plain list, or the JSON that Google, Bing, OpenAI and AWS publish. */
final class RangeFile {
    private static final int MOST_MEBIBYTES = 32;
    private static final Set<String> PREFIX_NAMES = Set.of("ipv4Prefix", "ipv6Prefix", "ip_prefix", "ipv6_prefix");
    private static final Pattern WORD = Pattern.compile("[^\\s,;\"']+");

    private RangeFile() {}

    /** A file without any range is refused, as a failed download must not end what it protects. */
    static AddressRanges read(Path file, Node settings) {
        Node place = settings.get("file");
        String text = JobFile.text(file, MOST_MEBIBYTES, place::error).replace("\uFEFF", "");
        boolean json = text.stripLeading().startsWith("{");
        List<Cidr> ranges = json ? ofJson(text, settings) : ofLines(text, place);
        if (settings.has("service") && (!json || ranges.isEmpty())) {
            throw settings.get("service").expected("a service that the file names, such as CLOUDFRONT in that of AWS");
        }
        if (ranges.isEmpty()) {
            throw place.error("the file has no address or range");
        }
        return AddressRanges.of(ranges);
    }

    private static List<Cidr> ofLines(String text, Node place) {
        List<Cidr> ranges = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            for (Matcher word = WORD.matcher(lines.get(line).split("#", 2)[0]); word.find(); ) {
                if (word.group().matches("255(\\.\\d+){2}\\.(0|128|192|224|240|248|252|254)")) {
                    throw place.error(
                            "line " + (line + 1) + " of the file has a netmask; write the range as in 192.0.2.0/24");
                }
                ranges.add(range(word.group(), "line " + (line + 1), place));
            }
        }
        return ranges;
    }

    private static List<Cidr> ofJson(String text, Node settings) {
        Node place = settings.get("file");
        List<JsonNode> documents;
        try (JsonParser parser = new ObjectMapper().createParser(text)) {
            documents = new ArrayList<>();
            while (parser.nextToken() != null) {
                documents.add(parser.readValueAsTree());
            }
        } catch (IOException e) {
            throw place.error("the file is JSON that is damaged or cut short");
        }
        if (documents.size() > 1
                && !documents.stream()
                        .allMatch(part -> PREFIX_NAMES.stream().anyMatch(name -> part.findValue(name) != null))) {
            throw place.error("the file has several parts, and one of them has no range");
        }
        return documents.stream()
                .flatMap(JsonNode::valueStream)
                .flatMap(JsonNode::valueStream)
                .filter(entry -> !settings.has("service")
                        || entry.path("service")
                                .asText()
                                .equalsIgnoreCase(settings.get("service").text()))
                .flatMap(JsonNode::propertyStream)
                .filter(member -> PREFIX_NAMES.contains(member.getKey()))
                .map(member -> range(member.getValue().asText(), "an " + member.getKey(), place))
                .toList();
    }

    private static Cidr range(String text, String where, Node place) {
        return Networks.parse(text)
                .orElseThrow(() -> place.error(
                        where + " of the file has " + Node.scalar("", text).quoted()
                                + ", which is no address or CIDR range; a comment begins with #"));
    }
}
