package io.toplog.job.embedded;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Gives memory back to the system when a job has become quiet. A backlog makes the heap grow, and the JVM would keep it
 * all, and go on filling it with garbage. G1 shrinks the heap at a full collection, which is why the launcher chooses it
 * for a stream. Its own periodic collection would not do: that waits for a time without any, and then comes again and again.
 */
public final class SpareMemory {

    private static final Duration PERIOD = Duration.ofSeconds(10);

    /** A job that takes less than a quarter of a core can afford the pause. */
    private static final Duration QUIET = PERIOD.dividedBy(4);

    private static final long SMALL_HEAP = 96 << 20;
    private static final String FREE_SHARE = "MaxHeapFreeRatio";

    private SpareMemory() {}

    /** For the rest of the process, which must be toplog's own. */
    public static void keepReturning() {
        Thread thread = new Thread(SpareMemory::watch, "toplog spare memory");
        thread.setDaemon(true);
        thread.start();
    }

    private static void watch() {
        long needed = 0;
        try {
            while (true) {
                Duration before = cpu();
                Thread.sleep(PERIOD.toMillis());
                if (cpu().minus(before).compareTo(QUIET) >= 0) {
                    // What was needed before a burst says nothing of the time after it.
                    needed = Math.min(needed, SMALL_HEAP);
                } else {
                    // A collection that gives nothing back is not repeated.
                    if (Runtime.getRuntime().totalMemory() > needed * 3 / 2) {
                        shrinkHeap();
                        needed = Runtime.getRuntime().totalMemory();
                    }
                    trimNativeHeap();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** To twice what is in use. A busy job is left more room than that, so the setting holds only for this collection. */
    private static void shrinkHeap() {
        HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        try {
            String usual = jvm.getVMOption(FREE_SHARE).getValue();
            jvm.setVMOption(FREE_SHARE, "50");
            System.gc();
            jvm.setVMOption(FREE_SHARE, usual);
        } catch (IllegalArgumentException setOtherwise) {
            System.gc();
        }
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    /** The C library keeps what the compiler and the collector have freed. */
    private static void trimNativeHeap() {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "systemTrimNativeHeap",
                            null,
                            null);
        } catch (JMException notInThisJvm) {
            // Only later updates of Java 17 have it, and only with glibc.
        }
    }
}
