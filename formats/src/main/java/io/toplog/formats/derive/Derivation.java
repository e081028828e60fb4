package io.toplog.formats.derive;

import io.toplog.config.address.AddressParser;
import io.toplog.config.list.DerivedField;
import io.toplog.core.event.Numbers;
import io.toplog.core.key.Pseudonyms;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import java.util.function.Function;

/** Works a field out from others, once a record has been scanned. */
interface Derivation {

    /** Adds what follows from one value of the field that it is made from. */
    void derive(byte[] bytes, int from, int to, FieldValues target);

    static Derivation of(DerivedField definition, Function<String, FieldValues> inputs) {
        if (definition instanceof DerivedField.Ip ip) {
            String header = ip.forwardedFor();
            return new ClientDerivation(
                    header == null ? FieldValues.UNWANTED : inputs.apply(header), ip.trustedProxies());
        }
        if (definition instanceof DerivedField.Subnet subnet) {
            return subnet(subnet.v4(), subnet.v6());
        }
        if (definition instanceof DerivedField.Route) {
            return new RouteDerivation();
        }
        if (definition instanceof DerivedField.Simple simple) {
            return switch (simple.function()) {
                case HOST -> UrlParts.host();
                case EXTENSION -> UrlParts.extension();
                case LOWER -> new LowerCase();
                case STATUS_CLASS -> statusClass();
            };
        }
        if (definition instanceof DerivedField.Parameter parameter) {
            return new ParameterDerivation(parameter.name());
        }
        if (definition instanceof DerivedField.Geoip geoip) {
            return lookUp(GeoDatabase.open(geoip));
        }
        if (definition instanceof DerivedField.UserAgent agent) {
            return UserAgents.derivation(agent.property());
        }
        if (definition instanceof DerivedField.Bot bot) {
            return new BotDerivation(bot, inputs);
        }
        Pseudonyms pseudonyms = new Pseudonyms((DerivedField.Anonymize) definition);
        return (bytes, from, to, target) -> {
            byte[] text = pseudonyms.of(bytes, from, to);
            target.addVerbatim(text, 0, text.length);
        };
    }

    /** The network around an address, as {@code 192.0.2.0/24}. A host name has none. */
    private static Derivation subnet(int v4Bits, int v6Bits) {
        AddressParser address = new AddressParser();
        byte[] spelling = new byte[AddressParser.MAX_LENGTH + "/128".length()];
        return (bytes, from, to, target) -> {
            if (address.read(bytes, from, to - from)) {
                boolean v4 = address.isV4();
                address.keepPrefix(v4 ? AddressParser.V4_PREFIX_BITS + v4Bits : v6Bits);
                int slash = address.write(spelling);
                spelling[slash] = '/';
                target.add(spelling, 0, Numbers.write(v4 ? v4Bits : v6Bits, spelling, slash + 1));
            }
        };
    }

    /** What a database says of an address. A host name, and an address that it does not know, give no value. */
    private static Derivation lookUp(GeoProperty property) {
        AddressParser address = new AddressParser();
        return (bytes, from, to, target) -> {
            if (address.read(bytes, from, to - from)) {
                byte[] value = property.of(address);
                if (value.length > 0) {
                    target.addVerbatim(value, 0, value.length);
                }
            }
        };
    }

    /** Such as {@code 4xx}. What a server logs for no answer, such as 0 or 000, has no class. */
    private static Derivation statusClass() {
        byte[] text = {0, 'x', 'x'};
        return (bytes, from, to, target) -> {
            if (to - from == text.length
                    && bytes[from] >= '1'
                    && bytes[from] <= '5'
                    && ByteSearch.skipDigits(bytes, from, to) == to) {
                text[0] = bytes[from];
                target.addVerbatim(text, 0, text.length);
            }
        };
    }
}
