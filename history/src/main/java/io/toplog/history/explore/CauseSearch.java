package io.toplog.history.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.key.Key;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.Blame;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.Conditions;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.LookBack;
import io.toplog.history.compare.Spike;
import io.toplog.history.explore.FieldSurveys.Conjunction;
import io.toplog.history.explore.FieldSurveys.Survey;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.Question;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches all fields for the shortest conjunctions that account for a rise in the number of events.
 *
 * <p>A cause begins with the one value that {@link Blame} finds most to blame. It gains a condition for as long as it still
 * matches much of the earlier traffic, and the condition rules out far more of that than of the rise. Its events are then
 * set aside, and the search begins again.
 */
public final class CauseSearch {

    /** The name that stands for all events, in place of a list's. */
    public static final String EVENTS = "_events";

    private static final int MOST_CAUSES = 5;
    private static final int MOST_CONDITIONS = 4;

    /** A cause has this share of the whole rise. */
    private static final double LEAST_SHARE = 0.1;

    /** A cause that matched no more of the earlier traffic needs no further condition. */
    private static final double CLEAN = 0.001;

    /** A cause that matched more may be split in two. */
    private static final double BROAD = 0.005;

    /** Clients come and go. Among so many fields, only a gain of so many times its field's largest loss is news. */
    private static final double ABOVE_CHURN = 4;

    /** Shares of the rise that are so close are taken for equal. */
    private static final double CLOSE = 0.02;

    /** These say what became of a request. Two attacks often share them, so they are blamed only if nothing else can be. */
    private static final Pattern OUTCOME = Pattern.compile(
            "(?i).*(status|code|flags|bytes|size|length|time|duration|latency|method|protocol|scheme).*");

    /** One value of one field, in the events that are being looked at. */
    private record Candidate(Comparison field, Comparison.Mover mover) {

        String name() {
            return field.topk().fields().get(0);
        }

        String value() {
            return mover.key().first();
        }

        double rise() {
            return mover.change().min().doubleValue();
        }

        double before() {
            return mover.before().max().doubleValue();
        }
    }

    private final Narrowing asked;
    private final FieldSurveys surveys;

    private CauseSearch(Narrowing asked, FieldSurveys surveys) {
        this.asked = asked;
        this.surveys = surveys;
    }

    /** An explanation, and where its events came from, and how much of each period they cover. */
    public record Found(Spike spike, EventSource source, Comparison events) {

        /** Why the stored lists answered, where the events were not searched. */
        public String shortfall() {
            return String.format(
                    Locale.ROOT,
                    "the source has too little of the %s period: %d s of its %d s",
                    events.before().covered() <= events.now().covered() ? "earlier" : "later",
                    Math.min(events.before().covered(), events.now().covered()) / 1000,
                    events.now().time().length() / 1000);
        }

        /** Whether the source has events of both periods. */
        public boolean hasSearched() {
            return spike.traffic().filter(all -> all.list().equals(EVENTS)).isPresent();
        }

        /** Fills a JSON object that is open. */
        public void write(JsonGenerator json) throws IOException {
            spike.write(json);
            if (hasSearched()) {
                source.write(json);
            }
        }
    }

    /**
     * Adds to what the {@code stored} lists say. They may have gone further back, to the time before a rise that had begun already.
     */
    public static Found explain(
            Explorer explorer, Narrowing asked, Question question, Spike stored, ReadProgress progress)
            throws InterruptedException {
        Interval time = TwoPeriods.past(question);
        EarlierTime earlier = stored.traffic()
                .filter(list -> list.before().time().end() < list.now().time().start())
                .map(list -> list.now().time().start() - list.before().time().start())
                .filter(shift -> shift >= time.length())
                .map(shift -> new EarlierTime(shift + "ms", shift))
                .orElse(question.earlier());
        SurveysOf periods =
                (fields, then) -> new FieldSurveys(explorer, asked, fields, time, then, question.now(), progress);
        List<String> fields = explorer.fields();
        Searched found = search(periods, asked, fields, earlier);
        if (found.causes.isEmpty()
                && earlier.shift() == 0
                && found.all.isPossible()
                && found.all.before().total().signum() > 0) {
            Optional<EarlierTime> further = LookBack.beforeTheRise(
                    time,
                    found.all,
                    then -> periods.of(fields, then)
                            .survey(null, List.of())
                            .all()
                            .before());
            if (further.isPresent()) {
                Searched again = search(periods, asked, fields, further.get());
                found = again.causes.isEmpty() ? found : again;
            }
        }
        return new Found(stored.with(found.all, found.causes), found.source, found.all);
    }

