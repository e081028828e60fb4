// The alerts that fire now or fired in the charted time, the bans that hold now, and what people have decided.

import { OVERVIEW, currentView, linkTo, linkToKey } from "../address.js";
import { element, mark } from "../dom.js";
import { linkToList } from "../sidebar.js";
import { keyId, keyLabel } from "../text/keys.js";
import { count, measure, plural } from "../text/numbers.js";
import { lately, span } from "../text/times.js";
import { grid, sheetCard } from "./cards.js";
import { silenceCommand, unbanCommand } from "./commands.js";

/** So that a flood of alerts does not push the lists off the screen. */
const ROWS_AT_FIRST = 4;

let unfolded = false;

export const toggleAlerts = () => (unfolded = !unfolded);

function folded(sheet, all) {
  const rows = unfolded ? sheet.rows : sheet.rows.slice(0, ROWS_AT_FIRST);
  const more = sheet.rows.length > ROWS_AT_FIRST
    && element("button", { class: "link", "data-action": "alerts" }, unfolded ? "Show fewer" : `Show ${count(sheet.rows.length - rows.length)} more`);
  return { ...sheet, rows, notes: [more, unfolded && all > rows.length && `These are ${count(rows.length)} of ${count(all)}.`] };
}

function subject({ aggregation, key, left_out: leftOut }) {
  if (key === null) {
    return leftOut ? `At least ${plural(leftOut, "more key")}` : "The job gets no events";
  }
  return aggregation ? element("a", { href: linkToKey(aggregation, key) }, keyLabel(key)) : keyLabel(key);
}

function state({ firing, displaced }) {
  return firing ? mark("bad", "firing") : displaced ? mark("warning", "displaced", "It gave its place to a larger key, and may still be over the threshold") : mark("", "resolved");
}

const COPY = "Copies the command";

function decisionText({ decision, alert, until }, now) {
  return decision === "silence" ? `${alert} silenced` : decision === "ban" ? "banned" : until > now ? "allowed" : "unbanned";
}

function decisionsSheet(rows, now) {
  return {
    rows,
    id: (row) => `${row.decision} ${row.alert} ${keyId(row.key ?? [])} ${row.at}`,
    columns: [
      { title: "Key", kind: "subject", cell: (row) => [row.key === undefined ? "Every key" : keyLabel(row.key), " ", mark("", decisionText(row, now))] },
      { title: "By", kind: "unbroken", cell: (row) => keyLabel(row.by) },
      { title: "Reason", cell: (row) => row.reason !== "" && keyLabel(row.reason) },
      { title: "When", kind: "quiet unbroken", cell: (row) => (row.until > now ? span(row.at, row.until) : lately(row.at, now)) },
    ],
  };
}

export function alertCards({ alerts, now }) {
  const decisions = alerts?.decisions ?? [];
  if (!alerts || alerts.episodes.length + alerts.bans.length + decisions.length === 0) {
    return null;
  }
  const when = ({ firing, since, until }) => (until ? span(since, until) : `${firing ? "since" : "from"} ${lately(since, now)}`);
  const episodes = {
    rows: alerts.episodes,
    id: (row) => `${row.alert} ${keyId(row.key)} ${row.since}`,
    columns: [
      { title: "Key", kind: "subject", cell: (row) => [subject(row), " ", state(row)] },
      { title: "Alert", kind: "unbroken", cell: (row) => row.alert },
      { title: "List", kind: "unbroken", cell: (row) => row.aggregation && element("a", { href: linkToList(row.aggregation) }, row.aggregation) },
      { title: "Value", kind: "number", hint: "The least that the key had, when it was last seen over the threshold", cell: (row) => measure(row.value, "floor") },
      { title: "When", kind: "quiet unbroken", cell: when },
      { title: "", hint: COPY, cell: (row) => row.firing && !row.left_out && silenceCommand(row) },
    ],
  };
  const bans = {
    rows: alerts.bans,
    id: (row) => row.range,
    columns: [
      { title: "Address", kind: "subject", cell: (row) => element("a", { href: linkTo({ ...OVERVIEW, q: row.range }) }, keyLabel(row.range)) },
      { title: "Alert", kind: "unbroken", cell: (row) => row.alert },
      { title: "Until", kind: "quiet unbroken", cell: (row) => lately(row.until, now) },
      { title: "", hint: COPY, cell: (row) => unbanCommand(row.range) },
    ],
  };
  const unfiltered = currentView().filter ? "; filters do not narrow these" : "";
  return grid("incidents", [
    episodes.rows.length > 0 && sheetCard("alerts", "Alerts", `${count(alerts.firing_count)} firing now${unfiltered}`, folded(episodes, alerts.episode_count)),
    bans.rows.length > 0 && sheetCard("bans", "Bans", `${count(alerts.ban_count)} in force now${unfiltered}`, folded(bans, alerts.ban_count)),
    decisions.length > 0 && sheetCard("decisions", "Decided by hand", "in force now", folded(decisionsSheet(decisions, now), alerts.decision_count)),
  ]);
}
