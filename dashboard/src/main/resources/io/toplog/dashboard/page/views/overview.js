// The first screen: traffic over time, alerts, and each list's top few and risers.

import { OVERVIEW, linkTo, linkToKey } from "../address.js";
import { totalLayers } from "../chart/layers.js";
import { element, hint, link, mark } from "../dom.js";
import { keyActions } from "../explore/narrowing.js";
import { lacksEvents } from "../explore/source.js";
import { isOpen } from "../period.js";
import { linkToList } from "../sidebar.js";
import { byKey, flagMarks } from "../table/columns.js";
import { unkeptNote } from "../table/hits.js";
import { measures } from "../table/measures.js";
import { caveats, changeLabel, growthText, isNotable, isTelling } from "../text/changes.js";
import { briefLabel, keyId } from "../text/keys.js";
import { describe, listTitle, ranked, rankedText, unit } from "../text/lists.js";
import { count, plural, sized } from "../text/numbers.js";
import { lately, spanOf } from "../text/times.js";
import { alertCards } from "./alerts.js";
import { absence, grid } from "./cards.js";
import { changeFigure, figure, peakFigure, totalFigure } from "./figures.js";
import { totalsFigures } from "./totals.js";

const CONTENTS = { topk: leaders, top_hits: events, totals };

export function overview({ view, reply }, job) {
  const results = job.lists.flatMap((list) => reply.lists.filter((result) => result.aggregation === list.name)).map((result) => ({ ...result, source: reply.source }));
  const listOf = (result) => job.lists.find((list) => list.name === result.aggregation);
  const traffic = results.find((result) => result.aggregation === reply.aggregation);
  const list = listOf(traffic);
  const { alerts } = reply;
  // Totals of the same events as the headline belong in it.
  const headline = list.type === "totals" && traffic;
  return {
    title: "Overview",
    subtitle: `Traffic as ${listTitle(list)} counts it${list.filtered ? ", with its filter" : ""}, and the top of every list${view.filter ? ", all within the filters" : ""}`,
    figures: [
      totalFigure(list, traffic, reply),
      headline && totalsFigures(list, traffic),
      traffic.comparison && changeFigure(traffic.comparison),
      peakFigure(reply),
      alerts && figure("Alerts", `${count(alerts.firing_count)} firing`, `${plural(alerts.ban_count, "ban")} in force${view.filter ? "; not filtered" : ""}`, alerts.firing_count > 0 ? "bad" : ""),
    ],
    chart: { list, layers: totalLayers(list) },
    cards: [alertCards(reply), grid("lists", results.filter((result) => result !== headline).map((result) => listCard(listOf(result), result, reply)))],
  };
}

function listCard(list, result, reply) {
  const { comparison } = result;
  const growth = comparison?.change && isTelling(comparison) && growthText(comparison.change, comparison.total, comparison.by_rate);
  const ownTime = result.window_start !== reply.window_start || result.window_end !== reply.window_end;
  const stillOpen = isOpen(result, reply.now) && !isOpen(reply, reply.now);
  const partial = lacksEvents(result, reply);
  const stored = result.windows > 0 && result.total !== 0;
  return element(
    "section",
    { class: "card summary", "data-id": list.name },
    element(
      "div",
      { class: "card-head" },
      element("div", {}, element("h2", {}, element("a", { href: linkToList(list.name) }, listTitle(list))), hint(describe(list), list.min_share && ", less the listed keys inside")),
      // Lists that see every event would repeat the headline, each as of its own instant.
      stored && list.type !== "totals" && (list.filtered || list.weight) && element(
        "div",
        { class: "total" },
        element("b", {}, sized(result.total, list.weight)),
        hint(sized(result.total, list.weight) instanceof Node ? "in all" : unit(list), growth && [", ", element("span", { class: isNotable(comparison.change, comparison.total) && "notable" }, growth)]),
      ),
    ),
    (ownTime || stillOpen || partial) && element(
      "p",
      { class: "own-time hint" },
      [ownTime && spanOf(result), stillOpen && mark("", "Still open"), partial && mark("warning", "Partial")].map((part) => part && [part, " "]),
    ),
    !stored ? element("p", { class: "nothing" }, absence(result, reply.now)) : CONTENTS[list.type](list, result, reply),
    stored && list.type === "top_hits" && unkeptNote(result) && element("p", { class: "own-time hint" }, unkeptNote(result)),
  );
}

function line(id, part, subject, amount, actions) {
  return element(
    "li",
    { "data-id": id, style: { "--width": `${(100 * part).toFixed(1)}%` } },
    element("span", { class: "subject" }, subject),
    element("span", { class: "amount" }, amount),
    actions,
  );
}

function leaders(list, { buckets, rising = [], flags, comparison }) {
  const flagOf = byKey(flags);
  const doubts = caveats(comparison, /partial|no data/);
  const order = measures(list).find((number) => number.ranks);
  const size = (bucket) => Math.abs(order ? order.value(bucket) : ranked(bucket));
  const most = Math.max(0, ...buckets.map(size)) || 1;
  const subject = ({ key, certain }) => [!certain && hint("? "), element("a", { href: linkToKey(list.name, key) }, briefLabel(key)), flagMarks(flagOf(key))];
  const amount = (bucket) => (order ? order.text(bucket) : sized(ranked(bucket), list.weight, rankedText(bucket, buckets)));
  return [
    element("ol", { class: "leaders top" }, buckets.map((bucket) => line(keyId(bucket.key), size(bucket) / most, subject(bucket), amount(bucket), keyActions(list, bucket.key)))),
    rising.length > 0 && [
      element("h3", {}, order ? `Rising ${unit(list)}` : "Rising", " ", link(linkTo({ ...OVERVIEW, list: list.name, show: "rising" }), "More")),
      element("ol", { class: "leaders rising" }, rising.map((mover) => line(keyId(mover.key), 0, subject(mover), changeLabel(mover, comparison.by_rate, rising), keyActions(list, mover.key)))),
      doubts && element("p", { class: "own-time hint" }, doubts),
    ],
  ];
}

function totals(list, result, reply) {
  return element("dl", { class: "figures" }, totalFigure(list, result, reply), totalsFigures(list, result));
}

function events(list, { hits: { hits } }, { now }) {
  const isTime = (hit) => hit.sort?.[0] === Date.parse(hit.time);
  const words = ({ _source: source }) => (typeof source === "string" ? source : Object.values(source).map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join(" "));
  return element("ol", { class: "leaders top" }, hits.map((hit, index) => line(
    index,
    0,
    [hit._source !== undefined && [briefLabel(words(hit)), " "], hit.time && element("span", { class: "hint unbroken" }, lately(Date.parse(hit.time), now))],
    !isTime(hit) && `${hit.sort?.[0] ?? ""}`,
  )));
}
