package io.toplog.benchmarks.study;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.Indexes;
import io.toplog.benchmarks.contender.Outlet;
import io.toplog.benchmarks.contender.Rig;
import io.toplog.benchmarks.contender.Shell;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.JsonClient;
import io.toplog.sandbox.server.Ports;
import java.util.List;
import java.util.stream.Stream;

/** {@code toplog serve}, in a process of its own, over one run's store. */
record ServeProcess(Child process, JsonClient api) implements AutoCloseable {

    static ServeProcess serve(Rig rig, Indexes indexes) {
        return serve(rig, indexes, indexes.lists());
    }

    static ServeProcess serve(Rig rig, Outlet store, List<Top> lists) {
        return start(rig, store.yaml() + Top.yaml(lists), List.of());
    }

    /** It listens on loopback alone, so it can do without a token. */
    static ServeProcess explore(Rig rig, Indexes indexes, String topic) {
        return start(
                rig,
                rig.source(topic) + indexes.yaml() + Top.yaml(indexes.lists()),
                List.of("--explore", "--proxy-login"));
    }

    private static ServeProcess start(Rig rig, String jobFile, List<String> options) {
        String port = Integer.toString(Ports.free());
        String job = rig.write(jobFile).toString();
        ProcessBuilder command = Shell.built(
                Stream.concat(Stream.of(Shell.launcher(), "serve", "--config", job, "--port", port), options.stream())
                        .toList());
        Child process = Child.start("toplog serve", command, rig.newPath("log"));
        JsonClient api = new JsonClient("http://127.0.0.1:" + port);
        process.await("answer", () -> api.answers("/api/lists"));
        return new ServeProcess(process, api);
    }

    /** Asks about the job's first list; each parameter begins with an ampersand. */
    JsonNode ask(String resource, String parameters) {
        return api.get("/api/" + resource + "?list=" + Top.name(0) + parameters);
    }

    @Override
    public void close() {
        process.close();
    }
}
