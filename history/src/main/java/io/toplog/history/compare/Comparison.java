package io.toplog.history.compare;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.key.Key;
import io.toplog.core.result.JsonFields;
import io.toplog.history.read.Amount;
import io.toplog.history.read.KeyCount;
import io.toplog.history.read.KeyCounts;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Every key that either of two periods knows, with the bounds of its change. Where the periods are covered unequally,
 * the earlier amount is first scaled to the time that the later one covers.
 */
public final class Comparison {

    /**
     * One key.
     *
     * @param events those that it certainly had in the later period
     * @param before as counted, not scaled
     */
    public record Mover(Key key, long events, long eventsBefore, Amount now, Amount before, Amount change) {}

    /**
     * The keys that certainly moved most in one direction.
     *
     * @param othersMax no other key moved further in that direction
     */
    public record Leaderboard(List<Mover> movers, boolean falling, BigDecimal othersMax) {

        /** Whether no key outside the list can have moved further. */
        public boolean isCertain(Mover mover) {
            return toward(mover.change(), falling).min().compareTo(othersMax) >= 0;
        }
    }

    /** A network is passed over if one inside it has this much of its change. */
    private static final BigDecimal MOST_OF_IT = new BigDecimal("0.8");

    private final String list;
    private final Aggregation.TopK topk;
    private final Period now;
    private final Period before;
    private final KeyCounts later;
    private final KeyCounts earlier;
    private final List<Mover> movers = new ArrayList<>();

    /** A period that covers no time has no rate, so nothing is said to have moved. */
    public Comparison(String list, Aggregation.TopK topk, Period now, Period before) {
        this.list = list;
        this.topk = topk;
        this.now = now;
        this.before = before;
        later = KeyCounts.of(now.counts(), topk.fields().size(), key -> true);
        earlier = KeyCounts.of(before.counts(), topk.fields().size(), key -> true);
        if (topk.hasKeys()) {
            movers.addAll(of(known().toList()));
        }
        if (topk.ofNetworks()) {
            keepNarrowestNetworks();
        }
    }

    /** Whether a list has counts to compare: of keys, or only its total. */
    public static boolean suits(ListSpec list) {
        return list.top() instanceof Aggregation.TopK;
    }

    private Stream<Key> known() {
        return Stream.concat(
                later.kept().keySet().stream(),
                earlier.kept().keySet().stream().filter(key -> !later.kept().containsKey(key)));
    }

    /** Whatever an address does, all the networks around it do too, and they would fill the list. */
    private void keepNarrowestNetworks() {
        Map<String, Mover> byKey = new HashMap<>();
        movers.forEach(mover -> byKey.put(mover.key().first(), mover));
        Set<Key> passedOver = new HashSet<>();
        byKey.forEach((key, inner) -> {
            List<String> around = NetworkKeys.around(key);
            Mover outer = around.isEmpty() ? null : byKey.get(around.get(0));
            if (outer != null) {
                boolean falling = outer.change().max().signum() < 0;
                BigDecimal moved = toward(outer.change(), falling).min();
                if (moved.signum() > 0
                        && toward(inner.change(), falling).min().compareTo(moved.multiply(MOST_OF_IT)) >= 0) {
                    passedOver.add(outer.key());
                }
            }
        });

        movers.removeIf(mover -> passedOver.contains(mover.key()));
    }

    /** Whether two keys count some of the same events because one is a network around the other. */
    public boolean areNested(Mover one, Mover other) {
        String left = one.key().first();
        String right = other.key().first();
        return topk.ofNetworks() && (NetworkKeys.contains(left, right) || NetworkKeys.contains(right, left));
    }

    private Mover mover(Key key, KeyCount count, KeyCount countBefore) {
        Amount change = count.amount().minus(scaled(countBefore.amount()));
        return new Mover(key, count.events(), countBefore.events(), count.amount(), countBefore.amount(), change);
    }

    /** These keys, whether or not either period knows them; none if nothing can be compared. */
    public List<Mover> of(List<Key> keys) {
        return isPossible()
                ? keys.stream()
                        .map(key -> mover(key, later.of(key), earlier.of(key)))
                        .toList()
                : List.of();
    }

    /** The same for these keys and all others that pass a test, as one of this name. */
    public List<Mover> together(Key name, List<Key> named, Predicate<Key> test) {
        List<Key> keys =
                Stream.concat(named.stream(), known().filter(test)).distinct().toList();
        return isPossible() ? List.of(mover(name, later.sum(keys), earlier.sum(keys))) : List.of();
    }

    /** An earlier amount, at the same rate over the time that the later period covers. */
    public Amount scaled(Amount amount) {
        return amount.times(now.covered(), before.covered());
    }

    /** The change of the total. The comparison must be {@linkplain #isPossible possible}. */
    public Amount change() {
        return Amount.exactly(now.total()).minus(scaled(Amount.exactly(before.total())));
    }

    public boolean isPossible() {
        return now.covered() > 0 && before.covered() > 0;
    }

