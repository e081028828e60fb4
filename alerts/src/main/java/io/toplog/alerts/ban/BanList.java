package io.toplog.alerts.ban;

import io.toplog.config.Job;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.AlertRule;
import io.toplog.history.question.AddressText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns bans into the ranges to block. It goes by the job file as it is now, so a new exception lifts old bans. */
public final class BanList {
    private static final AddressRanges ALL_V4 = Networks.parseAll("0.0.0.0/0");

    /** A range to block, up to a time in milliseconds since the epoch. The alert is a rule's name, or {@link Decision#BY_HAND}. */
    public record BannedRange(Cidr range, long until, String alert) {}

    private final List<Protection> protections;
    private final List<BannedRange> wanted = new ArrayList<>();

    private BanList(Job job) {
        protections = Protection.of(job);
    }

    /** What a key stands for. Only toplog's own keys are networks: in any other field, {@code 0.0.0.0/0} is a stranger's text. */
    public static Optional<Cidr> network(Job job, AlertRule rule, String key) {
        boolean networks =
                rule.topk().ofNetworks() || job.fields().get(rule.addressField()) instanceof DerivedField.Subnet;
        return Networks.parse(key)
                .filter(range -> (networks || Networks.isAddress(range))
                        && rule.banning().isNarrowEnough(range));
    }

    /** In order, and without overlaps. Where bans overlap, the one that lasts longest holds. */
    public static List<BannedRange> of(Job job, List<Ban> bans, List<Decision> decisions, long now) {
        BanList list = new BanList(job);
        List<Decision> unbans = decisions.stream()
                .filter(one -> one.kind() == Decision.DecisionKind.UNBAN && one.end() > now)
                .toList();
        List<Cidr> unbanned = unbans.stream().map(Decision::range).toList();
        for (AlertRule rule : banning(job)) {
            for (Ban ban : bans) {
                if (ban.alert().equals(rule.name()) && ban.until() > now) {
                    List<Cidr> lifted = IntStream.range(0, unbans.size())
                            .filter(index -> unbans.get(index).until() > now
                                    || unbans.get(index).lifted().getOrDefault(rule.name(), 0L) >= ban.until())
                            .mapToObj(unbanned::get)
                            .toList();
                    network(job, rule, ban.key().first())
                            .ifPresent(range -> list.add(
                                    new BannedRange(range, ban.until(), rule.name()),
                                    List.of(rule.exceptRanges(), AddressRanges.of(lifted)),
                                    rule.banning().anyway()));
                }
            }
        }
        AddressRanges anyway = anyway(job);
        for (Decision ban : decisions) {
            if (ban.kind() == Decision.DecisionKind.BAN && ban.until() > now) {
                List<AddressRanges> holes = new ArrayList<>(
                        banning(job).stream().map(AlertRule::exceptRanges).toList());
                holes.add(AddressRanges.of(unbans.stream()
                        .filter(unban -> lifts(unban, ban, now))
                        .map(Decision::range)
                        .toList()));
                list.add(new BannedRange(ban.range(), ban.until(), Decision.BY_HAND), holes, anyway);
            }
        }
        return list.withoutOverlaps();
    }

    /** A ban by hand overrules an earlier allowance that has all of it. A wider one leaves that allowance its hole. */
    private static boolean lifts(Decision unban, Decision ban, long now) {
        return unban.at() > ban.at() || (unban.until() > now && !Networks.contains(unban.range(), ban.range()));
    }

    /** What an unban of this range lifts now, as {@link Decision#lifted} has it. */
    public static Map<String, Long> lifted(Cidr range, List<Ban> bans, List<Decision> decisions, long now) {
        Stream<Ban> byHand = decisions.stream()
                .filter(one -> one.kind() == Decision.DecisionKind.BAN)
                .map(one -> new Ban(Decision.BY_HAND, one.key(), one.until()));
        return Stream.concat(bans.stream(), byHand)
                .filter(ban -> ban.until() > now
                        && Networks.parse(ban.key().first())
                                .filter(other -> AddressText.overlap(range, other))
                                .isPresent())
                .collect(Collectors.toMap(Ban::alert, Ban::until, Math::max, TreeMap::new));
    }

    /** Why a range may not be banned by hand, if it may not. */
    public static Optional<String> objection(Job job, Cidr range) {
        for (Protection protection : Protection.of(job)) {
            if (protection.ranges().overlapping(range).stream()
                    .map(other -> other.bits() > range.bits() ? other : range)
                    .anyMatch(shared -> !anyway(job).leftOf(shared).isEmpty())) {
                return Optional.of("it has " + protection.whose() + "; only a rule's ban_anyway allows that");
            }
        }
        return banning(job).stream()
                .filter(rule -> rule.exceptRanges().leftOf(range).isEmpty())
                .findFirst()
                .map(rule -> "it is in the except of the rule " + rule.name());
    }

    private static List<AlertRule> banning(Job job) {
        return job.alerting().rules().stream().filter(AlertRule::bans).toList();
    }

    private static AddressRanges anyway(Job job) {
        return banning(job).stream()
                .map(rule -> rule.banning().anyway())
                .reduce(AddressRanges.NONE, AddressRanges::plus);
    }

    private void add(BannedRange ban, List<AddressRanges> holes, AddressRanges anyway) {
        Stream<Cidr> left = Networks.isV4(ban.range) ? Stream.of(ban.range) : ALL_V4.leftOf(ban.range).stream();
        for (AddressRanges some : holes) {
            left = left.flatMap(range -> some.leftOf(range).stream());
        }
        for (Protection protection : protections) {
            left = left.flatMap(range -> protection.leftOf(range, anyway));
        }
        left.forEach(range -> wanted.add(new BannedRange(range, ban.until, ban.alert)));
    }

    private List<BannedRange> withoutOverlaps() {
        wanted.sort(
                Comparator.comparingLong(BannedRange::until).reversed().thenComparingInt(entry -> entry.range.bits()));
        NavigableMap<Cidr, BannedRange> taken = new TreeMap<>(AddressRanges.ORDER);
        for (BannedRange entry : wanted) {
            List<Cidr> overlapping = new ArrayList<>();
            Optional.ofNullable(taken.lowerKey(entry.range)).ifPresent(overlapping::add);
            for (Cidr later = taken.ceilingKey(entry.range);
                    later != null && Networks.contains(entry.range, later);
                    later = taken.higherKey(later)) {
                overlapping.add(later);
            }
            AddressRanges.of(overlapping)
                    .leftOf(entry.range)
                    .forEach(range -> taken.put(range, new BannedRange(range, entry.until, entry.alert)));
        }
        return List.copyOf(taken.values());
    }
}
