package io.toplog.job.cli.print;

import io.toplog.alerts.ban.BanList;
import io.toplog.alerts.ban.Decision;
import io.toplog.config.address.Networks;
import io.toplog.history.read.Marks;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bans in force, and the decisions by hand. */
public record BanText(
        List<BanList.BannedRange> bans,
        List<Decision> decisions,
        long now,
        @Nullable ZoneId zone) {
    public String render(boolean json) {
        return json
                ? Stream.concat(
                                bans.stream().map(BanText::json),
                                decisions.stream().map(one -> ResultPrinter.jsonLine(one::write)))
                        .collect(Collectors.joining())
                : tables();
    }

    private static String json(BanList.BannedRange ban) {
        return ResultPrinter.jsonLine(json -> {
            json.writeStringField("range", Networks.spell(ban.range()));
            json.writeStringField("alert", ban.alert());
            json.writeStringField("until", Marks.spell(ban.until()));
        });
    }

    private String tables() {
        ResultPrinter times = new ResultPrinter(OutputFormat.TABLE, List.of(), zone);
        Grid banned = new Grid().textColumn("range").textColumn("until").textColumn("alert");
        bans.forEach(ban -> banned.add(List.of(Networks.spell(ban.range()), times.time(ban.until()), ban.alert())));
        Grid decided = new Grid()
                .textColumn("at")
                .textColumn("decision")
                .textColumn("of")
                .textColumn("until")
                .textColumn("by")
                .textColumn("reason");
        for (Decision one : decisions) {
            decided.add(List.of(
                    times.time(one.at()),
                    one.word(),
                    (one.rule() + " " + one.key().joined(" ")).strip(),
                    one.until() > one.at() ? times.time(one.until()) + (one.until() <= now ? " (over)" : "") : "",
                    one.by(),
                    one.reason()));
        }
        return (bans.isEmpty() ? "nothing is banned\n" : "banned\n" + banned.render())
                + (decisions.isEmpty() ? "" : "\ndecisions by hand\n" + decided.render());
    }
}
