package io.toplog.benchmarks.contender;

import io.toplog.config.Job;
import io.toplog.connectors.sink.CheckpointedSink;
import io.toplog.core.result.Result;
import java.nio.file.Path;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.util.FileUtils;

/** One run's own {@code sink.directory}, which is deleted with it. */
public record StoreDirectory(Path path) implements Outlet {

    @Override
    public String yaml() {
        return "sink: {directory: '" + path + "'}\n";
    }

    @Override
    public Sink<Result> sink(Job job) {
        return new CheckpointedSink(job, true);
    }

    @Override
    public void close() {
        FileUtils.deleteDirectoryQuietly(path.toFile());
    }
}
