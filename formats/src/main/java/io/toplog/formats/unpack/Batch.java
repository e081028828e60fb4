package io.toplog.formats.unpack;

/** The records of a value that has been opened. */
interface Batch {

    boolean hasMore();

    /** There must be more. */
    void next(Unpacked record);
}
