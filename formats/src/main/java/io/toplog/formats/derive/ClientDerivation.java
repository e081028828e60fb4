package io.toplog.formats.derive;

import io.toplog.config.address.AddressParser;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import java.util.List;

/**
 * The client behind trusted proxies. Each proxy appends its own peer to X-Forwarded-For and a client may write anything
 * before that, so an entry is believed only when the hop to its right is trusted.
 */
final class ClientDerivation implements Derivation {

    private final FieldValues forwardedFor;
    private final AddressRanges trusted;
    private final AddressParser address = new AddressParser();

    ClientDerivation(FieldValues forwardedFor, List<Cidr> trustedProxies) {
        this.forwardedFor = forwardedFor;
        this.trusted = AddressRanges.of(trustedProxies);
    }

    @Override
    public void derive(byte[] bytes, int from, int to, FieldValues target) {
        byte[] hop = bytes;
        int hopStart = from;
        int hopEnd = to;
        int header = forwardedFor.count();
        boolean believed = header > 0 && address.read(bytes, from, to - from) && trusted.holds(address);
        byte[] entries = forwardedFor.bytes();
        while (believed && --header >= 0) {
            int first = forwardedFor.start(header);
            int limit = forwardedFor.end(header);
            while (believed && limit > first) {
                int comma = ByteSearch.lastIndexOf(entries, first, limit, ',');
                int start = ByteSearch.skipSpace(entries, comma + 1, limit);
                int end = ByteSearch.trimEnd(entries, start, limit);
                if (address.read(entries, start, end - start)) {
                    hop = entries;
                    hopStart = start;
                    hopEnd = end;
                    believed = trusted.holds(address);
                } else {
                    believed = start == end;
                }
                limit = comma;
            }
        }
        target.add(hop, hopStart, hopEnd);
    }
}
