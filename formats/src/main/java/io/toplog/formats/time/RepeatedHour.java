package io.toplog.formats.time;

/**
 * Tells the two passes of the hour that comes twice apart, by the order of one file's or partition's lines. The second
 * begins where time steps back further than lines are out of order.
 */
public final class RepeatedHour {

    /** With so many lines in the hour, a step back of minutes is a slow request and not a silence of nearly an hour. */
    private static final int BUSY_LINES = 30;

    private static final long QUIET_DISORDER = 50_000;
    private static final long DISORDER = 300_000;

    /** A very slow request steps back too, but the lines after it go on where the log was. */
    private static final int CONVINCING_LINES = 3;

    // Both as times of the first pass.
    private long firstLatest;
    private long secondLatest;
    private int firstLines;
    private int secondLines;

    /** Takes a time as of the first pass, and how much later the second is. */
    public long place(long early, long later) {
        if (Math.abs(early - firstLatest) > later) {
            firstLatest = early;
            firstLines = 0;
            secondLines = 0;
        }
        if (isOfSecondPass(early, later)) {
            secondLatest = secondLines == 0 ? early : Math.max(secondLatest, early);
            secondLines = Math.min(secondLines + 1, CONVINCING_LINES);
            return early + later;
        }
        firstLatest = Math.max(firstLatest, early);
        firstLines = Math.min(firstLines + 1, BUSY_LINES);
        secondLines = secondLines < CONVINCING_LINES && early - secondLatest < later - DISORDER ? 0 : secondLines;
        return early;
    }

    private boolean isOfSecondPass(long early, long later) {
        if (secondLines == 0) {
            return early < firstLatest - (firstLines < BUSY_LINES ? QUIET_DISORDER : DISORDER);
        }
        boolean straggler = early > secondLatest + later - DISORDER;
        long fromFirst = Math.abs(early - firstLatest);
        boolean goesOnAsBefore = secondLines < CONVINCING_LINES
                && fromFirst <= QUIET_DISORDER
                && fromFirst < Math.abs(early - secondLatest);
        return !straggler && !goesOnAsBefore;
    }
}
