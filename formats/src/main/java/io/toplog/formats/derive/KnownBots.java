package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells bots by their user agents, with the patterns of the list crawler-user-agents. Safe for several threads. */
final class KnownBots {
    /** A bot, in text and in the bytes that fields have. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record KnownBot(String text, byte[] name, byte[] category) {
        KnownBot(String name, String category) {
            this(name, name.getBytes(UTF_8), category.getBytes(UTF_8));
        }

        boolean isBot() {
            return name.length > 0;
        }
    }

    private record BotRule(String expression, RequiredText required, String category) {}

    /** What is not on the list often says so itself. CUBOT makes phones. */
    private static final Pattern UNLISTED = Pattern.compile("(?i)(?<!cu)bot(?![a-z])|crawler|spider");

    private static final KnownBot NO_BOT = new KnownBot("", "");
    private static final KnownBot OTHER = new KnownBot("Other", "other");

    /** By the list's tags. Of several, the first here counts. */
    private static final List<Map.Entry<String, String>> CATEGORIES = List.of(
            Map.entry("ai-crawler", "ai"),
            Map.entry("search-engine", "search"),
            Map.entry("seo", "seo"),
            Map.entry("monitoring", "monitor"),
            Map.entry("http-library", "tool"),
            Map.entry("browser-automation", "tool"),
            Map.entry("scanner", "tool"));

    private final List<BotRule> rules;
    /** Most patterns are never needed, and so never compiled. */
    private final Map<String, Pattern> compiled = new ConcurrentHashMap<>();

    KnownBots() {
        try (InputStream list = requireNonNull(KnownBots.class.getResourceAsStream("bots.tsv"))) {
            rules = new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split("\t", 2))
                    .map(cells -> new BotRule(cells[1], RequiredText.of(cells[1]), category(cells[0])))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String category(String tags) {
        return CATEGORIES.stream()
                .filter(tag -> tags.contains(tag.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("other");
    }

    /** Many bots say which other they are like, or which library they use. So the one that is named first counts, by its longest name. */
    KnownBot of(String agent) {
        RequiredText.SearchedText subject = new RequiredText.SearchedText(agent);
        KnownBot best = null;
        int start = Integer.MAX_VALUE;
        int end = 0;
        for (BotRule rule : rules) {
            if (rule.required.isIn(subject)) {
                Matcher found = compiled.computeIfAbsent(rule.expression, Pattern::compile)
                        .matcher(agent);
                if (found.find() && (found.start() < start || (found.start() == start && found.end() > end))) {
                    start = found.start();
                    end = found.end();
                    best = new KnownBot(name(rule.expression, found.group()), rule.category);
                }
            }
        }
        return best != null ? best : UNLISTED.matcher(agent).find() ? OTHER : NO_BOT;
    }

    /** What a pattern has matched, without what it leaves to the agent. */
    private static String name(String expression, String matched) {
        String open = "\\[\\\\s.*|\\\\/\\\\d.*|\\(\\[\\^.*";
        String fixed = expression.replaceFirst(open, "");
        return (fixed.equals(expression) ? matched : fixed).replaceAll("^\\s+|[\\s/;]+$|^([^(]*)\\)$", "$1");
    }
}
