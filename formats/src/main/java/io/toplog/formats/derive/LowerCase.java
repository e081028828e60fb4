package io.toplog.formats.derive;

import io.toplog.formats.field.FieldValues;

/** A text in lower case, character by character and for no language in particular. The JDK would allocate. */
final class LowerCase implements Derivation {
    private byte[] lowered = new byte[0];

    @Override
    public void derive(byte[] bytes, int from, int to, FieldValues target) {
        // A few letters take a byte more in lower case.
        if (lowered.length < 2 * (to - from)) {
            lowered = new byte[4 * (to - from)];
        }
        int length = 0;
        for (int at = from; at < to; ) {
            int first = bytes[at++];
            if (first >= 0) {
                lowered[length++] = (byte) (first >= 'A' && first <= 'Z' ? first + ('a' - 'A') : first);
            } else {
                int following = Integer.numberOfLeadingZeros(~first << 24) - 1;
                int character = first & (0x3F >> following);
                for (; following > 0; following--) {
                    character = (character << 6) | (bytes[at++] & 0x3F);
                }
                length = write(Character.toLowerCase(character), length);
            }
        }
        target.addVerbatim(lowered, 0, length);
    }

    private int write(int character, int start) {
        int following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
        lowered[start] = (byte) (following == 0 ? character : (0xFF80 >> following) | (character >> (6 * following)));
        for (int index = 1; index <= following; index++) {
            lowered[start + index] = (byte) (0x80 | ((character >> (6 * (following - index))) & 0x3F));
        }
        return start + following + 1;
    }
}
