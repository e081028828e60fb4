package io.toplog.history.explore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.core.columns.BlockOutline;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that have been read, within a limit of memory. Of a block that has had to go, the outline stays, so that it is
 * read again only for its own time. Safe for several threads.
 */
final class KeptEvents {

    /** Live time adds a few events at a time. Blocks below this size are joined, so that there are never many. */
    private static final int SMALL = 8_192;

    /** A block, if it is still there, and the number of the last scan that needed it. */
    private static final class Entry {
        final Piece piece;
        final BlockOutline outline;

        /** The block may lack the values of events outside this time. */
        final Spans valued;

        @Nullable
        EventBlock block;

        long lastScan;

        Entry(Piece piece, EventBlock block, Spans valued, long lastScan) {
            this.valued = valued;
            this.piece = piece;
            this.block = block;
            this.lastScan = lastScan;
            outline = block.outline();
        }
    }

    /** A part of what is wanted that need not be read. It has no block if it has no event of the time. */
    record Known(
            Piece piece, BlockOutline outline, @Nullable EventBlock block) {}

    private final long limit;
    private final Map<String, NavigableMap<Long, Entry>> byIdentity = new HashMap<>();
    private long bytes;
    private long scans;

    KeptEvents(long limit) {
        this.limit = limit;
    }

    synchronized long nextScan() {
        return ++scans;
    }

    synchronized long bytes() {
        return bytes;
    }

    /** Drops what the log no longer has, and returns how many of its offsets have never been read. */
    synchronized long align(List<Piece> extents) {
        Map<String, Interval> present = extents.stream().collect(Collectors.toMap(Piece::identity, Piece::offsets));
        long unknown = present.values().stream().mapToLong(Interval::length).sum();
        for (Entry entry : entries().toList()) {
            Interval extent = present.get(entry.piece.identity());
            Interval own = entry.piece.offsets();
            if (extent == null || own.start() < extent.start()) {
                remove(entry);
            } else {
                unknown -= own.length();
            }
        }
        byIdentity.values().removeIf(Map::isEmpty);
        return unknown;
    }

    /** What is known of these offsets of an extent, with these fields for the events of this time. */
    synchronized List<Known> find(Piece extent, Spans offsets, Spans time, Set<String> fields, long scan) {
        List<Known> known = new ArrayList<>();
        for (Entry entry : of(extent).values()) {
            if (!offsets.overlaps(entry.piece.offsets())) {
                continue;
            }
            Piece piece = extent.at(entry.piece.offsets());
            if (!entry.outline.seen().within(time).hasAny()) {
                known.add(new Known(piece, entry.outline, null));
            } else if (entry.block != null
                    && entry.block.fields().containsAll(fields)
                    && !time.minus(entry.valued).overlaps(entry.block.span())) {
                entry.lastScan = scan;
                known.add(new Known(piece, entry.outline, entry.block));
            }
        }
        return known;
    }

    /**
     * Takes the place of what it overlaps. It drives out only blocks that earlier scans needed: a time that is too long for
     * the memory would otherwise drive out its own beginning, and nothing of it would ever be found again.
     *
     * @param valued the time of the events whose values the block has
     * @param scan 0 for a block that nobody has needed yet
     */
    synchronized void put(Piece piece, EventBlock block, Spans valued, long scan) {
        NavigableMap<Long, Entry> entries = of(piece);
        Interval offsets = piece.offsets();
        long first = requireNonNullElse(entries.floorKey(offsets.start()), offsets.start());
        List.copyOf(entries.subMap(first, offsets.end()).values()).stream()
                .filter(entry -> entry.piece.offsets().overlaps(offsets))
                .forEach(this::remove);
        Entry added = new Entry(piece, block, valued, scan);
        for (Optional<Entry> next = joined(added); next.isPresent(); next = joined(added)) {
            added = next.get();
        }
        entries.put(added.piece.offsets().start(), added);
        bytes += requireNonNull(added.block).bytes();
        if (bytes > limit) {
            Stream<Entry> older = entries()
                    .filter(entry -> entry.block != null && entry.lastScan < scan)
                    .sorted(Comparator.comparingLong(entry -> entry.lastScan));
            for (Entry entry : Stream.concat(older, Stream.of(added)).toList()) {
                if (bytes > limit) {
                    release(entry);
                }
            }
        }
    }

    /** The entry together with the small one before it, which is taken out. Only blocks of like size are joined. */
    private Optional<Entry> joined(Entry entry) {
        Interval offsets = entry.piece.offsets();
        Map.Entry<Long, Entry> found = of(entry.piece).lowerEntry(offsets.start());
        if (found == null) {
            return Optional.empty();
        }
        Entry before = found.getValue();
        EventBlock first = before.block;
        EventBlock second = requireNonNull(entry.block);
        if (first == null
                || before.piece.offsets().end() != offsets.start()
                || first.size() > 2 * second.size()
                || first.size() + second.size() > SMALL
                || first.bytes() + second.bytes() > limit / 16
                || !before.valued.equals(entry.valued)
                || !first.fields().equals(second.fields())) {
            return Optional.empty();
        }
        remove(before);
        return Optional.of(new Entry(
                entry.piece.at(before.piece.offsets().hull(offsets)),
                first.then(second, entry.piece.origin()),
                entry.valued,
                Math.max(before.lastScan, entry.lastScan)));
    }

    private NavigableMap<Long, Entry> of(Piece piece) {
        return byIdentity.computeIfAbsent(piece.identity(), absent -> new TreeMap<>());
    }

    private Stream<Entry> entries() {
        return byIdentity.values().stream().flatMap(entries -> entries.values().stream());
    }

    private void remove(Entry entry) {
        release(entry);
        of(entry.piece).remove(entry.piece.offsets().start());
    }

    private void release(Entry entry) {
        bytes -= entry.block == null ? 0 : entry.block.bytes();
        entry.block = null;
    }
}
