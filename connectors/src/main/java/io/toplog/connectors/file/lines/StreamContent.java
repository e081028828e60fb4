package io.toplog.connectors.file.lines;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;

/** What a stream holds, told by its first bytes, since names lie and pipes have none. */
public enum StreamContent {
    TEXT,
    /** Its lines end in CR alone, as in the CSV files of Excel for the Mac. */
    CR_TEXT,
    GZIP,
    ZSTD;

    private static final int TAR_MAGIC_AT = 257;
    private static final int HEAD_BYTES = 8 << 10;

    /** Formats that would otherwise be read as a heap of damaged lines, each with the command that unpacks it. */
    private static final Map<String, String> OTHER_ARCHIVES = Map.of(
            "BZh[1-9]1AY&SY",
            "bzip2 -dc",
            "\\xFD7zXZ\\x00",
            "xz -dc",
            "\\x04\\x22\\x4D\\x18",
            "lz4 -dc",
            "PK\\x03\\x04",
            "unzip -p",
            ".{" + TAR_MAGIC_AT + "}ustar(\\x0000|  \\x00)",
            "tar -xOf");

    /** Looks at the start of a stream that supports marks, and leaves it unread. Refuses what cannot be a log. */
    public static StreamContent of(InputStream in) throws IOException {
        String head = head(in);
        if (startsWith(head, "\\x1F\\x8B")) {
            return GZIP;
        }
        // The second form is a skippable frame, with which pzstd begins.
        if (startsWith(head, "\\x28\\xB5\\x2F\\xFD|[\\x50-\\x5F]\\x2A\\x4D\\x18")) {
            return ZSTD;
        }
        for (Map.Entry<String, String> archive : OTHER_ARCHIVES.entrySet()) {
            if (startsWith(head, archive.getKey())) {
                throw new IOException("only gzip and zstd are unpacked; pipe this archive in: " + archive.getValue()
                        + " FILE | toplog run -");
            }
        }
        if (startsWith(head, "\\xFF\\xFE.\\x00|\\xFE\\xFF\\x00|([^\\x00]\\x00){4}|(\\x00[^\\x00]){4}")) {
            throw new IOException(
                    "it is UTF-16, and logs are read as UTF-8; convert it: iconv -f UTF-16 -t UTF-8 FILE");
        }
        return !head.contains("\n") && head.strip().contains("\r") ? CR_TEXT : TEXT;
    }

    /** A pipe that has given a line, and has no more, is not waited for. */
    private static String head(InputStream in) throws IOException {
        in.mark(HEAD_BYTES);
        byte[] bytes = new byte[HEAD_BYTES];
        String head = "";
        while (head.length() < HEAD_BYTES && !(head.contains("\n") && in.available() == 0)) {
            int count = in.read(bytes, 0, HEAD_BYTES - head.length());
            if (count < 0) {
                break;
            }
            head = head.concat(new String(bytes, 0, count, StandardCharsets.ISO_8859_1));
        }
        in.reset();
        return head;
    }

    private static boolean startsWith(String head, String magic) {
        return Pattern.compile(magic, Pattern.DOTALL).matcher(head).lookingAt();
    }
}
