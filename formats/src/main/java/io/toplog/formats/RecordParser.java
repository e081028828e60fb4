package io.toplog.formats;

import io.toplog.config.Job;
import io.toplog.config.settings.TopicFormat;
import io.toplog.core.StopException;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Numbers;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Rejections;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.detect.HeaderReplay;
import io.toplog.formats.detect.HeaderTracker;
import io.toplog.formats.detect.RecordSplitter;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.text.Columns;
import io.toplog.formats.unpack.Unpacked;
import io.toplog.formats.unpack.ValueRecords;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parse stage: turns each record of a Kafka value or a file's line into one event or one rejection in a batch. It
 * follows the batch's origin for the format and the header, allocates nothing per record, and belongs to one thread.
 *
 * <p>A record is read only as far as the wanted fields go. One that is damaged before that point is still an event if
 * its time, where one is needed, and at least one deciding field of the layout came before the damage; the rest are missing.
 */
public final class RecordParser {

    /** A longer value is rejected unread. */
    public static final int MAX_RECORD_BYTES = 1 << 20;

    private static final int SAMPLED_RECORDS = 8;
    private static final int MAX_SAMPLE_FIELDS = 200;

    /** The limit for a Kafka value that is a batch. Kafka's own is for its compressed size. */
    private static final int MAX_BATCH_BYTES = 16 << 20;

    /** What a hit's position has room for. */
    static final int MAX_PART = (1 << 19) - 1;

    private static final int MAX_REPETITIONS = 1_000_000;

    /** Sees the text of each event. */
    @FunctionalInterface
    public interface EventWatcher {
        void see(long time, byte[] bytes, int from, int to);
    }

    /** A file's text from its first byte, unpacked. */
    @FunctionalInterface
    public interface FileText {
        InputStream open() throws IOException;
    }

    /**
     * What is known of one file, or of all partitions that share a format. A header in Kafka holds for its own value
     * alone: servers share a partition, and a job that restarts would not see it again.
     */
    private static final class OriginState {
        final OriginFormat format;
        final HeaderTracker header;
        final HeaderReplay replay;
        final boolean isFile;
        final boolean mayBePlain;
        boolean cutIntoLines;

        OriginState(OriginFormat format, boolean isFile) {
            this.format = format;
            this.isFile = isFile;
            mayBePlain = format.records.mayBePlain();
            header = format.newTracker();
            header.restart(isFile);
            replay = new HeaderReplay(header, format.readsJson);
        }
    }

    private final FieldLayout layout;
    private final OriginState ofOtherTopics;
    private final Map<String, OriginState> byTopic = new HashMap<>();
    private final Map<Origin, OriginState> byFile = new HashMap<>();
    private final Map<Origin, LineOrder> orders = new HashMap<>();
    private final Supplier<EventReader> spareReader = this::newReader;
    private LineOrder order = new LineOrder();
    private boolean waitsForServers;

    private @Nullable Origin origin;
    private OriginState source;
    private @Nullable Columns header;
    private EventReader reader;
    private long offset;

    /** How many records of the value came before the one in hand. */
    private int part;

    /** What is still to be added for that record: so many more times, and a rejection for each line that is glued to it. */
    private int timesLeft;

    private int gluedLeft;

    private long earliest = 0;
    private long latest = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private int sampled;
    private @Nullable BadRecord bad;

    private @Nullable EventWatcher watcher;

    /** Throws {@link JobFileException} when a {@code pattern} of the job cannot be used. */
    public RecordParser(Job job, FieldLayout layout) {
        this.layout = layout;
        ofOtherTopics = new OriginState(
                new OriginFormat(new TopicFormat(job.format(), job.time()), job, layout, () -> waitsForServers), false);
        if (job.kafka() != null) {
            job.kafka()
                    .formats()
                    .forEach((topic, format) -> byTopic.put(
                            topic,
                            new OriginState(new OriginFormat(format, job, layout, () -> waitsForServers), false)));
        }
        source = ofOtherTopics;
        header = source.header.columns();
        reader = source.format.reader(header);
    }

