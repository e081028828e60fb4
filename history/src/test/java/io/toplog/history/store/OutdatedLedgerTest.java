package io.toplog.history.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.history.rules.Precedence;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whoever tidies reads the ledger and then the results, and another import may begin in between. */
class OutdatedLedgerTest {

    private static final long LINE = 1_000;

    private static ResultEntry writtenBy(long importId) {
        Result result = new Result(
                "list",
                new Result.Window("1m", 0, 60_000),
                Result.Status.FINAL,
                false,
                new Result.Lineage(LINE, 0, 0),
                new Body.Ranking(importId, 0, 0, List.of(), 0, true, null),
                new Result.Reserve("abc", new byte[0], false, false));
        return ResultEntry.of(result, LINE, String.valueOf(importId), importId);
    }

    private static List<ResultEntry> counting(long lastImport, ResultEntry... slot) {
        Ledger ledger = new Ledger();
        ledger.runs.put(LINE, new LedgerRun(LINE, LedgerRun.RunKind.FILES, 0, "files", false, Map.of()));
        ledger.lastImport = lastImport;
        return new Precedence("list", "abc", null, ledger, List.of())
                .portions(List.of(slot))
                .get(0)
                .entries();
    }

    @Test
    void anImportThatTheLedgerHasNotHeardOfDisplacesNothing() {
        ResultEntry first = writtenBy(LINE);
        ResultEntry second = writtenBy(LINE + 1);

        assertThat(counting(LINE, first, second)).containsExactly(first);
        assertThat(counting(LINE + 1, first, second)).containsExactly(second);
    }
}
