package io.toplog.alerts.rule;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Tally;
import io.toplog.core.event.EventBatch;
import io.toplog.core.fixture.Event;
import io.toplog.core.plan.Evidence;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Series;
import io.toplog.core.result.Result;
import io.toplog.core.result.ResultJson;
import io.toplog.core.select.Selector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One list with one rule, which a test feeds window by window. */
final class Watch {
    static final long MINUTE = 60_000;
    static final long BEGIN = 1_800_000_000_000L;

    final Plan plan;
    final List<Transition> transitions = new ArrayList<>();
    AlertEngine engine;

    Watch(String list, String rule) {
        plan = plan(list, rule);
        engine = new AlertEngine(plan, AlertEngine.EngineState.NOTHING, BEGIN, transitions::add);
    }

    void send(int series, int window, List<String> keys, Result.Status status, boolean partial, long now) {
        Series one = plan.series().get(series);
        Counter counter = one.list().newCounter(new Selector());
        Tally tally = new Tally(one.list().topk(), plan.layout());
        EventBatch batch = new EventBatch(plan.layout().names().size());
        for (String key : keys) {
            String[] parts = key.split("=", -1);
            batch.reset(Event.FILE);
            Event.of("ip", parts[0], "n", parts.length > 1 ? parts[1] : "1").addTo(batch, plan.layout());
            tally.count(counter, batch, 0);
        }
        engine.accept(
                Evidence.of(one, start(window), one.list().cut(counter.summary(), new Selector()), status, partial),
                now);
    }

    void live(int window, List<String> keys) {
        send(0, window, keys, Result.Status.LIVE, false, start(window) + 1_000);
    }

    void close(int window, List<String> keys) {
        send(0, window, keys, Result.Status.FINAL, false, start(window + 1));
        engine.advance(start(window + 1), start(window + 1));
    }

    AlertEngine.EngineState saved() throws JsonProcessingException {
        return ResultJson.MAPPER.readValue(
                ResultJson.MAPPER.writeValueAsString(engine.save()), AlertEngine.EngineState.class);
    }

    List<String> story() {
        return transitions.stream()
                .map(one -> one.key().joined("") + " " + one.status() + " " + (one.window() - BEGIN) / MINUTE)
                .toList();
    }

    static Plan plan(String list, String rule) {
        return plan("", list, rule);
    }

    static Plan plan(String format, String list, String rule) {
        String yaml = format + "\ntime: {final_after: 1m}\naggregations: {top: {" + list
                + "}}\nalerts: {rule: {aggregation: top, " + rule + "}}";
        return new Plan(JobFile.parse(yaml, Options.forKafka(Map.of())), null, 0, false);
    }

    static long start(int window) {
        return BEGIN + window * MINUTE;
    }

    static List<String> times(int count, String key, String... more) {
        return Stream.concat(Collections.nCopies(count, key).stream(), Stream.of(more))
                .toList();
    }

    Set<String> firing() {
        return engine.board(BEGIN).firing().stream()
                .map(alert -> alert.began().key().joined(""))
                .collect(Collectors.toSet());
    }

    List<String> banned(long now) {
        return engine.board(now).bans().stream().map(ban -> ban.key().first()).toList();
    }
}
