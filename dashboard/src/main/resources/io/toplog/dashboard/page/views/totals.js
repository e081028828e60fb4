// A list of totals, which has figures where other lists have rows.

import { totalLayers } from "../chart/layers.js";
import { hint } from "../dom.js";
import { hitsSheet } from "../table/hits.js";
import { PARTLY_COVERED, isPartlyCovered, measures } from "../table/measures.js";
import { rankingSheet } from "../table/ranking.js";
import { describe, listTitle } from "../text/lists.js";
import { short } from "../text/numbers.js";
import { sheetCard } from "./cards.js";
import { changeFigure, figure, peakFigure, totalFigure } from "./figures.js";

/** A figure for each number of the list's one bucket. A large sum of bytes is read in GB, with all its digits below. */
export function totalsFigures(list, { buckets: [all] }) {
  return !all ? [] : measures(list).map(({ name, means, value, text, agg }) => {
    const title = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
    const partly = isPartlyCovered(all, agg);
    if (agg.type === "sum" && /byte/i.test(agg.field) && value(all) >= 1e6 && !partly) {
      return figure(title, short(value(all), agg.field).replace(/\D+$/, " $&"), `${text(all)} ${agg.field}`);
    }
    return figure(title, text(all), partly ? PARTLY_COVERED.replace("the key's", "the") : text(all).startsWith("≈") ? `estimated ${means}` : means);
  });
}

export function totalsView({ list, reply }) {
  const [all] = reply.buckets;
  const nested = (agg) => {
    const sheet = agg.type === "topk" ? rankingSheet(agg, all[agg.name]) : hitsSheet(agg, all[agg.name], reply);
    const partly = isPartlyCovered(all, agg) && "Covers only some of the events.";
    return sheetCard(`agg ${agg.name}`, [agg.name, " ", hint(describe(agg))], null, { ...sheet, notes: [...sheet.notes, partly] });
  };
  return {
    title: listTitle(list),
    subtitle: describe(list),
    figures: [totalFigure(list, reply, reply), totalsFigures(list, reply), changeFigure(reply.comparison), peakFigure(reply)],
    chart: { list, layers: totalLayers(list) },
    cards: list.aggs.filter((agg) => agg.type.startsWith("top") && all?.[agg.name]).map(nested),
  };
}
