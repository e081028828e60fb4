package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.input.Input;
import java.util.List;

/**
 * Lists to compute from an input.
 *
 * @param settings further lines for toplog's job file
 */
public record Task(Input input, List<Top> lists, String settings) {

    public static Task of(Input input, Top... lists) {
        return new Task(input, List.of(lists), "");
    }

    public Task with(String yaml) {
        return new Task(input, lists, yaml);
    }

    public long events() {
        return input.requests().events();
    }

    /** The same lists over next to nothing, to learn what starting and stopping cost. */
    public Task few() {
        return new Task(input.few(), lists, settings);
    }

    /** The job file, short of its source and sink. */
    String yaml() {
        return input.spelling().settings() + "\n" + settings + "\n" + Top.yaml(lists);
    }
}
