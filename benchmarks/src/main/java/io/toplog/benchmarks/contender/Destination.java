package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.answer.ListWindow;
import io.toplog.benchmarks.answer.ReportedLists;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.flink.MemorySink;
import io.toplog.config.Job;
import io.toplog.core.result.Result;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.sink2.Sink;

/** An outlet whose results can be looked at directly. */
public interface Destination extends Outlet {

    /** Whether the newest result of each window, live or final, has this total. */
    boolean covers(Map<ListWindow, Long> totals);

    /** The final results. */
    ReportedLists answer();

    /** A map in this JVM, as Flink SQL has. */
    record Memory(MemorySink<Result> memory, ReportedLists answer) implements Destination {

        static Memory of(List<Top> lists) {
            return new Memory(new MemorySink<>((result, answer) -> answer.put(result, lists)), MemorySink.newAnswer());
        }

        @Override
        public String yaml() {
            return "";
        }

        @Override
        public Sink<Result> sink(Job job) {
            return memory;
        }

        @Override
        public boolean covers(Map<ListWindow, Long> totals) {
            return totals.entrySet().stream()
                    .allMatch(due -> answer.total(due.getKey()).orElse(0) == due.getValue());
        }

        @Override
        public void close() {}
    }
}
