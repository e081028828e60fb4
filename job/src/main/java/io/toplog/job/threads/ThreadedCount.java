package io.toplog.job.threads;

import io.toplog.connectors.finite.FiniteInput;
import io.toplog.connectors.finite.InputReading;
import io.toplog.connectors.hits.HitFetcher;
import io.toplog.core.Crew;
import io.toplog.core.combine.Combiner;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.plan.MemoryShares;
import io.toplog.core.plan.Plan;
import io.toplog.core.rank.RankOutput;
import io.toplog.core.result.Result;
import io.toplog.core.select.Selector;
import io.toplog.formats.RecordParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Counts inputs on plain threads, in two steps. {@link #read} parses and combines on every thread, and spools the panes.
 * {@link #results} takes them back in order of time, and counts and ranks one window after another. So neither the
 * answer nor the memory that it takes depends on the order or the length of the input. An interrupt cancels
 * either step.
 */
public final class ThreadedCount implements AutoCloseable {
    private final Plan plan;
    private final MemoryShares memory;
    private final List<CountShare> shares;
    private final Ranks ranks;
    private final List<FiniteInput> read = new ArrayList<>();
    private final LongAdder bytesRead = new LongAdder();

    public ThreadedCount(Plan plan, int threads) {
        this.plan = plan;
        memory = MemoryShares.of(plan.job(), threads, threads);
        ranks = new Ranks(plan, memory, threads);
        shares = IntStream.range(0, threads)
                .mapToObj(share -> new CountShare(plan, memory, share, update -> ranks.accept(update)))
                .toList();
    }

    /** Reads the inputs to their ends, and says what the lists made of them. */
    public Intake read(List<? extends FiniteInput> inputs) throws IOException, InterruptedException {
        read.addAll(inputs);
        Queue<FiniteInput> waiting = new ConcurrentLinkedQueue<>();
        inputs.forEach(input -> waiting.addAll(input.divide(shares.size())));
        Queue<Intake> parts = new ConcurrentLinkedQueue<>();
        Crew.Chore reader = () -> parts.add(readAll(waiting));
        Crew.run("read", Collections.nCopies(Math.min(shares.size(), waiting.size()), reader));
        return parts.stream().reduce(Intake.NOTHING, Intake::plus);
    }

    private Intake readAll(Queue<FiniteInput> waiting) throws IOException, InterruptedException {
        FieldLayout layout = plan.layout();
        RecordParser parser = new RecordParser(plan.job(), layout);
        EventBatch batch = new EventBatch(layout.names().size());
        Combiner combiner = newCombiner(reason -> {});
        Consumer<EventBatch> counting = events -> {
            if (events.missedUntil() != EventBatch.NO_TIME) {
                ranks.missed(events.missedUntil());
            }
            combiner.add(events);
        };
        for (FiniteInput part = waiting.poll(); part != null; part = waiting.poll()) {
            try (InputReading reading = part.open(parser, batch, bytesRead::add)) {
                while (reading.readSome(counting)) {
                    if (Thread.interrupted()) {
                        throw new InterruptedException();
                    }
                }
            }
        }
        combiner.flush(list -> true, Long.MAX_VALUE);
        return Intake.of(combiner, parser);
    }

    Combiner newCombiner(Consumer<String> rejections) {
        return new Combiner(plan, memory.combine(), new Selector(), new PaneRouter(shares, ranks, rejections));
    }

    int threads() {
        return shares.size();
    }

    /** How much of the inputs as stored has been read. Any thread may ask. */
    public long bytesRead() {
        return bytesRead.sum();
    }

    /** The list of rejected records, if there were any. Call it once, between {@link #read} and {@link #results}. */
    public Optional<Result> rejections() {
        return ranks.closeRejections();
    }

    /**
     * Gives out the finals as their windows close: by start, then by list and size, and those of the whole input last.
     * The output is called by one thread at a time, may keep a result, and may take its time or throw.
     */
    public void results(RankOutput output) throws IOException, InterruptedException {
        if (!HitFetcher.isNeeded(plan.job())) {
            closeWindows(Long.MAX_VALUE, output);
            return;
        }
        try (HitFetcher fetcher = new HitFetcher(plan.job(), true, () -> {}).within(read)) {
            closeWindows(
                    Long.MAX_VALUE,
                    new RankOutput(
                            result -> {
                                fetcher.add(result);
                                if (fetcher.isFull()) {
                                    fetcher.fetch().forEach(output.results());
                                }
                            },
                            output.evidence()));
            fetcher.fetch().forEach(output.results());
        }
    }

    /** Gives out the finals of the windows that end by {@code watermark}. Nothing may be added meanwhile. */
    void closeWindows(long watermark, RankOutput output) throws IOException, InterruptedException {
        List<Handover> tops = new ArrayList<>();
        List<Crew.Chore> tasks = new ArrayList<>();
        for (CountShare share : shares) {
            Handover handover = new Handover();
            tops.add(handover);
            tasks.add(() -> share.closeWindows(watermark, handover));
        }
        tasks.add(() -> ranks.closeWindows(watermark, tops, output));
        Crew.run("count", tasks);
    }

    /** Gives out the supplements that are due at {@code now}, and live results if they are wanted. */
    void refresh(long now, boolean live, RankOutput output) {
        if (live) {
            shares.forEach(CountShare::refresh);
        }
        ranks.refresh(
                now,
                live
                        ? output
                        : new RankOutput(
                                result -> {
                                    if (result.status() != Result.Status.LIVE) {
                                        output.results().accept(result);
                                    }
                                },
                                evidence -> {
                                    if (evidence.status() != Result.Status.LIVE) {
                                        output.evidence().accept(evidence);
                                    }
                                }));
    }

    @Override
    public void close() {
        shares.forEach(CountShare::close);
        ranks.close();
    }
}
