package io.toplog.job.topology;

import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The program behind {@code flink run}, which calls our main method and sends its jobs to a cluster. */
public final class FlinkClient {

    private FlinkClient() {}

    /** Whether it has called us. */
    public static boolean isSubmitting() {
        // The launcher's property spares a run on plain threads the loading of Flink.
        return System.getProperty("toplog.launcher") == null
                && !StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
    }

    /** An older one would fail on a missing class, or inside the cluster. */
    public static void requireRecentFlink() {
        String version = EnvironmentInformation.getVersion();
        if (version.matches("1\\.(\\d|1\\d)\\b.*")) {
            RuntimeException bare =
                    new InvalidProgramException("toplog: needs Flink 1.20 or later, and this is " + version);
            bare.setStackTrace(new StackTraceElement[0]);
            throw bare;
        }
    }
}
