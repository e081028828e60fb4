// The bar of filters and added fields, or the reason why there is none.

import { FIELD_LIST, OVERVIEW, currentView, go, linkTo } from "../address.js";
import { read } from "../api.js";
import { byId, element, show } from "../dom.js";
import { briefLabel } from "../text/keys.js";
import { REJECTED } from "../text/lists.js";
import { excludes, filterText } from "./conditions.js";
import { filtersInForce, isOfFilesAlone, linkWithFilters, mayExplore } from "./narrowing.js";
import { useToken } from "./token.js";

const FORBIDDEN = 403;
const WRONG = 400;

const code = (text) => element("code", {}, text);

const without = (values, value) => values.filter((each) => each !== value);

/** Whether a server of files alone wants its token, without which it tells nothing. */
export const isLocked = (failure) => failure?.status === FORBIDDEN && failure.message.startsWith("give the token");

/** Whether a failure is due to the filters or fields, or to asking for events where that is not allowed. */
export function isRefusal(failure) {
  const { filter, field } = currentView();
  return (failure?.status === FORBIDDEN && !isLocked(failure)) || (failure?.status === WRONG && Boolean(filter ?? field) && /filter|field/i.test(failure.message));
}

function chip(id, kind, text, content, removal) {
  return element("li", { class: `chip ${kind}`, "data-id": id }, content, element("a", { class: "remove", href: removal, title: "Remove", "aria-label": `Remove ${text}` }, "×"));
}

function filterChip(filter, view) {
  const text = filterText(filter);
  const label = mayExplore() ? element("button", { "data-action": "editFilter", "data-filter": filter, title: "Change this filter" }, briefLabel(text)) : briefLabel(text);
  return chip(`filter ${filter}`, `${excludes(filter) ? "excluding" : ""} ${filtersInForce(view) ? "" : "idle"}`, text, label, linkTo({ filter: without(view.filter, filter) }));
}

function fieldChip(field, view) {
  const label = element("a", { href: linkTo({ ...OVERVIEW, list: FIELD_LIST + field }) }, "Field ", briefLabel(field));
  return chip(`field ${field}`, "added", `the field ${field}`, label, linkTo({ ...(view.list === FIELD_LIST + field && OVERVIEW), field: without(view.field, field) }));
}

function remark(explore, view, failure, absent) {
  if (explore === "off") {
    return ["", code("toplog serve --explore"), " offers filters, any field and the requests themselves."];
  }
  if (explore === "token") {
    return ["", "Filters, fields and requests need the token of the link that ", code("toplog serve"), " printed last. Open that link, or paste it here."];
  }
  if (isRefusal(failure)) {
    return ["bad", failure.message[0].toUpperCase(), failure.message.slice(1).replace(/\.?$/, ".")];
  }
  if (view.filter && !filtersInForce(view)) {
    return ["", view.list === REJECTED ? "Filters do not narrow rejected records, which have no fields." : `Filters do not narrow a search, which looks in the ${isOfFilesAlone() ? "whole" : "stored"} lists.`];
  }
  return absent ? ["warning", `No event around this time has the field${absent.length > 1 ? "s" : ""} `, absent.map((field, place) => [place > 0 && ", ", code(field)]), "."] : [""];
}

export function showChips({ job, failure, shown }) {
  const view = currentView();
  byId("narrowing").hidden = !job && !isLocked(failure);
  byId("narrowing").classList.toggle("offered", mayExplore());
  byId("filter-form").hidden = byId("field-form").hidden = !mayExplore();
  byId("token-form").hidden = job?.explore !== "token" && !isLocked(failure);
  show(
    byId("chips"),
    view.filter?.map((filter) => filterChip(filter, view)),
    view.field?.map((field) => fieldChip(field, view)),
    view.filter?.length > 1 && element("li", { "data-id": "clear" }, element("a", { class: "link", href: linkTo({ filter: null }) }, "Clear filters")),
  );
  show(byId("to-requests"), mayExplore() && !view.requests
    && element("a", { class: "button", href: linkTo({ ...OVERVIEW, requests: "1", explain: null }), title: "The lines of this time and these filters" }, "Requests"));
  const [tone, ...text] = remark(job?.explore, view, failure, shown?.reply.absent_fields);
  byId("remark").className = `remark ${tone}`;
  show(byId("remark"), text);
}

/** The filter that the typed one will replace. */
let edited = null;

export function editFilter(filter) {
  edited = byId("filter").value = filter;
  byId("filter").focus();
}

async function suggestFields() {
  const { fields } = await read("fields", {}, AbortSignal.timeout(30_000), () => {}).catch(() => ({}));
  if (fields) {
    show(byId("field-names"), fields.map((field) => element("option", { value: field })));
    show(byId("filter-starts"), fields.map((field) => element("option", { value: `${field}=` })));
  }
}

/** `onToken` is called when one has been given. */
export function startChips(onToken) {
  const onEntry = (name, use) => byId(`${name}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId(name).value;
    byId(name).value = "";
    if (text.trim()) {
      use(text.trim(), text);
    }
  });
  onEntry("filter", (filter, typed) => {
    const others = without(currentView().filter ?? [], edited);
    // An input drops line breaks, so a filter that has some is kept unless something else was changed.
    go(linkWithFilters([], { filter: [...new Set([...others, typed === edited?.replace(/[\r\n]/g, "") ? edited : filter])] }));
    edited = null;
  });
  onEntry("field", (field) => go(linkTo({ ...OVERVIEW, field: [...new Set([...currentView().field ?? [], field])] })));
  onEntry("token", (token) => {
    useToken(token);
    onToken();
  });
  byId("filter").addEventListener("input", ({ target }) => (edited = target.value ? edited : null));
  ["filter", "field"].forEach((name) => byId(name).addEventListener("focus", suggestFields));
}
