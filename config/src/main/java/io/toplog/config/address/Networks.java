package io.toplog.config.address;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Addresses and CIDR ranges as text. Host names are not addresses, and are never looked up. */
public final class Networks {
    private static final int ALL_BITS = 128;

    /** A value with a port, brackets, a zone or padded octets stands for that text alone, not for an address. */
    private static final Pattern RANGE = Pattern.compile(
            "(?:((?:(?:0|[1-9][0-9]{0,2})(?:\\.|\\b)){4})|(\\p{XDigit}*:[\\p{XDigit}:.]+))(?:/([0-9]{1,9}))?");

    private Networks() {}

    /** The range that the text spells, and nothing but that. A lone address is a range of one. */
    public static Optional<Cidr> parse(String text) {
        Matcher parts = RANGE.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean v4 = parts.group(1) != null;
        byte[] first = parts.group(v4 ? 1 : 2).getBytes(StandardCharsets.US_ASCII);
        AddressParser address = new AddressParser();
        if (!address.read(first, 0, first.length)) {
            return Optional.empty();
        }
        int width = v4 ? 32 : 128;
        int prefix = parts.group(3) == null ? width : Integer.parseInt(parts.group(3));
        if (prefix > width) {
            return Optional.empty();
        }
        int bits = 128 - width + prefix;
        address.keepPrefix(bits);
        return Optional.of(new Cidr(address.high(), address.low(), bits));
    }

    /** Ranges that are known to be well spelled, with white space between them. */
    public static AddressRanges parseAll(String text) {
        return AddressRanges.of(Stream.of(text.split("\\s+"))
                .map(word -> parse(word).orElseThrow())
                .toList());
    }

    public static boolean contains(Cidr outer, Cidr inner) {
        return outer.bits() <= inner.bits()
                && (inner.high() & AddressParser.mask(outer.bits())) == outer.high()
                && (inner.low() & AddressParser.mask(outer.bits() - Long.SIZE)) == outer.low();
    }

    public static boolean isV4(Cidr range) {
        return range.high() == 0 && range.low() >>> Integer.SIZE == 0xFFFF;
    }

    public static boolean isAddress(Cidr range) {
        return range.bits() == ALL_BITS;
    }

    /** The usual spelling, made from the bits alone. A range of one has no prefix length. */
    public static String spell(Cidr range) {
        AddressParser address = new AddressParser();
        address.set(range.high(), range.low());
        String first = text(address);
        return isAddress(range)
                ? first
                : first + "/" + (range.bits() - (isV4(range) ? AddressParser.V4_PREFIX_BITS : 0));
    }

    /** An address, also with a port or in brackets, in the one spelling that keys have; any other text as it is. */
    public static String canonical(String text) {
        AddressParser address = new AddressParser();
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return address.read(bytes, 0, bytes.length) ? text(address) : text;
    }

    private static String text(AddressParser address) {
        byte[] spelling = new byte[AddressParser.MAX_LENGTH];
        return new String(spelling, 0, address.write(spelling), StandardCharsets.US_ASCII);
    }
}
