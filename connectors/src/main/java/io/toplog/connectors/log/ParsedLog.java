package io.toplog.connectors.log;

import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.ListSpec;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.connectors.finite.InputReading;
import io.toplog.connectors.hits.EventLines;
import io.toplog.connectors.hits.HitFetcher;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.formats.RecordParser;
import io.toplog.formats.derive.DerivedFields;
import io.toplog.history.explore.EventLog;
import io.toplog.history.explore.Piece;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What topics and files have in common once a piece of them is a {@link FiniteInput}. */
public abstract class ParsedLog implements EventLog {

    private static final int SAMPLED_PIECES = 4;
    private static final int MOST_FIELDS = 1_000;

    protected final Job job;
    private final AtomicReference<@Nullable String> firstRejection = new AtomicReference<>();

    protected ParsedLog(Job job) {
        this.job = job;
    }

    protected abstract FiniteInput input(List<Piece> part);

    /** The few records of an extent whose fields stand for it. */
    protected abstract Piece sampleOf(Piece extent);

    /** Where the file that positions name is read from. */
    String pathOf(Origin.File file) {
        return file.path();
    }

    @Override
    public void read(List<Piece> part, FieldLayout layout, Consumer<EventBatch> batches, LongConsumer progress)
            throws InterruptedException {
        Map<Origin, Long> reached = new HashMap<>();
        part.forEach(piece -> reached.put(piece.origin(), piece.offsets().start()));
        Consumer<EventBatch> inRecords = batch -> {
            batches.accept(batch);
            if (batch.size() > 0) {
                long next = batch.offset(batch.size() - 1) + 1;
                progress.accept(next - requireNonNull(reached.put(batch.origin(), next)));
            }
        };
        read(
                part,
                new RecordParser(job, layout),
                isStream() ? inRecords : batches,
                isStream() ? bytes -> {} : progress,
                () -> true);
    }

    private void read(
            List<Piece> part,
            RecordParser parser,
            Consumer<EventBatch> batches,
            LongConsumer bytesRead,
            BooleanSupplier goesOn)
            throws InterruptedException {
        try (InputReading reading = input(part).open(parser, parser.newBatch(), bytesRead)) {
            while (reading.readSome(batches) && goesOn.getAsBoolean()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        parser.takeBadRecord().ifPresent(bad -> firstRejection.compareAndSet(null, bad.explanation()));
    }

    @Override
    public Set<String> sampleFields() throws InterruptedException {
        Set<String> fields = new LinkedHashSet<>();
        Map<String, Piece> largest = new TreeMap<>();
        for (Piece extent : extents()) {
            String name = extent.origin() instanceof Origin.Partition partition
                    ? partition.topic()
                    : extent.origin().toString();
            largest.merge(name, extent, (one, other) -> size(one) >= size(other) ? one : other);
        }
        for (Piece extent : largest.values().stream()
                .filter(one -> size(one) > 0)
                .limit(SAMPLED_PIECES)
                .toList()) {
            RecordParser parser = describing(FieldLayout.of(job.lists()), time -> true, fields);
            AtomicBoolean awaited = new AtomicBoolean(true);
            Consumer<EventBatch> first = batch -> {
                fields.addAll(batch.sampleFields());
                awaited.set(false);
            };
            read(List.of(sampleOf(extent)), parser, first, bytes -> {}, awaited::get);
        }
        return fields;
    }

    @Override
    public Set<String> fieldsOf(List<Piece> part, Interval time, double share) throws InterruptedException {
        Set<String> fields = new LinkedHashSet<>();
        // Seeded, so that a question has one answer.
        SplittableRandom random = new SplittableRandom(0);
        FieldLayout layout = new FieldLayout(FieldLayout.of(job.lists()).names(), true);
        LongPredicate chosen = at -> at >= time.start() && at < time.end() && random.nextDouble() < share;
        read(part, describing(layout, chosen, fields), batch -> {}, bytes -> {}, () -> true);
        return fields;
    }

    /** A parser that notes the fields of the events that are chosen by their times. */
    private RecordParser describing(FieldLayout layout, LongPredicate chosen, Set<String> fields) {
        RecordParser parser = new RecordParser(job, layout);
        parser.watch((time, bytes, from, to) -> {
            if (chosen.test(time) && fields.size() < MOST_FIELDS) {
                fields.addAll(parser.describeEvent(bytes, from, to).keySet());
            }
        });
        return parser;
    }

    @Override
    public Optional<String> firstRejection() {
        return Optional.ofNullable(firstRejection.get());
    }

    @Override
    public Function<String, List<String>> derivation(DerivedField field) {
        return DerivedFields.valuesOf(field);
    }

    @Override
    public Map<EventLog.Place, String> lines(List<EventLog.Place> places) {
        return EventLines.read(job, places, this::pathOf);
    }

    @Override
    public Body withSources(ListSpec list, Body body) {
        try (HitFetcher fetcher = new HitFetcher(job.withLists(List.of(list)), true, () -> {})) {
            fetcher.add(new Result(list.name(), null, Result.Status.FINAL, false, Result.Lineage.NONE, body, null));
            return fetcher.fetch().get(0).body();
        }
    }
}
