package io.toplog.core.columns;

import io.toplog.config.list.Filter;
import io.toplog.core.filter.Condition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a filter to blocks. Each clause tests an entry of a column once at most, and belongs to one thread at a time. */
public final class BlockFilter {

    private static final byte UNTESTED = 0;
    private static final byte FAILS = 1;
    private static final byte PASSES = 2;

    private final @Nullable Filter filter;
    private final Map<Filter.OnField, Condition> conditions = new HashMap<>();

    /** Without a filter, all rows pass. */
    public BlockFilter(@Nullable Filter filter) {
        this.filter = filter;
    }

    /** Those of these rows that pass. */
    public int[] select(EventBlock block, int[] rows) {
        return filter == null ? rows : select(filter, block, rows);
    }

    /** One clause goes over all rows before the next does, so that each is a plain loop. */
    private int[] select(Filter clause, EventBlock block, int[] rows) {
        if (clause instanceof Filter.OnField onField) {
            return select(block.column(onField.field()), conditions.computeIfAbsent(onField, Condition::of), rows);
        }
        Filter.Bool bool = (Filter.Bool) clause;
        int[] left = rows;
        for (Filter must : bool.must()) {
            left = select(must, block, left);
        }
        if (!bool.mustNot().isEmpty()) {
            left = matching(bool.mustNot(), 0, 0, block, left);
        }
        return bool.minimumShouldMatch() == 0
                ? left
                : matching(bool.should(), bool.minimumShouldMatch(), Integer.MAX_VALUE, block, left);
    }

    /** The rows that pass from {@code least} to {@code most} of the clauses. */
    private int[] matching(List<Filter> clauses, int least, int most, EventBlock block, int[] rows) {
        int[] matches = new int[block.size()];
        for (Filter clause : clauses) {
            for (int row : select(clause, block, rows)) {
                matches[row]++;
            }
        }
        int[] passing = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            passing[count] = row;
            count += matches[row] >= least && matches[row] <= most ? 1 : 0;
        }
        return Arrays.copyOf(passing, count);
    }

    private static int[] select(CodedColumn column, Condition condition, int[] rows) {
        byte[] verdicts = new byte[column.entries()];
        int[] passing = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            int code = column.code(row);
            if (verdicts[code] == UNTESTED) {
                verdicts[code] = column.anyValue(code, condition) ? PASSES : FAILS;
            }
            passing[count] = row;
            count += verdicts[code] - FAILS;
        }
        return Arrays.copyOf(passing, count);
    }
}
