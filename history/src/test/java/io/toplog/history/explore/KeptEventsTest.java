package io.toplog.history.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.columns.BlockBuilder;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeptEventsTest {

    private static final long MINUTE = 60_000;
    private static final Piece LOG = new Piece(new Origin.Partition("logs", 0), "logs-0", new Interval(0, 1_000));
    private static final Spans ALWAYS = Spans.of(Interval.ALWAYS);

    @Test
    void smallBlocksAreJoinedAndKeepEachEventOnce() {
        KeptEvents kept = new KeptEvents(1 << 20);
        for (int start = 0; start < 1_000; start += 5) {
            put(kept, start, start + 5, kept.nextScan());
        }
        assertThat(find(kept, ALWAYS, "ip")).hasSizeLessThan(10);
        assertThat(offsets(kept)).isEqualTo(range(0, 1_000));
        assertThat(kept.align(List.of(LOG))).isZero();
    }

    @Test
    void aTimeTooLongForMemoryKeepsItsBeginningUntilAnotherIsAsked() {
        long limit = 2 * block(0, 100).bytes();
        KeptEvents kept = new KeptEvents(limit);
        long scan = kept.nextScan();
        for (int start = 0; start < 400; start += 100) {
            put(kept, start, start + 100, scan);
        }
        assertThat(offsets(kept)).isEqualTo(range(0, 200));

        put(kept, 400, 500, 0);
        assertThat(offsets(kept)).as("after a block that nobody needs").isEqualTo(range(0, 200));

        put(kept, 500, 600, kept.nextScan());
        assertThat(offsets(kept)).hasSize(200).containsAll(range(500, 600));
        assertThat(kept.bytes()).isEqualTo(limit);
    }

    @Test
    void whatHasHadToGoIsReadAgainOnlyForItsOwnTime() {
        KeptEvents kept = new KeptEvents(0);
        put(kept, 0, 100, kept.nextScan());
        assertThat(find(kept, Spans.of(new Interval(99 * MINUTE, 99 * MINUTE + 1)), "ip"))
                .isEmpty();
        assertThat(find(kept, Spans.of(new Interval(100 * MINUTE, 200 * MINUTE)), "ip"))
                .hasSize(1);
    }

    @Test
    void aBlockServesNoFieldThatItLacks() {
        KeptEvents kept = new KeptEvents(1 << 20);
        put(kept, 0, 100, kept.nextScan());
        assertThat(find(kept, ALWAYS, "path")).isEmpty();
    }

    @Test
    void whatIsReadAgainOrHasLeftTheLogGoes() {
        KeptEvents kept = new KeptEvents(1 << 20);
        put(kept, 0, 100, 1);
        put(kept, 200, 300, 1);
        put(kept, 250, 350, 2);
        assertThat(offsets(kept)).hasSize(200).doesNotHaveDuplicates().containsAll(range(250, 350));

        assertThat(kept.align(List.of(LOG.at(new Interval(1, 1_000))))).isEqualTo(899);
        assertThat(offsets(kept)).isEqualTo(range(250, 350));

        kept.align(List.of());
        assertThat(kept.bytes()).isZero();
    }

    private static void put(KeptEvents kept, long from, long to, long scan) {
        kept.put(LOG.at(new Interval(from, to)), block(from, to), Spans.of(Interval.ALWAYS), scan);
    }

    /** One event a minute. */
    private static EventBlock block(long from, long to) {
        EventBatch batch = new EventBatch(1);
        batch.reset(LOG.origin());
        LongStream.range(from, to).forEach(offset -> batch.accept(offset * MINUTE, offset));
        BlockBuilder builder = new BlockBuilder(List.of("ip"));
        builder.add(batch, 0, batch.size(), true);
        return builder.finish();
    }

    /** It counts as no use of the blocks. */
    private static List<KeptEvents.Known> find(KeptEvents kept, Spans time, String field) {
        return kept.find(LOG, Spans.of(LOG.offsets()), time, Set.of(field), 1);
    }

    private static List<Long> offsets(KeptEvents kept) {
        List<Long> offsets = new ArrayList<>();
        for (KeptEvents.Known known : find(kept, ALWAYS, "ip")) {
            EventBlock block = known.block();
            for (int row = 0; block != null && row < block.size(); row++) {
                offsets.add(block.offset(row));
            }
        }
        return offsets;
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }
}
