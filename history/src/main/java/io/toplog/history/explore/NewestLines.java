package io.toplog.history.explore;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.TextNode;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import io.toplog.core.result.ResultJson;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.erase.UnwantedValues;
import io.toplog.history.question.Narrowing;
import io.toplog.history.read.RangeResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * The newest events that pass a filter, as they were logged.
 *
 * @param result its total is the number of all that pass, and its hits are the newest, oldest first, with their lines
 */
public record NewestLines(RangeResult result, EventSource source) {

    private static final String WITHHELD = "(withheld, as it has a value that was forgotten)";

    private static final Comparator<Origin> BY_NAME = Comparator.comparing((Origin origin) ->
                    origin instanceof Origin.Partition partition ? partition.topic() : ((Origin.File) origin).path())
            .thenComparingInt(origin -> origin instanceof Origin.Partition partition ? partition.partition() : 0);

    private static final Comparator<EventLog.Place> OLDEST_FIRST = Comparator.comparingLong(EventLog.Place::time)
            .thenComparing(EventLog.Place::origin, BY_NAME)
            .thenComparingLong(EventLog.Place::offset)
            .thenComparingInt(EventLog.Place::part);

    /** Finds requests again and again, each time among the records that have come since. */
    public static final class Finder {

        private final Explorer explorer;
        private final Narrowing asked;
        private final Map<String, Long> readUntil = new HashMap<>();

        public Finder(Explorer explorer, Narrowing asked) {
            this.explorer = explorer;
            this.asked = asked;
        }

        /** The newest {@code size} of this time. */
        public NewestLines next(Interval time, int size, long now, ReadProgress progress) throws InterruptedException {
            Scan scan = new Scan(
                    explorer,
                    asked,
                    Set.of(),
                    Spans.of(time),
                    now,
                    progress,
                    extents -> extents.stream().map(this::unread).toList());
            Newest newest = new Newest(size);
            scan.pass(() -> newest::add);

            List<EventLog.Place> places =
                    newest.places.stream().sorted(OLDEST_FIRST).toList();
            Map<EventLog.Place, String> lines = explorer.log.lines(places);
            // Only now, so that a failure passes over nothing.
            readUntil.clear();
            scan.extents()
                    .forEach(extent ->
                            readUntil.put(extent.identity(), extent.offsets().end()));
            List<Hit> hits = new ArrayList<>();
            for (EventLog.Place place : places) {
                String line = lines.get(place);
                UnwantedValues forgotten = scan.forgotten.at(place.time());
                boolean withheld = line != null && !forgotten.isEmpty() && forgotten.areIn(line);
                hits.add(new Hit(
                        place.time(),
                        place.origin(),
                        place.offset(),
                        place.part(),
                        null,
                        TextNode.valueOf(withheld ? WITHHELD : line)));
            }
            EventSource source = scan.source();
            return new NewestLines(source.result(time, Body.Hits.of(newest.total, hits, size), null), source);
        }

        private Piece unread(Piece extent) {
            Interval offsets = extent.offsets();
            long start = Math.max(offsets.start(), readUntil.getOrDefault(extent.identity(), 0L));
            return extent.at(new Interval(Math.min(start, offsets.end()), offsets.end()));
        }
    }

    private static final class Newest {

        private final int size;
        private final PriorityQueue<EventLog.Place> places = new PriorityQueue<>(OLDEST_FIRST);
        private long total;

        Newest(int size) {
            this.size = size;
        }

        /** From the end, where a block's newest events mostly are. */
        synchronized void add(EventBlock block, Origin origin, int[] rows) {
            total += rows.length;

            for (int index = rows.length - 1; index >= 0 && size > 0; index--) {
                int row = rows[index];
                if (places.size() == size && block.time(row) < places.element().time()) {
                    continue;
                }
                places.add(new EventLog.Place(block.time(row), origin, block.offset(row), block.part(row)));
                if (places.size() > size) {
                    places.remove();
                }
            }
        }
    }

    /** Those whose record has gone meanwhile have no source. */
    public List<Hit> hits() {
        return ((Body.Hits) result.body()).hits();
    }

    /** Fills a JSON object that is open. */
    public void write(JsonGenerator json) throws IOException {
        result.marks().write(json);
        RangeResult.Gap.write(result.gaps(), json);
        ResultJson.writeBody(result.body(), json);
        source.write(json);
    }
}
