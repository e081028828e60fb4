package io.toplog.benchmarks.study;

import io.toplog.benchmarks.contender.Outcome;
import io.toplog.benchmarks.contender.Rig;
import io.toplog.benchmarks.contender.Streaming;
import io.toplog.benchmarks.contender.Task;
import io.toplog.benchmarks.flink.StageTimes;
import io.toplog.benchmarks.report.Line;
import io.toplog.benchmarks.row.Effort;
import io.toplog.benchmarks.row.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What an event, and a second without any, cost at each parallelism, on several task managers in this JVM. */
public record Scaling(Task task) implements Row.Method {
    private static final List<Integer> PARALLELISMS = List.of(2, 8, 32, 120);
    private static final int TASK_MANAGERS = 4;
    private static final Duration SETTLING = Duration.ofSeconds(2);
    /** As long as from one checkpoint to the next. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    @Override
    public List<Line> measure(Row row, Rig rig, Effort effort) throws Exception {
        List<Line> lines = new ArrayList<>();
        job(task, 2).prepare(rig);
        job(task.few(), 2).prepare(rig);

        if (!effort.isTrial()) {
            rig.warmUp(job(task, 8));
        }
        double ofTwo = Double.NaN;
        for (int parallelism : PARALLELISMS) {
            double startUp = job(task.few(), parallelism).run(rig).cost().cpuSeconds();
            List<StageTimes> times = new ArrayList<>(List.of(StageTimes.soFar()));
            Outcome outcome = job(task, parallelism).run(rig, () -> {
                times.add(StageTimes.soFar());
                Thread.sleep(SETTLING.toMillis());
                times.add(StageTimes.soFar());
                Thread.sleep(IDLE.toMillis());
                times.add(StageTimes.soFar());
            });
            double perEvent = 1e9 / (double) task.events();
            double nanos = (outcome.cost().cpuSeconds() - startUp) * perEvent;
            ofTwo = parallelism == 2 ? nanos : ofTwo;
            String at = row.work() + " " + parallelism;
            lines.add(new Line(
                    row.name(),
                    at + ": an event",
                    "%s ns CPU and %s bytes, beside %s s to start"
                            .formatted(
                                    Line.number(nanos),
                                    Line.number(outcome.received().values().stream()
                                                    .mapToDouble(Long::doubleValue)
                                                    .sum()
                                            / (double) task.events()),
                                    Line.number(startUp)),
                    parallelism == 2 ? "" : "at 2: " + Line.number(ofTwo) + " ns",
                    parallelism == 2 ? null : Double.valueOf(ofTwo / nanos),
                    parallelism == 32 ? Double.valueOf(0.5) : null));
            lines.add(Line.plain(
                    row.name(),
                    at + ": ns for an event, with the start",
                    byStage(times.get(1).minus(times.get(0)), perEvent)));
            StageTimes idle = times.get(3).minus(times.get(2));
            double perSecond = 1e3 / idle.whole().seconds();
            lines.add(Line.plain(
                    row.name(),
                    at + ": ms for an idle second",
                    Line.number(idle.whole().cpuSeconds() * perSecond) + " in all; " + byStage(idle, perSecond)));
        }
        return lines;
    }

    private static Streaming job(Task task, int parallelism) {
        int taskManagers = Math.min(parallelism, TASK_MANAGERS);
        return Streaming.of("scale", task)
                .on(
                        parallelism,
                        Map.of(
                                "minicluster.number-of-taskmanagers", String.valueOf(taskManagers),
                                "taskmanager.numberOfTaskSlots", String.valueOf(parallelism / taskManagers)));
    }

    private static String byStage(StageTimes times, double factor) {
        return StageTimes.STAGES.stream()
                .map(stage -> "%s %.1f".formatted(stage, times.of(stage) * factor))
                .collect(Collectors.joining(", "));
    }
}
