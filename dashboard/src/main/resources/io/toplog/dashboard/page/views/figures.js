// Headline numbers.

import { stepsWithin } from "../chart/layers.js";
import { element } from "../dom.js";
import { isOpen } from "../period.js";
import { amountText, changeText, growthText, isNotable, isTelling, speaksFor } from "../text/changes.js";
import { ranked, unitTitle } from "../text/lists.js";
import { amount, count, plural } from "../text/numbers.js";
import { day, isWholeDays, per, spanOf } from "../text/times.js";
import { absenceText } from "./cards.js";

const LONG = 14;

export function figure(name, value, note, tone = "") {
  const longest = Math.max(...value.split(" ").map((word) => word.length));
  return element(
    "div",
    {},
    element("dt", {}, name),
    element("dd", { class: `value ${value.length > LONG ? "long" : ""} ${tone}`, style: { "--longest": longest } }, value),
    element("dd", { class: "hint" }, note),
  );
}

/** `result` is a list's, and `reply` the whole of which it is a part. */
export function totalFigure(list, result, reply) {
  if (result.windows === 0) {
    return figure(unitTitle(list), "–", absenceText(result, reply.now));
  }
  const missing = result.missing_count > 0 && `and ${plural(result.missing_count, "event")} without a key`;
  return figure(unitTitle(list), count(result.total), missing || (isOpen(result, reply.now) ? "so far" : "in all"));
}

/** Of one `mover` of the comparison, or of its total. */
export function changeFigure(comparison, mover) {
  if (!comparison.change) {
    return figure("Change", "–", "nothing to compare");
  }
  if (!isTelling(comparison)) {
    return figure("Change", "–", "the periods have too little time in common");
  }
  const { by_rate: byRate, total, before } = comparison;
  const [change, now] = mover ? [mover.change, ranked(mover)] : [comparison.change, total];
  const part = mover?.new ? "new" : growthText(change, now, byRate, mover?.max_error);
  const some = 1000 * comparison.covered_seconds < 0.9 * (comparison.window_end - comparison.window_start) && comparison.final;
  const earlier = `${mover ? amountText(mover.before) : count(before.total)} before${byRate ? ", by rate" : some ? ", in the time that both cover" : ""}`;
  const text = changeText(change, byRate);
  return figure("Change", part ?? text, part ? `${text}; ${earlier}` : earlier, isNotable(change, now) ? "notable" : "");
}

export function keyChangeFigure(comparison, mover, bucket) {
  return !comparison.change || speaksFor(comparison, mover, bucket) ? changeFigure(comparison, mover) : figure("Change", "–", "most of it is in partial windows");
}

const when = (step) => (isWholeDays(step.window_start, step.window_end) && day(step.window_start) === day(step.window_end - 1) ? day(step.window_start) : spanOf(step));

/** The highest bar of the counted time. With errors, the true peak lies between the highest lower and upper bounds. */
export function peakFigure(reply, amountOf = (step) => [step.total, 0]) {
  const steps = stepsWithin(reply);
  const amounts = steps.map(amountOf);
  const least = Math.max(0, ...amounts.map(([low]) => low));
  const most = Math.max(0, ...amounts.map(([low, error]) => low + error));
  const step = steps[amounts.findIndex(([low]) => low === least)];
  return figure(`Peak per ${per(reply.chart.step_ms)}`, step ? amount(least, most - least) : "–", least > 0 ? when(step) : "none seen");
}
