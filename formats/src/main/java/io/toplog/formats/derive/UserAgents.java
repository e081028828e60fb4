package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.toplog.config.list.DerivedField.UserAgent.AgentAttribute;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What user agents claim to be, by {@link UserAgentRules}, for the fields of one thread. The answers are remembered in one
 * table of a fixed size for the JVM.
 */
final class UserAgents {
    /** Longer than real agents. It bounds both the table and the time that the expressions can take. */
    private static final int LONGEST = 512;

    private static final int SLOTS = 1 << 17;
    private static final int PROBES = 8;

    /** Its text is final, so threads can share the table without a lock. Each property is worked out when it is asked for. */
    private static final class KnownAgent {
        final long hash;
        final byte[] text;
        volatile byte @Nullable [] name;
        volatile byte @Nullable [] system;
        volatile KnownBots.@Nullable KnownBot bot;

        KnownAgent(long hash, byte[] text) {
            this.hash = hash;
            this.text = text;
        }

        boolean is(byte[] bytes, int from, int to) {
            return text.length == to - from && Arrays.equals(text, 0, text.length, bytes, from, to);
        }
    }

    /** A class of its own, so that only a job that reads agents has it. */
    private static final class Shared {
        /** By whether they are of systems. */
        static final Map<Boolean, UserAgentRules> RULES = new ConcurrentHashMap<>();

        static final Hasher64 HASHER =
                Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());
        static final @Nullable KnownAgent[] TABLE = new KnownAgent[SLOTS + PROBES];
    }

    /** A record's second property is of the same agent, and so are the requests for a page's pictures. */
    private @Nullable KnownAgent last;

    /** A class of its own, so that only a job that asks for bots reads their list. */
    private static final class Bots {
        static final KnownBots KNOWN = new KnownBots();
    }

    Derivation derivation(AgentAttribute property) {
        if (property == AgentAttribute.BOT) {
            return BotDerivation.whether(this);
        }
        boolean ofSystems = property == AgentAttribute.OS;
        UserAgentRules rules = Shared.RULES.computeIfAbsent(ofSystems, UserAgentRules::new);
        return (bytes, from, to, target) -> {
            KnownAgent agent = known(bytes, from, to);
            byte[] value = ofSystems ? agent.system : agent.name;
            if (value == null) {
                value = rules.family(new String(agent.text, UTF_8)).getBytes(UTF_8);
                if (ofSystems) {
                    agent.system = value;
                } else {
                    agent.name = value;
                }
            }
            target.addVerbatim(value, 0, value.length);
        };
    }

    KnownBots.KnownBot bot(byte[] bytes, int from, int to) {
        KnownAgent agent = known(bytes, from, to);
        KnownBots.KnownBot bot = agent.bot;
        if (bot == null) {
            bot = Bots.KNOWN.of(new String(agent.text, UTF_8));
            agent.bot = bot;
        }
        return bot;
    }

    private KnownAgent known(byte[] bytes, int from, int to) {
        int end = Math.min(to, from + LONGEST);
        KnownAgent agent = last != null && last.is(bytes, from, end) ? last : find(bytes, from, end);
        last = agent;
        return agent;
    }

    private static KnownAgent find(byte[] bytes, int from, int to) {
        long hash = Shared.HASHER.hashBytesToLong(bytes, from, to - from);
        int first = (int) hash & (SLOTS - 1);
        int slot = first;
        for (; slot < first + PROBES; slot++) {
            KnownAgent entry = Shared.TABLE[slot];
            if (entry == null) {
                break;
            }
            if (entry.hash == hash && entry.is(bytes, from, to)) {
                return entry;
            }
        }
        KnownAgent agent = new KnownAgent(hash, Arrays.copyOfRange(bytes, from, to));
        Shared.TABLE[
                slot < first + PROBES
                        ? slot
                        : first + ThreadLocalRandom.current().nextInt(PROBES)] = agent;
        return agent;
    }
}
