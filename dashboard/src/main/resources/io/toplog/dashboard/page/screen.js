// Puts the page's state on the screen.
//
// A view gives its `title`, and perhaps a `name` for the tab, `subtitle`, `figures`, `chart`, `cards`, and the main `sheet`
// with its `heading`.

import { LIVE, OVERVIEW, currentView, currentZone, linkTo } from "./address.js";
import { showChart } from "./chart/chart.js";
import { assignColours } from "./chart/palette.js";
import { byId, element, show } from "./dom.js";
import { isLocked, isRefusal, showChips } from "./explore/chips.js";
import { isOfFilesAlone, offerExploring, withFields } from "./explore/narrowing.js";
import { showReading } from "./explore/reading.js";
import { condition, showHealth, showNotices } from "./health.js";
import { isOpen, isRunning, showPeriod, showRanges } from "./period.js";
import { currentList, showLists } from "./sidebar.js";
import { filtered, fitTables, notes, records, sorted, table } from "./table/sheet.js";
import { listTitle } from "./text/lists.js";
import { count } from "./text/numbers.js";
import { iso, zoneName } from "./text/times.js";
import { explanationCard } from "./views/explanation.js";
import { keyView } from "./views/key.js";
import { listView } from "./views/list.js";
import { overview } from "./views/overview.js";
import { requestsView } from "./views/requests.js";
import { searchView } from "./views/search.js";

export const ROWS_AT_A_TIME = 100;

const VIEWS = { search: searchView, requests: requestsView, overview, key: keyView, list: listView };

const kindOf = (view, list) => (view.q ? "search" : view.requests ? "requests" : !list ? "overview" : view.key ? "key" : "list");

let exported = null;

/** The names and raw values of the main table as it is shown, if there is one. */
export const mainRecords = () => exported?.();

/** Time that a running job has yet to reach has no open window, and is not final all the same. */
function withUnreached(shown, status) {
  const unreached = isRunning(status) && !shown?.reply.source && shown?.reply.gaps?.some((gap) => gap.to > status.data_until);
  return unreached ? { ...shown, reply: { ...shown.reply, final: false } } : shown;
}

export function render(state) {
  const { status, part, cancelled } = state;
  const job = state.job && withFields(state.job, currentView());
  offerExploring(job);
  const shown = withUnreached(state.shown, status);
  const health = condition(state);
  showHealth(health, status);
  show(byId("zone"), { utc: "UTC", local: "Local" }[currentZone()] ?? zoneName().split("/").at(-1));
  if (job) {
    const list = currentList(job.lists);
    show(byId("job"), job.job);
    showLists(job.lists);
    showRanges(list ? [list] : job.lists, currentView(), status);
  }
  const hasContent = Boolean(shown && job) && (Boolean(shown.reply.source) || health.label !== "No data yet");
  // A time that has closed stays true while the job is down, but nothing is known while the server is.
  const outdated = hasContent && (health.cut || (Boolean(health.title) && isOpen(shown.reply, shown.reply.now)));
  byId("main").setAttribute("aria-busy", `${state.loading}`);
  byId("main").classList.toggle("outdated", outdated);
  byId("content").hidden = !hasContent;
  byId("empty").hidden = hasContent || Boolean(part);
  showChips(state);
  showReading(part, cancelled, job?.lists ?? [], hasContent);
  showNotices(hasContent ? health : {}, shown?.reply.now);
  exported = null;
  if (hasContent) {
    // Tables are lower while they are measured, and a browser would scroll up to the end of the shorter page.
    const { style, offsetHeight } = byId("content");
    style.minHeight = `${offsetHeight}px`;
    showContent({ ...state, job: withFields(state.job, shown.view), shown }, health.tone === "live" || Boolean(health.fresh));
    style.minHeight = "";
  } else {
    showAbsence(state, health, job && currentList(job.lists));
  }
}

function showAbsence({ failure }, { title, advice }, list) {
  const view = currentView();
  const refused = isRefusal(failure);
  const wrong = !refused && !isLocked(failure) && failure?.status >= 400 && failure.status < 429;
  const unnarrowed = linkTo({ ...((view.requests || list?.added) && OVERVIEW), filter: null, field: null });
  byId("main").dataset.view = kindOf(view, view.list);
  show(byId("title"), view.requests ? "Requests" : list ? listTitle(list) : (view.list ?? "Overview"));
  show(byId("subtitle"));
  show(
    byId("empty"),
    element("h2", {}, title ?? "Loading…"),
    element("p", {}, advice),
    refused && element("a", { class: "button", href: unnarrowed }, isOfFilesAlone() ? "Show the lists" : "Show the stored lists"),
    wrong && element("a", { class: "button", href: failure.status === 404 ? "?" : linkTo({ ...LIVE, key: null, compare: null }) }, isOfFilesAlone() ? "Show all the time" : "Show what is live"),
  );
}

function showContent({ job, status, shown, explanation, showsGaps, rowLimit }, current) {
  const { view, list, reply } = shown;
  assignColours(reply.chart?.keys ?? []);
  const kind = kindOf(view, list);
  const parts = VIEWS[kind](shown, job, status);
  document.title = `${parts.name ?? parts.title} · toplog`;
  byId("main").dataset.view = kind;
  show(byId("title"), parts.title);
  show(byId("subtitle"), parts.subtitle);
  showPeriod(shown, current, showsGaps);
  show(byId("figures"), parts.figures);
  byId("chart-card").hidden = !parts.chart;
  if (parts.chart) {
    showChart({ ...parts.chart, view, reply, current });
  }
  show(byId("cards"), view.explain && explanationCard(explanation, job, reply), parts.cards);
  byId("table-card").hidden = !parts.sheet;
  if (parts.sheet) {
    showSheet(parts, reply, rowLimit);
  }
  fitTables();
}

function showSheet(parts, reply, rowLimit) {
  const sheet = sorted(filtered(parts.sheet, byId("row-search").value), currentView().sort);
  const unshown = sheet.rows.length - rowLimit;
  show(byId("table-title"), parts.heading);
  show(byId("table"), table(sheet, rowLimit));
  show(byId("footnotes"), unshown > 0 && element("button", { "data-action": "more" }, `Show more (${count(unshown)} left)`), notes(sheet));
  exported = () => records(sheet, sheet.hasOwnMarks ? [] : [
    ["window_start", () => iso(reply.window_start)],
    ["window_end", () => iso(reply.window_end)],
    ["final", () => !isOpen(reply, reply.now)],
    ["partial", () => Boolean(reply.partial)],
    ["gaps", () => reply.gaps.length],
  ]);
}
