package io.toplog.history.question;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.key.Routes;
import io.toplog.history.read.KeyCount;
import io.toplog.history.read.KeyCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The key of a question, as its list counts it. A key that the list cannot have is refused, as it would seem to have had
 * nothing.
 *
 * <p>A field of addresses has one spelling for each. Any other field keeps what the log wrote, so a list may have counted
 * one address under several keys. The question is then about all of them.
 *
 * @param usual with each address in its usual spelling
 * @param typed the same, but as it was asked for in the fields that keep what the log wrote
 * @param hasOneSpelling it is stored as these bytes or not at all
 * @param refusal why it is no such key as the list should have. It stands only if the list has it all the same.
 */
public record AskedKey(
        Key usual,
        Key typed,
        boolean hasOneSpelling,
        @Nullable String refusal) {
    private static final Pattern PSEUDONYM = Pattern.compile("\\p{XDigit}{20}");

    /** What bytes that are not UTF-8 read as. */
    private static final char REPLACEMENT = '\uFFFD';

    static AskedKey of(Key typed, Aggregation.TopK topk, Job job) {
        List<String> parts = new ArrayList<>();
        List<String> asTyped = new ArrayList<>();
        boolean hasOneSpelling = true;
        for (String part : typed.parts()) {
            String name = topk.fields().get(parts.size());
            DerivedField field = job.fields().get(name);
            boolean verbatim = false;
            if (part.equals(topk.missing())) {
                parts.add(part);
            } else if (topk.ofNetworks()) {
                parts.add(network(part));
            } else if (field instanceof DerivedField.Subnet subnet) {
                parts.add(subnet(part, subnet));
            } else if (field instanceof DerivedField.Anonymize) {
                parts.add(pseudonym(part));
            } else if (field instanceof DerivedField.Route) {
                parts.add(route(part));
            } else if (field instanceof DerivedField.Simple || (field == null && name.equals("host"))) {
                parts.add(AddressText.usual(DerivedField.Simple.lower(part)));
                verbatim = AddressText.parse(part).isPresent();
            } else if (field instanceof DerivedField.Geoip geoip) {
                parts.add(place(part, geoip));
            } else if (field instanceof DerivedField.UserAgent agent) {
                parts.add(claim(part, agent));
            } else if (job.isAddress(name)) {
                parts.add(address(part));
            } else {
                parts.add(AddressText.usual(part));
                verbatim = AddressText.parse(part).isPresent();
            }
            asTyped.add(verbatim ? part.strip() : parts.get(parts.size() - 1));
            hasOneSpelling &= !verbatim && part.indexOf(REPLACEMENT) < 0;
        }
        return new AskedKey(asCounted(parts), asCounted(asTyped), hasOneSpelling, null);
    }

    /** For a link to a listed key. A log can hold any text, such as a network where an address should be. */
    static AskedKey ofLink(Key typed, Aggregation.TopK topk, Job job) {
        try {
            return of(typed, topk, job);
        } catch (QuestionException e) {
            Key logged = asCounted(typed.parts());
            return new AskedKey(logged, logged, true, e.getMessage());
        }
    }

    /** Throws its refusal, if it has one, unless this result has the key. */
    public void checkAgainst(Summary summary) {
        if (refusal != null && in(summary).kept().isEmpty()) {
            throw QuestionException.wrong(refusal);
        }
    }

    /** Through its bytes, a long value is shortened as it was when it was counted. */
    private static Key asCounted(List<String> parts) {
        return Key.decode(new Key(parts).bytes(), parts.size());
    }

    /** Whether a key of the list is this one, in whatever spelling. */
    public boolean matches(Key key) {
        return key.equals(usual)
                || (!hasOneSpelling
                        && IntStream.range(0, usual.parts().size())
                                .allMatch(i -> isAlike(
                                        key.parts().get(i), usual.parts().get(i))));
    }

    /** Most keys of a long series are told apart without parsing: a lone IPv4 address has no other spelling of its kind. */
    private static boolean isAlike(String part, String usual) {
        return part.equals(usual)
                || ((part.contains(":") || part.contains(usual))
                        && AddressText.usual(part).equals(usual));
    }

    /** Its rows in a result of its list. */
    public KeyCounts in(Summary summary) {
        if (!hasOneSpelling) {
            return KeyCounts.of(summary, usual.parts().size(), this::matches);
        }
        int row = summary.find(usual.bytes());
        return new KeyCounts(
                row < summary.size() ? Map.of(usual, KeyCount.of(summary, row)) : Map.of(),
                KeyCount.of(summary, summary.size()));
    }

    /** A host name is counted as it is. */
    private static String address(String part) {
        Optional<Cidr> address = AddressText.parseClient(part);
        if (address.isPresent() && !Networks.isAddress(address.get())) {
            throw noKeyFor(part);
        }
        return address.map(Networks::spell).orElse(part);
    }

    private static String network(String part) {
        Cidr network = parse(part);
        String key = Networks.spell(network);
        if (!Networks.isAddress(network) && !NetworkKeys.contains(key, AddressText.firstAddress(network))) {
            throw noKeyFor(part);
        }
        return key;
    }

    /** An address, or a narrower network, stands for the subnet around it. */
    private static String subnet(String part, DerivedField.Subnet subnet) {
        Cidr network = parse(part);
        String length = "/" + (Networks.isV4(network) ? subnet.v4() : subnet.v6());
        return AddressText.parse(AddressText.firstAddress(network) + length)
                .filter(around -> Networks.contains(around, network))
                .map(around -> AddressText.firstAddress(around) + length)
                .orElseThrow(() -> noKeyFor(part));
    }

    /** A value is not turned into its pseudonym, or whoever may ask could test guesses without the secret. */
    private static String pseudonym(String part) {
        if (!PSEUDONYM.matcher(part).matches()) {
            throw QuestionException.wrong("this list has pseudonyms for keys, and no "
                    + (AddressText.parseClient(part).isPresent() ? "addresses" : "other values"));
        }
        return part.toLowerCase(Locale.ROOT);
    }

    /** A path, or a whole URL, stands for its route. */
    private static String route(String part) {
        String path = part.split("\\?", -1)[0].replaceFirst("^[A-Za-z]{1,16}://[^/]*/?", "/");
        return Stream.of(path.split("/", -1))
                .map(segment -> segment.getBytes(UTF_8))
                .map(bytes -> Routes.isIdentifier(bytes, 0, bytes.length) ? Routes.ID : new String(bytes, UTF_8))
                .collect(Collectors.joining("/"));
    }

    /** An address is not looked up, as the database may have changed since it was counted. */
    private static String place(String part, DerivedField.Geoip geoip) {
        return switch (geoip.property()) {
            case COUNTRY -> only(part.toUpperCase(Locale.ROOT), "[A-Z]{2}", "country codes such as GB");
            case ASN -> only(part.replaceFirst("(?i)^(AS)?0*(?=.)", ""), "[0-9]+", "AS numbers");
            case CITY, ORGANIZATION -> {
                if (AddressText.parseClient(part).isPresent()) {
                    throw QuestionException.wrong("this list has names for keys, and no addresses");
                }
                yield part;
            }
        };
    }

    /** A whole user agent begins with a product and its version. */
    private static String claim(String part, DerivedField.UserAgent agent) {
        return agent.property() == DerivedField.UserAgent.AgentAttribute.BOT
                ? only(part.toLowerCase(Locale.ROOT), "true|false", "true and false")
                : only(part, "(?s)(?![^ /]+/[0-9]+\\.[0-9]).*", "names such as Firefox or Linux");
    }

    private static String only(String key, String pattern, String kind) {
        if (!key.matches(pattern)) {
            throw QuestionException.wrong("this list has " + kind + " for keys, and no other values");
        }
        return key;
    }

    private static Cidr parse(String part) {
        return AddressText.parseClient(part)
                .orElseThrow(() -> QuestionException.wrong(
                        "this list has networks for keys, and '" + part + "' is neither one nor an address"));
    }

    private static QuestionException noKeyFor(String network) {
        return QuestionException.wrong("this list has no networks of the size of " + network
                + "; name one of its addresses or parts, which a search shows");
    }
}
