package io.toplog.job.cli.run;

import io.toplog.job.cli.console.Exit;
import io.toplog.job.cli.console.Failures;
import io.toplog.job.embedded.SpareMemory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/**
 * Ends the process with one line when an embedded Flink runs out of heap. The error itself may strike any of Flink's
 * threads, and leave the rest waiting for ever. But the JVM clears soft references before it throws one, and seldom clears one
 * that is in constant use otherwise; what that frees lets the process end in order.
 */
final class MemoryWatch extends Thread {
    private static final int BALLAST_BYTES = 4 << 20;
    private static final Duration INTERVAL = Duration.ofMillis(50);

    private static final Duration SOON = Duration.ofMinutes(1);

    private static boolean started;

    private final byte[] line =
            ("toplog: " + Failures.outOfMemory("in the job") + "\n").getBytes(StandardCharsets.UTF_8);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);

    private MemoryWatch() {
        super("toplog memory watch");
        setDaemon(true);
    }

    static synchronized void begin() {
        if (!started && Exit.isAllowed()) {
            started = true;
            new MemoryWatch().start();
            SpareMemory.keepReturning();
        }
    }

    @Override
    public void run() {
        try {
            awaitShortage();
            if (Exit.claimLastWord()) {
                err.write(line);
            }
        } catch (InterruptedException | IOException e) {
            // Nobody interrupts this thread, and without standard error there is only the status to give.
        }
        Exit.with(1);
    }

    /** After a long time without a collection, two in a row clear the reference too, however much is free. */
    private static void awaitShortage() throws InterruptedException {
        Runtime heap = Runtime.getRuntime();
        long cleared = System.nanoTime() - SOON.toNanos();
        try {
            while (true) {
                SoftReference<byte[]> ballast = new SoftReference<>(new byte[BALLAST_BYTES]);
                while (ballast.get() != null) {
                    Thread.sleep(INTERVAL.toMillis());
                }
                if (System.nanoTime() - cleared < SOON.toNanos()
                        || heap.totalMemory() - heap.freeMemory() > heap.maxMemory() / 3 * 2) {
                    return;
                }
                cleared = System.nanoTime();
            }
        } catch (OutOfMemoryError noRoomForBallast) {
            // That is the shortage.
        }
    }
}
