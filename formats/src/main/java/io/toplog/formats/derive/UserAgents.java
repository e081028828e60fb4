package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.toplog.config.list.DerivedField.UserAgent.AgentAttribute;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What user agents claim to be, by {@link UserAgentRules}. The answers are remembered in one
 * table of a fixed size for the JVM.
 */
final class UserAgents {
    /** Longer than real agents. It bounds the time that the expressions can take. */
    private static final int LONGEST = 512;

    private static final int SLOTS = 1 << 17;
    private static final int PROBES = 8;

    private UserAgents() {}

    /**
     * It is known by a 64-bit hash with a secret seed, as comparing its text would cost several cache misses. That is final, so threads
     * can share the table without a lock. Each property is worked out when it is asked for.
     */
    private static final class KnownAgent {
        final long hash;

        volatile byte @Nullable [] name;
        volatile byte @Nullable [] system;
        volatile KnownBots.@Nullable KnownBot bot;

        KnownAgent(long hash) {
            this.hash = hash;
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

    /** A class of its own, so that only a job that asks for bots reads their list. */
    private static final class Bots {
        static final KnownBots KNOWN = new KnownBots();
    }

    static Derivation derivation(AgentAttribute property) {
        if (property == AgentAttribute.BOT) {
            return BotDerivation.whether();
        }
        boolean ofSystems = property == AgentAttribute.OS;
        UserAgentRules rules = Shared.RULES.computeIfAbsent(ofSystems, UserAgentRules::new);
        return (bytes, from, to, target) -> {
            KnownAgent agent = known(bytes, from, to);
            byte[] value = ofSystems ? agent.system : agent.name;
            if (value == null) {
                value = rules.family(text(bytes, from, to)).getBytes(UTF_8);
                if (ofSystems) {
                    agent.system = value;
                } else {
                    agent.name = value;
                }
            }
            target.addVerbatim(value, 0, value.length);
        };
    }

    static KnownBots.KnownBot bot(byte[] bytes, int from, int to) {
        KnownAgent agent = known(bytes, from, to);
        KnownBots.KnownBot bot = agent.bot;
        if (bot == null) {
            bot = Bots.KNOWN.of(text(bytes, from, to));
            agent.bot = bot;
        }
        return bot;
    }

    private static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, Math.min(to - from, LONGEST), UTF_8);
    }

    private static KnownAgent known(byte[] bytes, int from, int to) {
        long hash = Shared.HASHER.hashBytesToLong(bytes, from, Math.min(to - from, LONGEST));
        int first = (int) hash & (SLOTS - 1);
        int slot = first;
        for (; slot < first + PROBES; slot++) {
            KnownAgent entry = Shared.TABLE[slot];
            if (entry == null) {
                break;
            }
            if (entry.hash == hash) {
                return entry;
            }
        }
        KnownAgent agent = new KnownAgent(hash);
        Shared.TABLE[
                slot < first + PROBES
                        ? slot
                        : first + ThreadLocalRandom.current().nextInt(PROBES)] = agent;
        return agent;
    }
}
