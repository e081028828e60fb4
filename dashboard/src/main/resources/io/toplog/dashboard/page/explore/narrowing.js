// What a view asks beyond the stored lists, and the links that narrow it.

import { FIELD_LIST, OVERVIEW, currentView, linkTo } from "../address.js";
import { element, link } from "../dom.js";
import { keyText } from "../text/keys.js";
import { REJECTED } from "../text/lists.js";
import { filtersOf } from "./conditions.js";

const ICONS = { Filter: "M2.5 3.5h11l-4.2 5v4.2l-2.6-1.2v-3z", Exclude: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11zM5.5 8h5" };

let offered = false;

let alone = false;

export function offerExploring(job) {
  offered = job?.explore === "on";
  alone = Boolean(job?.files_alone);
}

/** There is no store and no job, and a view that names no time is of all the files' time. */
export const isOfFilesAlone = () => alone;

export const mayExplore = () => offered;

/** The job with a list for each field that the view adds. */
export function withFields(job, view) {
  const { windows, longest_range_ms: longest } = job.lists[0];
  const added = (view.field ?? []).map((field) =>
    ({ name: FIELD_LIST + field, added: field, type: "topk", size: 10, fields: [field], aggs: [], windows, longest_range_ms: longest }));
  return { ...job, lists: [...added, ...job.lists] };
}

/** Those of a view's filters that narrow it. */
export const filtersInForce = (view) => (view.q || view.list === REJECTED ? null : view.filter);

/** A search has no filters, so it gives way to the overview. */
export function linkWithFilters(filters, changes) {
  const view = currentView();
  return linkTo({ ...(view.q && OVERVIEW), filter: [...new Set([...view.filter ?? [], ...filters])], ...changes });
}

const filtersOffered = (list, key) => offered && list.name !== REJECTED && filtersOf(list, key);

/** Filter and Exclude, beside a key in a row. */
export function keyActions(list, key) {
  const filters = filtersOffered(list, key);
  const action = (name, title, added) => element(
    "a",
    { href: linkWithFilters(added), title: `${name}: ${title}`, "aria-label": `${name} ${keyText(key).slice(0, 100)}` },
    element("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, element("path", { d: ICONS[name] })),
  );
  return filters && element(
    "span",
    { class: "narrow" },
    action("Filter", "show only the events with this key", filters.keep),
    action("Exclude", "leave out the events with this key", [filters.drop]),
  );
}

/** The same in a key's own view, which they leave, as it would have all of the events or none. */
export function ownKeyActions(list, key) {
  const filters = filtersOffered(list, key);
  return filters && [
    link(linkWithFilters(filters.keep, OVERVIEW), "Filter"),
    link(linkWithFilters([filters.drop], { key: null, sort: null }), "Exclude"),
    link(linkWithFilters(filters.keep, { ...OVERVIEW, requests: "1", explain: null }), "Its requests"),
  ];
}
