// One key of a list, listed or not: its numbers, alerts, sub-aggregations and history, all of one time.

import { OVERVIEW, linkTo, linkToKey } from "../address.js";
import { oneKeyLayers, stepState, stepsWithin } from "../chart/layers.js";
import { colourOf } from "../chart/palette.js";
import { element, hint, link } from "../dom.js";
import { ownKeyActions } from "../explore/narrowing.js";
import { lacksEvents } from "../explore/source.js";
import { linkToSpan } from "../period.js";
import { byKey, flagMarks } from "../table/columns.js";
import { hitsSheet } from "../table/hits.js";
import { PARTLY_COVERED, isPartlyCovered, measures } from "../table/measures.js";
import { rankingSheet } from "../table/ranking.js";
import { bar } from "../table/sheet.js";
import { comparisonNote } from "../text/changes.js";
import { keyLabel, keyText } from "../text/keys.js";
import { describe, listTitle, ranked, unitTitle } from "../text/lists.js";
import { bounds, count, share } from "../text/numbers.js";
import { iso, spanOf } from "../text/times.js";
import { alertCards } from "./alerts.js";
import { absence, card, footnotes, sheetCard } from "./cards.js";
import { banCommand } from "./commands.js";
import { figure, keyChangeFigure, peakFigure, totalFigure } from "./figures.js";

export function keyView({ list, reply }, job) {
  const { key, around = [] } = reply.selected;
  return {
    name: `${keyText(key)} · ${listTitle(list)}`,
    title: [keyLabel(key), flagMarks(byKey(reply.flags)(key))],
    subtitle: [
      element("a", { id: "back", class: "link", href: linkTo({ key: null, sort: null }) }, `← ${listTitle(list)}`),
      ownKeyActions(list, key),
      element("button", { class: "link", "data-action": "copyKey" }, "Copy key"),
      !job.files_alone && banCommand("Copy ban command", key),
      link(linkTo({ ...OVERVIEW, q: keyText(key) }), "Find in every list"),
      around.slice(0, 1).map((network) => link(linkToKey(list.name, network), `Up to ${network}`)),
    ],
    figures: figures(list, reply),
    chart: { list, layers: oneKeyLayers(reply.chart) },
    cards: [alertCards(reply), details(list, reply)],
    heading: element("h2", {}, "History"),
    sheet: historySheet(list, reply),
  };
}

function figures(list, reply) {
  const { selected, comparison, total } = reply;
  const inexact = selected.max_error > 0;
  const unranked = selected.spellings ? `in ${count(selected.spellings.length)} spellings` : "not listed";
  const place = selected.rank ? `#${count(selected.rank)}${reply.exact || list.sort ? "" : " by lower bound"}` : unranked;
  return [
    reply.windows === 0
      ? totalFigure(list, reply, reply)
      : figure(unitTitle(list), bounds(ranked(selected), selected.max_error), inexact ? "within these bounds" : lacksEvents(reply, reply) ? "in what was seen" : "exact"),
    keyChangeFigure(comparison, byKey(comparison.changes)(selected.key), selected),
    peakFigure(reply, (step) => [step.counts[0], step.max_errors[0]]),
    figure("Share", share(ranked(selected), total, inexact && "≥"), `of ${count(total)}; ${place}`),
  ];
}

function details(list, reply) {
  const { bucket } = reply.selected;
  if (list.aggs.length === 0 || !bucket) {
    return null;
  }
  const numbers = measures(list).map(({ name, means, text }) => figure(name, text(bucket), means));
  const partly = (aggs) => aggs.some((agg) => isPartlyCovered(bucket, agg)) && PARTLY_COVERED;
  const nested = (agg, sheet) => sheetCard(`agg ${agg.name}`, [agg.name, partly([agg]) && "*", " ", hint(describe(agg))], null, { ...sheet, notes: [...sheet.notes, partly([agg])] });
  return [
    numbers.length > 0 && card("numbers", "Sub-aggregations", null, element("dl", { class: "figures" }, numbers), footnotes({ notes: [partly(list.aggs)] })),
    list.aggs.filter((agg) => agg.type === "topk").map((agg) => nested(agg, rankingSheet(agg, bucket[agg.name]))),
    list.aggs.filter((agg) => agg.type === "top_hits").map((agg) => nested(agg, hitsSheet(agg, bucket[agg.name], reply))),
  ];
}

function historySheet(list, reply) {
  const steps = stepsWithin(reply).map((step) => ({ ...step, amount: step.counts[0], error: step.max_errors[0] }));
  const gaps = reply.gaps.map((gap) => ({ window_start: gap.from, window_end: gap.to, gap: true }));
  const most = Math.max(0, ...steps.map((row) => row.amount + row.error));
  const stored = (cell) => (row) => (row.gap ? "–" : cell(row));
  const time = (name) => [name, (row) => iso(row[name])];
  const columns = [
    {
      title: "Time",
      kind: "subject unbroken",
      cell: (row) => element("a", { href: linkToSpan(row.window_start, row.window_end) }, spanOf(row)),
      fields: [time("window_start"), time("window_end")],
    },
    {
      title: unitTitle(list),
      kind: "amount number",
      sort: ["amount", (row) => row.amount],
      cell: stored((row) => bounds(row.amount, row.error)),
      fields: [[list.weight ? "weight" : "doc_count", (row) => row.amount], ["max_error", (row) => row.error]],
    },
    {
      title: "Share",
      kind: "share number",
      cell: stored((row) => [
        bar(row.amount, row.error, most, colourOf(reply.selected.key)),
        element("span", { class: "percent" }, share(row.amount, row.total, row.error > 0 && "≥")),
      ]),
    },
    { title: "All keys", kind: "quiet number", sort: ["total", (row) => row.total], cell: stored((row) => count(row.total)), fields: [["total", (row) => row.total]] },
    {
      title: "State",
      kind: "quiet unbroken",
      cell: (row) => (row.gap ? "no data" : stepState(row)),
      fields: [["final", (row) => row.final], ["partial", (row) => Boolean(row.partial)], ["gap", (row) => Boolean(row.gap)]],
    },
  ];
  return {
    rows: steps.length === 0 ? [] : [...steps, ...gaps].sort((one, other) => other.window_start - one.window_start),
    columns,
    id: (row) => `${row.window_start} ${row.gap}`,
    nothing: absence(reply, reply.now),
    notes: [comparisonNote(reply.comparison)],
    hasOwnMarks: true,
  };
}
