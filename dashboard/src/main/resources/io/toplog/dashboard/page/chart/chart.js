// The page's one chart, with a legend that hides and shows its layers.

import { go } from "../address.js";
import { byId, element, show } from "../dom.js";
import { linkToSpan } from "../period.js";
import { plot, swatch } from "./plot.js";
import { pointAt } from "./pointer.js";

const pointer = pointAt(byId("chart"), (from, to, explain) => go(linkToSpan(from, to, explain ? "1" : null)));

/** The chart is held still under a drag. */
export const isDragging = pointer.isDragging;

const hidden = new Set();
let subject;

export function toggleLayer(id) {
  if (!hidden.delete(id)) {
    hidden.add(id);
  }
}

export function showChart({ list, layers, view, reply, current }) {
  if (subject !== (subject = `${view.list} ${view.key}`)) {
    hidden.clear();
  }
  const frame = byId("chart");
  const stack = layers.filter((layer) => !hidden.has(layer.id));
  const { svg, title, signs, drawn } = plot({ list, layers, stack, reply, current }, frame.clientWidth, frame.clientHeight);
  show(byId("plot"), svg);
  show(byId("chart-title"), title);
  const explain = byId("why");
  explain.hidden = Boolean(view.explain);
  explain.setAttribute("href", linkToSpan(reply.window_start, reply.window_end, "1"));
  show(byId("legend"), layers.length > 1 && layers.map((layer) => element(
    "button",
    { "data-id": layer.id, "data-action": "layer", "aria-pressed": `${!hidden.has(layer.id)}`, title: "Hide or show" },
    swatch(layer),
    layer.label(),
  )));
  show(byId("chart-marks"), signs);
  pointer.follow(drawn);
}
