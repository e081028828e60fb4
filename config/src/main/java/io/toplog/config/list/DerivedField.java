package io.toplog.config.list;

import io.toplog.config.address.Cidr;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field that is worked out from others. */
public sealed interface DerivedField extends Serializable {

    /** The field that it is made from. */
    String field();

    /** The client's address, looked for in {@code forwardedFor} while the peer is a trusted proxy. */
    record Ip(String field, @Nullable String forwardedFor, List<Cidr> trustedProxies) implements DerivedField {}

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
