package io.toplog.alerts.rule;

import static io.toplog.alerts.rule.Watch.BEGIN;
import static io.toplog.alerts.rule.Watch.MINUTE;
import static io.toplog.alerts.rule.Watch.plan;
import static io.toplog.alerts.rule.Watch.start;
import static io.toplog.alerts.rule.Watch.times;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.toplog.alerts.ban.Ban;
import io.toplog.core.key.Key;
import io.toplog.core.plan.Plan;
import io.toplog.core.result.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class AlertEngineTest {
    private static final int WINDOWS = 24;
    private static final int KEYS = 12;
    private static final int THRESHOLD = 10;

    @Test
    void randomTrafficEvictionsAndRestartsGiveNoFalseTransition() throws JsonProcessingException {
        int[] seen = new int[2];
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            boolean exact = seed % 2 == 0;
            int pending = random.nextInt(3);
            int keep = random.nextInt(4);
            Watch watch = new Watch(
                    "topk: {field: ip, size: 2" + (exact ? "" : ", capacity: 8") + "}",
                    "when: {count: {gte: %d}}, for: %dm, keep_firing_for: %dm".formatted(THRESHOLD, pending, keep));
            List<List<String>> traffic = traffic(random);
            Set<Integer> partial = Set.of(random.nextInt(WINDOWS));
            play(watch, traffic, partial, random);

            for (Transition transition : watch.transitions) {
                int window = (int) ((transition.window() - BEGIN) / MINUTE);
                for (int back = 0; back <= (transition.firing() ? pending : 0); back++) {
                    int truth = Collections.frequency(
                            traffic.get(window - back), transition.key().first());
                    assertThat(truth >= THRESHOLD)
                            .as("seed %d: %s", seed, transition)
                            .isEqualTo(transition.firing());
                }
                seen[exact ? 0 : 1]++;
            }
            for (int key = 0; exact && key < KEYS; key++) {
                String name = "k" + key;
                assertThat(watch.story().stream()
                                .filter(line -> line.startsWith(name + " "))
                                .toList())
                        .as("seed %d", seed)
                        .isEqualTo(oracle(name, traffic, partial, pending, keep));
            }
        }
        assertThat(Math.min(seen[0], seen[1])).isGreaterThan(300);
    }

    /** Keys have moods that last, counts lie around the threshold, and some windows have no data. */
    private static List<List<String>> traffic(Random random) {
        List<List<String>> windows = new ArrayList<>();
        boolean[] busy = new boolean[KEYS];
        for (int window = 0; window < WINDOWS; window++) {
            List<String> events = new ArrayList<>();
            for (int key = 0; key < KEYS; key++) {
                busy[key] ^= random.nextInt(busy[key] ? 3 : 8) == 0;
                events.addAll(times(busy[key] ? THRESHOLD - 2 + random.nextInt(20) : random.nextInt(3), "k" + key));
            }
            Collections.shuffle(events, random);
            windows.add(random.nextInt(10) == 0 ? List.of() : events);
        }
        return windows;
    }

    /** Each window is live twice and closes two windows later. A crash goes back to the last checkpoint. */
    private static void play(Watch watch, List<List<String>> traffic, Set<Integer> partial, Random random)
            throws JsonProcessingException {
        AlertEngine.EngineState saved = watch.saved();
        int savedStep = 0;
        int savedTransitions = 0;
        int step = 0;
        while (step < 3 * (WINDOWS + 2)) {
            int window = step / 3;
            long now = start(window) + step % 3 * 20_000L;
            if (step % 3 < 2 && window < WINDOWS && !traffic.get(window).isEmpty()) {
                List<String> events = traffic.get(window);
                int part = step % 3 == 0 ? random.nextInt(events.size()) : events.size();
                watch.send(0, window, events.subList(0, part), Result.Status.LIVE, false, now);
            } else if (step % 3 == 2 && window >= 2) {
                if (!traffic.get(window - 2).isEmpty()) {
                    watch.send(
                            0,
                            window - 2,
                            traffic.get(window - 2),
                            Result.Status.FINAL,
                            partial.contains(window - 2),
                            now);
                }
                watch.engine.advance(start(window - 1), now);
            }
            step++;
            int dice = random.nextInt(20);
            if (dice < 2) {
                saved = watch.saved();
                savedStep = step;
                savedTransitions = watch.transitions.size();
            } else if (dice == 2) {
                step = savedStep;
                watch.transitions
                        .subList(savedTransitions, watch.transitions.size())
                        .clear();
                watch.engine = new AlertEngine(watch.plan, saved, now, watch.transitions::add);
            }
        }
    }

    private static List<String> oracle(
            String key, List<List<String>> traffic, Set<Integer> partial, int pending, int keep) {
        List<String> story = new ArrayList<>();
        int streak = 0;
        int lastOver = 0;
        for (int window = 0; window < WINDOWS; window++) {
            boolean over = Collections.frequency(traffic.get(window), key) >= THRESHOLD;
            boolean whole = !traffic.get(window).isEmpty() && !partial.contains(window);
            boolean firing = story.size() % 2 == 1;
            streak = over ? streak + 1 : 0;
            lastOver = over ? window : lastOver;
            if (!firing && streak > pending) {
                story.add(key + " firing " + window);
            } else if (firing && !over && whole && window - lastOver >= keep) {
                story.add(key + " resolved " + window);
            }
        }
        return story;
    }

    @Test
    void aShareWaitsForTheWholeWindow() {
        Watch watch = new Watch("topk: {field: ip}", "when: {share: {gte: 0.75}}");
        watch.live(0, List.of("a"));
        watch.close(0, List.of("a", "b"));
        watch.close(1, times(3, "a", "b"));
        watch.close(2, times(2, "a", "b"));
        assertThat(watch.story()).containsExactly("a firing 1", "a resolved 2");
    }

    @Test
    void aMaximumFiresLiveAndASumWhenItCanNoLongerFall() {
        String list =
                "topk: {field: ip, size: 1}, aggs: {most: {max: {field: n}}, all: {sum: {field: n}}, p: {percentiles: {field: n, percents: [50]}}}";
        Map<String, List<String>> stories = new HashMap<>();
        for (String name : List.of("most", "all", "p.50")) {
            Watch watch = new Watch(list, "when: {" + name + ": {gt: 5}}");
            watch.live(0, times(9, "busy=0", "a=9"));
            watch.close(0, times(9, "busy=0", "a=9", "a=-8", "b=3", "b=3"));
            watch.close(1, List.of("c=6"));
            stories.put(name, watch.story());
        }
        assertThat(stories.get("most")).containsExactly("a firing 0", "a resolved 1", "c firing 1");
        assertThat(stories.get("all")).containsExactly("b firing 0", "b resolved 1", "c firing 1");
        assertThat(stories.get("p.50")).containsExactly("c firing 1");
    }

    @Test
    void aWeightMayHaveAFraction() {
        Watch watch = new Watch("topk: {field: ip, weight: n}", "when: {weight: {gte: 0.3}, count: {gte: 2}}");
        watch.live(0, List.of("a=0.1", "a=0.2", "b=7", "c=0.1", "c=0.1"));
        assertThat(watch.story()).containsExactly("a firing 0");
    }

    @Test
    void aRiseIsAgainstTheKeysOwnPast() throws JsonProcessingException {
        Watch watch = new Watch("topk: {field: ip}", "when: {rise: {over: 4m, gte: 5}}");
        for (int window = 0; window < 6; window++) {
            watch.close(window, times(50, "steady", "a", "a"));
        }
        watch.engine = new AlertEngine(watch.plan, watch.saved(), start(6), watch.transitions::add);
        watch.live(6, times(9, "a", "new"));
        assertThat(watch.story()).isEmpty();
        watch.live(6, times(10, "a", "new"));
        assertThat(watch.story()).containsExactly("a firing 6");
        watch.close(7, times(60, "steady", "a"));
        assertThat(watch.story()).containsExactly("a firing 6", "a resolved 7");
    }

    @Test
    void aFloodIsOneFurtherAlert() {
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 1}}, limit: 2, except: [f]");
        watch.close(0, List.of("a", "b", "c", "d", "e", "e", "f"));
        watch.close(1, List.of("e"));
        assertThat(watch.story())
                .containsExactly("e firing 0", "a firing 0", " firing 0", "a resolved 1", " resolved 1");
        assertThat(watch.transitions.get(2).value()).isEqualTo(3);
    }

    @Test
    void aFilteredListResolvesWhenOtherEventsGoOnAndHoldsWhenNoneDo() {
        Watch watch = new Watch("filter: {term: {n: 1}}, topk: {field: ip}", "when: {count: {gte: 2}}");
        watch.close(0, times(2, "a"));
        watch.engine.advance(start(5), start(5));
        watch.send(1, 5, List.of("b=2"), Result.Status.FINAL, false, start(6));
        watch.engine.advance(start(6), start(6));
        assertThat(watch.story()).containsExactly("a firing 0", "a resolved 5");
    }

    @Test
    void aFinalThatLacksEventsSentEarlyResolvesNothing() {
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 2}}");
        watch.close(0, times(2, "a"));
        watch.send(0, 1, List.of("a"), Result.Status.SUPPLEMENT, false, start(1));
        watch.close(1, List.of("a"));
        assertThat(watch.story()).containsExactly("a firing 0");
    }

    @Test
    void aBanLastsFromTheKeysLastEventAndAReplayBansNobody() throws JsonProcessingException {
        String address = "203.0.113.7";
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 2}}, ban: 1h");
        watch.send(0, -30, times(2, "203.0.113.8"), Result.Status.FINAL, false, BEGIN);
        watch.engine.advance(start(-29), BEGIN);
        watch.live(0, times(2, address, "0.0.0.0/0", "0.0.0.0/0"));
        watch.engine = new AlertEngine(watch.plan, watch.saved(), BEGIN, watch.transitions::add);
        watch.close(0, times(2, address));
        long until = BEGIN + 1_000 + 60 * MINUTE;
        assertThat(watch.engine.board(start(1)).bans()).containsExactly(new Ban("rule", Key.of(address), until));
        watch.live(20, times(2, address));
        assertThat(watch.engine.board(start(21)).bans())
                .containsExactly(new Ban("rule", Key.of(address), until + 20 * MINUTE));
        assertThat(watch.engine.board(until + 20 * MINUTE).bans()).isEmpty();
    }

    @Test
    void silenceIsAnAlertThatARestoreDoesNotResolve() throws JsonProcessingException {
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 9}}");
        watch.live(0, List.of("a"));
        watch.engine.checkPulse(start(5));
        assertThat(watch.transitions).isEmpty();
        watch.engine.checkPulse(start(6));
        watch.engine = new AlertEngine(watch.plan, watch.saved(), start(7), watch.transitions::add);
        watch.live(0, List.of("a"));
        assertThat(watch.transitions).map(Transition::alert).containsExactly(Transition.STALL);
        watch.live(8, List.of("a"));
        assertThat(watch.transitions).map(Transition::status).containsExactly("firing", "resolved");
    }

    @Test
    void aRuleThatWatchesOtherKeysResolvesItsOldAlerts() throws JsonProcessingException {
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 1}}");
        watch.live(0, List.of("a"));
        AlertEngine stricter = new AlertEngine(
                plan("topk: {field: ip}", "when: {count: {gte: 5}}"), watch.saved(), BEGIN, watch.transitions::add);
        assertThat(stricter.board(BEGIN).firing()).hasSize(1);
        AlertEngine other = new AlertEngine(
                plan("topk: {field: n}", "when: {count: {gte: 1}}"), watch.saved(), BEGIN, watch.transitions::add);
        assertThat(other.board(BEGIN).firing()).isEmpty();
        assertThat(watch.story()).containsExactly("a firing 0", "a resolved 0");
    }

    @Test
    void anAlertFollowsWhatItsListCountsAndNotItsSpelling() {
        String list = "topk: {field: ip}, filter: {term: {n: '%s'}}";
        String rule = "when: {count: {gte: 1}}";
        Watch watch = new Watch(list.formatted("${N:-1}"), rule);
        watch.live(0, List.of("a"));
        Plan writtenOut = plan(list.formatted("1"), rule);
        Plan moved = plan("format: {fields: {ip: proxy}}", list.formatted("${N:-1}"), rule);

        assertThat(List.of(writtenOut, moved))
                .map(plan -> new AlertEngine(plan, watch.engine.save(), BEGIN, transition -> {})
                        .board(BEGIN)
                        .firing()
                        .size())
                .containsExactly(1, 0);
    }

    @Test
    void aBanIsRenewedAtOnceByANewAlertAndEachMinuteByOneThatGoesOn() {
        String address = "203.0.113.7";
        Watch watch = new Watch("topk: {field: ip}", "when: {count: {gte: 2}}, ban: 7d");
        for (int window : new int[] {0, 2, 4}) {
            watch.live(window, times(2, address));
            assertThat(watch.engine.board(start(window)).bans())
                    .map(Ban::until)
                    .containsExactly(start(window) + 1_000 + 7 * 24 * 60 * MINUTE);
        }

        RuleBans bans = new RuleBans(
                watch.plan.job(), watch.plan.job().alerting().rules().get(0), Map.of());
        bans.ban(Key.of(address), BEGIN, BEGIN, true);
        long first = bans.inForce(BEGIN).get(0).until();
        bans.ban(Key.of(address), BEGIN + 5_000, BEGIN + 5_000, false);
        assertThat(bans.inForce(BEGIN)).map(Ban::until).containsExactly(first);
        bans.ban(Key.of(address), BEGIN + 5_000, BEGIN + 5_000, true);
        assertThat(bans.inForce(BEGIN)).map(Ban::until).containsExactly(first + 5_000);
    }
}
