package io.toplog.config.read;

import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.NamedRanges;
import io.toplog.config.text.NearestWord;
import io.toplog.config.tree.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code ranges}, and the addresses, ranges and names of ranges that stand elsewhere in a job file. */
record RangeReader(NamedRanges named) {
    static RangeReader of(Node declared, Path jobFile, NamedRanges inherited) {
        Map<String, AddressRanges> byName = new HashMap<>(inherited.byName());
        List<String> files = new ArrayList<>();
        declared.entries().forEach((name, ranges) -> {
            if (ranges.has("file")) {
                Path file = path(ranges.get("file"), jobFile);
                files.add(file.toString());
                byName.put(name, RangeFile.read(file, ranges));
            } else {
                byName.put(name, new RangeReader(NamedRanges.NONE).all(ranges));
            }
        });
        return new RangeReader(new NamedRanges(Map.copyOf(byName), List.copyOf(files)));
    }

    private static Path path(Node file, Path jobFile) {
        try {
            return jobFile.toAbsolutePath().resolveSibling(file.text());
        } catch (InvalidPathException e) {
            throw file.expected("the path of a file");
        }
    }

    /** What a value stands for; nothing if it is other text, which may begin with {@code @} too. */
    List<Cidr> any(Node value) {
        return value.text().startsWith("@")
                ? named.find(value.text().substring(1)).orElse(AddressRanges.NONE)
                : value.range().stream().toList();
    }

    /** For a place where only addresses make sense, so that a mistyped one must not pass for other text. */
    AddressRanges all(Node values) {
        return AddressRanges.of(values.each().stream()
                .flatMap(value -> required(value).stream())
                .toList());
    }

    List<Cidr> required(Node value) {
        List<Cidr> ranges = any(value);
        if (ranges.isEmpty()) {
            throw value.text().startsWith("@")
                    ? value.error("no range has this name; "
                            + NearestWord.suggest(
                                    value.text(),
                                    named.names().stream()
                                            .map(name -> "@" + name)
                                            .toList()))
                    : value.expected("an address or a CIDR range");
        }
        return ranges;
    }
}
