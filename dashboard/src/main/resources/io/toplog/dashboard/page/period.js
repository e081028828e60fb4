// The choice of time: presets, a custom range, steps to either side, and the marks of what is shown.

import { LIVE, absolute, currentView, go, linkTo } from "./address.js";
import { byId, element, hint, mark, show } from "./dom.js";
import { isOfFilesAlone } from "./explore/narrowing.js";
import { lacksEvents, sourceMark, sourceNotes } from "./explore/source.js";
import { plural } from "./text/numbers.js";
import { DAY, HOUR, MINUTE, SECOND, clock, fromWallClock, isWholeDays, iso, moved, span, spanOf, wallClock, zoneId, zoneName } from "./text/times.js";

const LENGTHS = { "15m": 15 * MINUTE, "1h": HOUR, "6h": 6 * HOUR, "24h": DAY, "7d": 7 * DAY, "30d": 30 * DAY };
const SHIFTS = { "1d": DAY, "7d": 7 * DAY };
const GAP_REASONS = { other_definition: "the list counted something else", expired: "Kafka no longer has them" };

/** Five of a job's signs of life. */
export const STOPPED_AFTER = 10 * SECOND;

export const isRunning = (status) => status?.now - status?.heartbeat_at <= STOPPED_AFTER;

export const PRESETS = Object.keys(LENGTHS);

const liveFrom = () => (isOfFilesAlone() ? "now-5m" : null);

export const linkToPreset = (preset) => linkTo({ ...LIVE, from: preset ? `now-${preset}` : liveFrom() });

export const linkToSpan = (from, to, explain = null) => linkTo({ ...LIVE, from: iso(from), to: iso(to), explain });

/** The address of this very time, which a preset's is not. Its last bar may reach far into the time that is yet to come. */
function pinned({ window_start: from, window_end: to, now }, changes) {
  const end = moves(currentView()) && from < now ? Math.min(to, Math.ceil(now / SECOND) * SECOND) : to;
  return linkTo({ ...LIVE, from: iso(from), to: iso(end), explain: currentView().explain, ...changes });
}

/** It names the zone, so that whoever opens it reads the same times. */
export const linkToShare = (reply) => absolute(pinned(reply, { zone: zoneId().replace(/^UTC$/, "utc") }));

const longestRange = (lists) => Math.min(...lists.map((list) => list.longest_range_ms));

export const presetsLongerThan = (length, lists) => PRESETS.filter((each) => LENGTHS[each] > 2 * length && LENGTHS[each] <= longestRange(lists));

/** The `from` and `to` of all that is stored, or of as much of its end as these lists can show at once. */
function allTime(lists, status) {
  const until = isRunning(status) ? status.now : Math.max(status.data_until, status.data_from + SECOND);
  return { from: iso(Math.max(status.data_from, until - 0.99 * longestRange(lists))), to: isRunning(status) ? null : iso(until) };
}

export const linkToAll = (lists, status) => (isOfFilesAlone() ? linkTo(LIVE) : status?.data_from && status.data_until && linkTo({ ...LIVE, ...allTime(lists, status) }));

const presetOf = (view) => ((view.to ?? "now") !== "now" ? undefined : PRESETS.find((preset) => view.from === `now-${preset}`));

export const moves = (view) => (view.from ? /now/i.test(view.from + (view.to ?? "now")) : !view.at);

/** Whether more events are expected in this time. */
export const isOpen = (reply, now) => !reply.final || reply.window_end > now;

export function showRanges(lists, view, status) {
  const longest = longestRange(lists);
  const option = (text, href, chosen, title) => element("a", { class: "button", href, "aria-current": chosen && "true", title }, text);
  const live = view.from === liveFrom() && !view.to && !view.at && !view.window;
  const preset = presetOf(view);
  const toAll = linkToAll(lists, status);
  const all = toAll === linkTo({ explain: null });
  show(
    byId("ranges"),
    option("Live", linkToPreset(null), live, "The last five minutes"),
    PRESETS.map((each) => (LENGTHS[each] <= longest
      ? option(each, linkToPreset(each), each === preset)
      : option(each, null, false, "This needs a larger window in the job file"))),
    option("All", toAll, all, isOfFilesAlone() ? "All that the files have" : "All that is stored"),
    element("button", { "data-action": "custom", "aria-current": !live && !preset && !all && "true" }, "Custom"),
  );
}

