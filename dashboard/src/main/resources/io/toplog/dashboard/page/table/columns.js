// The columns that tables of keys share. A row has a `bucket`.

import { linkToKey } from "../address.js";
import { element, mark } from "../dom.js";
import { keyActions } from "../explore/narrowing.js";
import { changeLabel } from "../text/changes.js";
import { keyId, keyLabel, parts } from "../text/keys.js";
import { ranked, rankedText, unitTitle } from "../text/lists.js";
import { share, sized } from "../text/numbers.js";
import { moment } from "../text/times.js";
import { bar } from "./sheet.js";

/** Finds what an array of things with keys has for one. */
export function byKey(things = []) {
  const found = new Map(things.map((thing) => [keyId(thing.key), thing]));
  return (key) => found.get(keyId(key));
}

/** Whether an alert fires for a key now, and whether it is banned. */
export const flagMarks = (flag) => flag && [
  flag.firing.length > 0 && [" ", mark("bad", "firing", flag.firing.join(", "))],
  flag.banned_until && [" ", mark("warning", "banned", `Until ${moment(flag.banned_until)}`)],
];

export const rankColumn = {
  title: "#",
  kind: "rank number",
  cell: ({ bucket, rank }) => (rank ? `${bucket.certain === false ? "? " : ""}${rank}` : "–"),
  fields: [["rank", (row) => row.rank]],
};

/** Without `flags` the keys are a nested list's, and have no view of their own. A row of a tree has a `depth`. */
export function keyColumn(list, flags) {
  const flagOf = byKey(flags);
  return {
    title: list.fields.join(" | "),
    kind: "subject",
    cell: ({ bucket: { key }, depth }) => element(
      "div",
      { class: depth > 0 ? "keyed branch" : "keyed", style: { "--depth": depth || null } },
      element("span", {}, flags ? element("a", { href: linkToKey(list.name, key) }, keyLabel(key)) : keyLabel(key), flagMarks(flagOf(key))),
      keyActions(list, key),
    ),
    fields: list.fields.map((field, index) => [field, ({ bucket }) => parts(bucket.key)[index]]),
  };
}

/** `ranks` says that the rows are in its order. */
export function amountColumn(list, kind = "amount number", ranks = true) {
  const raw = (name) => [name, ({ bucket }) => bucket[name]];
  return {
    title: unitTitle(list),
    kind,
    sort: ["amount", ({ bucket }) => ranked(bucket)],
    cell: ({ bucket }, rows) => sized(ranked(bucket), list.weight, rankedText(bucket, ranks && bucket.max_error > 0 ? rows.map((row) => row.bucket) : [])),
    fields: ["doc_count", list.weight && "weight", "max_error", "certain"].filter(Boolean).map(raw),
  };
}

export function shareColumn(buckets, total, colourOf = () => undefined) {
  const most = buckets.reduce((most, bucket) => Math.max(most, ranked(bucket) + bucket.max_error), 0);
  return {
    title: "Share",
    kind: "share number",
    cell: ({ bucket }) => [
      bar(ranked(bucket), bucket.max_error, most, colourOf(bucket.key)),
      element("span", { class: "percent" }, share(ranked(bucket), total, bucket.max_error > 0 && "≥")),
    ],
  };
}

/** `moverOf(row)` gives a key's change, if there is one. `ranks` says that the rows are in its order. */
export function changeColumn(comparison, moverOf, ranks = false) {
  const ends = (name) => ["min", "max"].map((end) => [`${name}.${end}`, (row) => moverOf(row)?.[name][end]]);
  return {
    title: "Change",
    kind: "movement number",
    sort: ["change", (row) => moverOf(row)?.change.min],
    cell: (row, rows) => moverOf(row) && changeLabel(moverOf(row), comparison.by_rate, ranks ? rows.map(moverOf) : []),
    fields: [...ends("before"), ...ends("change"), ["by_rate", () => comparison.by_rate]],
  };
}
