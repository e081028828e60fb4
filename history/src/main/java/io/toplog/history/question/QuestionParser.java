package io.toplog.history.question;

import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.key.Key;
import io.toplog.core.plan.Rejections;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.rules.StepLayout;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one place that decides what the texts of a question mean. */
final class QuestionParser {
    /** The time of a view that names none. */
    private static final Duration LIVE = Duration.ofMinutes(5);

    private final QuestionForm form;
    private final NamedTexts texts;
    private final Asker asker;
    private final Job job;
    private final long now;

    QuestionParser(QuestionForm form, NamedTexts texts, Job job) {
        this.form = form;
        this.texts = texts;
        this.job = job;
        asker = texts.asker;
        now = texts.now();
    }

    Question parse() {
        List<ListSpec> lists = lists();
        boolean ofAll = EnumSet.of(
                        QuestionForm.EXPLANATION, QuestionForm.OVERVIEW, QuestionForm.SEARCH, QuestionForm.LINES)
                .contains(form);
        ListSpec list = ofAll ? trafficList() : lists.get(0);
        AskedKey key = key(list);
        String sought = texts.optional("q").orElse("");
        if (form == QuestionForm.SEARCH && sought.isEmpty()) {
            throw texts.wrong("q", "is required");
        }
        // A view keeps its window when the page goes from one list to another.
        boolean viewed = form == QuestionForm.VIEW || (ofAll && form != QuestionForm.EXPLANATION);
        WindowSpec window = viewed ? window(Rejections.withLists(job), "the job") : window(List.of(list), list.name());
        Interval time;
        EarlierTime earlier = EarlierTime.PREVIOUS;
        if (viewed) {
            // A view whose range is too long for its comparison is compared with the time before it.
            earlier = texts.earlier(new Interval(now, now));
            time = viewedTime(list, lists, window, earlier.shift());
            if (form != QuestionForm.SEARCH
                    && form != QuestionForm.LINES
                    && lists.stream().anyMatch(Comparison::suits)) {
                texts.check(earlier.orPrevious(time), time);
            }
        } else if (form == QuestionForm.WINDOW) {
            time = texts.time("at")
                    .map(at -> windowAt(
                            at, requireNonNullElse(window, list.windows().get(0))))
                    .orElse(null);
        } else {
            time = range(lists, window);
            earlier =
                    form == QuestionForm.COMPARISON || form == QuestionForm.EXPLANATION ? texts.earlier(time) : earlier;
        }
        boolean falling = texts.flag("falling")
                || texts.choice("show", "rising", "new", "falling").equals(Optional.of("falling"));
        return new Question(
                list, lists, time, window, key, size(list), earlier, falling, sought, now, texts.calendar());
    }

    private List<ListSpec> lists() {
        List<ListSpec> ofKeys =
                job.lists().stream().filter(list -> list.top().hasKeys()).toList();
        if (form == QuestionForm.EXPLANATION && ofKeys.isEmpty()) {
            throw QuestionException.wrong("the job has no list of keys");
        }
        return switch (form) {
            case OVERVIEW, SEARCH, LINES -> job.lists();
            case EXPLANATION -> ofKeys;
            case RANGE, WINDOW, KEY, COMPARISON, VIEW -> List.of(namedList());
        };
    }

    private ListSpec namedList() {
        ListSpec list = named(required("list"), Rejections.withLists(job), ListSpec::name, "the job has no list");
        if (form == QuestionForm.COMPARISON && !Comparison.suits(list)) {
            throw QuestionException.wrong(list.name() + " has no counts of keys to compare");
        }
        return list;
    }

    /** The list that comes nearest to counting every event once, in the smallest windows. */
    private ListSpec trafficList() {
        return job.lists().stream()
                .min(Comparator.comparing((ListSpec list) -> list.filter() != null)
                        .thenComparing(list -> list.top() instanceof Aggregation.TopK topk && topk.weight() != null)
                        .thenComparingLong(list -> list.storedWindows().get(0).size())
                        .thenComparing(list -> !(list.top() instanceof Aggregation.TopK topk && topk.order() == null)))
                .orElseThrow();
    }

