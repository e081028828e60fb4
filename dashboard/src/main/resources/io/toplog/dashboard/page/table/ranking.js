// A ranking as a sheet: a list's own, the one nested in a key, or its risers or fallers.

import { linkTo } from "../address.js";
import { colourOf } from "../chart/palette.js";
import { element, link } from "../dom.js";
import { amountText, comparisonNote, speaksFor } from "../text/changes.js";
import { keyId, keyLabel, keyText } from "../text/keys.js";
import { sortName, unitTitle } from "../text/lists.js";
import { bounds, count, measure, share, sized } from "../text/numbers.js";
import { amountColumn, byKey, changeColumn, keyColumn, rankColumn, shareColumn } from "./columns.js";
import { PARTLY_COVERED, isPartlyCovered, measures } from "./measures.js";

const MOST_MOVERS = 10_000;

const inOrder = (buckets) => buckets.map((bucket, index) => ({ bucket, rank: index + 1 }));

const id = (row) => keyId(row.bucket.key);

/** A nested result has no flags, colours or comparison. */
export function rankingSheet(list, result) {
  const { buckets, flags, parents } = result;
  const comparison = result.comparison?.change && result.comparison;
  const moverOf = byKey(comparison?.changes);
  const inexact = buckets.some((bucket) => bucket.max_error > 0);
  const key = keyColumn(list, flags);
  const amount = amountColumn(list, list.sort ? "number" : undefined, !list.sort);
  const portion = shareColumn(buckets, result.total, flags && colourOf);
  const numbers = measures(list);
  const columns = [
    rankColumn,
    key,
    ...numbers.filter((number) => number.ranks).map(measureColumn),
    amount,
    portion,
    list.min_share && subnetsColumn,
    comparison && changeColumn(comparison, ({ bucket }) => (speaksFor(comparison, moverOf(bucket.key), bucket) ? moverOf(bucket.key) : undefined)),
    list.weight && { ...eventsColumn, title: unitTitle({ noun: list.noun }) },
    ...numbers.filter((number) => !number.ranks).map(measureColumn),
    ...list.aggs.filter((agg) => agg.type === "topk").map(leaderColumn),
  ].filter(Boolean);
  return {
    rows: parents ? asTree(inOrder(buckets), parents) : inOrder(buckets),
    columns,
    id,
    nothing: result.total > 0 ? "No key has enough to be listed." : result.missing_count === 0 ? "None in this time." : "No event had a key.",
    footer: result.other > 0 && new Map([
      [key, "All other keys"],
      [amount, sized(result.other, list.weight, `${inexact ? "≤ " : ""}${count(result.other)}`)],
      [portion, share(result.other, result.total, inexact && "≤")],
    ]),
    notes: [
      list.min_share && "A network's row leaves out the listed keys inside it. Everywhere else, as in the chart, it has its whole count.",
      list.sort && `Keys are ranked by ${sortName(list)}.`,
      result.unlisted_best !== undefined && (list.order === "desc"
        ? `No key outside this list is above ${measure(result.unlisted_best, "ceil")}.`
        : `No key outside this list is below ${measure(result.unlisted_best, "floor")}.`),
      !list.sort && result.unlisted_max > 0 && `No key outside this list has more than ${count(result.unlisted_max)}.`,
      inexact && `Where two numbers are shown, the true count lies between them; after ≈ it rounds to the one shown.${list.sort ? "" : " Keys are ranked by the lower one."}`,
      buckets.some((bucket) => !bucket.certain) && doubt(list),
      buckets.some((bucket) => list.aggs.some((agg) => isPartlyCovered(bucket, agg))) && PARTLY_COVERED,
      result.comparison && comparisonNote(result.comparison),
    ],
  };
}

/** The keys that moved most, whether or not they are at the top. */
export function moversSheet(list, { comparison, flags }, { show: direction, size }) {
  const { buckets, unlisted_change_max: others } = comparison;
  const before = { title: "Before", kind: "quiet number", sort: ["before", ({ bucket }) => bucket.before.min], cell: ({ bucket }) => amountText(bucket.before) };
  const change = { ...changeColumn(comparison, (row) => row.bucket, true), kind: "movement amount number" };
  const asked = Number(size ?? list.size);
  const more = buckets.length === asked && asked < MOST_MOVERS && link(linkTo({ size: Math.min(MOST_MOVERS, Math.max(20, 5 * asked)) }), "Show more keys");
  return {
    rows: inOrder(buckets),
    columns: [rankColumn, keyColumn(list, flags), change, amountColumn(list, "number", false), before],
    id,
    nothing: comparison.change ? `No key is known to be ${direction}.` : "There is nothing to compare.",
    notes: [
      more,
      `Keys are ranked by the least that they can have ${direction === "falling" ? "lost" : "gained"}.`,
      direction === "new" && comparison.before.unlisted_max > 0 && "Not every key of the earlier time was kept, so none is known to have been absent. See Rising.",
      buckets.some((bucket) => !bucket.certain) && `? A key that is not shown may have moved further: by up to ${count(Math.ceil(others))}.`,
      comparisonNote(comparison),
    ],
  };
}

/** Each network is followed by the listed keys inside it, and the larger whole comes first. */
function asTree(rows, parents) {
  const children = Map.groupBy(rows, ({ bucket }) => parents[bucket.key]);
  const whole = ({ bucket }) => bucket.with_subnets.value;
  const below = (parent, depth) => (children.get(parent) ?? [])
    .toSorted((one, other) => whole(other) - whole(one))
    .flatMap((row) => [{ ...row, depth }, ...below(row.bucket.key, depth + 1)]);
  return below(undefined, 0);
}

function doubt(list) {
  if (list.sort) {
    return "? A key below this one, or outside the list, may rank higher.";
  }
  return list.min_share
    ? "? This one may have less than the share, or than a key outside the list."
    : "? A key outside the list may have more than this one.";
}

const subnetsColumn = {
  title: "With subnets",
  kind: "number",
  sort: ["with_subnets", ({ bucket }) => bucket.with_subnets.value],
  cell: ({ bucket: { with_subnets: whole } }) => bounds(whole.value, (whole.bounds?.max ?? whole.value) - whole.value),
  fields: [["with_subnets", ({ bucket }) => bucket.with_subnets.value]],
};

const eventsColumn = {
  kind: "number",
  sort: ["doc_count", ({ bucket }) => bucket.doc_count],
  cell: ({ bucket }) => `${bucket.max_error > 0 ? "≥ " : ""}${count(bucket.doc_count)}`,
};

function measureColumn({ agg, name, means, value, text, range, ranks }) {
  return {
    title: name,
    hint: means,
    kind: ranks ? "amount number" : "number",
    sort: [`aggs.${name}`, ({ bucket }) => value(bucket)],
    cell: ({ bucket }) => [agg.type === "cardinality" ? text(bucket) : sized(value(bucket), agg.field, text(bucket)), range(bucket) && element("small", {}, range(bucket))],
    fields: [[name, ({ bucket }) => value(bucket)]],
  };
}

function leaderColumn(agg) {
  const leader = ({ bucket }) => bucket[agg.name]?.buckets[0]?.key;
  return {
    title: agg.name,
    hint: `The first of the key's top ${agg.fields.join(" + ")}`,
    kind: "words",
    cell: (row) => leader(row) !== undefined && [keyLabel(leader(row)), isPartlyCovered(row.bucket, agg) && "*"],
    fields: [[agg.name, (row) => (leader(row) === undefined ? null : keyText(leader(row)))]],
  };
}
