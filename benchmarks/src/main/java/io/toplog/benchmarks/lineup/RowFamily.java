package io.toplog.benchmarks.lineup;

import static io.toplog.benchmarks.answer.Top.PLAIN;

import io.toplog.benchmarks.answer.SqlKey;
import io.toplog.benchmarks.answer.Top;
import io.toplog.benchmarks.contender.Contender;
import io.toplog.benchmarks.contender.FlinkSql;
import io.toplog.benchmarks.contender.NetOfStartUp;
import io.toplog.benchmarks.contender.Streaming;
import io.toplog.benchmarks.contender.Task;
import io.toplog.benchmarks.contender.WarmFileRun;
import io.toplog.benchmarks.input.Input;
import io.toplog.benchmarks.input.Requests;
import io.toplog.benchmarks.row.Row;
import io.toplog.benchmarks.row.Row.Race;
import io.toplog.benchmarks.row.Score;
import io.toplog.config.list.WindowSpec;
import io.toplog.sandbox.traffic.Clients;
import java.util.List;

/** Rows of one kind, with the inputs and lists that all kinds share. */
abstract class RowFamily {

    static final Clients ZIPF = Clients.zipf(1_000_000);
    static final Top WHOLE = PLAIN.over(WindowSpec.WHOLE_INPUT);

    static final Top[] TEN = {
        PLAIN,
        Top.by(SqlKey.of("path")),
        Top.by(SqlKey.of("host")),
        Top.by(SqlKey.of("user_agent")),
        Top.by(SqlKey.of("status")),
        Top.by(SqlKey.of("host", "method")),
        PLAIN.ranked(Top.Ranking.BYTES),
        Top.by(SqlKey.of("path")).ranked(Top.Ranking.BYTES),
        PLAIN.where("{range: {status: {gte: 500}}}", "status >= 500"),
        Top.by(SqlKey.of("path")).where("{term: {status: 404}}", "status = 404")
    };

    private final double scale;
    final Input large;
    final Input medium;
    final Input small;
    final Input thin;

    RowFamily(double scale) {
        this.scale = scale;
        large = input(20, 20, ZIPF);
        medium = input(10, 10, ZIPF);
        small = input(4, 4, ZIPF);
        thin = input(2, 20, ZIPF);
    }

    abstract List<Row> rows();

    Input input(int millions, int minutes, Clients clients) {
        return Input.json(new Requests(millions * 1_000_000L, minutes, clients).scaled(scale));
    }

    static WindowSpec tumbling(long seconds) {
        return new WindowSpec(seconds * 1000, seconds * 1000);
    }

    static Race besideSql(String name, String work, double target, Input input, Top... lists) {
        Task task = Task.of(input, lists);
        return new Race(name, work, Streaming.of(name, task), FlinkSql.fastest(task), Score.EVENTS, target);
    }

    static Contender file(String name, Task task) {
        return NetOfStartUp.of(sized -> new WarmFileRun(name, sized), task);
    }
}