    private interface SurveysOf {
        FieldSurveys of(List<String> fields, EarlierTime earlier) throws InterruptedException;
    }

    private record Searched(Comparison all, List<Blame> causes, EventSource source) {}

    private static Searched search(SurveysOf periods, Narrowing asked, List<String> fields, EarlierTime earlier)
            throws InterruptedException {
        FieldSurveys surveys = periods.of(fields, earlier);
        Survey whole = surveys.survey(null, surveys.lists);
        List<Blame> causes = new CauseSearch(asked, surveys).causes(whole);
        // An attack may have a field that the usual events lack. Looking for it takes another reading, so that comes
        // last.
        if (Blame.rose(whole.all()) && causes.stream().mapToDouble(Blame::share).sum() <= 1 - LEAST_SHARE) {
            List<String> all = Stream.concat(fields.stream(), surveys.furtherFields(whole).stream())
                    .toList();
            if (all.size() > fields.size()) {
                surveys = periods.of(all, earlier);
                whole = surveys.survey(null, surveys.lists);
                causes = new CauseSearch(asked, surveys).causes(whole);
            }
        }
        return new Searched(whole.all(), Blame.ifEnough(causes), surveys.source());
    }

    private List<Blame> causes(Survey whole) throws InterruptedException {
        List<List<Candidate>> causes = new ArrayList<>();
        Filter rest = null;
        Survey survey = whole;
        for (Optional<Candidate> first = mostToBlame(survey, whole);
                first.isPresent();
                first = mostToBlame(survey, whole)) {
            List<Candidate> cause = shortest(narrowed(first.get(), rest, whole), survey, whole);
            causes.add(cause);
            double left = rise(survey.all()) - cause.get(cause.size() - 1).rise();
            if (causes.size() == MOST_CAUSES || left < LEAST_SHARE * rise(whole.all())) {
                break;
            }
            rest = Filter.both(rest, new Filter.Bool(List.of(), List.of(filter(cause)), List.of(), 0));
            survey = surveys.survey(rest, surveys.lists);
        }
        return surveys.measure(causes.stream().map(this::conjunction).toList(), whole).stream()
                .sorted(Comparator.comparingDouble(Blame::share).reversed())
                .toList();
    }

    private static double rise(Comparison all) {
        return all.change().max().doubleValue();
    }

    private Optional<Candidate> mostToBlame(Survey survey, Survey whole) {
        List<Blame> blamed = survey.fields().stream()
                .flatMap(field -> Blame.standingOut(field).stream()
                        .filter(blame ->
                                blame.mover().change().min().doubleValue() >= ABOVE_CHURN * largestLoss(field)))
                .filter(blame -> blame.mover().change().min().doubleValue() >= LEAST_SHARE * rise(whole.all()))
                .filter(blame -> !isLackedByAll(blame))
                .toList();
        List<Blame> senders = blamed.stream()
                .filter(blame -> !OUTCOME.matcher(
                                blame.comparison().topk().fields().get(0))
                        .matches())
                .toList();
        List<Blame> choice = senders.isEmpty() ? blamed : senders;
        double best = choice.stream().mapToDouble(Blame::lead).max().orElse(0);
        // Of equals, the one that matched least before, and then the first.
        return choice.stream()
                .filter(blame -> blame.lead() >= best - CLOSE)
                .min(Comparator.comparingDouble(blame -> Math.max(CLEAN, blame.shareBefore())))
                .map(blame -> widened(new Candidate(blame.comparison(), blame.mover()), whole));
    }

    /** Where nothing came before, a field that the log does not have would pass for the cause of everything. */
    private static boolean isLackedByAll(Blame blame) {
        return blame.mover().key().first().equals(FieldSurveys.ABSENT)
                && blame.comparison().before().total().signum() == 0;
    }

    private static double largestLoss(Comparison field) {
        return field.movers().stream()
                .mapToDouble(mover -> -mover.change().max().doubleValue())
                .reduce(0, Math::max);
    }

