package io.toplog.connectors.hits;

import io.toplog.config.Job;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.FileRecords;
import io.toplog.connectors.file.follow.FollowedLines;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.core.StopException;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.core.result.SourceLookup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers results, then reads the records that their hits ask for, each origin in order of offset. */
public final class HitFetcher implements SourceLookup {

    private static final Logger LOG = LoggerFactory.getLogger(HitFetcher.class);

    private static final int MAX_HELD_ROWS = 100_000;
    private static final long MAX_REMEMBERED_BYTES = 8 << 20;
    private static final int ENTRY_BYTES = 128;

    private record Position(Origin origin, long offset) {}

    private final Map<String, Aggregation.Top> lists;
    private final FetchedValues fetched;
    private final KafkaRecords kafka;
    private final Duration timeLimit;
    private final Runnable onRead;

    private final List<WantedHits> held = new ArrayList<>();
    private final Map<Origin, NavigableMap<Long, List<WantedHits.WantedHit>>> wanted = new LinkedHashMap<>();
    private long heldRows;
    private final Map<String, FileRange> files = new HashMap<>();

    /** A winner tends to win again, in other lists and in longer windows. */
    private final Map<Position, byte[]> remembered = new LinkedHashMap<>(16, 0.75f, true);

    private long rememberedBytes;

    public HitFetcher(Job job, boolean bounded, Runnable onRead) {
        this.onRead = onRead;
        lists = listsWithSource(job);
        fetched = new FetchedValues(
                job, file -> file.edition().isEmpty() ? FileRecords.text(pathOf(file)) : FollowedLines.text(file));
        // Live results queue behind a stream's reads, while a run that ends has nothing else to do.
        kafka = new KafkaRecords(job, Duration.ofSeconds(bounded ? 15 : 5));
        timeLimit = bounded ? Duration.ofMinutes(10) : Duration.ofSeconds(10);
    }

    /** Has the hits of these inputs read from the very files that were counted, whatever names those have by then. */
    public HitFetcher within(List<? extends FiniteInput> inputs) {
        for (FiniteInput input : inputs) {
            if (input instanceof FileRange file
                    && file.medium() != FileRange.Medium.PIPE
                    && file.path().equals(file.origin())) {
                files.put(file.origin(), file);
            }
        }
        return this;
    }

    private String pathOf(Origin.File origin) throws IOException {
        FileRange counted = files.get(origin.path());
        return counted == null ? origin.path() : counted.presentPath();
    }

    /** Whether a list of the job shows {@code _source}. */
    public static boolean isNeeded(Job job) {
        return !listsWithSource(job).isEmpty();
    }

    public static Map<String, Aggregation.Top> listsWithSource(Job job) {
        return job.lists().stream()
                .filter(list -> list.top().showsSource())
                .collect(Collectors.toMap(ListSpec::name, ListSpec::top));
    }

    @Override
    public void add(Result result) {

        heldRows += 1
                + (result.body() instanceof Body.Ranking ranking
                        ? ranking.buckets().size()
                        : 0);
        WantedHits asking =
                new WantedHits(result, result.status() == Result.Status.LIVE ? null : lists.get(result.aggregation()));
        held.add(asking);
        heldRows += asking.hits().size();
        for (WantedHits.WantedHit hit : asking.hits()) {
            byte[] known = remembered.get(new Position(hit.origin(), hit.offset()));
            if (known != null) {
                fill(List.of(hit), hit.origin(), hit.offset(), known);
            } else {
                wanted.computeIfAbsent(hit.origin(), origin -> new TreeMap<>())
                        .computeIfAbsent(hit.offset(), offset -> new ArrayList<>())
                        .add(hit);
            }
        }
    }

    @Override
    public boolean isFull() {
        return heldRows >= MAX_HELD_ROWS;
    }

    @Override
    public List<Result> fetch() {
        long deadline = System.nanoTime() + timeLimit.toNanos();
        wanted.forEach((origin, hits) -> read(origin, new TreeSet<>(hits.keySet()), deadline, (bytes, offset) -> {
            onRead.run();
            remember(new Position(origin, offset), bytes);
            fill(hits.getOrDefault(offset, List.of()), origin, offset, bytes);
        }));
        List<Result> results = held.stream().map(WantedHits::result).toList();
        held.clear();
        wanted.clear();
        heldRows = 0;
        return results;
    }

    private void read(Origin origin, NavigableSet<Long> offsets, long deadline, ObjLongConsumer<byte[]> receiver) {
        if (origin instanceof Origin.Partition partition) {
            kafka.read(partition, offsets, deadline, receiver);
        } else if (origin instanceof Origin.File file) {
            try {
                if (file.edition().isEmpty()) {
                    FileRecords.read(pathOf(file), offsets, receiver);
                } else {
                    FollowedLines.read(file, offsets, receiver);
                }
            } catch (IOException | StopException e) {
                LOG.warn("Some hits have no source, as {} could not be read again: {}", file.name(), e.getMessage());
            }
        }
    }

    private void fill(List<WantedHits.WantedHit> hits, Origin origin, long offset, byte[] value) {
        Map<Integer, FetchedRecord> records = fetched.of(
                origin,
                offset,
                value,
                hits.stream().map(WantedHits.WantedHit::part).collect(Collectors.toSet()));
        hits.stream()
                .filter(hit -> records.containsKey(hit.part()))
                .forEach(hit -> hit.fill(Objects.requireNonNull(records.get(hit.part()))));
    }

    private void remember(Position position, byte[] bytes) {
        remembered.put(position, bytes);
        rememberedBytes += bytes.length + ENTRY_BYTES;
        for (Iterator<byte[]> oldest = remembered.values().iterator(); rememberedBytes > MAX_REMEMBERED_BYTES; ) {
            rememberedBytes -= oldest.next().length + ENTRY_BYTES;
            oldest.remove();
        }
    }

    @Override
    public void close() {
        kafka.close();
    }
}