    /** From now on, rejects events before {@code earliest} or after {@code latest}, in epoch milliseconds. */
    public void limitTimes(long earliest, long latest) {
        this.earliest = earliest;
        this.latest = latest;
    }

    /** From now on, a schema registry that is down is waited for without end, as a stream must. */
    public void waitForServers() {
        waitsForServers = true;
    }

    /** The values that follow are the single lines of this file that start at byte {@code start} or later. */
    public void open(Origin.File file, long start, FileText text) throws IOException {
        if (start == 0) {
            byFile.remove(file);
            orders.remove(file);
        }
        follow(file);
        source.cutIntoLines = true;
        order.open(start, text);
        if (start > 0) {
            source.header.restart(true);
            try (InputStream in = text.open()) {
                source.replay.catchUp(in, start);
            }
        }
        followHeader();
    }

    /** What is described next comes from this origin. Parsing follows its batch's origin by itself. */
    public void follow(Origin next) {
        origin = next;
        order = orders.computeIfAbsent(next, unused -> new LineOrder());
        source = next instanceof Origin.Partition partition
                ? byTopic.getOrDefault(partition.topic(), ofOtherTopics)
                : byFile.computeIfAbsent(next, file -> new OriginState(ofOtherTopics.format, true));
        header = source.header.columns();
        reader = source.format.reader(header);
    }

    @SuppressWarnings("ReferenceEquality") // a tracker keeps its header until it meets another
    private void followHeader() {
        if (header != source.header.columns()) {
            header = source.header.columns();
            reader = source.format.reader(header);
        }
    }

    /**
     * Adds a value's records to a batch that is not full; a header adds nothing. Returns false if the batch filled up
     * first. The bytes must then stay as they are until {@link #resume} has returned true.
     *
     * @throws StopException when a CSV file goes on under another header
     */
    @SuppressWarnings("ReferenceEquality") // following an equal origin again only takes longer
    public boolean parse(byte[] bytes, int from, int length, long offset, EventBatch batch) {
        if (batch.origin() != origin) {
            follow(batch.origin());
        }
        this.offset = offset;
        part = 0;
        return (length <= MAX_RECORD_BYTES && addIfOneRecord(bytes, from, from + length, batch))
                || split(bytes, from, length, batch);
    }

    private EventReader newReader() {
        return source.format.newReader(header);
    }

    /**
     * Nearly every value is one record, so it is read as that. The scanner vouches for the part of a JSON object that it
     * read, and only the rest is searched for another. Returns false if the value needs a closer look.
     */
    private boolean addIfOneRecord(byte[] bytes, int from, int end, EventBatch batch) {
        int to = RecordSplitter.endOfText(bytes, from, end);
        if (to == from
                || sampled < SAMPLED_RECORDS
                || !source.mayBePlain
                || !source.header.isSettled()
                || (!source.isFile && source.header.hasMetHeader())) {
            return false;
        }
        byte first = bytes[from];
        boolean object = first == '{' && source.format.readsJson;
        boolean plain = object
                ? bytes[to - 1] == '}'
                : first > '#'
                        && first != ']'
                        && (first != '[' || Numbers.isDigit(bytes[Math.min(from + 1, to - 1)]))
                        && (source.cutIntoLines || ByteSearch.indexOfDistant(bytes, from, to, '\n') == to);
        if (!plain) {
            return false;
        }
        Rejection problem = reader.read(bytes, from, to, batch);
        Remarks remarks = reader.remarks();
        if (remarks.isSeveral()
                || remarks.repeatsPrevious
                || remarks.mayBeBatch
                || (object && !RecordSplitter.startsNoObject(bytes, remarks.soundUntil, to))) {
            batch.discard();
            return false;
        }
        conclude(problem, bytes, from, to, batch);
        return true;
    }

