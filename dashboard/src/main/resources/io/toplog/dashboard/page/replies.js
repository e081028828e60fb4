// Turns the JSON of a reply into what the views take.

/** The fields that hold times, which the page takes as milliseconds since the epoch. */
const TIME = /^(now|at|from|to|since|until|window_(start|end)|\w+_(at|from|since|until))$/;

/** Events' own fields and sub-aggregations, which users name, may have such names too. They lie in these. */
const FOREIGN = new Set(["buckets", "bucket", "hits", "parents"]);

export function withTimes(node) {
  for (const [name, value] of Object.entries(node)) {
    if (typeof value === "string" && TIME.test(name)) {
      node[name] = Date.parse(value);
    } else if (value && typeof value === "object" && !FOREIGN.has(name)) {
      withTimes(value);
    }
  }
  return node;
}
