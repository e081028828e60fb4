package io.toplog.history.compare;

import io.toplog.config.list.Aggregation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A key that accounts for a part of its list's rise.
 *
 * <p>When all traffic grows in step, each key's share of the rise is the share that it had before. So a key is named only
 * if its share of the rise is large, and well above that. Two kinds of chance are ruled out: that of small counts, and
 * the ordinary coming and going of keys, for which the largest loss of any key is the yardstick. Each test takes the end
 * of the bounds that is least favourable.
 *
 * @param share at least this part of the rise is the key's, from 0 to 1
 * @param shareBefore at most this part of the earlier total was
 * @param networkFields those of its fields whose values stand for networks
 */
public record Blame(
        Comparison comparison, Comparison.Mover mover, double share, double shareBefore, Set<String> networkFields) {

    private static final int MOST_KEYS = 5;
    private static final double LEAST_GROWTH = 0.05;
    private static final double LEAST_SHARE = 0.1;
    private static final double LEAST_SHARE_TOGETHER = 0.4;

    /** A key's share of the rise must be twice its earlier share, or this much above it. */
    private static final double CLEAR_LEAD = 0.25;

    private static final double STANDARD_DEVIATIONS = 4;
    private static final double BY_CHANCE = 0.001;

    /** Whether the list's total rose by enough to ask why. */
    public static boolean rose(Comparison comparison) {
        if (!comparison.isPossible()) {
            return false;
        }
        double rise = comparison.change().min().doubleValue();
        return rise > 0 && rise >= LEAST_GROWTH * (comparison.now().total().doubleValue() - rise);
    }

    /** The few keys of one list that together account for much of its rise, or none. */
    public static List<Blame> of(Comparison comparison) {
        return ifEnough(standingOut(comparison));
    }

    /** These, if together they account for much of the rise, or none. */
    public static List<Blame> ifEnough(List<Blame> named) {
        return named.stream().mapToDouble(Blame::share).sum() >= LEAST_SHARE_TOGETHER ? named : List.of();
    }

    /** The few keys of one list that each account for a part of its rise. */
    public static List<Blame> standingOut(Comparison comparison) {
        if (!rose(comparison)) {
            return List.of();
        }
        double rise = comparison.change().max().doubleValue();
        double total = comparison.now().total().doubleValue();
        double loss = 0;
        List<Blame> large = new ArrayList<>();
        for (Comparison.Mover mover : comparison.movers()) {
            loss = Math.max(loss, -mover.change().max().doubleValue());
            Blame blame = of(comparison, mover);
            if (blame.share >= LEAST_SHARE) {
                large.add(blame);
            }
        }
        double churn = loss == 0 ? 0 : loss / (total - rise);
        List<Blame> named = new ArrayList<>();
        large.stream()
                .filter(blame -> blame.lead() >= Math.min(CLEAR_LEAD, blame.shareBefore))
                .filter(blame -> blame.isBeyondChance(total, churn))
                .sorted(Comparator.comparingDouble(Blame::lead).reversed())
                .forEachOrdered(blame -> {
                    if (named.size() < MOST_KEYS
                            && named.stream().noneMatch(other -> comparison.areNested(other.mover, blame.mover))) {
                        named.add(blame);
                    }
                });
        return named;
    }

    /** This key's part in a rise, whatever that is. */
    public static Blame of(Comparison comparison, Comparison.Mover mover) {
        double totalBefore = comparison.before().total().doubleValue();
        double share =
                mover.change().min().doubleValue() / comparison.change().max().doubleValue();
        double before = totalBefore == 0 ? 0 : mover.before().max().doubleValue() / totalBefore;
        return new Blame(
                comparison,
                mover,
                Math.min(1, share),
                Math.min(1, before),
                Set.copyOf(comparison.topk().ofNetworks() ? comparison.topk().fields() : List.of()));
    }

    public Blame withNetworkFields(Collection<String> more) {
        return new Blame(
                comparison,
                mover,
                share,
                shareBefore,
                Stream.concat(networkFields.stream(), more.stream()).collect(Collectors.toSet()));
    }

    /** The conditions that select the events with its key. */
    public List<String> filter() {
        Aggregation.TopK topk = comparison.topk();
        List<String> parts = mover.key().parts();
        return IntStream.range(0, parts.size())
                .mapToObj(part -> parts.get(part).equals(topk.missing())
                        ? Conditions.lacking(topk.fields().get(part))
                        : Conditions.having(
                                topk.fields().get(part),
                                parts.get(part),
                                networkFields.contains(topk.fields().get(part))))
                .toList();
    }

    /** How far its share of the rise is above what growing in step would give. */
    public double lead() {
        return share - shareBefore;
    }

    private boolean isBeyondChance(double total, double churn) {
        double amount = mover.now().min().doubleValue();
        double inStep = shareBefore * total;
        // A count of n events varies by the root of n; a weight is taken to vary as its events do.
        double variance = amount * amount / (double) Math.max(1, mover.events())
                + inStep * inStep / (double) Math.max(1, mover.eventsBefore());
        return amount - inStep >= STANDARD_DEVIATIONS * Math.sqrt(variance)
                && amount - inStep > churn * total
                && !mayHaveBeenMissed(amount / total);
    }

    /** Whether the earlier events were so few that they could all miss a key that has always had this share. */
    private boolean mayHaveBeenMissed(double shareNow) {
        long events = comparison.before().counts().events();
        return events > 0 && Math.pow(1 - Math.min(1, shareNow), (double) events) > BY_CHANCE;
    }

    /** The share in whole percents, rounded down. */
    public int percent() {
        return mover.change()
                .min()
                .movePointRight(2)
                .divide(comparison.change().max(), 0, RoundingMode.FLOOR)
                .min(BigDecimal.valueOf(100))
                .intValue();
    }
}
