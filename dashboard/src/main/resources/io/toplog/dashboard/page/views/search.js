// What every list has of an address, a network or a piece of text, listed or not.

import { linkTo, linkToKey } from "../address.js";
import { element, hint, link } from "../dom.js";
import { isOfFilesAlone } from "../explore/narrowing.js";
import { linkToAll, linkToPreset, presetsLongerThan } from "../period.js";
import { linkToList } from "../sidebar.js";
import { amountColumn, keyColumn, rankColumn, shareColumn } from "../table/columns.js";
import { keyId, keyLabel } from "../text/keys.js";
import { describe, listTitle, unit } from "../text/lists.js";
import { count, plural } from "../text/numbers.js";
import { spanOf } from "../text/times.js";
import { alertCards } from "./alerts.js";
import { card, sheetCard } from "./cards.js";

export function searchView({ view, reply }, job, status) {
  const results = reply.lists.map((result) => ({ ...result, list: job.lists.find((list) => list.name === result.aggregation) })).filter(({ list }) => list);
  const [found, absent] = [true, false].map((wanted) => results.filter((result) => result.matches > 0 === wanted));
  const inner = reply.inner.filter((result) => job.lists.some((list) => list.name === result.aggregation));
  const [innerFound, innerAbsent] = [true, false].map((wanted) => inner.filter((result) => result.matches > 0 === wanted));
  const listsFound = new Set([...found, ...innerFound].map((result) => result.aggregation));
  const listsSearched = new Set([...results, ...inner].map((result) => result.aggregation));
  const notFound = [...absent, ...innerAbsent.map((result) => ({ ...result, inner: true }))];
  return {
    name: `Search for ${view.q}`,
    title: keyLabel(reply.network ?? view.q),
    subtitle: `${reply.network ? "This address or network, and the keys inside and around it" : "Keys that have this text"}: found in ${count(listsFound.size)} of ${plural(listsSearched.size, "list")}`,
    cards: [
      alertCards(reply),
      listsFound.size === 0 && longerTimes(reply, job, status),
      found.map((result) => matchCard(result, reply)),
      innerFound.map(innerCard),
      notFound.length > 0 && sheetCard("absent", "Not found in", null, absentSheet(notFound, reply.network?.includes("/") ? null : (reply.network ?? view.q))),
    ],
  };
}

function longerTimes(reply, { lists }, status) {
  const presets = reply.window_end < reply.now ? [] : presetsLongerThan(reply.window_end - reply.window_start, lists).slice(0, 3);
  const toAll = linkToAll(lists, status);
  const links = [...presets.map((preset) => link(linkToPreset(preset), `the last ${preset}`)), toAll && toAll !== linkTo({}) && link(toAll, isOfFilesAlone() ? "all that the files have" : "all that is stored")].filter(Boolean);
  return links.length > 0 && card("longer", "No match in this time", ["Search ", links.map((each, place) => [place > 0 && ", ", each])]);
}

const innerId = ({ aggregation, name }) => (name ? `${aggregation} › ${name}` : aggregation);

const innerTitle = (result) => element("a", { href: linkToList(result.aggregation) }, innerId(result));

const innerReach = ({ name }) => (name ? "Only what the listed keys show was searched." : "Only the listed events were searched.");

/** Of a list of events, or of a sub-aggregation. */
function innerCard(result) {
  const { aggregation, buckets, matches } = result;
  return sheetCard(`inner ${innerId(result)}`, innerTitle(result), `${count(matches)} found`, {
    rows: buckets,
    columns: [
      { title: "Match", kind: "subject", cell: ({ key }) => keyLabel(key) },
      ...(buckets.some(({ under }) => under) ? [{ title: "Under the key", kind: "words", cell: ({ under }) => element("a", { href: linkToKey(aggregation, under) }, keyLabel(under)) }] : []),
    ],
    notes: [matches > buckets.length && `These are the first ${count(buckets.length)}.`, innerReach(result)],
  });
}

const unkept = ({ unkept_max: most, list }) => `A key that was not kept has at most ${count(most)} ${unit(list)}.`;

function matchCard(result, reply) {
  const { list, buckets, matches } = result;
  const ownTime = result.window_start !== reply.window_start || result.window_end !== reply.window_end;
  const together = matches > 1 && result.together !== undefined && `, with ${result.unkept_max > 0 || buckets.some((bucket) => bucket.max_error > 0) ? "at least " : ""}${count(result.together)} ${unit(list)} together`;
  return sheetCard(
    `list ${list.name}`,
    [element("a", { href: linkToList(list.name) }, listTitle(list)), " ", hint(describe(list))],
    [plural(matches, "key"), together, ownTime && `; ${spanOf(result)}`],
    {
      rows: buckets.map((bucket) => ({ bucket, rank: bucket.rank })),
      id: ({ bucket }) => keyId(bucket.key),
      columns: [{ ...rankColumn, hint: "Its place, if it is listed" }, keyColumn(list, result.flags), amountColumn(list), shareColumn(buckets, result.total)],
      notes: [
        matches > buckets.length && `These are the first ${count(buckets.length)}.`,
        list.min_share && "Counts include sub-networks.",
        result.unkept_max > 0 && unkept(result),
      ],
    },
  );
}

function absentSheet(results, text) {
  const why = (result) => {
    const { list } = result;
    if (result.inner) {
      return innerReach(result);
    }
    if (result.windows === 0) {
      return isOfFilesAlone() ? "The files have nothing of this time." : "Nothing is stored for this time.";
    }
    if (result.pseudonyms) {
      return "Its keys are pseudonyms, and none matches.";
    }
    return result.unkept_max === 0 ? "No key matches." : [unkept(result), text && list.fields.length === 1 && [" ", link(linkToKey(list.name, text), "Show its bounds")]];
  };
  return {
    rows: results,
    id: innerId,
    columns: [
      { title: "List", kind: "subject unbroken", cell: (result) => [innerTitle(result), result.list && [" ", hint(result.list.fields.join(" + "))]] },
      { title: "What is known", kind: "quiet sentence", cell: why },
    ],
  };
}