    private @Nullable WindowSpec window(List<ListSpec> lists, String owner) {
        List<WindowSpec> stored =
                lists.stream().flatMap(list -> list.storedWindows().stream()).toList();
        return texts.optional("window")
                .map(label -> named(label, stored, WindowSpec::label, owner + " has no window"))
                .orElse(null);
    }

    private <T> T named(String name, List<T> all, Function<T, String> nameOf, String lack) {
        return all.stream()
                .filter(one -> nameOf.apply(one).equals(name))
                .findFirst()
                .orElseThrow(() -> QuestionException.absent(lack + " '" + name + "'"
                        + asker.aside("; it has " + all.stream().map(nameOf).collect(Collectors.joining(", ")))));
    }

    private String required(String name) {
        return texts.optional(name).orElseThrow(() -> texts.wrong(name, "is required"));
    }

    private @Nullable AskedKey key(ListSpec list) {
        List<String> parts = texts.all("key");
        if (parts.isEmpty()) {
            if (form == QuestionForm.KEY) {
                throw texts.wrong("key", "is required");
            }
            return null;
        }
        Aggregation.TopK topk = keysOf(list);
        if (parts.size() != topk.fields().size()) {
            throw QuestionException.wrong("give " + asker.spell("key") + " once for each field"
                    + asker.aside(" of " + list.name()) + ": " + String.join(", ", topk.fields()));
        }
        return form == QuestionForm.VIEW
                ? AskedKey.ofLink(new Key(parts), topk, job)
                : AskedKey.of(new Key(parts), topk, job);
    }

    static Aggregation.TopK keysOf(ListSpec list) {
        if (list.top() instanceof Aggregation.TopK topk && topk.hasKeys()) {
            return topk;
        }
        throw QuestionException.wrong(
                list.name() + (list.top().isTotals() ? " has totals" : " lists events") + ", which have no keys");
    }

    private int size(ListSpec list) {
        Optional<Integer> size =
                texts.optional("size").map(text -> text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0);
        if (size.isPresent() && (size.get() < 1 || size.get() > asker.largestSize)) {
            throw texts.wrong("size", "must be from 1 to " + asker.largestSize);
        }
        return size.orElse(
                form == QuestionForm.LINES ? Question.USUAL_LINES : list.top().size());
    }

    private Interval range(List<ListSpec> lists, @Nullable WindowSpec named) {
        Interval range = texts.range(texts.time("from").orElseThrow(() -> texts.wrong("from", "is required")), now);
        for (ListSpec list : lists) {
            WindowSpec window = requireNonNullElse(named, list.largestWindow());
            if (range.length() / window.size() > asker.mostWindows) {
                throw QuestionException.wrong("the range spans more than " + asker.mostWindows + " windows of "
                        + window.label() + "; shorten it, give the list a larger window, or use toplog query");
            }
        }
        return range;
    }

    private static Interval windowAt(long time, WindowSpec window) {
        long start = time - Math.floorMod(time, window.slide());
        return new Interval(start, start + window.size());
    }

    /**
     * A range, one window, or else the last minutes. A range that moves with the clock is widened to whole steps of the
     * list that is charted, so that its first bar does not melt away.
     */
    private Interval viewedTime(ListSpec charted, List<ListSpec> lists, @Nullable WindowSpec named, long shift) {
        WindowSpec first = charted.windows().get(0);
        if (texts.optional("from").isEmpty()) {
            WindowSpec window = requireNonNullElse(named, first);
            return named == null && texts.time("at").isEmpty()
                    ? new Interval(now - LIVE.toMillis(), now)
                    : windowAt(texts.time("at").orElse(now + window.slide() - window.size()), window);
        }
        Interval range = range(lists, null);
        if (!texts.optional("to").orElse("now").equals("now")
                || !required("from").startsWith("now")) {
            return range;
        }
        Interval widened = StepLayout.inWholeSteps(charted, range, texts.calendar());
        long end = widened.widenedTo(first.slide()).end();
        // The last 24 hours must not grow by widening so that they overlap the day before.
        return shift >= range.length() && shift < end - widened.start() ? new Interval(end - shift, end) : widened;
    }
}
