package io.toplog.core.aggregate;

import org.apache.datasketches.memory.Memory;

/**
 * Lets DataSketches run on Java 25. Its releases for Java 17 refuse any version over 21 when they are loaded, for the sake of
 * memory off the heap, which toplog does not use. Its makers have relaxed that check, but have not released the change.
 */
final class SketchLibrary {
    private static final String VERSION = "java.version";
    private static final int LAST_ACCEPTED = 21;

    private SketchLibrary() {}

    static void load() {
        if (Runtime.version().feature() <= LAST_ACCEPTED) {
            return;
        }
        // Each job on a task manager has its own copy of this class, and all share the property.
        synchronized (System.getProperties()) {
            String real = System.setProperty(VERSION, LAST_ACCEPTED + ".0.0");
            try {
                Memory.wrap(new byte[0]);
            } finally {
                System.setProperty(VERSION, real);
            }
        }
    }
}
