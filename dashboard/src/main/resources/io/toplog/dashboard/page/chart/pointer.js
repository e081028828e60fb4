// Reads the chart with a mouse, a finger or the keyboard: a tooltip for one bar, a click to open it, and a drag across
// several to explain them.

import { element, hint, show } from "../dom.js";
import { briefLabel } from "../text/keys.js";
import { count } from "../text/numbers.js";
import { span } from "../text/times.js";
import { stepState } from "./layers.js";
import { swatch } from "./plot.js";

const SHORTEST_DRAG = 6;
const TOOLTIP_MARGIN = 14;
const ALERTS_NAMED = 4;

/** `open(from, to, explain)` is told of the time that is chosen. Without it, the chart can only be read. */
export function pointAt(frame, open) {
  let drawn;
  /** The time that is pointed at, and the one at which a selection began. */
  let pointed = null;
  let anchor = null;
  let pressedAt = null;

  const isDragging = () => pressedAt !== null;

  /** Takes the chart that has just been drawn. */
  function follow(latest) {
    drawn = latest;
    update();
  }

  /** The time of the bar at this moment, or of the place where one would be. */
  function slotAt(time) {
    const { steps, step_ms: length, window_start: first, window_end: last } = drawn.chart;
    const inside = Math.max(first, Math.min(last - 1, time));
    const step = steps.find((step) => step.window_start <= inside && inside < step.window_end);
    if (step) {
      return { from: step.window_start, to: step.window_end, step };
    }
    // A zone's days differ in length, so the place lies between the bars on either side.
    const [before, after] = [steps.findLast((step) => step.window_end <= inside), steps.find((step) => step.window_start > inside)];
    const origin = before?.window_end ?? after?.window_start ?? first;
    const from = origin + Math.floor((inside - origin) / length) * length;
    return { from: Math.max(first, from), to: Math.min(after?.window_start ?? last, from + length) };
  }

  function selection() {
    const slots = [anchor ?? pointed, pointed].sort((one, other) => one - other).map(slotAt);
    return { from: slots[0].from, to: slots[1].to, step: slots[0].from === slots[1].from ? slots[0].step : undefined };
  }

  function update() {
    const [cursor, tooltip] = [".cursor", ".tooltip"].map((part) => frame.querySelector(part));
    cursor.hidden = tooltip.hidden = pointed === null;
    if (pointed === null) {
      return;
    }
    const { from, to, step } = selection();
    const [left, right] = [drawn.x(from), drawn.x(to)];
    Object.assign(cursor.style, { left: `${left}px`, width: `${right - left}px`, top: `${drawn.box.top}px`, height: `${drawn.box.floor - drawn.box.top}px` });
    cursor.classList.toggle("selecting", anchor !== null);
    const line = (name, amount) => element("div", {}, name, element("span", { class: "amount" }, amount));
    const alerts = drawn.marked.filter((one) => one.kind === "alert" && one.from < to && one.to >= from);
    const several = slotAt(from).to < to;
    show(
      tooltip,
      line(element("b", {}, span(from, to)), hint(several ? "" : step ? stepState(step) : "nothing stored")),
      step && drawn.layers.map((layer) => line([swatch(layer), layer.label()], layer.text(step))),
      step && drawn.chart.keys.length > 0 && line(element("b", {}, "All keys"), element("b", {}, count(step.total))),
      step && !drawn.within.has(step) && hint("Outside the counted time"),
      alerts.slice(0, ALERTS_NAMED).map(({ episode }) =>
        element("div", {}, element("span", { class: "sign alert" }), episode.alert, " ", episode.key !== null && briefLabel(episode.key))),
      alerts.length > ALERTS_NAMED && hint(`and ${count(alerts.length - ALERTS_NAMED)} more alerts`),
    );
    const fitsRight = right + TOOLTIP_MARGIN + tooltip.offsetWidth < frame.clientWidth;
    tooltip.style.left = `${Math.max(0, fitsRight ? right + TOOLTIP_MARGIN : left - TOOLTIP_MARGIN - tooltip.offsetWidth)}px`;
  }

  function point(time, from = anchor) {
    [pointed, anchor] = [time, from];
    update();
  }

  function leave() {
    pressedAt = null;
    point(null, null);
  }

  function choose(explain) {
    const { from, to } = selection();
    leave();
    open(from, to, explain);
  }

  const timeOf = (event) => drawn.timeAt(event.clientX - frame.getBoundingClientRect().left);

  const hasMoved = (event) => anchor !== null || Math.abs(event.clientX - pressedAt.x) >= SHORTEST_DRAG;

  frame.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && open) {
      const again = pointed !== null && slotAt(pointed).from === slotAt(timeOf(event)).from;
      // A finger cannot hover, so its first touch of a bar shows the numbers, and the second opens it.
      pressedAt = { x: event.clientX, time: timeOf(event), opens: event.pointerType !== "touch" || again };
      frame.setPointerCapture(event.pointerId);
      point(pressedAt.time, null);
    }
  });
  frame.addEventListener("pointermove", (event) => point(timeOf(event), isDragging() && hasMoved(event) ? pressedAt.time : null));
  frame.addEventListener("pointerup", (event) => {
    if (isDragging()) {
      const [dragged, { opens, time }] = [hasMoved(event), pressedAt];
      point(timeOf(event), dragged ? time : null);
      pressedAt = null;
      if (dragged || opens) {
        choose(dragged);
      }
    }
  });
  frame.addEventListener("pointercancel", leave);
  frame.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && !isDragging() && leave());
  frame.addEventListener("blur", leave);
  frame.addEventListener("keydown", (event) => {
    const { window_start: first, window_end: last } = drawn.chart;
    const here = pointed === null ? null : slotAt(pointed);
    const next = { ArrowLeft: (here?.from ?? last) - 1, ArrowRight: here?.to ?? first, Home: first, End: last - 1 }[event.key];
    if (next !== undefined) {
      point(Math.max(first, Math.min(last - 1, next)), event.shiftKey ? (anchor ?? pointed) : null);
    } else if (here && open && event.key === "Enter") {
      choose(anchor !== null);
    } else if (here && event.key === "Escape") {
      leave();
    } else {
      return;
    }
    event.preventDefault();
  });
  return { follow, isDragging };
}
