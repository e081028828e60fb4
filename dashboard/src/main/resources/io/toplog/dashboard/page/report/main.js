// A report: the overview and every list one below the other, from the replies that lie in the file itself.

import { fixZone } from "../address.js";
import { assignColours } from "../chart/palette.js";
import { byId, element, hint, mark } from "../dom.js";
import { lacksEvents, sourceNotes } from "../explore/source.js";
import { isOpen } from "../period.js";
import { withTimes } from "../replies.js";
import { fitTables, table } from "../table/sheet.js";
import { comparisonNote } from "../text/changes.js";
import { keyLabel } from "../text/keys.js";
import { describe, listTitle, unit } from "../text/lists.js";
import { count, plural, preferSizes, sized } from "../text/numbers.js";
import { clock, day, isWholeDays, roughly, span, spanOf, zoneName } from "../text/times.js";
import { toggleAlerts } from "../views/alerts.js";
import { footnotes } from "../views/cards.js";
import { listView } from "../views/list.js";
import { overview } from "../views/overview.js";
import { chartOf, drawCharts } from "./charts.js";
import { daysCard } from "./days.js";
import { statusName, titled, worded } from "./words.js";

const NAMED = 3;

const report = withTimes(JSON.parse(byId("replies").textContent));
const job = worded(report.job, report.standard);
const view = { filter: report.filters.length > 0 ? report.filters : null };
const anchor = (name) => `list-${encodeURIComponent(name)}`;
const moment = (time) => `${day(time, true)}, ${clock(time, false)}`;

/** The part of a period that is compared. */
const comparedPart = (period) => (1000 * period.covered_seconds) / (new Date(period.window_end) - new Date(period.window_start));

/** A change that nobody asked for is left out, unless nearly all of the earlier time is there to compare. */
const isCompared = ({ comparison }) => report.asked_to_compare || (Boolean(comparison?.change) && comparedPart(comparison.before) >= 0.9);

const uncompared = (result) => (!result.comparison || isCompared(result) ? result : { ...result, rising: [], comparison: { ...result.comparison, change: undefined, changes: [] } });

function periodText({ window_start: from, window_end: to }) {
  return isWholeDays(from, to) ? [...new Set([day(from, true), day(to - 1, true)])].join(" – ") : `${day(from, true)}, ${clock(from)} – ${day(to, true)}, ${clock(to)}`;
}

function masthead(reply) {
  const { files } = report;
  const fact = (name, content) => element("div", {}, element("dt", {}, name), element("dd", {}, content));
  const listed = (texts) => texts.map((text, place) => [place > 0 && ", ", keyLabel(text)]);
  return element(
    "header",
    { class: "cover" },
    element("div", {}, element("h1", {}, report.standard ? "Traffic report" : `Report of ${job.job}`), element("p", { id: "span" }, periodText(reply), " ", hint(zoneName()))),
    element(
      "dl",
      { class: "facts" },
      files.length > 0 && fact(files.length > 1 ? "Files" : "File", [listed(files.slice(0, NAMED)), files.length > NAMED && ` and ${count(files.length - NAMED)} more`]),
      view.filter && fact("Only", listed(view.filter)),
      fact("Made", moment(report.made_at)),
    ),
  );
}

function notes(reply, traffic) {
  const { gaps, absent_fields: absent } = reply;
  const lacking = gaps.reduce((sum, gap) => sum + gap.to - gap.from, 0);
  return [
    isOpen(reply, reply.now) && [mark("", "Still open"), " Events of this time were still coming when the report was made."],
    lacksEvents(reply, reply) && [mark("warning", "Partial"), " Some events of this time were not seen."],
    gaps.length > 0 && [mark("", plural(gaps.length, "gap")), gaps.length > NAMED
      ? ` There is no data for ${roughly(lacking)} in all. The longest gap is ${span(...gaps.map(({ from, to }) => [from, to]).sort((one, other) => other[1] - other[0] - one[1] + one[0])[0])}.`
      : ` There is no data for ${gaps.map((gap) => span(gap.from, gap.to)).join("; ")}.`],
    absent && `No event has the field ${absent.join(", ")}.`,
    ...sourceNotes(reply),
    traffic.comparison && isCompared(traffic) && [
      comparisonNote(traffic.comparison),
      traffic.comparison.change && [traffic.comparison, traffic.comparison.before].some((period) => comparedPart(period) < 1) && " Only the time that both periods have is compared.",
    ],
  ];
}

