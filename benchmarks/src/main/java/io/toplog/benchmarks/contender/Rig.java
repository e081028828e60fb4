package io.toplog.benchmarks.contender;

import io.toplog.benchmarks.answer.SqlRecount;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.answer.Truth;
import io.toplog.benchmarks.input.Input;
import io.toplog.benchmarks.input.Requests;
import io.toplog.benchmarks.input.RotatedMonth;
import io.toplog.benchmarks.input.Shelf;
import io.toplog.benchmarks.input.Written;
import io.toplog.sandbox.process.Tuning;
import io.toplog.sandbox.process.Workspace;
import io.toplog.sandbox.server.KafkaServer;
import io.toplog.sandbox.server.SearchServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The servers, inputs and true answers that rows share. Each is made when it is first wanted, by any thread. */
public final class Rig implements AutoCloseable {

    private record TruthKey(Requests requests, List<Top> lists) {}

    private final Tuning tuning;
    private final Workspace work = Workspace.create("benchmark");
    private final AtomicInteger names = new AtomicInteger();
    private final Shelf shelf;
    private final boolean keepsInputs;
    private final Map<TruthKey, Truth> truths = new ConcurrentHashMap<>();
    private final Set<Class<?>> warm = ConcurrentHashMap.newKeySet();
    private @Nullable KafkaServer kafka;
    private @Nullable SearchServer search;

    /** Inputs that are made in a folder of the caller's stay there, for later runs. */
    public Rig(Tuning tuning, @Nullable Path inputs) {
        this.tuning = tuning;
        keepsInputs = inputs != null;
        shelf = new Shelf(inputs == null ? work.root() : inputs.toAbsolutePath());
    }

    public synchronized KafkaServer kafka() {
        if (kafka == null) {
            kafka = KafkaServer.launchOn(shelf.resolve("kafka"), tuning);
        }
        return kafka;
    }

    public synchronized SearchServer search() {
        if (search == null) {
            search = SearchServer.launch(SearchServer.Engine.ELASTICSEARCH, tuning);
        }
        return search;
    }

    public Written topic(Input input) {
        return shelf.get("topic", input, name -> Written.topic(input, kafka(), name));
    }

    public Written file(Input input) {
        return shelf.get("file", input, name -> Written.file(input, shelf.resolve(name)));
    }

    /** The folder of its files. */
    public Written files(RotatedMonth month) {
        return shelf.get("month", month, name -> month.write(shelf.resolve(name)));
    }

    /** The task's requests in a table. */
    public SqlRecount recount(Task task) {
        Requests requests = task.input().requests();
        Written table = shelf.get(
                "recount",
                requests,
                name -> new Written(
                        SqlRecount.of(requests, shelf.resolve(name)).database().toString(), 0));
        return new SqlRecount(Path.of(table.name()));
    }

    public Truth truth(Task task) {
        return truths.computeIfAbsent(
                new TruthKey(task.input().requests(), task.lists()),
                unused -> recount(task).answer(task.lists()));
    }

    public void warmUp(Contender contender) throws Exception {
        long start = System.nanoTime();
        long length = warm.add(contender.getClass()) ? contender.coldStart().toNanos() : 0;
        while (System.nanoTime() - start < length / 3 * 2) {
            contender.warmUpServers(this);
        }
        do {
            contender.warmUp(this);
        } while (System.nanoTime() - start < length);
    }

    public String newName(String kind) {
        // A broker whose folder is kept still has the topics and groups of earlier runs.
        return kind + ProcessHandle.current().pid() + "x" + names.incrementAndGet();
    }

    public Path newPath(String kind) {
        return work.resolve(newName(kind));
    }

    public Path write(String text) {
        return work.write(newName("job") + ".yaml", text);
    }

    /** The lines of a job file that read this topic. */
    public String source(String topic) {
        return "source: {kafka: {bootstrap_servers: '" + kafka().bootstrapServers() + "', topics: [" + topic + "]}}\n";
    }

    @Override
    public synchronized void close() {
        if (kafka != null) {
            if (keepsInputs) {
                // Or its next start would check every record.
                kafka.stop();
            }
            kafka.close();
        }
        if (search != null) {
            search.close();
        }
        work.close();
    }
}
