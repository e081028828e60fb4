package io.toplog.core.event;

import java.io.Serializable;

/** What records are read from. With an offset, it is a record's position. */
public sealed interface Origin extends Serializable {

    /** Offsets are Kafka's. */
    record Partition(String topic, int partition) implements Origin {}

    /** Offsets count bytes after decompression. Standard input has the path {@code -}. */
    record File(String path) implements Origin {

        /** No path has it. */
        private static final char BEFORE_EDITION = '\0';

        /** One of the contents that a followed file has in turn. Its {@code path} then holds both. */
        public static File of(String name, String edition) {
            return new File(edition.isEmpty() ? name : name + BEFORE_EDITION + edition);
        }

        /** The path as people know it. */
        public String name() {
            int end = path.indexOf(BEFORE_EDITION);
            return end < 0 ? path : path.substring(0, end);
        }

        /** Empty unless the file is followed. */
        public String edition() {
            return path.substring(Math.min(path.length(), name().length() + 1));
        }
    }
}
