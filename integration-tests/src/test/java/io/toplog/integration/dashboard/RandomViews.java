package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.toplog.core.time.Interval;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Walks random lists, ranges, zones and keys of the {@link Night}, and holds every number on the page against a recount
 * of its requests. {@code -Dtoplog.views=300} is the long form.
 */
abstract class RandomViews {

    private static final long MINUTE = 60_000;
    private static final List<String> ZONES =
            List.of("UTC", "Europe/Berlin", "America/Los_Angeles", "Asia/Katmandu", "Australia/Lord_Howe");

    /** A list, as its job file defines it. */
    private record Counted(String name, Predicate<Visit> filter, Function<Visit, String> key, boolean weighted) {
        String unit() {
            return weighted ? "Bytes" : "Events";
        }
    }

    private static final List<Counted> LISTS = List.of(
            new Counted("ips", visit -> true, Visit::ip, false),
            new Counted("pairs", visit -> true, visit -> visit.ip() + " | " + visit.path(), false),
            new Counted("subnets", visit -> visit.ip().matches(".*[.:].*"), RandomViews::subnet, true),
            new Counted("errors", visit -> visit.status() >= 500, Visit::path, false),
            new Counted("hopping", visit -> visit.path().equals("/login"), Visit::ip, false),
            new Counted("heaviest", visit -> true, Visit::path, false));

    private final Site site;
    private ZoneId zone = ZoneOffset.UTC;
    private int checked;

    RandomViews(Site site) {
        this.site = site;
    }

    private static String subnet(Visit visit) {
        return visit.ip().contains(".")
                ? visit.ip().replaceFirst("\\d+$", "0/24")
                : visit.ip().equals("2001:db8::1") ? "2001:db8::/64" : "2001:db8:85a3:1234::/64";
    }

    static long number(String text) {
        return Long.parseLong(text.replace("−", "-").replaceAll("[^-\\d]", ""));
    }

