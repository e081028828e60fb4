// Draws a chart over time: stacked bars, with gaps, alerts and bans.

import { element } from "../dom.js";
import { unit, unitTitle } from "../text/lists.js";
import { short } from "../text/numbers.js";
import { per } from "../text/times.js";
import { amountTicks, timeTicks } from "./axes.js";
import { stepsWithin } from "./layers.js";

const MARGIN = { top: 22, right: 12, bottom: 34, left: 52 };
const HALF_LABEL = 18;

/** A bar shows the first of these that applies. */
const SIGNS = [
  { kind: "late", glyph: "◆", name: "Late additions", applies: (step) => step.late_additions },
  { kind: "partial", glyph: "▲", name: "Partial", applies: (step) => step.partial },
  { kind: "open", glyph: "●", name: "Still open", applies: (step) => !step.final },
];

/** The time in which alerts fired, and in which the keys that are still banned have been. */
function incidents({ alerts, now }) {
  const episodes = alerts?.episodes ?? [];
  return [
    ...episodes.filter((episode) => episode.banned_until).map((episode) => ({ kind: "ban", from: episode.since, to: episode.banned_until, episode })),
    ...episodes.map((episode) => ({ kind: "alert", from: episode.since, to: episode.firing ? now : (episode.until ?? episode.since), episode })),
  ];
}

export const swatch = (layer) => element("span", { class: "swatch", style: { "--colour": layer.colour } });

/** Gives the `svg` of the layers in the `stack`, its `title`, the legend of its `signs`, and what is `drawn`, for a pointer. */
export function plot({ list, layers, stack = layers, reply, current }, width, height) {
  const { chart } = reply;
  const [from, to] = [chart.window_start, chart.window_end];
  const top = (step) => stack.reduce((sum, layer) => sum + layer.height(step), 0);
  const amounts = amountTicks(Math.max(0, ...chart.steps.map(top)));
  const floor = height - MARGIN.bottom;
  const plotted = width - MARGIN.left - MARGIN.right;
  const x = (time) => MARGIN.left + Math.round(Math.max(0, Math.min(1, (time - from) / (to - from))) * plotted);
  const y = (amount) => floor - Math.round((amount / amounts.at(-1)) * (floor - MARGIN.top) * 10) / 10;
  const band = (kind, start, end, upper = MARGIN.top, thickness = floor - MARGIN.top) =>
    element("rect", { class: kind, x: x(start), y: upper, width: Math.max(2, x(end) - x(start)), height: thickness });
  const within = new Set(stepsWithin(reply));
  const hasContext = from < reply.window_start || to > reply.window_end;
  const marked = incidents(reply).filter((incident) => incident.from < to && incident.to >= from);

  const bar = (step) => {
    const [left, right] = [x(step.window_start), x(step.window_end)];
    const gap = Math.min(Math.round((right - left) / 6), 6);
    const sign = SIGNS.find((sign) => sign.applies(step));
    let below = 0;
    return element(
      "g",
      { "data-id": step.window_start, class: within.has(step) ? "step" : "step outside" },
      stack.filter((layer) => layer.height(step) > 0).map((layer) => {
        const [lower, upper] = [y(below), y((below += layer.height(step)))];
        const thickness = Math.max(lower - upper, lower === floor ? 1 : 0);
        return element("rect", { x: left + Math.floor(gap / 2), y: lower - thickness, width: Math.max(1, right - left - gap), height: thickness, style: { fill: layer.colour } });
      }),
      sign && element("text", { class: `sign ${sign.kind}`, x: (left + right) / 2, y: y(below) - 3 }, sign.glyph),
    );
  };
  const timeLabel = ({ time, text, zone }) => x(time) + HALF_LABEL <= width && [
    element("text", { class: "time", x: x(time), y: floor + 16 }, text),
    zone && element("text", { class: "time zone", x: x(time), y: floor + 29 }, zone),
  ];
  const svg = element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true", class: current ? "current" : null },
    element("pattern", { id: "hatching", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" }, element("rect", { width: 1, height: 7 })),
    element("g", {}, hasContext && band("chosen", reply.window_start, reply.window_end), chart.gaps.map((gap) => band("gap", gap.from, gap.to))),
    element("g", {}, amounts.map((amount) => [
      element("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: Math.round(y(amount)) + 0.5, y2: Math.round(y(amount)) + 0.5 }),
      element("text", { class: "amount", x: MARGIN.left - 7, y: y(amount) + 4 }, short(amount, unit(list))),
    ])),
    element("g", {}, timeTicks(from, to, plotted).map(timeLabel)),
    element("g", {}, chart.steps.map(bar)),
    element("g", {}, marked.map(({ kind, from, to }) => band(kind, from, to, kind === "ban" ? 7 : 1, kind === "ban" ? 3 : 5))),
  );
  const entry = (kind, glyph, name) => element("span", {}, element("span", { class: `sign ${kind}`, "aria-hidden": "true" }, glyph), name);
  return {
    svg,
    title: `${unitTitle(list)} per ${per(chart.step_ms)}`,
    signs: [
      hasContext && entry("chosen", null, "Counted time"),
      chart.gaps.length > 0 && entry("gap", null, "No data"),
      [["alert", "Alert"], ["ban", "Ban"]].filter(([kind]) => marked.some((one) => one.kind === kind)).map(([kind, name]) => entry(kind, null, name)),
      SIGNS.filter((sign) => chart.steps.some(sign.applies)).map((sign) => entry(sign.kind, sign.glyph, sign.name)),
    ],
    drawn: { chart, layers, within, marked, x, timeAt: (left) => from + ((left - MARGIN.left) / plotted) * (to - from), box: { top: MARGIN.top, floor } },
  };
}
