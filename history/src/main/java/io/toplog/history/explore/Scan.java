package io.toplog.history.explore;

import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.core.Crew;
import io.toplog.core.columns.BlockFilter;
import io.toplog.core.columns.BlockOutline;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.NumberTally;
import io.toplog.core.event.Origin;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.question.Narrowing;
import io.toplog.history.question.QuestionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the events of some time, for one question: over the kept ones, and then over those that must be read. All
 * its passes go over what the log had when it began.
 */
final class Scan {

    /** One thread's share of a pass. */
    @FunctionalInterface
    interface Visitor {
        /** The rows are those of the scan's time that pass the question's filter. */
        void visit(EventBlock block, Origin origin, int[] rows);
    }

    final Explorer explorer;
    final ReadProgress progress;
    final UnwantedValues forgotten;
    final FieldLayout layout;

    private final EventLog log;
    private final KeptEvents kept;
    private final Spans time;
    /** The time of the events whose values are read. */
    private final Spans valued;

    private final long now;
    private final @Nullable Filter filter;
    private final Set<String> needed = new LinkedHashSet<>();
    private final Map<String, DerivedField> derived = new LinkedHashMap<>();
    private final Map<Piece, Spans> wanted = new LinkedHashMap<>();
    private final Set<String> present = ConcurrentHashMap.newKeySet();
    private final Map<Piece, BlockOutline> outlines = new ConcurrentHashMap<>();
    private final Set<String> numeric;
    private final Map<String, NumberTally> numbers = new ConcurrentHashMap<>();
    private final long number;

    /** The fields that were typed, and so may be misspelled. */
    private final List<String> named;

    private @Nullable EventSource source;

    /** The fields are those that it reads beside the filter's. Of the log's extents, it takes what {@code part} leaves. */
    Scan(
            Explorer explorer,
            Narrowing asked,
            Set<String> fields,
            Spans time,
            long now,
            ReadProgress progress,
            UnaryOperator<List<Piece>> part)
            throws InterruptedException {
        this.explorer = explorer;
        this.time = time;
        valued = explorer.use == Explorer.Use.SERVING ? Spans.of(Interval.ALWAYS) : time;
        this.now = now;
        this.progress = progress;
        filter = asked.filter();
        log = explorer.log;
        asked.fields().forEach(field -> need(field, asked.job()));
        named = List.copyOf(needed);
        fields.forEach(field -> need(field, asked.job()));
        layout = explorer.layout(needed);
        numeric = NumberTally.fieldsOf(asked.job().lists());
        numeric.addAll(NumberTally.fieldsOf(filter));
        numeric.removeIf(field -> !needed.contains(field) && !derived.containsKey(field));
        Explorer.Memory memory = explorer.memory();
        kept = memory.kept();
        forgotten = memory.forgotten();
        number = kept.nextScan();
        List<Piece> extents = part.apply(log.extents());
        long unknown = kept.align(extents);
        Map<String, List<Piece>> narrowed = time.parts().stream()
                .flatMap(period -> log.narrowed(extents, period, unknown).stream())
                .collect(Collectors.groupingBy(Piece::identity));
        for (Piece extent : extents) {
            wanted.put(
                    extent,
                    Spans.of(narrowed.getOrDefault(extent.identity(), List.of()).stream()
                            .map(Piece::offsets)));
        }
    }

    /** A field that only the question derives is worked out from the column that it is made from. */
    private void need(String field, Job asked) {
        DerivedField own =
                explorer.job.fields().containsKey(field) ? null : asked.fields().get(field);
        if (own != null) {
            need(own.field(), asked);
            derived.put(field, own);
        } else if (explorer.open.isOpen(field)) {
            needed.add(field);
        } else {
            throw QuestionException.wrong("the field " + field + " may repeat what the job anonymizes;"
                    + " to allow it, use it in a list of the job file");
        }
    }

