package io.toplog.connectors.file.follow;

/** One line of a file, by which a place in it is known again. The line may have been unfinished. */
record LineMark(long start, int length, long hash) {

    /** What a file has in the place of a mark. */
    enum Fit {
        THAT_LINE,
        /** It ends before the line does. */
        LESS,
        ANOTHER_LINE
    }
}
