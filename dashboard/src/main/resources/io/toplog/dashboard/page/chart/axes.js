// The chart's ticks: round times on the wall clock, with the date at each midnight, and round amounts.

import { DAY, HOUR, MINUTE, SECOND, bareClock, day, isNearChange, offset, offsetText } from "../text/times.js";

const LABEL_WIDTH = 76;
const LINES = 4;
const FIRST_MONDAY = 4 * DAY;
const STEPS = [
  [SECOND, [1, 5, 10, 15, 30]],
  [MINUTE, [1, 2, 5, 10, 15, 30]],
  [HOUR, [1, 2, 3, 6, 12]],
  [DAY, [1, 2, 4, 7, 14, 28, 91, 364]],
].flatMap(([unit, multiples]) => multiples.map((multiple) => unit * multiple));

/** Each tick has its `time`, its `text`, and where the clocks change the `zone` to go below it. */
export function timeTicks(from, to, width) {
  const least = ((to - from) * LABEL_WIDTH) / Math.max(width, LABEL_WIDTH);
  const step = STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
  const offsets = new Set([0, 1, 2, 3, 4].map((quarter) => offset(from + ((to - from) * quarter) / 4)));
  const origin = step % (7 * DAY) === 0 ? FIRST_MONDAY : 0;
  const times = [];
  for (const ahead of offsets) {
    for (let time = Math.ceil((from + ahead - origin) / step) * step - ahead + origin; time <= to; time += step) {
      if (offset(time) === ahead) {
        times.push(time);
      }
    }
  }
  return times
    .sort((one, other) => one - other)
    .filter((time, index) => index === 0 || time - times[index - 1] >= 0.6 * step)
    .map((time) => ({
      time,
      text: (time + offset(time)) % DAY === 0 ? day(time) : bareClock(time, step < MINUTE),
      zone: step < DAY && (offsets.size > 1 || isNearChange(time)) && offsetText(time),
    }));
}

/** From 0 to at least `most`. */
export function amountTicks(most) {
  const least = (most || 1) / LINES;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = Math.max(Number.isInteger(most) ? 1 : 0, [1, 2, 2.5, 5, 10].map((digit) => digit * power).find((step) => step >= least && step !== 2.5));
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => index * step);
}
