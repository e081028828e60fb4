package io.toplog.history.compare;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.core.count.Summary;
import io.toplog.core.event.Decimals;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.read.Amount;
import io.toplog.history.read.Marks;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;

/**
 * One side of a comparison.
 *
 * @param counted the part of the time that the counts speak for
 */
public record Period(Interval time, Spans counted, Summary counts, Set<Flaw> flaws) {

    /** Why a period is not covered whole. */
    public enum Flaw {
        LIVE("is still being counted"),
        GAPS("has no data for some of its time"),
        PARTIAL_LEFT_OUT("has partial windows, which are left out"),
        PARTIAL("has only partial windows, so its counts may be too low");

        final String predicate;

        Flaw(String predicate) {
            this.predicate = predicate;
        }
    }

    /** In milliseconds. */
    public long covered() {
        return counted.length();
    }

    public boolean isPartial() {
        return flaws.contains(Flaw.PARTIAL) || flaws.contains(Flaw.PARTIAL_LEFT_OUT);
    }

    public BigDecimal total() {
        return Decimals.shown(counts.total(), counts.decimals());
    }

    /** Fills a JSON object that is open. */
    public void write(JsonGenerator json) throws IOException {
        new Marks(time, flaws.contains(Flaw.LIVE), isPartial(), false).write(json);
        Amount.writeNumber("covered_seconds", BigDecimal.valueOf(covered(), 3), json);
        Amount.writeNumber("total", total(), json);
        Amount.writeNumber("unlisted_max", Decimals.shown(counts.floor(), counts.decimals()), json);
    }
}
