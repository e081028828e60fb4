// The single values that a bucket's sub-aggregations give.

import { measure } from "../text/numbers.js";

/** Up to here distinct values are counted one by one, and an estimate is never so low. */
const COUNTED_EXACTLY = 768;

/** For each number: its `agg`, its `name`, what it `means`, its raw `value(bucket)`, its `text(bucket)` and its `range(bucket)`. */
export function measures(list) {
  return list.aggs.flatMap((agg) => {
    const of = (name, means, read, isEstimate, percent) => {
      const value = (bucket) => (bucket[agg.name] && bucket[agg.name].doc_count !== 0 ? read(bucket[agg.name]) : null);
      const text = (bucket) => value(bucket) === null
        ? "–"
        : `${isEstimate(bucket[agg.name]) ? "≈ " : ""}${measure(value(bucket))}${isPartlyCovered(bucket, agg) ? "*" : ""}`;
      const ranks = agg.name === list.sort && percent === list.sort_percent;
      return { agg, name, means, value, text, ranks, range: (bucket) => ranks && rangeText(bucket[agg.name]?.bounds) };
    };
    switch (agg.type) {
      case "topk":
      case "top_hits":
        return [];
      case "percentiles":
        return agg.percents.map((percent) => of(
          `${agg.name} p${percent}`,
          `percentile ${percent} of ${agg.field}`,
          (reply) => Object.entries(reply.values).find(([name]) => Number(name) === percent)?.[1] ?? null,
          (reply) => !reply.exact,
          percent,
        ));
      case "ratio":
        return [of(agg.name, "the share of events that pass its filter, from 0 to 1", (reply) => reply.value, () => false)];
      case "cardinality":
        return [of(agg.name, `distinct values of ${agg.field}`, (reply) => reply.value, (reply) => reply.value > COUNTED_EXACTLY)];
      default:
        return [of(agg.name, `${agg.type} of ${agg.field}`, (reply) => reply.value, () => false)];
    }
  });
}

function rangeText(bounds) {
  const [least, most] = [bounds?.min ?? null, bounds?.max ?? null];
  if (least === null || most === null) {
    return least !== null ? `≥ ${measure(least, "floor")}` : most !== null && `≤ ${measure(most, "ceil")}`;
  }
  return `${measure(least, "floor")} – ${measure(most, "ceil")}`;
}

/** Whether the key may have had events that this sub-aggregation lacks. */
export const isPartlyCovered = (bucket, agg) => bucket.max_error > 0 || bucket[agg.name]?.doc_count !== undefined;

export const PARTLY_COVERED = "* Covers only some of the key's events.";
