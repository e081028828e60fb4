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
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.text.Columns;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private static final int MAX_DESCRIBED_RECORDS = 100;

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
        boolean cutIntoLines;

        OriginState(OriginFormat format, boolean isFile) {
            this.format = format;
            this.isFile = isFile;
            header = format.newTracker();
            header.restart(isFile);
            replay = new HeaderReplay(header, format.readsJson);
        }
    }

    private final FieldLayout layout;
    private final OriginState ofOtherTopics;
    private final Map<String, OriginState> byTopic = new HashMap<>();
    private final Map<Origin, OriginState> byFile = new HashMap<>();
    private final RecordSplitter records = new RecordSplitter();

    private @Nullable Origin origin;
    private OriginState source;
    private @Nullable Columns header;
    private EventReader reader;
    private long offset;

    private long earliest = 0;
    private long latest = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private int sampled;
    private @Nullable BadRecord bad;

    private @Nullable EventWatcher watcher;

    /** Throws {@link JobFileException} when a {@code pattern} of the job cannot be used. */
    public RecordParser(Job job, FieldLayout layout) {
        this.layout = layout;
        ofOtherTopics =
                new OriginState(new OriginFormat(new TopicFormat(job.format(), job.time()), job, layout), false);
        if (job.kafka() != null) {
            job.kafka()
                    .formats()
                    .forEach((topic, format) ->
                            byTopic.put(topic, new OriginState(new OriginFormat(format, job, layout), false)));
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

    /** The values that follow are the single lines of this file that start at byte {@code start} or later. */
    public void open(Origin.File file, long start, FileText text) throws IOException {
        if (start == 0) {
            byFile.remove(file);
        }
        follow(file);
        source.cutIntoLines = true;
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
        if (length > MAX_RECORD_BYTES) {
            rejectTooLarge(offset, batch);
            return true;
        }
        this.offset = offset;
        return addIfOneRecord(bytes, from, from + length, batch) || split(bytes, from, length, batch);
    }

    /**
     * Nearly every value is one record, so it is read as that. The scanner vouches for the part of a JSON object that it
     * read, and only the rest is searched for another. Returns false if the value needs a closer look.
     */
    private boolean addIfOneRecord(byte[] bytes, int from, int end, EventBatch batch) {
        int to = RecordSplitter.endOfText(bytes, from, end);
        if (to == from
                || sampled < SAMPLED_RECORDS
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
        Misfit misfit = reader.misfit();
        misfit.soundUntil = from + 1;
        Rejection problem = reader.read(bytes, from, to, batch);
        if (object && !RecordSplitter.startsNoObject(bytes, misfit.soundUntil, to)) {
            batch.discard();
            return false;
        }
        conclude(problem, bytes, from, to, batch);
        return true;
    }

    private boolean split(byte[] bytes, int from, int length, EventBatch batch) {
        records.start(bytes, from, from + length, source.cutIntoLines, source.format.readsJson);
        if (!records.next()) {
            if (!source.cutIntoLines) {
                rejectEmpty(offset, batch);
            }
            return true;
        }
        if (!source.isFile) {
            source.header.restart(source.format.isCsv || (records.hasMore() && bytes[records.from()] != '{'));
            followHeader();
        }
        add(bytes, records.from(), records.to(), batch);
        return !records.hasMore() || resume(batch);
    }

    /** Goes on with the value that filled the last batch, and returns whether that is done now. */
    public boolean resume(EventBatch batch) {
        while (records.hasMore()) {
            if (batch.isFull()) {
                return false;
            }
            if (records.next()) {
                add(records.bytes(), records.from(), records.to(), batch);
            }
        }
        return true;
    }

    private void add(byte[] bytes, int from, int to, EventBatch batch) {
        Rejection problem = null;
        if (source.header.watches(bytes[from])) {
            problem = source.header.offer(bytes, from, to);
            followHeader();
        }
        if (problem == null) {
            if (sampled < SAMPLED_RECORDS) {
                sample(bytes, from, to, batch);
            }
            problem = reader.read(bytes, from, to, batch);
        }
        conclude(problem, bytes, from, to, batch);
    }

    private void conclude(@Nullable Rejection ofReading, byte[] bytes, int from, int to, EventBatch batch) {
        Rejection problem = ofReading;
        if (problem == null && layout.needsTime()) {
            long millis = reader.millis();
            problem = millis < earliest ? Rejection.TOO_OLD : millis > latest ? Rejection.IN_THE_FUTURE : null;
        }
        if (problem == null) {
            long time = layout.needsTime() ? reader.millis() : EventBatch.NO_TIME;
            batch.accept(time, offset);
            if (reader.isUnvouched()) {
                noteUnvouched(batch);
            }
            if (watcher != null) {
                watcher.see(time, bytes, from, to);
            }
        } else {
            decline(problem, bytes, from, to, batch);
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
            if (bad == null) {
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

    /** The records of a value that are events, each as it was logged. */
    public List<byte[]> eventTexts(Origin of, byte[] value) {
        List<byte[]> texts = new ArrayList<>();
        EventBatch batch = newBatch();
        watch((time, bytes, from, to) -> texts.add(Arrays.copyOfRange(bytes, from, to)));
        try {
            batch.reset(of);
            for (boolean done = parse(value, 0, value.length, 0, batch); !done; done = resume(batch)) {
                batch.reset(of);
            }
        } finally {
            watcher = null;
        }
        return texts;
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
     * Every field that has a value in the value's first 100 records, derived ones in use too, as read in the origin that was
     * followed last. This is slow, touches no state, and gives at most 10,000 fields of a record.
     */
    public Map<String, List<String>> describe(byte[] bytes, int from, int length) {
        Map<String, List<String>> description = new LinkedHashMap<>();
        if (length > MAX_RECORD_BYTES) {
            return description;
        }
        RecordSplitter parts = new RecordSplitter();
        parts.start(bytes, from, from + length, false, source.format.readsJson);
        HeaderTracker own = source.format.newTracker();
        for (int count = 0; count < MAX_DESCRIBED_RECORDS && parts.next(); count++) {
            if (count == 0) {
                own.restart(!source.isFile && parts.hasMore());
            }
            if (own.offer(bytes, parts.from(), parts.to()) == null) {
                source.format
                        .describe(source.isFile ? header : own.columns(), bytes, parts.from(), parts.to())
                        .forEach((name, values) -> description
                                .computeIfAbsent(name, unused -> new ArrayList<>())
                                .addAll(values));
            }
        }
        return description;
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
