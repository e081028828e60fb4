package io.toplog.core.filter;

import io.toplog.config.list.Filter;
import io.toplog.core.event.Column;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import java.util.List;

/** A list's filter, bound to the columns of a batch. It allocates nothing, and belongs to one thread. */
@FunctionalInterface
public interface EventFilter {

    boolean matches(EventBatch batch, int event);

    static EventFilter of(Filter filter, FieldLayout layout) {
        if (filter instanceof Filter.OnField onField) {
            return anyValue(layout.slot(onField.field()), Condition.of(onField));
        }
        Filter.Bool bool = (Filter.Bool) filter;
        EventFilter[] must = each(bool.must(), layout);
        EventFilter[] mustNot = each(bool.mustNot(), layout);
        EventFilter[] should = each(bool.should(), layout);
        int minimumShouldMatch = bool.minimumShouldMatch();
        return (batch, event) -> atLeast(must.length, must, batch, event)
                && !atLeast(1, mustNot, batch, event)
                && atLeast(minimumShouldMatch, should, batch, event);
    }

    private static EventFilter[] each(List<Filter> clauses, FieldLayout layout) {
        return clauses.stream().map(clause -> of(clause, layout)).toArray(EventFilter[]::new);
    }

    private static boolean atLeast(int count, EventFilter[] clauses, EventBatch batch, int event) {
        int lacking = count;
        for (int index = 0; lacking > 0 && lacking <= clauses.length - index; index++) {
            if (clauses[index].matches(batch, event)) {
                lacking--;
            }
        }
        return lacking <= 0;
    }

    private static EventFilter anyValue(int slot, Condition condition) {
        return (batch, event) -> {
            Column column = batch.column(slot);
            for (int value = column.first(event); value < column.end(event); value++) {
                if (condition.passes(column.bytes(), column.offset(value), column.length(value))) {
                    return true;
                }
            }
            return false;
        };
    }
}