const withoutChange = (figures, result) => figures.flat().filter((figure) => figure && (isCompared(result) || figure.firstChild.textContent !== "Change"));

function summary(reply) {
  const traffic = reply.lists.find((result) => result.aggregation === reply.aggregation);
  // What holds for the comparison of every list is said once.
  const said = traffic.comparison?.notes ?? [];
  const briefly = (result) => (result.comparison ? { ...result, comparison: { ...result.comparison, notes: result.comparison.notes.filter((note) => !said.includes(note)) } } : result);
  const parts = overview({ view, reply: { ...reply, lists: reply.lists.map(briefly) } }, job);
  const plain = { ...reply, chart: { ...reply.chart, keys: [] } };
  return [
    element("section", { class: "card", id: "headline" }, element("dl", { class: "figures" }, withoutChange(parts.figures, traffic)), chartOf(parts.chart, plain, "large"), footnotes({ notes: notes(reply, traffic) })),
    daysCard(parts.chart.list, reply),
    element("div", { class: "cards" }, parts.cards),
  ];
}

/** Headings as words, and statuses with their names. */
function wordedSheet(sheet, list) {
  const status = list.fields?.at(-1) === "status" && ((row) => statusName([row.bucket.key].flat().at(-1)));
  const footer = new Map();
  const columns = sheet.columns.map((column) => {
    const named = column.kind === "subject" && status;
    const own = { ...column, title: titled(column.title), cell: named ? (row) => [column.cell(row), status(row) && hint(status(row))] : column.cell };
    footer.set(own, sheet.footer ? sheet.footer.get(column) : undefined);
    return own;
  });
  return { ...sheet, columns, footer: sheet.footer && footer };
}

function section(reply, whole) {
  const list = job.lists.find(({ name }) => name === reply.aggregation);
  assignColours(reply.chart.keys);
  const parts = listView({ view, list, reply });
  const sheet = parts.sheet && wordedSheet(parts.sheet, list);
  const ofChange = reply.comparison && comparisonNote(reply.comparison);
  const ownTime = reply.window_start !== whole.window_start || reply.window_end !== whole.window_end;
  const isHeadline = list.type === "totals" && list.name === whole.aggregation;
  const cards = list.type === "totals" && parts.cards;
  return [
    !isHeadline && element(
      "section",
      { class: "card list", id: anchor(list.name), "data-id": list.name },
      element(
        "div",
        { class: "card-head" },
        element("div", {}, element("h2", {}, listTitle(list)), hint(describe(list), ownTime && `; ${spanOf(reply)}`)),
        sheet && element("div", { class: "total" }, element("b", {}, sized(reply.total, list.weight)), " ", hint(list.weight ? "in all" : unit(list))),
      ),
      !sheet && element("dl", { class: "figures" }, withoutChange(parts.figures, reply)),
      reply.total > 0 && chartOf(parts.chart, reply, "small"),
      sheet && [element("div", { class: "sheet" }, table(sheet)), footnotes({ notes: sheet.notes.filter((note) => note !== ofChange || isCompared(reply)) })],
    ),
    cards,
  ];
}

/** Of the links that views make, only those to a list have a place to go. */
function removeControls(root) {
  root.querySelectorAll("button, a.link").forEach((control) => control.remove());
  for (const link of root.querySelectorAll("a[href^='?']")) {
    const asked = new URLSearchParams(link.getAttribute("href"));
    if (asked.has("list") && !asked.has("key")) {
      link.setAttribute("href", `#${anchor(asked.get("list"))}`);
    } else {
      link.replaceWith(...link.childNodes);
    }
  }
}

function layOut() {
  fitTables();
  drawCharts(false);
}

fixZone(report.zone);
preferSizes();
toggleAlerts();
const whole = { ...report.overview, ...report.origin, lists: report.overview.lists.map(uncompared) };
const main = byId("main");
main.append(element("div", { id: "content" }, masthead(whole), summary(whole), report.views.map((reply) => section({ ...uncompared(reply), ...report.origin }, whole))));
removeControls(main);
document.title = `${main.querySelector("h1").textContent}, ${periodText(whole)}`;
layOut();
addEventListener("resize", () => !matchMedia("print").matches && layOut());
addEventListener("afterprint", layOut);
addEventListener("beforeprint", () => {
  main.querySelectorAll(".stacked").forEach((each) => each.classList.remove("stacked"));
  drawCharts(true);
});
