package io.toplog.history.answer;

import io.toplog.history.compare.Comparison;
import io.toplog.history.question.Question;
import io.toplog.history.read.RangeResult;
import java.util.List;

/** The questions that are answered alike from a job's stored results and from its events. */
public interface Answering {

    /** The top of a range. */
    RangeResult range(Question question) throws InterruptedException;

    Comparison comparison(Question question) throws InterruptedException;

    /** A range's main keys, or the question's key, step by step. */
    Timeline timeline(Question question) throws InterruptedException;

    /** A list or a key with its chart, which with {@code context} may have the time around the range too. */
    ListReading view(Question question, boolean context) throws InterruptedException;

    /**
     * Every list, with so many {@code events} of a list of events. Keys are ranked at their list's own size, which the
     * remainders of networks and {@code certain} depend on. Only the list of the job's traffic has steps.
     */
    List<ListReading> overview(Question question, int events, boolean context) throws InterruptedException;

    /** The {@link #view} of every list, at its own size. */
    List<ListReading> views(Question question) throws InterruptedException;

    KeySearch search(Question question) throws InterruptedException;
}