    /** A network is named even if it has only most of a wider one's rise, which would leave a part of the cause out. */
    private Candidate widened(Candidate found, Survey whole) {
        Candidate widest = found;
        if (found.field.topk().ofNetworks()) {
            for (Comparison.Mover outer : found.field.of(
                    NetworkKeys.around(found.value()).stream().map(Key::of).toList())) {
                Candidate wider = new Candidate(found.field, outer);
                if (wider.rise() >= (1 + CLOSE) * widest.rise()
                        && wider.rise() <= 1.5 * found.rise()
                        && shareBefore(wider, whole) <= shareBefore(found, whole) + CLEAN) {
                    widest = wider;
                }
            }
        }
        return widest;
    }

    private static double shareBefore(Candidate candidate, Survey whole) {
        return candidate.before() / Math.max(1, whole.all().before().total().doubleValue());
    }

    /** The conditions of a cause. The numbers of each are of the events that pass those before it too. */
    private List<Candidate> narrowed(Candidate first, @Nullable Filter rest, Survey whole) throws InterruptedException {
        List<Candidate> cause = new ArrayList<>(List.of(first));
        Candidate last = first;
        while (cause.size() < MOST_CONDITIONS && shareBefore(last, whole) > CLEAN) {
            Candidate now = last;
            List<ListSpec> others = surveys.lists.stream()
                    .filter(list -> list.top() instanceof Aggregation.TopK topk
                            && (topk.ofNetworks()
                                    || cause.stream()
                                            .noneMatch(one -> topk.fields().contains(one.name()))))
                    .toList();
            List<Candidate> all = surveys.survey(Filter.both(rest, filter(cause)), others).fields().stream()
                    .flatMap(field -> field.movers().stream().map(mover -> new Candidate(field, mover)))
                    .filter(next -> next.rise() >= LEAST_SHARE * rise(whole.all()))
                    .map(next -> widened(next, whole))
                    .toList();
            Optional<Candidate> keeping = all.stream()
                    .filter(next -> next.rise() >= (1 - CLOSE) * now.rise() && next.before() <= now.before() / 2)
                    .min(Comparator.comparingDouble(next -> Math.max(CLEAN, shareBefore(next, whole))));
            Optional<Candidate> splitting = all.stream()
                    .filter(next -> shareBefore(now, whole) > BROAD
                            && !OUTCOME.matcher(next.name()).matches()
                            && next.rise() >= now.rise() / 4
                            && next.before() <= now.before() / 10)
                    .max(Comparator.comparingDouble(Candidate::rise));
            if (keeping.or(() -> splitting).isEmpty()) {
                break;
            }
            last = keeping.or(() -> splitting).orElseThrow();
            String field = last.name();
            cause.removeIf(wider -> wider.name().equals(field));
            cause.add(last);
        }
        return cause;
    }

    /** The last condition may be narrow enough by itself. */
    private static List<Candidate> shortest(List<Candidate> cause, Survey survey, Survey whole) {
        Candidate last = cause.get(cause.size() - 1);
        return survey.fields().stream()
                .filter(field -> field.topk().equals(last.field.topk()))
                .flatMap(
                        field -> field.of(List.of(last.mover.key())).stream().map(mover -> new Candidate(field, mover)))
                .filter(alone -> alone.rise() >= last.rise()
                        && shareBefore(alone, whole) <= Math.max(CLEAN, shareBefore(last, whole)))
                .findFirst()
                .map(List::of)
                .orElse(cause);
    }

    private Filter filter(List<Candidate> cause) {
        List<String> conditions = cause.stream()
                .map(one -> one.value().equals(FieldSurveys.ABSENT)
                        ? Conditions.lacking(one.name())
                        : Conditions.having(
                                one.name(), one.value(), networkFields(cause).contains(one.name())))
                .toList();
        return requireNonNull(Narrowing.none(asked.job()).and(conditions).filter());
    }

    private Conjunction conjunction(List<Candidate> cause) {
        return new Conjunction(
                cause.stream().map(Candidate::name).toList(),
                new Key(cause.stream().map(Candidate::value).toList()),
                filter(cause),
                networkFields(cause));
    }

    private List<String> networkFields(List<Candidate> cause) {
        return Stream.concat(
                        asked.job().subnetFields().stream(),
                        cause.stream()
                                .filter(one -> one.field.topk().ofNetworks())
                                .map(Candidate::name))
                .toList();
    }
}