    private boolean split(byte[] bytes, int from, int length, EventBatch batch) {
        ValueRecords records = source.format.records;
        if (length <= MAX_BATCH_BYTES) {
            records.start(
                    bytes,
                    from,
                    from + length,
                    source.isFile,
                    source.format.projection(watcher != null || sampled < SAMPLED_RECORDS));
        }
        boolean any = length <= MAX_BATCH_BYTES && records.next();
        if (length > MAX_RECORD_BYTES && !(any && records.isDecoded())) {
            rejectTooLarge(offset, batch);
            return true;
        }
        if (!any) {
            if (!source.cutIntoLines && !records.isDecoded()) {
                rejectEmpty(offset, batch);
            }
            return true;
        }
        if (!source.isFile) {
            source.header.restart(!records.isDecoded()
                    && (source.format.isCsv || (records.hasMore() && bytes[records.record.from] != '{')));
            followHeader();
        }
        add(records, batch);
        return resume(batch);
    }

    /** Goes on with the value that filled the last batch, and returns whether that is done now. */
    public boolean resume(EventBatch batch) {
        ValueRecords records = source.format.records;
        while (timesLeft > 0 || gluedLeft > 0 || records.hasMore()) {
            if (batch.isFull()) {
                return false;
            }
            Unpacked record = records.record;
            if (timesLeft > 0) {
                timesLeft--;
                conclude(
                        reader.read(record.bytes, record.from, record.to, batch),
                        record.bytes,
                        record.from,
                        record.to,
                        batch);
            } else if (gluedLeft > 0) {
                gluedLeft--;
                rejectUnread(
                        Rejection.DAMAGED_LINE,
                        "another line is glued behind it, whose start cannot be told",
                        offset,
                        batch);
            } else if (records.next()) {
                part = Math.min(part + 1, MAX_PART);
                add(records, batch);
            }
        }
        return true;
    }

    private void add(ValueRecords records, EventBatch batch) {
        Unpacked record = records.record;
        if (record.fault != null) {
            rejectUnread(record.fault, bad == null ? Explanation.of(record) : "", offset, batch);
            return;
        }
        Rejection problem = null;
        if (!records.isDecoded() && source.header.watches(record.bytes[record.from])) {
            problem = source.header.offer(record.bytes, record.from, record.to);
            followHeader();
        }
        if (problem != null) {
            decline(problem, record.bytes, record.from, record.to, batch);
            return;
        }
        if (sampled < SAMPLED_RECORDS) {
            sample(record.bytes, record.from, record.to, batch);
        }
        problem = reader.read(record.bytes, record.from, record.to, batch);
        Remarks remarks = reader.remarks();
        int times = remarks.times;
        if (times > MAX_REPETITIONS || (remarks.repeatsPrevious && !findPrevious(record, remarks))) {
            batch.discard();
            rejectUnread(
                    times > MAX_REPETITIONS ? Rejection.TOO_LARGE : Rejection.AMBIGUOUS,
                    times > MAX_REPETITIONS
                            ? "a line may be repeated a million times at most"
                            : "it repeats a message of its host that is not the line before it",
                    offset,
                    batch);
            return;
        }
        if (remarks.repeatsPrevious) {
            batch.discard();
            problem = reader.read(record.bytes, record.from, record.to, batch);
        }
        timesLeft = times - 1;
        gluedLeft = problem == null || problem.isDamage() ? remarks.glued : 0;
        conclude(problem, record.bytes, record.from, record.to, batch);
    }

    private boolean findPrevious(Unpacked record, Remarks remarks) {
        int length = remarks.syslogTimeEnd == 0 ? 0 : order.repeat(record.bytes, remarks, record.to, spareReader);
        if (length > 0) {
            record.set(order.repetition(), 0, length);
        }
        return length > 0;
    }

    private void conclude(@Nullable Rejection ofReading, byte[] bytes, int from, int to, EventBatch batch) {
        if (reader.remarks().syslogTimeEnd > 0) {
            order.remember(bytes, from, reader.remarks(), to);
        }
        Rejection problem = ofReading;
        long time = EventBatch.NO_TIME;
        if (reader.isTimed()) {
            time = reader.repeatedAfter() == 0
                    ? reader.millis()
                    : order.place(reader.millis(), reader.repeatedAfter(), offset, spareReader);
            problem = problem != null
                    ? problem
                    : time < earliest ? Rejection.TOO_OLD : time > latest ? Rejection.IN_THE_FUTURE : null;
        }
        if (problem != null) {
            decline(problem, bytes, from, to, batch);
            return;
        }
        batch.accept(time, offset);
        if (part > 0) {
            batch.setPart(part);
        }
        if (reader.isUnvouched()) {
            noteUnvouched(batch);
        }
        if (watcher != null) {
            watcher.see(time, bytes, from, to);
        }
    }

