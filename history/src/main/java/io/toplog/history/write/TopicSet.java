package io.toplog.history.write;

import com.dynatrace.hash4j.hashing.Hashing;
import io.toplog.config.list.ListSpec;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.core.StopException;
import io.toplog.history.input.Overlap;
import io.toplog.history.rules.Holding;
import io.toplog.history.rules.Precedence;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.Storage;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job reads from Kafka, as a source of results; for followed files, each path or glob is a topic. Whether it adds to other topics is settled when it is first read.
 *
 * @param ids by name, which tell a topic from an earlier one of its name
 */
public record TopicSet(@Nullable KafkaSettings kafka, Map<String, String> ids) {

    /** No topic has a slash in its name, so these are never taken for topics. */
    public static TopicSet ofFiles(List<String> patterns) {
        return new TopicSet(
                null, patterns.stream().distinct().collect(Collectors.toMap(pattern -> pattern, pattern -> "")));
    }

    boolean startsAtEnd() {
        return kafka != null && kafka.start() == KafkaSettings.StartPosition.LATEST;
    }

    /** The same for all that read these very topics. */
    String source() {
        return hash(new TreeMap<>(ids).toString());
    }

    /** The same for all whose job files name the same. */
    String named() {
        return kafka == null ? source() : hash(new TreeSet<>(kafka.topics()) + " " + kafka.topicPattern());
    }

    static String hash(String text) {
        return HexFormat.of().toHexDigits(Hashing.komihash5_0().hashCharsToLong(text));
    }

    private Stream<String> names() {
        return Stream.concat(ids.keySet().stream().map(TopicSet::hash), Stream.of(named()));
    }

    /** The layers in which some of them have been counted. Format 2 knows only whole sets. */
    private Set<Long> known(Ledger ledger) {
        Set<Long> layers = new TreeSet<>();
        names().filter(ledger.layers::containsKey).forEach(name -> layers.add(ledger.layers.get(name)));
        ledger.runs.values().stream()
                .filter(run -> layers.isEmpty() && run.source().equals(source()))
                .forEach(run -> layers.add(run.layer()));
        if (layers.isEmpty() && isOwner(ledger)) {
            layers.add(ledger.run(Long.MAX_VALUE).layer());
        }
        return layers;
    }

    private boolean isOwner(Ledger ledger) {
        return ledger.owner != null && ledger.owner.topics().equals(named());
    }

    /** The layer of a stream that goes on, and may have been given other topics. */
    long resumedLayer(Ledger ledger) {
        return known(ledger).stream()
                .findFirst()
                .orElse(ledger.run(Long.MAX_VALUE).layer());
    }

    /** The layer of a new run with this id, unless it is not known how it is related to what these lists have. */
    long layer(Storage storage, Ledger ledger, List<ListSpec> lists, Overlap overlap, long id)
            throws InterruptedException {
        Set<Long> known = known(ledger);
        if (known.size() > 1) {
            throw refusal(
                    "these topics have been counted apart, and added to each other: give this job its own `name`");
        }
        if (!known.isEmpty()
                && (isOwner(ledger)
                        || ledger.layers.containsKey(named())
                        || ledger.runs.values().stream()
                                .anyMatch(run -> run.source().equals(source()))
                        || ids.keySet().stream().map(TopicSet::hash).allMatch(ledger.layers::containsKey))) {
            return known.iterator().next();
        }
        Set<Long> others = new TreeSet<>();
        for (ListSpec list : lists) {
            Precedence.of(list, ledger, storage.survey(list.name())).holdings().stream()
                    .map(Holding::run)
                    .filter(run -> !run.source().isEmpty() && !run.source().equals(LedgerRun.FILES))
                    .forEach(run -> others.add(run.layer()));
        }
        if (overlap == Overlap.REPLACE) {
            others.addAll(ledger.layers.values());
        }
        if (overlap == Overlap.ADD && !known.isEmpty()) {
            throw refusal(
                    "--add would count some of these topics twice, as they have been counted already: read only the others with it");
        } else if (overlap == Overlap.REFUSE && !others.isEmpty()) {
            throw refusal(
                    "the stored results are from other topics: give this job its own `name`, or start it once with"
                            + " --add if its events are other ones, or with --replace if they are the same");
        } else if (overlap == Overlap.REPLACE && known.isEmpty() && others.size() > 1) {
            throw refusal(
                    "the stored results are from several sets of topics, and --replace does not say which of them these stand for: give this job its own `name`");
        }
        return overlap == Overlap.ADD
                ? id
                : Stream.concat(known.stream(), others.stream()).findFirst().orElse(0L);
    }

    void enter(Ledger ledger, long layer) {
        names().forEach(name -> ledger.layers.putIfAbsent(name, layer));
    }

    private StopException refusal(String ofTopics) {
        return StopException.of(
                kafka != null
                        ? ofTopics
                        : ofTopics.replace("these topics", "these files").replace("topics", "files or topics"));
    }
}