/** `current` is false while the page or the job gets no news. */
export function showPeriod({ view, reply }, current, showsGaps) {
  const { window_start: from, window_end: to, now, gaps = [] } = reply;
  const length = to - from;
  const hasLater = to <= now;
  const wider = hasLater ? [from - length / 2, Math.min(to + length / 2, now)] : [from - length, to];
  const step = (id, text, label, href) => element("a", { id, class: "button", href, role: !href && "link", "aria-disabled": !href && "true", title: label, "aria-label": text.length === 1 && label }, text);
  show(byId("span"), element("b", {}, spanOf(reply)), " ", hint(zoneName()));
  show(
    byId("marks"),
    resultMarks(reply, now, current),
    sourceMark(reply),
    gaps.length > 0 && element("button", { class: "mark gap", "data-action": "gaps", "aria-expanded": `${showsGaps}` }, plural(gaps.length, "gap"), showsGaps ? " ▴" : " ▾"),
  );
  show(
    byId("moves"),
    step("earlier", "‹", "Earlier", linkToSpan(...moved(from, to, -1))),
    step("later", "›", "Later", hasLater && linkToSpan(...moved(from, to, 1))),
    step("wider", "Zoom out", "Show twice the time", linkToSpan(...wider)),
    moves(view) && step("pin", "Pin", "Stop the range from moving with time", pinned(reply)),
    element("button", { "data-action": "copyLink", title: "Copy a link to this very time (L)" }, "Copy link"),
  );
  show(byId("source-notes"), sourceNotes(reply).join(" "));
  byId("gaps").hidden = !showsGaps || gaps.length === 0;
  show(byId("gaps"), hint(reply.source ? "There are no events to read for:" : "Nothing is stored for:"), element("ul", {}, gaps.map((gap) =>
    element("li", {}, span(gap.from, gap.to), gap.reason && hint(" ", GAP_REASONS[gap.reason])))));
  showComparison(reply, LENGTHS[presetOf(view)] ?? length);
}

function showComparison(reply, length) {
  const choice = byId("compare");
  choice.parentElement.hidden = !reply.compare;
  if (reply.compare && document.activeElement !== choice) {
    const names = { previous: "the time before", "1d": "a day earlier", "7d": "a week earlier" };
    show(choice, Object.entries({ [reply.compare]: `${reply.compare} earlier`, ...names })
      .sort(([one], [other]) => (one === "previous" ? -1 : other === "previous" ? 1 : one.localeCompare(other)))
      .map(([value, text]) => element("option", { value, disabled: SHIFTS[value] + (isWholeDays(reply.window_start, reply.window_end) ? HOUR : 0) < length && "" }, text)));
    choice.value = reply.compare;
  }
}

function resultMarks(result, now, current) {
  return [
    !isOpen(result, now) ? mark("final", "Final", "Every window has closed.")
      : current ? mark("live", "Live", "A window is still open, so counts can rise.")
      : mark("", "Not current", "A window is still open, and its newest events are not shown."),
    result.late_additions && mark("late", "Late additions", "Events came after their window closed. They are counted."),
    lacksEvents(result, result) && mark("warning", "Partial", result.source
      ? "Kafka has deleted the records of some partitions for a part of this time."
      : "The job did not see a window whole, so events may be missing."),
    result.widened && mark("", "Widened", "Only larger windows are stored for some of this time."),
  ];
}

/** Fills a field, and gives the function that reads it. On the night when the clocks go back, `pass` asks which time is meant. */
function timeField(field, pass, time) {
  field.value = wallClock(time);
  const read = () => {
    const moments = fromWallClock(field.value);
    pass.hidden = moments.length < 2;
    if (!pass.hidden) {
      show(pass, moments.map((moment, place) => element("option", { value: place }, `The ${place ? "second" : "first"} ${clock(moment)}`)));
    }
    return moments[pass.hidden ? 0 : pass.selectedIndex];
  };
  read();
  pass.selectedIndex = fromWallClock(field.value).findLastIndex((moment) => moment <= time);
  return read;
}

export function askForRange(from, to, job) {
  const form = byId("custom-form");
  const fields = Object.entries({ from, to }).map(([name, time]) => timeField(form.elements[name], form.elements[`${name}Pass`], time));
  const chosen = () => fields.map((read) => read());
  form.oninput = form.onchange = () => {
    const [start, end] = chosen();
    form.elements.to.setCustomValidity(start >= end ? "The end must be after the start." : "");
    show(byId("custom-zone"), start < end && `${span(start, end)}, `, zoneName(), isOfFilesAlone() ? "." : ". The range is widened to whole windows.");
  };
  form.oninput();
  form.onsubmit = () => go(linkToSpan(...chosen()));
  const labels = new Set(job?.lists.flatMap((list) => list.windows.map((size) => size.label)));
  show(byId("custom-windows"), hint("Or follow the newest window of"), [...labels].map((label) =>
    element("a", { class: "button", "data-action": "close", href: linkTo({ ...LIVE, window: label }) }, label)));
  byId("custom-windows").hidden = isOfFilesAlone();
  byId("custom").showModal();
}