    /** It has events now, and had none before. Where windows are partial, it may have had some in those. */
    public boolean isNew(Mover mover) {
        return mover.events() > 0
                && mover.before().max().signum() == 0
                && mover.eventsBefore() == 0
                && !before.isPartial();
    }

    /** Whether the counts are of unlike parts of their periods. */
    public boolean isByRate() {
        boolean acrossAChangeOfClocks =
                now.time().length() != before.time().length() && now.covered() == before.covered();
        return isPossible()
                && !acrossAChangeOfClocks
                && !now.counted()
                        .equals(before.counted()
                                .movedBy(now.time().start() - before.time().start()));
    }

    /** Ranks by the least that a key can have moved, and leaves out those that certainly did not. */
    public Leaderboard leaders(int size, boolean falling) {
        return leaders(movers, size, falling);
    }

    /** The same among the keys that are new. */
    public Leaderboard newcomers(int size) {
        return leaders(movers.stream().filter(this::isNew).toList(), size, false);
    }

    private Leaderboard leaders(List<Mover> among, int size, boolean falling) {
        Comparator<Mover> order = Comparator.comparing(
                        (Mover mover) -> toward(mover.change(), falling).min())
                .thenComparing(mover -> toward(mover.change(), falling).max())
                .thenComparing(Mover::key, Comparator.reverseOrder());
        PriorityQueue<Mover> best = new PriorityQueue<>(order);
        BigDecimal others = isPossible()
                ? toward(later.unkept().amount().minus(scaled(earlier.unkept().amount())), falling)
                        .max()
                : BigDecimal.ZERO;
        for (Mover mover : among) {
            Mover left = mover;
            if (toward(mover.change(), falling).max().signum() > 0
                    && Math.max(mover.events(), mover.eventsBefore()) >= topk.minDocCount()) {
                best.add(mover);
                left = best.size() > size ? best.remove() : null;
            }
            if (left != null) {
                others = others.max(toward(left.change(), falling).max());
            }
        }
        return new Leaderboard(best.stream().sorted(order.reversed()).toList(), falling, others);
    }

    private static Amount toward(Amount change, boolean falling) {
        return falling ? change.negated() : change;
    }

    public List<Mover> movers() {
        return movers;
    }

    /** What a reader should know of the periods, as sentences without their full stops. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        note("this period", now, notes);
        note("the earlier period", before, notes);
        if (isByRate()) {
            notes.add("compared by rate, as " + seconds(now) + " are covered now and "
                    + (now.covered() == before.covered() ? "other " : "") + seconds(before) + " before");
        } else if (isPossible()
                && now.covered() < Math.max(now.time().length(), before.time().length())) {
            notes.add("only the " + seconds(now) + " that both periods cover are compared");
        }
        return notes;
    }

    private static void note(String name, Period period, List<String> notes) {
        if (period.covered() == 0) {
            notes.add(name + (period.isPartial() ? " has only a part of its events" : " has no data")
                    + ", so there is nothing to compare");
        } else {
            period.flaws().stream().sorted().forEach(flaw -> notes.add(name + " " + flaw.predicate));
        }
    }

    private static String seconds(Period period) {
        return Amount.exactly(BigDecimal.valueOf(period.covered(), 3)).spell() + " s";
    }

    /** Fills a JSON object that is open with what holds for all keys. */
    public void writePeriods(JsonGenerator json) throws IOException {
        json.writeStringField("aggregation", list);
        now.write(json);
        json.writeObjectFieldStart("before");
        before.write(json);
        json.writeEndObject();
        json.writeBooleanField("by_rate", isByRate());
        if (isPossible()) {
            change().write("change", json);
        }
        json.writeObjectField("notes", notes());
    }

    /** Fills a JSON object that is open with one key. */
    public void write(Mover mover, JsonGenerator json) throws IOException {
        mover.key().write(json);
        new KeyCount(mover.events(), mover.now()).write(topk.weight() != null, json);
        mover.before().write("before", json);
        mover.change().write("change", json);
        json.writeBooleanField("new", isNew(mover));
    }

    public String list() {
        return list;
    }

    public Aggregation.TopK topk() {
        return topk;
    }

    public Period now() {
        return now;
    }

    public Period before() {
        return before;
    }

    /** An array of keys with their changes, each marked {@code certain} if it is among these leaders. */
    public void writeMovers(String name, Leaderboard leaders, JsonGenerator json) throws IOException {
        JsonFields.array(name, leaders.movers(), json, mover -> {
            write(mover, json);
            json.writeBooleanField("certain", leaders.isCertain(mover));
        });
    }

    /** Fills a JSON object that is open. */
    public void write(Leaderboard leaders, JsonGenerator json) throws IOException {
        writePeriods(json);
        json.writeStringField("direction", leaders.falling() ? "falling" : "rising");
        Amount.writeNumber("unlisted_change_max", leaders.othersMax(), json);
        writeMovers("buckets", leaders, json);
    }
}
