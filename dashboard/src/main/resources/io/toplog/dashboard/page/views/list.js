// One list: its ranking, its risers or fallers, its top events, or its totals.

import { linkTo } from "../address.js";
import { stackedLayers, totalLayers } from "../chart/layers.js";
import { element } from "../dom.js";
import { hitsSheet } from "../table/hits.js";
import { moversSheet, rankingSheet } from "../table/ranking.js";
import { describe, listTitle } from "../text/lists.js";
import { count, plural, share } from "../text/numbers.js";
import { alertCards } from "./alerts.js";
import { absence } from "./cards.js";
import { changeFigure, figure, peakFigure, totalFigure } from "./figures.js";
import { totalsView } from "./totals.js";

const TABS = [[null, "Top"], ["rising", "Rising"], ["new", "New"], ["falling", "Falling"]];

export function listView({ view, list, reply }) {
  if (list.type === "totals") {
    return totalsView({ list, reply });
  }
  const keyed = list.type === "topk";
  const sheet = !keyed ? hitsSheet(list, reply, reply) : view.show ? moversSheet(list, reply, view) : rankingSheet(list, reply);
  return {
    title: listTitle(list),
    subtitle: describe(list),
    figures: [totalFigure(list, reply, reply), keyed && changeFigure(reply.comparison), peakFigure(reply), keyed && accuracy(reply)],
    chart: { list, layers: keyed ? stackedLayers(reply.chart) : totalLayers(list) },
    cards: alertCards(reply),
    heading: keyed ? tabs(view) : element("h2", {}, "Events"),
    sheet: reply.windows === 0 && !view.show ? { ...sheet, notes: [], nothing: absence(reply, reply.now) } : sheet,
  };
}

function tabs(view) {
  return element("nav", { class: "segments", "aria-label": "Ranking" }, TABS.map(([show, text]) =>
    element("a", { class: "button", href: linkTo({ show, size: null, sort: null }), "aria-current": show === view.show && "true" }, text)));
}

function accuracy({ windows, total, other, buckets, exact }) {
  if (windows === 0) {
    return figure("Accuracy", "–", "");
  }
  const error = buckets.reduce((most, bucket) => Math.max(most, bucket.max_error), 0);
  const doubtful = buckets.filter((bucket) => !bucket.certain).length;
  const listed = `${share(total - other, total, error > 0 && "≥")} in ${plural(buckets.length, "listed key")}`;
  const doubt = doubtful > 0 ? `${plural(doubtful, "key")} may not belong here` : error > 0 ? listed : "keys may be missing";
  return exact ? figure("Accuracy", "Exact", listed) : figure("Accuracy", error > 0 ? `Within ${count(error)}` : "Bounded", doubt);
}
