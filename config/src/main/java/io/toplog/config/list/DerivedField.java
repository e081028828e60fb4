package io.toplog.config.list;

import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field that is worked out from others. */
public sealed interface DerivedField extends Serializable {

    /** The field that it is made from. */
    String field();

    /** All the fields that it reads. */
    default List<String> inputs() {
        return List.of(field());
    }

    /** Whether the values of a field are known to be addresses, in a job with these derived fields. */
    static boolean isAddress(String name, Map<String, DerivedField> derived) {
        return derived.containsKey(name) ? derived.get(name) instanceof Ip : name.equals("ip");
    }

    /** The client's address, looked for in {@code forwardedFor} while the peer is a trusted proxy. */
    record Ip(String field, @Nullable String forwardedFor, List<Cidr> trustedProxies) implements DerivedField {
        @Override
        public List<String> inputs() {
            return forwardedFor == null ? List.of(field) : List.of(field, forwardedFor);
        }
    }

    /**
     * The bot that a user agent claims to be.
     *
     * @param ip the field with its address
     * @param verify by the start of a bot's name, the addresses that the true one has
     */
    record Bot(String field, Bot.BotAttribute property, String ip, Map<String, AddressRanges> verify)
            implements DerivedField {
        /** What is told of it. */
        public enum BotAttribute {
            NAME,
            CATEGORY,
            VERIFIED
        }

        @Override
        public List<String> inputs() {
            return property == BotAttribute.VERIFIED ? List.of(field, ip) : List.of(field);
        }
    }

    /** The network around an address, by prefix length. */
    record Subnet(String field, int v4, int v6) implements DerivedField {}

    /** A path with its identifiers replaced by {@code {id}}. */
    record Route(String field) implements DerivedField {}

    /**
     * What an MMDB file says of an address.
     *
     * @param database the file's absolute path, on the machine that read the job file
     * @param modified tells a newer file from one that is loaded already
     */
    record Geoip(String field, String database, long modified, Geoip.GeoAttribute property) implements DerivedField {

        /** What is looked up. */
        public enum GeoAttribute {
            COUNTRY,
            CITY,
            ASN,
            ORGANIZATION
        }
    }

    /** What a user agent claims to be. */
    record UserAgent(String field, UserAgent.AgentAttribute property) implements DerivedField {

        /** The browser or program, its operating system, or whether it is a crawler. */
        public enum AgentAttribute {
            NAME,
            OS,
            BOT
        }
    }

    /** A function of the value's text that takes no settings. */
    record Simple(String field, Simple.TextFunction function) implements DerivedField {
        /** Each is a key of the job file, and a call on the command line. */
        public enum TextFunction {
            HOST,
            EXTENSION,
            LOWER,
            STATUS_CLASS
        }

        /** As all of them spell their values: character by character, and for no language in particular. */
        public static String lower(String text) {
            int[] characters = text.codePoints().map(Character::toLowerCase).toArray();
            return new String(characters, 0, characters.length);
        }
    }

    /** The decoded values of one parameter of a URL's query. */
    record Parameter(String field, String name) implements DerivedField {}

    /** A keyed hash of the value. */
    record Anonymize(String field, String secret) implements DerivedField {

        @Override
        public String toString() {
            return "Anonymize[" + field + "]";
        }
    }
}
