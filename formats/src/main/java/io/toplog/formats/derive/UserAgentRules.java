package io.toplog.formats.derive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import ua_parser.OSParser;
import ua_parser.Parser;
import ua_parser.UserAgentParser;

/**
 * The rules of ua-parser for one property, with the library's answers. The library tries hundreds of regular expressions
 * in turn; here it is asked only about those whose words an agent holds, which are a handful. Safe for several threads.
 */
final class UserAgentRules {

    /** What a last rule that matches anything gives. No text that was decoded from UTF-8 has half a surrogate pair. */
    private static final String NO_MATCH = "\uD800";

    private static final Map<String, String> LAST_RULE =
            Map.of("regex", "", "family_replacement", NO_MATCH, "os_replacement", NO_MATCH);

    private static final Map<?, ?> SECTIONS = load();

    private static final class AgentRule {
        final Map<String, String> settings = new HashMap<>();
        final RequiredText required;

        /** Most rules are never needed, and so never compiled. */
        volatile @Nullable UnaryOperator<String> family;

        AgentRule(Map<?, ?> entries) {
            entries.forEach((key, value) -> settings.put(String.valueOf(key), String.valueOf(value)));
            required = RequiredText.of(String.valueOf(entries.get("regex")));
        }
    }

    private final boolean ofSystems;
    private final AgentRule[] rules;

    /** For operating systems, or else for browsers. */
    UserAgentRules(boolean ofSystems) {
        this.ofSystems = ofSystems;
        String section = ofSystems ? "os_parsers" : "user_agent_parsers";
        rules = ((List<?>) requireNonNull(SECTIONS.get(section)))
                .stream().map(rule -> new AgentRule((Map<?, ?>) rule)).toArray(AgentRule[]::new);
    }

    private static Map<?, ?> load() {
        try (InputStream yaml = Parser.class.getResourceAsStream("regexes.yaml")) {
            return (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromInputStream(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String family(String agent) {
        RequiredText.SearchedText subject = new RequiredText.SearchedText(agent);
        for (AgentRule rule : rules) {
            if (rule.required.isIn(subject)) {
                UnaryOperator<String> parser = rule.family;
                if (parser == null) {
                    parser = compile(List.of(rule.settings, LAST_RULE));
                    rule.family = parser;
                }
                String family = parser.apply(agent);
                if (!family.equals(NO_MATCH)) {
                    return family;
                }
            }
        }
        return "Other";
    }

    private UnaryOperator<String> compile(List<Map<String, String>> some) {
        if (ofSystems) {
            OSParser parser = OSParser.fromList(some);
            return agent -> parser.parse(agent).family;
        }
        UserAgentParser parser = UserAgentParser.fromList(some);
        return agent -> parser.parse(agent).family;
    }
}