    @Test
    void everyNumberEqualsARecountOrBoundsIt() {
        Random random = new Random(15);
        int views = Integer.getInteger("toplog.views", 24);
        site.openNight("zone=local");
        for (int turn = 0; turn < views; turn++) {
            zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
            site.browser.setZone(zone);
            // Of minutes, of hours that take two minutes a bar, and of a day whose hours are cut at both ends.
            long reach = new long[] {8, 40, 150, 1_500}[random.nextInt(4)] * MINUTE;
            long middle = Night.START.toEpochMilli() + random.nextLong(Night.MINUTES * MINUTE);
            long before = random.nextLong(reach);
            Interval asked = new Interval(middle - before, middle - before + reach + random.nextLong(MINUTE));
            Counted list = LISTS.get(turn % LISTS.size());
            Visit some = Night.VISITS.get(random.nextInt(Night.VISITS.size()));
            String key = list.key().apply(list.filter().test(some) ? some : Night.VISITS.get(0));
            String time = "zone=local&from=" + Instant.ofEpochMilli(asked.start()) + "&to="
                    + Instant.ofEpochMilli(asked.end());
            int kind = turn / LISTS.size() % 4;
            String view = time
                    + switch (kind) {
                        case 0, 2 -> "&list=" + list.name();
                        case 1 ->
                            "&list=" + list.name() + "&key=" + encoded(key).replace("+%7C+", "&key=");
                        default -> turn % 2 == 0 ? "" : "&q=" + encoded(some.ip());
                    };
            site.goTo(view);
            JsonNode page = site.browser.run("numbers.js");
            try {
                Interval shown = checkTime(page, asked, kind < 3 && list.name().equals("hopping"));
                switch (kind) {
                    case 0, 2 -> checkList(page, list, shown);
                    case 1 -> checkKey(page, list, key, shown);
                    default -> {
                        checkCards(page, shown, turn % 2 == 0);
                        if (turn % 2 == 1
                                && byKey(LISTS.get(0), shown).containsKey(some.ip())
                                && Night.IPS.contains(some.ip())) {
                            assertThat(page.at("/cards/list ips/rows").findValuesAsText("subject"))
                                    .contains(some.ip());
                        }
                    }
                }
            } catch (AssertionError e) {
                throw new AssertionError(view + " in " + zone + ": " + e.getMessage() + "\n" + page, e);
            }
        }
        assertThat(checked).isGreaterThan(50 * views);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private Interval checkTime(JsonNode page, Interval asked, boolean hops) {
        Interval shown = new Interval(
                Instant.parse(page.get("earlier").asText()).toEpochMilli(),
                Instant.parse(page.get("later").asText()).toEpochMilli());
        if (hops) {
            assertThat(shown.start()).isBetween(asked.start() - 6 * MINUTE, asked.start());
            assertThat(visits(LISTS.get(4), shown)).containsAll(visits(LISTS.get(4), asked));
        } else {
            assertThat(shown).isEqualTo(asked.widenedTo(MINUTE));
        }
        assertThat(page.get("span").asText()).endsWith(zone.getId().replace('_', ' '));
        assertThat(parse(page.get("span").asText())).isEqualTo(shown);
        return shown;
    }

    /** A time as the page spells it, which must name one moment. */
    private Interval parse(String text) {
        Matcher part = Pattern.compile("(?:(\\d+) Oct 2025, )?(\\d\\d:\\d\\d(?::\\d\\d)?)(?: ([+−]\\d\\d:\\d\\d))?")
                .matcher(text);
        long[] ends = new long[2];
        int day = 0;
        for (int end = 0; end < 2; end++) {
            assertThat(part.find()).as(text).isTrue();
            day = part.group(1) == null ? day : Integer.parseInt(part.group(1));
            LocalDateTime wall = LocalDate.of(2025, 10, day).atTime(LocalTime.parse(part.group(2)));
            List<ZoneOffset> offsets = part.group(3) == null
                    ? zone.getRules().getValidOffsets(wall)
                    : List.of(ZoneOffset.of(part.group(3).replace("−", "-")));
            assertThat(offsets).as(text).hasSize(1);
            ends[end] = wall.toInstant(offsets.get(0)).toEpochMilli();
        }
        return new Interval(ends[0], ends[1]);
    }

    private static List<Visit> visits(Counted list, Interval time) {
        return Night.VISITS.stream()
                .filter(visit -> visit.time().toEpochMilli() >= time.start()
                        && visit.time().toEpochMilli() < time.end())
                .filter(list.filter())
                .toList();
    }

    /** By the key as the page spells it. */
    private static Map<String, List<Visit>> byKey(Counted list, Interval time) {
        return visits(list, time).stream()
                .collect(Collectors.groupingBy(visit -> spelled(list.key().apply(visit))));
    }

    private static String spelled(String key) {
        return key.replace("\n", "\\u{a}")
                .replace("\u202E", "\\u{202e}")
                .replace("   ", "␣␣␣")
                .replace("|␣␣␣ ", "| ␣␣␣");
    }

    private static long amount(Counted list, @Nullable List<Visit> visits) {
        return visits == null
                ? 0
                : list.weighted() ? visits.stream().mapToLong(Visit::bytes).sum() : visits.size();
    }

    /** The text is the number, or bounds that hold it. */
    private void holds(JsonNode text, long truth) {
        String said = text.asText();
        if (said.startsWith("≈")) {
            long rounded = BigDecimal.valueOf(truth).round(new MathContext(3)).longValue();
            assertThat(rounded).as(said).isEqualTo(number(said));
            checked++;
            return;
        }
        String[] ends = said.split(" – | to ", -1);
        assertThat(truth).as(said).isBetween(said.startsWith("≤") ? 0 : number(ends[0]), number(ends[ends.length - 1]));
        checked++;
    }

    private void holdsShare(JsonNode text, long part, long total) {
        String said = text.asText();
        double percent = number(said) / 10.0;
        double truth = 100.0 * part / total;
        assertThat(truth)
                .as(said)
                .isBetween(
                        said.matches("[≤<].*") ? 0 : percent - (said.startsWith("≥") ? 1e-9 : 0.0501),
                        said.matches("[≥>].*") ? 100 : percent + (said.startsWith("≤") ? 1e-9 : 0.0501));
        checked++;
    }

    private void checkList(JsonNode page, Counted list, Interval time) {
        long total = amount(list, visits(list, time));
        checkBars(page, list, time, null);
        if (visits(list, time).isEmpty()) {
            assertThat(page.at("/figures/" + list.unit() + "/0").asText()).isIn("–", "0");
            assertThat(page.get("rows")).isEmpty();
            return;
        }
        holds(page.at("/figures/" + list.unit() + "/0"), total);
        Map<String, List<Visit>> keys = byKey(list, time);
        Interval compared = compared(time);
        Interval earlier = new Interval(compared.start() - time.length(), compared.end() - time.length());
        Map<String, List<Visit>> before = byKey(list, earlier);
        boolean byRate = page.at("/figures/Change/1").asText().contains("by rate");
        Matcher change = Pattern.compile("([+−]?[\\d,]+); ([\\d,]+) before(?:, in the time that both cover)?")
                .matcher(page.at("/figures/Change/1").asText());
        if (20 * compared.length() >= time.length()) {
            assertThat(page.at("/figures/Change/1").asText()).doesNotContain("too little time");
        }
        if (change.matches()) {
            long then = amount(list, visits(list, earlier));
            holds(TextNode.valueOf(change.group(1)), amount(list, visits(list, compared)) - then);
            holds(TextNode.valueOf(change.group(2)), then);
        }
        long others = total;
        for (JsonNode row : page.get("rows")) {
            List<Visit> own = keys.get(row.get("subject").asText());
            others -= amount(list, own);
            holds(row.get(list.unit()), amount(list, own));
            holdsShare(row.get("Share"), amount(list, own), total);
            checkMeasures(row::path, own);
            if (!row.get("delta").asText().isEmpty()) {
                long then = amount(list, before.get(row.get("subject").asText()));
                holds(row.get("before"), then);
                assertThat(row.get("Change").asText().endsWith("new") && then > 0)
                        .isFalse();
                if (!byRate) {
                    holds(
                            row.get("delta"),
                            amount(
                                            list,
                                            byKey(list, compared)
                                                    .get(row.get("subject").asText()))
                                    - then);
                }
            }
        }
        if (others > 0) {
            holds(page.at("/other/0/" + list.unit()), others);
            holdsShare(page.at("/other/0/Share"), others, total);
        }
        if (page.at("/figures/Accuracy/0").asText().equals("Exact")
                && !list.name().equals("heaviest")) {
            assertThat(page.get("rows").findValuesAsText(list.unit()).stream().map(RandomViews::number))
                    .containsExactlyElementsOf(keys.values().stream()
                            .map(own -> amount(list, own))
                            .sorted(Comparator.reverseOrder())
                            .limit(page.get("rows").size())
                            .toList());
        }
    }

    /** The part of a time that the night covers, and covers one length earlier too. If there is none, all of it. */
    private static Interval compared(Interval time) {
        long start = Math.max(time.start(), Night.START.toEpochMilli() + time.length());
        long end = Math.min(time.end(), Night.minute(Night.MINUTES).toEpochMilli());
        return start < end ? new Interval(start, end) : time;
    }

    /** Those that claim to be exact and whole. */
    private void checkMeasures(Function<String, JsonNode> shown, @Nullable List<Visit> visits) {
        List<Long> sizes = visits == null
                ? List.of()
                : visits.stream().map(Visit::bytes).sorted().toList();
        Map<String, LongSupplier> truths = Map.of(
                "sent", () -> sizes.stream().mapToLong(size -> size).sum(),
                "pages", () -> visits.stream().map(Visit::path).distinct().count(),
                "most", () -> sizes.get(sizes.size() - 1),
                "sizes p50", () -> sizes.get((sizes.size() - 1) / 2));
        truths.forEach((name, truth) -> {
            if (shown.apply(name).asText().matches("[\\d,]+")) {
                holds(shown.apply(name), truth.getAsLong());
            }
        });
    }

    private void checkKey(JsonNode page, Counted list, String key, Interval time) {
        checkBars(page, list, time, spelled(key));
        if (visits(list, time).isEmpty()) {
            return;
        }
        List<Visit> own = byKey(list, time).get(spelled(key));
        holds(page.at("/figures/" + list.unit() + "/0"), amount(list, own));
        holdsShare(page.at("/figures/Share/0"), amount(list, own), amount(list, visits(list, time)));
        checkMeasures(name -> page.at("/figures/" + name + "/0"), own);
        long inRows = 0;
        for (JsonNode row : page.get("rows")) {
            Interval step = parse(row.get("Time").asText());
            assertThat(time.contains(step)).isTrue();
            if (row.get("State").asText().equals("no data")) {
                assertThat(visits(list, step)).isEmpty();
            } else {
                holds(row.get(list.unit()), amount(list, byKey(list, step).get(spelled(key))));
                holds(row.get("All keys"), amount(list, visits(list, step)));
                inRows += number(row.get("All keys").asText());
            }
        }
        assertThat(inRows).isEqualTo(amount(list, visits(list, time)));
    }

    /** Each layer of each bar, that the bars of the counted time make up its total, and the peak among them. */
    private void checkBars(JsonNode page, Counted list, Interval time, @Nullable String key) {
        long inBars = 0;
        long peak = 0;
        for (JsonNode bar : page.get("bars")) {
            if (bar.get("layers").isEmpty()) {
                continue;
            }
            Interval step = parse(bar.get("time").asText());
            Map<String, List<Visit>> keys = byKey(list, step);
            long total = amount(list, visits(list, step));
            long others = total;
            for (Map.Entry<String, JsonNode> layer : bar.get("layers").properties()) {
                if (!layer.getKey().matches("Other|Possibly more|All events")) {
                    holds(layer.getValue(), amount(list, keys.get(layer.getKey())));
                    others -= amount(list, keys.get(layer.getKey()));
                }
            }
            for (String rest : List.of("Other", "All events")) {
                if (bar.get("layers").has(rest)) {
                    holds(bar.get("layers").get(rest), others);
                }
            }
            assertThat(bar.get("outside").asBoolean()).isEqualTo(!time.contains(step));
            if (time.contains(step)) {
                inBars += total;
                peak = Math.max(peak, key == null ? total : amount(list, keys.get(key)));
            }
        }
        assertThat(inBars).isEqualTo(amount(list, visits(list, time)));
        for (Map.Entry<String, JsonNode> figure : page.get("figures").properties()) {
            if (figure.getKey().startsWith("Peak") && inBars > 0) {
                holds(figure.getValue().get(0), peak);
            }
        }
    }

    private void checkCards(JsonNode page, Interval time, boolean overview) {
        if (overview) {
            checkBars(page, LISTS.get(0), time, null);
            holds(page.at("/figures/Events/0"), visits(LISTS.get(0), time).size());
        }
        for (Counted list : LISTS.subList(0, 4)) {
            JsonNode card = page.path("cards").path(overview ? list.name() : "list " + list.name());
            if (overview && !visits(list, time).isEmpty()) {
                if (list.name().matches("subnets|errors")) {
                    holds(card.get("total"), amount(list, visits(list, time)));
                }
                assertThat(card.get("rows")).isNotEmpty();
            }
            Map<String, List<Visit>> keys = byKey(list, time);
            for (JsonNode row : card.path("rows")) {
                holds(
                        row.get(overview ? "amount" : list.unit()),
                        amount(list, keys.get(row.get("subject").asText())));
            }
            Interval compared = compared(time);
            Map<String, List<Visit>> later = byKey(list, compared);
            Map<String, List<Visit>> before =
                    byKey(list, new Interval(compared.start() - time.length(), compared.end() - time.length()));
            for (JsonNode riser : card.path("rising")) {
                String key = riser.get("subject").asText();
                holds(riser.get("before"), amount(list, before.get(key)));
                if (!riser.get("delta").asText().startsWith("≈")
                        && !card.get("doubts").asBoolean()) {
                    holds(riser.get("delta"), amount(list, later.get(key)) - amount(list, before.get(key)));
                }
            }
        }
    }
}
