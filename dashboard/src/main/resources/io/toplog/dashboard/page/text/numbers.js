// Spells numbers. A bound is never rounded in the direction that would make it false.

import { element } from "../dom.js";

const AMOUNT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const MEASURE = Object.fromEntries(["halfExpand", "floor", "ceil"].map((roundingMode) => [
  roundingMode,
  new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision", roundingMode }),
]));

/** Every digit. Past 2^53 the browser has lost the last ones. */
export const count = (value) => (Math.abs(value) > Number.MAX_SAFE_INTEGER ? "≈ " : "") + AMOUNT.format(value);

export const bounds = (least, error) => (error > 0 ? `${count(least)} – ${count(least + error)}` : count(least));

/** What both bounds round to in three digits, if that is the same. */
export function rounded(least, most) {
  const [low, high] = [least, most].map((end) => Number(end.toPrecision(3)));
  return low === high ? low : null;
}

/** As `bounds`, but one rounded number where they differ too little to matter. */
export function amount(least, error) {
  const both = error > 0 ? rounded(least, least + error) : null;
  return both === null ? bounds(least, error) : `≈ ${AMOUNT.format(both)}`;
}

/** Whether two ranges, each `{min, max}`, leave open which value is larger. */
export const overlap = (one, other) => one.min < other.max && other.min < one.max;

const PREFIXES = { K: "k", B: "G" };

/** For an axis of this unit. A B for billions would read as bytes. */
export const short = (value, unit) => SHORT.format(value).replace(/[A-Z]$/, (letter) =>
  (/byte/i.test(unit) ? `${PREFIXES[letter] ?? letter}B` : letter.replace("B", "bn")));

let inSizes = false;

export const preferSizes = () => (inSizes = true);

/** The `text` of a value of this field. Where sizes are preferred, an exact number of bytes reads as 75.5 MB, with all its digits in a tooltip. */
export const sized = (value, field, text = count(value)) => (inSizes && /byte/i.test(field ?? "") && typeof value === "number" && text === count(value)
  ? element("span", { title: `${text} bytes` }, short(value, field).replace(/\D*$/, (letters) => ` ${letters || "B"}`))
  : text);

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A sub-aggregation's value, to four digits or in whole numbers. `rounding` is "floor" or "ceil" for a bound. */
export const measure = (value, rounding = "halfExpand") => (typeof value === "number" ? MEASURE[rounding].format(value) : (value ?? "–"));

/** A percentage. `relation` is "≥" or "≤" when the part is a bound. */
export function share(part, total, relation) {
  if (total === 0) {
    return "–";
  }
  const permille = (1000 * part) / total;
  if (relation) {
    return `${relation} ${((relation === "≥" ? Math.floor(permille) : Math.ceil(permille)) / 10).toFixed(1)}%`;
  }
  if (part > 0 && permille < 0.5) {
    return "< 0.1%";
  }
  return part < total && permille >= 999.5 ? "> 99.9%" : `${(permille / 10).toFixed(1)}%`;
}
