package io.toplog.history.question;

import io.toplog.config.text.Durations;
import io.toplog.core.time.Interval;
import io.toplog.history.compare.EarlierTime;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The options of a command or the parameters of a request. A wrong one is a {@link QuestionException} when it is read. */
public final class NamedTexts {
    final Asker asker;
    private final Map<String, List<String>> texts = new HashMap<>();
    private final Instant now;
    private final @Nullable Supplier<ZoneId> zone;

    /** {@code zone} is asked for a time that names none. Without it, such a time is refused. */
    public NamedTexts(Asker asker, Instant now, @Nullable Supplier<ZoneId> zone) {
        this.asker = asker;
        this.now = now;
        this.zone = zone;
    }

    /** Adds a value's text, if there is a value. */
    public NamedTexts with(String name, @Nullable Object value) {
        if (value != null) {
            texts.computeIfAbsent(name, absent -> new ArrayList<>()).add(value.toString());
        }
        return this;
    }

    public long now() {
        return now.toEpochMilli();
    }

    /** All the others, by name. */
    public Map<String, List<String>> without(String... names) {
        Map<String, List<String>> rest = new HashMap<>(texts);
        rest.keySet().removeAll(Set.of(names));
        return rest;
    }

    List<String> all(String name) {
        return texts.getOrDefault(name, List.of());
    }

    public Optional<String> optional(String name) {
        if (all(name).size() > 1) {
            throw wrong(name, "is given more than once");
        }
        return all(name).stream().findFirst();
    }

    public Optional<String> choice(String name, String... allowed) {
        Optional<String> given = optional(name);
        if (given.isPresent() && !List.of(allowed).contains(given.get())) {
            throw wrong(name, "is " + String.join(" or ", allowed));
        }
        return given;
    }

    /** A name without a text is true. */
    public boolean flag(String name) {
        return switch (optional(name).orElse("false")) {
            case "", "true" -> true;
            case "false" -> false;
            default -> throw wrong(name, "is true or false");
        };
    }

    public Optional<Duration> duration(String name) {
        try {
            return optional(name).map(Durations::parse);
        } catch (IllegalArgumentException e) {
            throw wrong(name, "is a duration, such as 2s");
        }
    }

    /** The zone whose days and weeks are meant, if the text {@code zone} names one. */
    public @Nullable ZoneId calendar() {
        try {
            return optional("zone")
                    .map(name -> name.equalsIgnoreCase("utc") ? ZoneOffset.UTC : ZoneId.of(name))
                    .orElse(null);
        } catch (DateTimeException e) {
            throw wrong("zone", "is a name such as Europe/Berlin, or an offset such as +05:45");
        }
    }

    public Optional<Long> time(String name) {
        ZoneId named = calendar();
        Supplier<ZoneId> reading = named == null ? zone : () -> named;
        return optional(name)
                .map(text -> read(
                                name,
                                () -> reading == null
                                        ? TypedTimes.parse(text, now)
                                        : TypedTimes.parse(text, now, reading))
                        .toEpochMilli());
    }

    /** From {@code from} to {@code to}, with these times for an end that is not given. */
    public Interval range(long start, long end) {
        Interval range = new Interval(time("from").orElse(start), time("to").orElse(end));
        if (range.length() <= 0) {
            throw wrong("from", "must be before " + asker.spell("to"));
        }
        return range;
    }

    /** What {@code compare} sets this range beside. */
    public EarlierTime earlier(Interval range) {
        return read("compare", () -> EarlierTime.parse(optional("compare").orElse("previous"), range, calendar()));
    }

    /** Refuses a comparison that does not fit the range. */
    void check(EarlierTime earlier, Interval range) {
        read("compare", () -> EarlierTime.parse(earlier.text(), range, calendar()));
    }

    private <T> T read(String name, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (IllegalArgumentException e) {
            throw QuestionException.wrong(asker.heading(name) + e.getMessage());
        }
    }

    QuestionException wrong(String name, String predicate) {
        return QuestionException.wrong(asker.spell(name) + " " + predicate);
    }
}
