package io.toplog.benchmarks.input;

import io.toplog.sandbox.traffic.Request;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Requests as bytes. Equal inputs are written once. */
public record Input(Requests requests, Spelling spelling, Packing packing) {

    /** How the lines are stored. */
    public enum Packing {
        /** A plain file, or a topic of four even partitions in lz4. */
        USUAL,
        GZIP,
        ZSTD,
        SNAPPY,
        UNCOMPRESSED,
        /** A topic in batches of 16 KiB, which is the producer's default. */
        SMALL_BATCHES,
        /** A topic with one uncompressed record in each batch, as from a shipper that sends each line at once. */
        SINGLE_RECORDS,
        /** A topic of 120 partitions. */
        MANY_PARTITIONS,
        /** A topic whose partitions hold 70, 20, 9 and 1 % of the events. */
        SKEWED;

        public int partitions() {
            return this == MANY_PARTITIONS ? 120 : TopicWriter.PARTITIONS;
        }
    }

    public static Input json(Requests requests) {
        return new Input(requests, Spelling.JSON, Packing.USUAL);
    }

    public Input spelled(Spelling other) {
        return new Input(requests, other, packing);
    }

    public Input packed(Packing other) {
        return new Input(requests, spelling, other);
    }

    public Input few() {
        return new Input(requests.few(), spelling, packing);
    }

    Iterator<byte[]> lines() {
        Iterator<Request> all = requests.stream().iterator();
        return Stream.generate(() -> {
                    List<Request> some = new ArrayList<>(spelling.perValue());
                    while (some.size() < spelling.perValue() && all.hasNext()) {
                        some.add(all.next());
                    }
                    return some;
                })
                .takeWhile(some -> !some.isEmpty())
                .map(spelling::value)
                .iterator();
    }

    Iterator<byte[]> lines(Stream<Request> some) {
        return some.map(request -> spelling.value(List.of(request))).iterator();
    }
}
