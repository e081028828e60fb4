package io.toplog.history.explore;

import io.toplog.core.columns.BlockBuilder;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.event.EventBatch;
import io.toplog.core.time.Interval;
import java.util.List;
import java.util.function.IntSupplier;

/** Cuts the batches of one piece into blocks, each of which has all the records between two offsets. */
final class BlockCutter {

    /** Long values that all differ must not make one block large. */
    private static final int VALUE_BYTES_PER_EVENT = 128;

    /** Takes a block with its own part of the piece. */
    @FunctionalInterface
    interface Receiver {
        void accept(Piece piece, EventBlock block);
    }

    private final Piece piece;
    private final List<String> fields;
    private final IntSupplier size;
    private final Receiver receiver;
    private BlockBuilder builder;
    private long start;

    BlockCutter(Piece piece, List<String> fields, IntSupplier size, Receiver receiver) {
        this.piece = piece;
        this.fields = fields;
        this.size = size;
        this.receiver = receiver;
        builder = new BlockBuilder(fields);
        start = piece.offsets().start();
    }

    void add(EventBatch batch, boolean withValues) {
        int blockSize = size.getAsInt();
        int cut = 0;
        if (builder.size() >= blockSize
                || (builder.size() > 0 && builder.valueBytes() > (long) VALUE_BYTES_PER_EVENT * blockSize)) {
            long record = builder.lastOffset();
            while (cut < batch.size() && batch.offset(cut) == record) {
                cut++;
            }
            builder.add(batch, 0, cut, withValues);
            if (cut < batch.size()) {
                cutAt(record + 1);
            }
        }
        builder.add(batch, cut, batch.size(), withValues);
        builder.addRejections(batch);
    }

    /** The piece has been read to its end. */
    void finish() {
        cutAt(piece.offsets().end());
    }

    private void cutAt(long end) {
        receiver.accept(piece.at(new Interval(start, end)), builder.finish());
        builder = new BlockBuilder(fields);
        start = end;
    }
}
