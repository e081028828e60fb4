// The traffic of each day in numbers, which a chart on paper cannot be asked for.

import { element, hint } from "../dom.js";
import { bar } from "../table/sheet.js";
import { unitTitle } from "../text/lists.js";
import { sized } from "../text/numbers.js";
import { DAY, HOUR, bareClock, day, wallClock } from "../text/times.js";
import { card } from "../views/cards.js";

const MOST_DAYS = 35;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

const date = (time) => wallClock(time).slice(0, 10);

/** Nothing, unless the chart's bars add up to a few of the zone's days. */
export function daysCard(list, { chart, window_start: from, window_end: to }) {
  const steps = chart.steps.filter((step) => step.window_start >= from && step.window_end <= to);
  // Stored hours are those of UTC, so in some zones one of them lies across midnight.
  const dateOf = (step) => date(step.window_start + Math.min(HOUR, step.window_end - step.window_start) - 1);
  const days = [...Map.groupBy(steps, dateOf)].map(([name, own]) =>
    ({ name, start: own[0].window_end - 1, total: own.reduce((sum, step) => sum + step.total, 0) }));
  if (days.length < 2 || to - from > MOST_DAYS * DAY || steps.some((step) => dateOf(step) !== date(step.window_end - 1))) {
    return null;
  }
  const most = Math.max(...days.map(({ total }) => total));
  const part = (name) => (name === date(from - 1) ? `from ${bareClock(from)}` : name === date(to) && `to ${bareClock(to)}`);
  const early = steps.find((step) => dateOf(step) !== date(step.window_start));
  return card("days", `${unitTitle(list)} day by day`, early && `where only hours are stored, a day begins at ${bareClock(early.window_start)} the evening before`, element("ol", { class: "days" }, days.map(({ name, start, total }) => element(
    "li",
    { "data-id": name, style: { "--column": days.length > 7 ? ((new Date(name).getUTCDay() + 6) % 7) + 1 : null } },
    hint(`${WEEKDAYS[new Date(name).getUTCDay()]} ${day(start, true).slice(0, -5)}`),
    element("b", {}, sized(total, list.weight)),
    bar(total, 0, most, "var(--series-0)"),
    part(name) && hint(part(name)),
  ))));
}
