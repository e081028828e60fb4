// Keeps the page's state up to date, and connects the controls to it.

import { OVERVIEW, currentView, go, linkTo, onNavigation, switchZone } from "./address.js";
import { Failure, get, polling, read } from "./api.js";
import { isDragging, toggleLayer } from "./chart/chart.js";
import { byId } from "./dom.js";
import { editFilter, startChips } from "./explore/chips.js";
import { filtersInForce, offerExploring, withFields } from "./explore/narrowing.js";
import { isWell } from "./health.js";
import { startKeyboard } from "./keyboard.js";
import { askForRange, isOpen, linkToShare, moves } from "./period.js";
import { ROWS_AT_A_TIME, mainRecords, render } from "./screen.js";
import { currentList, linkToChoice, stepList } from "./sidebar.js";
import { copy, copyRecords, download } from "./table/export.js";
import { keyText } from "./text/keys.js";
import { HOUR, SECOND, iso, offsetText, zoneId } from "./text/times.js";
import { switchTheme } from "./theme.js";
import { toggleAlerts } from "./views/alerts.js";

/** With the second between two questions, a server that hangs is noticed within five. */
const STATUS_PATIENCE = 3.5 * SECOND;
const OVERDUE = 3.5 * SECOND;
const EXPLAIN_OPEN = 2 * SECOND;
const EXPLAIN_CLOSED = 10 * SECOND;
const REQUESTS_OPEN = 2 * SECOND;
/** Reading the events costs far more than asking the store, and those of a time that has closed hardly change. */
const EVENTS_CLOSED = 60 * SECOND;

const state = {
  job: null,
  status: null,
  statusFailure: null,
  /** Something was amiss with the job until then, so an earlier reply may lack its newest results. */
  amissUntil: 0,
  /** The `view` that is on the screen, its `list` if it has one, and the server's `reply`. */
  shown: null,
  failure: null,
  /** What the server last said of a reading that is not done, and whether the user has cancelled that. */
  part: null,
  cancelled: false,
  explanation: null,
  loading: true,
  paused: false,
  showsGaps: false,
  rowLimit: ROWS_AT_A_TIME,
};
let due = performance.now();

/** Why the numbers must not change just now, if there is a reason. */
function hold() {
  if (state.paused) {
    return "Paused";
  }
  if (state.cancelled) {
    return "Cancelled";
  }
  const selection = getSelection();
  return !selection.isCollapsed && byId("content").contains(selection.anchorNode) ? "Held while selected" : null;
}

const mayChange = () => state.loading || !(hold() || isDragging() || document.hidden);

const mayExplain = () => !state.explanation || state.explanation.reading || mayChange();

function draw() {
  if (!isDragging()) {
    render({ ...state, hold: hold(), overdue: !state.part && performance.now() - due > OVERDUE });
  }
}

const lists = () => withFields(state.job, currentView()).lists;

function hearPart(part) {
  // An earlier view's numbers are not left standing for as long as a reading takes.
  Object.assign(state, { part, failure: null, shown: state.loading ? null : state.shown });
  draw();
}

/** The time until a reply from the events is asked for again. */
const restAfter = (reply, view, least) => (reply.source && !moves(view) && !isOpen(reply, reply.now) ? EVENTS_CLOSED : least);

/** A zone may be newer than the server's Java. Its present offset then stands in for it. */
let unknownZone = null;

const zoneToAsk = () => (zoneId() === unknownZone ? offsetText(Date.now()).replace("−", "-") : zoneId());

async function askForView(signal) {
  if (state.failure?.message.startsWith("'zone'")) {
    unknownZone = zoneId();
  }
  // After a failure the server may be back with another job file.
  if (!state.job || state.failure) {
    state.job = await get("lists", {}, signal);
    offerExploring(state.job);
  }
  const view = currentView();
  const list = currentList(lists());
  const time = { from: view.from, to: view.to, window: view.window, at: view.at, zone: zoneToAsk() };
  const filter = filtersInForce(view);
  const charted = { ...time, filter, compare: view.compare, context: view.explain || !view.from ? "true" : null };
  if (view.list && !list) {
    throw new Failure(404, `the job has no list named "${view.list}"`);
  }
  const named = list?.added ? { field: list.added } : { list: list?.name };
  const reply = await (view.q ? read("search", { ...time, q: view.q }, signal, hearPart)
    : view.requests ? read("lines", { ...time, filter, size: view.size }, signal, hearPart)
    : list ? read("view", { ...charted, ...named, key: view.key, show: view.show, size: view.size }, signal, hearPart)
    : read("overview", { ...charted, field: view.field }, signal, hearPart));
  reply.now ??= state.status?.now ?? Date.now();
  return { view, list, reply, again_ms: restAfter(reply, view, reply.again_ms ?? REQUESTS_OPEN) };
}

