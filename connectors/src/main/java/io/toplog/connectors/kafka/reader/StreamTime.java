package io.toplog.connectors.kafka.reader;

import io.toplog.config.Job;
import io.toplog.core.watermark.Lead;
import io.toplog.core.watermark.OpenSlides;
import io.toplog.core.watermark.ProgressReport;
import io.toplog.core.watermark.StreamClock;
import java.util.ArrayList;
import java.util.List;

/** A stream's event time on one subtask, with who is too far ahead. */
final class StreamTime extends StreamClock {

    private final List<PartitionState> partitions = new ArrayList<>();

    StreamTime(Job job) {
        super(job);
    }

    void follow(PartitionState partition) {
        partitions.add(partition);
    }

    ProgressReport report() {
        return partitions.stream()
                .map(partition -> partition.progress.report())
                .reduce(ProgressReport.EMPTY, ProgressReport::and);
    }

    boolean isTooFarAhead(PartitionState partition) {
        return partition.progress.isTooFarAhead(standing(), Lead.limit(partitions.size()));
    }

    boolean hasRoomFor(PartitionState partition) {
        return slidesFor(partition).turnTo(partition.progress.isSlowest(standing()));
    }

    /** Set to the partition's limit. */
    OpenSlides slidesFor(PartitionState partition) {
        return slides(partition.progress.isSlowest(standing()));
    }
}