    private void noteUnvouched(EventBatch batch) {
        batch.markUnvouched();
        if (bad == null) {
            bad = new BadRecord(batch.origin(), offset, Rejections.UNVOUCHED, reader.whyUnvouched());
        }
    }

    private void decline(Rejection problem, byte[] bytes, int from, int to, EventBatch batch) {
        batch.discard();
        if (problem == Rejection.OTHER_HEADER) {
            // Readers of later ranges cannot know of it, and would count the wrong columns.
            if (origin instanceof Origin.File file) {
                throw StopException.of(
                        "cannot read %s: at byte %d it goes on under a different header; give each part as a file of its own"
                                .formatted(file.path().equals("-") ? "standard input" : file.name(), offset));
            }
            source.header.restart(true);
            source.header.offer(bytes, from, to);
            followHeader();
        } else if (problem != Rejection.NO_RECORD) {
            batch.reject(problem.reason(), offset);
            if (bad == null && problem != Rejection.UNMATCHED) {
                String explanation = new Explanation(source.format, source.header, !source.isFile)
                        .of(problem, bytes, from, to, layout.names().size());
                bad = new BadRecord(batch.origin(), offset, problem.reason(), explanation);
            }
        }
    }

    public void watch(EventWatcher replacement) {
        watcher = replacement;
    }

    public EventBatch newBatch() {
        return new EventBatch(layout.names().size());
    }

    /** For a watcher: every field that has a value in the event that it sees. This is slow. */
    public Map<String, List<String>> describeEvent(byte[] bytes, int from, int to) {
        return source.format.describe(header, bytes, from, to);
    }

    /** Those of these parts that a value of the origin that was followed last has, each as it is shown. */
    public Map<Integer, byte[]> texts(byte[] value, Set<Integer> parts) {
        return new ShownValue(source.format, value, source.isFile).texts(parts);
    }

    /** For a Kafka record whose value is null. */
    public void rejectEmpty(long offset, EventBatch batch) {
        rejectUnread(Rejection.EMPTY, "it holds no text", offset, batch);
    }

    /** For a record that the reader did not keep, because it is longer than {@link #MAX_RECORD_BYTES}. */
    public void rejectTooLarge(long offset, EventBatch batch) {
        rejectUnread(Rejection.TOO_LARGE, Explanation.TOO_LARGE, offset, batch);
    }

    private void rejectUnread(Rejection problem, String explanation, long offset, EventBatch batch) {
        batch.reject(problem.reason(), offset);
        if (bad == null) {
            bad = new BadRecord(batch.origin(), offset, problem.reason(), explanation);
        }
    }

    /** The first record that was rejected since the last call. */
    public Optional<BadRecord> takeBadRecord() {
        Optional<BadRecord> taken = Optional.ofNullable(bad);
        bad = null;
        return taken;
    }

    /**
     * Every field that has a value in this part of a value, derived ones in use too, as read in the origin that was followed
     * last. This is slow, touches no state, and gives at most 10,000 fields.
     */
    public Map<String, List<String>> describe(byte[] value, int wanted) {
        if (value.length > (source.isFile ? MAX_RECORD_BYTES : MAX_BATCH_BYTES)) {
            return Map.of();
        }
        return new ShownValue(source.format, value, source.isFile).describe(wanted, header);
    }

    private void sample(byte[] bytes, int from, int to, EventBatch batch) {
        boolean stillFirstBatch = batch.size() + batch.rejected() > 0 || sampled == 0;
        sampled = stillFirstBatch ? sampled + 1 : SAMPLED_RECORDS;
        if (stillFirstBatch) {
            List<String> names = batch.sampleFields();
            for (String name : describeEvent(bytes, from, to).keySet()) {
                if (names.size() < MAX_SAMPLE_FIELDS && !names.contains(name)) {
                    names.add(name);
                }
            }
        }
    }
}