const refreshView = polling(askForView, (shown, failure, next) => {
  state.part = null;
  if (mayChange()) {
    due = next;
    // Old numbers may stay under a notice, but not under the name of another view.
    Object.assign(state, { shown: shown ?? (state.loading ? null : state.shown), failure, loading: false });
  } else if (state.failure) {
    // The numbers are held, but a failure that has passed is not.
    Object.assign(state, { shown: state.shown ?? shown, failure });
  }
  draw();
}, () => !state.cancelled && (mayChange() || (state.failure && !document.hidden)));

const refreshExplanation = polling(
  (signal) => {
    const { view, reply } = state.shown;
    const question = { from: iso(reply.window_start), to: iso(reply.window_end), compare: reply.compare, filter: filtersInForce(view), zone: zoneToAsk() };
    return read("explain", question, signal, ({ reading }) => {
      state.explanation = state.explanation?.reply ? state.explanation : { reading };
      draw();
    }).then((explanation) => ({ ...explanation, again_ms: isOpen(reply, reply.now) ? EXPLAIN_OPEN : explanation.source ? EVENTS_CLOSED : EXPLAIN_CLOSED }));
  },
  (reply, failure) => {
    state.explanation = mayExplain() ? { reply, failure } : state.explanation;
    draw();
  },
  () => !state.loading && state.shown?.view.explain && mayExplain(),
);

const refreshStatus = polling((signal) => get("status", { within: "2s" }, signal, STATUS_PATIENCE), (status, statusFailure) => {
  if (status && state.status && state.job && !isWell(state.status, state.job)) {
    state.amissUntil = status.now;
  }
  Object.assign(state, { status: status ?? state.status, statusFailure });
  draw();
}, () => !document.hidden);

function navigate() {
  const [before, after] = [state.shown?.view, currentView()];
  const differs = (name) => JSON.stringify(before?.[name]) !== JSON.stringify(after[name]);
  if (["list", "key", "q", "requests", "filter"].some(differs)) {
    byId("row-search").value = "";
    state.rowLimit = ROWS_AT_A_TIME;
    scrollTo(0, 0);
    if (byId("main").contains(document.activeElement) && !document.activeElement.closest("form")) {
      byId("title").focus();
    }
  }
  byId("search").value = after.q ?? "";
  // Numbers never stand under other filters than their own, not even while the new ones are on their way.
  if (differs("filter") || Boolean(filtersInForce(before)) !== Boolean(filtersInForce(after))) {
    Object.assign(state, { shown: null, failure: null });
  }
  Object.assign(state, { loading: true, part: null, cancelled: false, explanation: null, showsGaps: false });
  due = performance.now();
  draw();
  refreshView();
  refreshExplanation();
}

const withRecords = (use) => () => {
  const records = mainRecords();
  return records && use(records, state.shown.reply);
};

const actions = {
  alerts: toggleAlerts,
  close: (button) => button.closest("dialog").close(),
  copy: withRecords(copyRecords),
  copyCommand: (button) => copy(button.dataset.command, button.dataset.command),
  copyKey: () => copy(keyText(state.shown.reply.selected.key), "the key"),
  copyLink: () => state.shown && copy(linkToShare(state.shown.reply), "a link to this time"),
  custom: () => askForRange(state.shown?.reply.window_start ?? Date.now() - HOUR, state.shown?.reply.window_end ?? Date.now(), state.job),
  editFilter: (button) => editFilter(button.dataset.filter),
  export: withRecords((rows, reply) =>
    download(`${reply.aggregation ?? "requests"}_${iso(reply.window_start)}_${iso(reply.window_end)}`.replaceAll(":", ""), rows)),
  gaps: () => (state.showsGaps = !state.showsGaps),
  help: () => byId("help").showModal(),
  layer: (button) => toggleLayer(button.dataset.id),
  more: () => (state.rowLimit += 5 * ROWS_AT_A_TIME),
  nextList: () => state.job && stepList(lists(), 1),
  previousList: () => state.job && stepList(lists(), -1),
  pause: () => {
    state.paused = !state.paused;
    byId("pause").textContent = state.paused ? "Resume" : "Pause";
    byId("pause").classList.toggle("primary", state.paused);
  },
  theme: switchTheme,
  toggleReading: () => {
    state.cancelled = !state.cancelled;
    state.part = state.cancelled ? state.part : null;
    due = performance.now();
    refreshView();
  },
  zone: () => {
    switchZone();
    refreshView();
  },
};

function act(name, control) {
  actions[name](control);
  draw();
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-action]");
  if (control) {
    act(control.dataset.action, control);
  }
});
byId("search-form").addEventListener("submit", (event) => {
  event.preventDefault();
  go(linkTo({ ...OVERVIEW, explain: null, q: byId("search").value || null }));
});
byId("row-search").addEventListener("input", draw);
byId("list-search").addEventListener("input", draw);
byId("list-choice").addEventListener("change", ({ target }) => go(linkToChoice(target.value)));
byId("compare").addEventListener("change", ({ target }) => go(linkTo({ compare: target.value === "previous" ? null : target.value })));
document.addEventListener("visibilitychange", draw);
addEventListener("resize", draw);
onNavigation(navigate);
startKeyboard(act);
startChips(() => {
  state.job = null;
  navigate();
});
navigate();
refreshStatus();
