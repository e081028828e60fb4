package io.toplog.history.question;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.EarlierTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a store, by a command or by a request. Whatever it names, the job has.
 *
 * @param list the one that is named, or else the one that stands for the job's traffic
 * @param lists all that are asked: the one that is named, or else those of the job that can answer
 * @param time absent for the newest window
 * @param window the size of windows, if one is named
 * @param size how many keys or events to list
 * @param earlier what the time is compared with
 * @param falling a comparison ranks by loss
 * @param sought the text of a search, or else empty
 * @param now when it was asked
 * @param zone whose days and weeks the steps of a chart are; absent for multiples of their length since 1970
 */
public record Question(
        ListSpec list,
        List<ListSpec> lists,
        @Nullable Interval time,
        @Nullable WindowSpec window,
        @Nullable AskedKey key,
        int size,
        EarlierTime earlier,
        boolean falling,
        String sought,
        long now,
        @Nullable ZoneId zone) {
    /** How many lines are shown, unless the question says. */
    public static final int USUAL_LINES = 100;

    /** Throws {@link QuestionException} for texts that make no such question. */
    public static Question parse(QuestionForm form, NamedTexts texts, Job job) {
        return new QuestionParser(form, texts, job).parse();
    }

    /** The time, which only a question for the newest window lacks. */
    public Interval range() {
        return requireNonNull(time);
    }

    /**
     * The time to ask of a list. A range up to now that is as long as some hopping windows moves on to the end of the
     * present slide, so that the last five minutes of a list of five minutes are not ten.
     */
    public Interval rangeOf(ListSpec asked) {
        Interval range = range();
        long later = asked.windows().stream()
                .filter(hopping -> !hopping.isTumbling() && range.end() == now && range.length() % hopping.size() == 0)
                .mapToLong(hopping -> Math.floorMod(-now, hopping.slide()))
                .min()
                .orElse(0);
        return new Interval(range.start() + later, range.end() + later);
    }

    /** The time before a list's present slide. What follows is no gap, as it is yet to come. */
    public Interval pastOf(ListSpec asked) {
        long slide = asked.windows().stream().mapToLong(WindowSpec::slide).min().orElseThrow();
        return new Interval(Interval.ALWAYS.start(), now - now % slide);
    }

    /** The size of windows that is named, or else the list's first. */
    public WindowSpec windowOrFirst() {
        return requireNonNullElse(window, list.windows().get(0));
    }

    /** The same question, with at most so many keys or events. */
    public Question limitedTo(int most) {
        return new Question(list, lists, time, window, key, Math.min(size, most), earlier, falling, sought, now, zone);
    }

    /** The same question of one of its lists, at that list's own size. */
    public Question of(ListSpec one) {
        return new Question(
                one, List.of(one), time, window, key, one.top().size(), earlier, falling, sought, now, zone);
    }

    /** The same question of another time, all of which counts as past: a log's clock may be ahead. */
    public Question during(Interval other) {
        return new Question(
                list, lists, other, window, key, size, earlier, falling, sought, Math.max(now, other.end()), zone);
    }
}
