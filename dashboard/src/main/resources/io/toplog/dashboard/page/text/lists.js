// What a list of the job is, in words.

import { amount, bounds, count, overlap } from "./numbers.js";

export const REJECTED = "_rejected";

export const listTitle = (list) => (list.name === REJECTED ? "Rejected records" : (list.title ?? list.added ?? list.name));

/** What the list counts: events, or the field that it is weighted by. */
export const unit = (list) => (list.name === REJECTED ? "records" : (list.weight ?? list.noun ?? "events"));

export const unitTitle = (list) => unit(list)[0].toUpperCase() + unit(list).slice(1);

/** The quantity that a bucket is ranked by. */
export const ranked = (bucket) => bucket.weight ?? bucket.doc_count;

/** The bounds of that quantity. */
const rangeOf = (bucket) => ({ min: ranked(bucket), max: ranked(bucket) + bucket.max_error });

/** A bucket's quantity. Its bounds are spelled out where they leave its place among these `others` open. */
export function rankedText(bucket, others = []) {
  const contested = others.length > 0 && bucket.max_error > 0
    && (bucket.certain === false || others.some((other) => other !== bucket && overlap(rangeOf(bucket), rangeOf(other))));
  return (contested ? bounds : amount)(ranked(bucket), bucket.max_error);
}

/** The column that an ordered list is ranked by. */
export const sortName = (list) => `${list.sort}${list.sort_percent === undefined ? "" : ` p${list.sort_percent}`}`;

/** Describes a list or a sub-aggregation. */
export function describe(list) {
  if (list.about) {
    return list.about;
  }
  if (list.name === REJECTED) {
    return "Not counted, by reason";
  }
  if (list.added) {
    return "Added field";
  }
  if (list.type === "totals") {
    return list.filtered ? "Totals, filtered" : "Totals of all events";
  }
  if (list.type === "top_hits") {
    return list.sort
      ? `${count(list.size)} ${list.order === "desc" ? "highest" : "lowest"} by ${list.sort}`
      : `${count(list.size)} sample events`;
  }
  const extent = list.min_share ? `Networks from ${Number((100 * list.min_share).toPrecision(6))} %` : `Top ${count(list.size)}`;
  const by = list.sort ? `${list.order === "desc" ? "highest" : "lowest"} ${sortName(list)}` : list.weight;
  return `${extent} · ${list.fields.join(" + ")}${by ? ` by ${by}` : ""}${list.filtered ? ", filtered" : ""}`;
}
