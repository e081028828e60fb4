package io.toplog.formats.derive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.address.AddressParser;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.formats.field.FieldValues;
import java.util.List;
import java.util.function.Function;

/** What is known of the bot that a user agent claims to be. An agent that is no bot gives no value. */
final class BotDerivation implements Derivation {

    private static final byte[] YES = "true".getBytes(UTF_8);
    private static final byte[] NO = "false".getBytes(UTF_8);

    private final DerivedField.Bot.BotAttribute property;

    private final FieldValues addresses;
    private final List<String> names;
    private final List<AddressRanges> ranges;
    private final AddressParser address = new AddressParser();

    BotDerivation(DerivedField.Bot definition, Function<String, FieldValues> inputs) {
        property = definition.property();
        addresses = property == DerivedField.Bot.BotAttribute.VERIFIED
                ? inputs.apply(definition.ip())
                : FieldValues.UNWANTED;
        names = List.copyOf(definition.verify().keySet());
        ranges = List.copyOf(definition.verify().values());
    }

    /** Whether an agent is a bot. */
    static Derivation whether() {
        return (bytes, from, to, target) -> add(UserAgents.bot(bytes, from, to).isBot() ? YES : NO, target);
    }

    @Override
    public void derive(byte[] bytes, int from, int to, FieldValues target) {
        KnownBots.KnownBot bot = UserAgents.bot(bytes, from, to);
        if (bot.isBot()) {
            switch (property) {
                case NAME -> add(bot.name(), target);
                case CATEGORY -> add(bot.category(), target);
                case VERIFIED -> verify(bot.text(), target);
            }
        }
    }

    /** Of a bot whose ranges are not given, or without an address, nothing is said. */
    private void verify(String bot, FieldValues target) {
        boolean checked = false;
        boolean verified = false;
        for (int index = 0; index < names.size() && addresses.count() == 1; index++) {
            if (bot.regionMatches(true, 0, names.get(index), 0, names.get(index).length())) {
                checked = true;
                verified |= address.read(addresses.bytes(), addresses.start(0), addresses.end(0) - addresses.start(0))
                        && ranges.get(index).holds(address);
            }
        }
        if (checked) {
            add(verified ? YES : NO, target);
        }
    }

    private static void add(byte[] value, FieldValues target) {
        target.addVerbatim(value, 0, value.length);
    }
}
