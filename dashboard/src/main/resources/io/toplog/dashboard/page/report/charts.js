// The report's charts, which are drawn again for each width: the window's, or the paper's.

import { plot, swatch } from "../chart/plot.js";
import { pointAt } from "../chart/pointer.js";
import { element, show } from "../dom.js";

/** Between the margins of A4 and of US Letter, in CSS pixels. */
const PAPER = 690;

const charts = [];

/** `size` is "large" or "small". */
export function chartOf({ list, layers }, reply, size) {
  // The moments between one rotated file and the next would stripe every night. The report's notes have them.
  const gaps = reply.chart.gaps.filter((gap) => 4 * (gap.to - gap.from) >= reply.chart.step_ms);
  const subject = { list, layers, reply: { ...reply, chart: { ...reply.chart, gaps } } };
  const { title, signs } = plot(subject, PAPER, 100);
  const frame = element(
    "div",
    { class: `chart ${size}`, role: "img", "aria-label": title, tabindex: 0 },
    element("div", { class: "plot" }),
    element("div", { class: "cursor", hidden: "" }),
    element("div", { class: "tooltip", hidden: "" }),
  );
  charts.push({ subject, frame, size, pointer: pointAt(frame) });
  return [
    element("h3", { class: "chart-title" }, title),
    frame,
    element("div", { class: "chart-foot" }, element("div", { class: "legend" }, layers.length > 1 && layers.map((layer) => element("span", {}, swatch(layer), layer.label())), signs)),
  ];
}

export function drawCharts(onPaper) {
  for (const { subject, frame, size, pointer } of charts) {
    const { svg, drawn } = onPaper ? plot(subject, PAPER, size === "large" ? 170 : 100) : plot(subject, frame.clientWidth, frame.clientHeight);
    show(frame.firstChild, svg);
    pointer.follow(drawn);
  }
}