    void pass(Supplier<Visitor> visitors) throws InterruptedException {
        Queue<KeptEvents.Known> known = new ConcurrentLinkedQueue<>();
        List<Piece> missing = new ArrayList<>();
        wanted.forEach((extent, offsets) -> {
            List<KeptEvents.Known> found = kept.find(extent, offsets, time, needed, number);
            known.addAll(found);
            offsets.minus(Spans.of(found.stream().map(one -> one.piece().offsets())))
                    .parts()
                    .forEach(lacking -> missing.add(extent.at(lacking)));
        });
        progress.begin(missing.stream().mapToLong(log::size).sum());
        outlines.clear();
        numbers.clear();
        Queue<List<Piece>> parts = new ConcurrentLinkedQueue<>(log.divide(missing, explorer.threads));
        Crew.Chore share = () -> new Share(visitors.get()).work(known, parts);
        try {
            Crew.run("explore", Collections.nCopies(Math.min(explorer.threads, known.size() + parts.size()), share));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        explorer.keep(present);
        source = describe();
    }

    /** Reads the records of some of the last pass's time again, and gives the fields of this share of its events. */
    Set<String> fieldsOf(Interval part, double share) throws InterruptedException {
        Spans sought = Spans.of(part);
        List<Piece> pieces = new ArrayList<>();
        for (Piece extent : wanted.keySet()) {
            Spans.of(outlines.entrySet().stream()
                            .filter(one -> one.getKey().identity().equals(extent.identity())
                                    && one.getValue().seen().within(sought).hasAny())
                            .map(one -> one.getKey().offsets()))
                    .parts()
                    .forEach(offsets -> pieces.add(extent.at(offsets)));
        }
        Set<String> fields = new LinkedHashSet<>();
        for (List<Piece> some : log.divide(pieces, 1)) {
            fields.addAll(log.fieldsOf(some, part, share));
        }
        return fields;
    }

    /** What the log had when this began. */
    Set<Piece> extents() {
        return wanted.keySet();
    }

    /** What the last pass has shown of the source. */
    EventSource source() {
        return requireNonNull(source);
    }

    private EventSource describe() {
        Set<String> absent = new LinkedHashSet<>(named);
        absent.removeAll(present);
        long finalAfter = explorer.job.time().finalAfter().toMillis();
        EventSource source = EventSource.of(
                log.isStream(),
                wanted,
                outlines,
                time,
                now,
                finalAfter,
                new EventSource.FieldFaults(absent, NumberTally.flawed(numbers.values())),
                progress.total());
        EventSource joined = log.isOneLog() ? source.bridged() : source;
        return log.isFollowed() ? joined.followedUntil(now, finalAfter) : joined;
    }

    /** What one thread does in a pass. */
    private final class Share {

        private final Visitor visitor;
        private final BlockFilter narrowing = new BlockFilter(filter);
        private final Map<String, Function<String, List<String>>> derivations = new HashMap<>();

        /** A server's first blocks are small, so that a page soon has leaders to show. */
        private int blockSize = explorer.use == Explorer.Use.SERVING ? EventBatch.CAPACITY : explorer.blockSize();

        Share(Visitor visitor) {
            this.visitor = visitor;
        }

        void work(Queue<KeptEvents.Known> known, Queue<List<Piece>> parts) throws InterruptedException {
            for (KeptEvents.Known next = known.poll(); next != null; next = known.poll()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                outlines.put(next.piece(), next.outline());
                if (next.block() != null) {
                    visit(next.piece().origin(), next.block());
                }
            }
            for (List<Piece> part = parts.poll(); part != null; part = parts.poll()) {
                Map<Origin, BlockCutter> cutters = new HashMap<>();
                part.forEach(piece -> cutters.put(
                        piece.origin(), new BlockCutter(piece, layout.names(), () -> blockSize, this::take)));
                log.read(
                        part,
                        layout,
                        batch -> requireNonNull(cutters.get(batch.origin())).add(batch, mayBeAskedFor(batch)),
                        progress::advance);
                cutters.values().forEach(BlockCutter::finish);
            }
        }

        private boolean mayBeAskedFor(EventBatch batch) {
            return batch.size() > 0 && valued.overlaps(new Interval(batch.earliest(), batch.latest() + 1));
        }

        private void take(Piece piece, EventBlock read) {
            blockSize = Math.min(4 * blockSize, explorer.blockSize());
            EventBlock block = censored(read, read.fields());
            boolean ofTheTime = time.overlaps(block.span());
            outlines.put(piece, block.outline());
            kept.put(piece, block, valued, ofTheTime ? number : 0);
            if (ofTheTime) {
                visit(piece.origin(), block);
            }
        }

        private EventBlock censored(EventBlock block, Set<String> fields) {
            return forgotten.at(block.span().start()).isEmpty() ? block : block.without(fields, this::isForgotten);
        }

        /** The job's lists lose a key as the store's do. Any other field may hold the value as one word of many. */
        private boolean isForgotten(String field, String value, long at) {
            UnwantedValues values = forgotten.at(at);
            return values.isKey(value) || (!explorer.open.isListed(field) && values.areIn(value));
        }

        private void visit(Origin origin, EventBlock read) {
            needed.stream().filter(field -> read.column(field).hasValues()).forEach(present::add);
            EventBlock block = read;
            for (Map.Entry<String, DerivedField> field : derived.entrySet()) {
                Function<String, List<String>> derivation =
                        derivations.computeIfAbsent(field.getKey(), name -> log.derivation(field.getValue()));
                block = block.with(
                        field.getKey(), block.column(field.getValue().field()).mapped(derivation));
                block = censored(block, Set.of(field.getKey()));
            }
            int[] rows = block.within(time, block.allRows());
            for (String field : numeric) {
                numbers.merge(field, block.column(field).numbers(field, rows), NumberTally::plus);
            }
            visitor.visit(block, origin, narrowing.select(block, rows));
        }
    }
}
