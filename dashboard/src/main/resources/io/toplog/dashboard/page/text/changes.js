// Spells how much a key, or a total, has changed. A `change` is `{min, max}`.

import { element, hint, mark } from "../dom.js";
import { ranked } from "./lists.js";
import { amount, bounds, count, overlap, rounded } from "./numbers.js";
import { spanOf } from "./times.js";

/** A rise is coloured if it is by half, and beyond chance, so that the everyday ups and downs do not draw the eye. */
const NOTABLE = 0.5;
const DEVIATIONS = 4;

const signed = (value) => (value === 0 ? "0" : `${value < 0 ? "−" : "+"}${count(Math.abs(value))}`);

/** Scaling to another length of time leaves fractions, which are no doubt about any count. */
const isPoint = ({ min, max }, byRate) => (byRate ? max - min < 0.05 : min === max);

/** With `inFull`, also bounds that differ too little to matter otherwise. */
export function changeText(change, byRate, inFull = false) {
  const { min, max } = change;
  if (isPoint(change, byRate) || (byRate && Math.round(min) === Math.round(max))) {
    return byRate ? `≈ ${signed(Math.round(min))}` : signed(min);
  }
  if (!inFull && rounded(min, max) !== null) {
    return `≈ ${signed(rounded(min, max))}`;
  }
  return (byRate ? [Math.floor(min), Math.ceil(max)] : [min, max]).map(signed).join(" to ");
}

function partText(gain, before) {
  if (before < 0.05) {
    return null;
  }
  return gain / before >= 9 ? `${count(Math.round(gain / before + 1))}×` : `${signed(Math.round((100 * gain) / before))}%`;
}

/** The change as a part of what there was, if that reads the same within all bounds. `now` may be too low by `error`. */
export function growthText(change, now, byRate, error = 0) {
  const least = partText(change.min, now - change.min);
  return isPoint(change, byRate) || least === partText(change.max, now + error - change.max) ? least : null;
}

export function isNotable(change, now) {
  const before = Math.max(0, now - change.min);
  return change.min >= Math.max(NOTABLE * before, DEVIATIONS * Math.sqrt(before + 1));
}

export const amountText = ({ min, max }) => amount(min, max - min);

/** A key's change in a row. Its bounds are spelled out where they leave its place among these `others` open. */
export function changeLabel(mover, byRate, others = []) {
  const contested = others.some((other) => other !== mover && overlap(mover.change, other.change));
  const now = ranked(mover);
  const part = growthText(mover.change, now, byRate, mover.max_error);
  return element(
    "span",
    { class: `change${isNotable(mover.change, now) ? " notable" : ""}`, title: `${bounds(mover.before.min, mover.before.max - mover.before.min)} before` },
    element("span", { class: "delta" }, changeText(mover.change, byRate, contested)),
    " ",
    element("span", { class: "growth" }, mover.new ? mark("new", "new") : part && hint(part)),
  );
}

/** A few minutes that both periods have say nothing of a day. */
export function isTelling(comparison) {
  const shared = Math.min(comparison.covered_seconds, comparison.before.covered_seconds);
  return 20 * 1000 * shared >= comparison.window_end - comparison.window_start;
}

/** A comparison leaves partial windows out. It says nothing of a key that has most of its count in those. */
export function speaksFor(comparison, mover, bucket) {
  return mover && !(comparison.partial && 2 * (ranked(mover) + mover.max_error) < ranked(bucket));
}

/** Those of a comparison's notes that match, as sentences. */
export const caveats = ({ notes }, kind) => notes.filter((note) => kind.test(note)).map((note) => ` ${note[0].toUpperCase()}${note.slice(1)}.`).join("");

/** What a comparison is with, and what a reader should know of it. */
export function comparisonNote(comparison) {
  const { before, change, by_rate: byRate } = comparison;
  return `${change ? "Change is since" : "The earlier period is"} ${spanOf(before)}${byRate ? ", by rate" : ""}.${caveats(comparison, /^th(is|e earlier) period/)}`;
}
