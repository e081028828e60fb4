package io.toplog.formats.field;

/** What scanners notice of a record beside its fields. The parser resets them before it has a record read. */
public final class Remarks {

    /** How far the record is known to be one sound JSON object. */
    public int soundUntil;

    /** It has an array under a name that batches use. */
    public boolean mayBeBatch;

    /** How often a syslog daemon says that it came. */
    public int times = 1;

    /** How many further lines are glued to it. */
    public int glued;

    /** Where the time of its syslog header ends; 0 without one. */
    public int syslogTimeEnd;

    public int syslogTimeStart;

    /** It only says that the line before it came again. */
    public boolean repeatsPrevious;

    public void reset(int from) {
        soundUntil = from + 1;
        mayBeBatch = false;
        times = 1;
        glued = 0;
        syslogTimeEnd = 0;
        repeatsPrevious = false;
    }

    /** Whether it stands for more than itself. */
    public boolean isSeveral() {
        return times != 1 || glued > 0;
    }
}
