// The view, which lives in the URL: the overview, a list, a key, a search or the requests, with its time and filters.

import "./explore/token.js";
import { preference, prefer } from "./preferences.js";

/** Each parameter, with the values that it may have. The server judges those that have none here. */
const PARAMETERS = {
  list: null,
  key: null,
  q: null,
  requests: ["1"],
  filter: null,
  field: null,
  from: null,
  to: null,
  window: null,
  at: null,
  compare: null,
  show: ["rising", "new", "falling"],
  size: null,
  sort: null,
  explain: ["1"],
  zone: null,
};

const REPEATED = new Set(["key", "filter", "field"]);

/** How the name of an added field's list begins. */
export const FIELD_LIST = "field:";

/** To spread into a change that replaces the choice of time. */
export const LIVE = { from: null, to: null, window: null, at: null, explain: null };

/** To spread into a change that replaces what is looked at. */
export const OVERVIEW = { list: null, key: null, q: null, requests: null, show: null, size: null, sort: null };

/** "utc", "local" or the name of a zone, if the text is one. */
function zoneOf(text) {
  try {
    return text && (/^(utc|local)$/i.test(text) ? text.toLowerCase() : new Intl.DateTimeFormat("en-US", { timeZone: text }).resolvedOptions().timeZone);
  } catch {
    return null;
  }
}

// A link sets the zone when it is opened. From then on the zone is the user's, and going back does not change it.
let zone = zoneOf(new URLSearchParams(location.search).get("zone")) || preference("zone") || "local";
let parsed = { search: null };

export const currentZone = () => zone;

/** For a report, whose zone is the one that it was counted in. */
export const fixZone = (name) => (zone = zoneOf(name) ? name : "utc");

/** An address beside the page. It has no login, which a link may have brought, and which `fetch` refuses. */
export const absolute = (address) => new URL(address, location.origin + location.pathname).href;

function parse() {
  const given = new URLSearchParams(location.search);
  const view = {};
  const flaws = [...new Set(given.keys())].filter((name) => !Object.hasOwn(PARAMETERS, name)).map((name) => `"${name}" is not known`);
  for (const [name, allowed] of Object.entries(PARAMETERS)) {
    const values = given.getAll(name);
    view[name] = REPEATED.has(name) ? (values.length > 0 ? values : null) : (allowed ? values[0]?.toLowerCase() : values[0]) || null;
    if (!REPEATED.has(name) && values.length > 1) {
      flaws.push(`"${name}" is given more than once`);
    }
    if (allowed && view[name] && !allowed.includes(view[name])) {
      flaws.push(`"${name}" is ${allowed.join(" or ")}, not "${values[0]}"`);
      view[name] = null;
    }
  }
  if (view.zone && !zoneOf(view.zone)) {
    flaws.push(`"zone" is utc, local or a name such as Europe/Berlin, not "${view.zone}"`);
  }
  view.zone = zoneOf(view.zone);
  const drop = (names, applies, why) => names.filter((name) => applies && view[name]).forEach((name) => {
    flaws.push(`"${name}" ${why}`);
    view[name] = null;
  });
  drop(["to"], !view.from, 'needs "from"');
  drop(["window", "at"], view.from, 'does not go with "from"');
  drop(["list", "key", "explain", "requests"], view.q, 'does not go with "q"');
  drop(["list", "key", "explain", "show"], view.requests, 'does not go with "requests"');
  drop(["show"], view.key, 'does not go with "key"');
  drop(["show", "sort"], !view.list && !view.key && !view.requests, 'needs "list"');
  drop(["size"], !view.show && !view.requests, 'needs "show"');
  const distinct = (values) => (values.some(Boolean) ? [...new Set(values.filter(Boolean))] : null);
  view.filter = distinct(view.filter ?? []);
  view.field = distinct([...view.field ?? [], view.list?.startsWith(FIELD_LIST) && view.list.slice(FIELD_LIST.length)]);
  return { search: location.search, view, flaws };
}

function current() {
  return (parsed = parsed.search === location.search ? parsed : parse());
}

export const currentView = () => current().view;

/** What is wrong with the URL, and was passed over. */
export const addressFlaws = () => current().flaws;

/** A query string. An array repeats its name, and absent values are left out. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name}=${encodeURIComponent(value).replaceAll("%3A", ":")}`));
  return `?${pairs.join("&")}`;
}

/** The address of the current view with these changes. */
export const linkTo = (changes) => query({ ...currentView(), zone: zone === "local" ? null : zone, ...changes });

export const linkToKey = (list, key) => linkTo({ ...OVERVIEW, list, key: [key].flat(), explain: null });

export function go(address) {
  if (address !== (location.search || "?")) {
    history.pushState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  }
}

export function switchZone() {
  zone = zone === "utc" ? "local" : "utc";
  prefer("zone", zone);
  history.replaceState(null, "", linkTo({}));
}

/** Follows links to other views without loading the page again. */
export function onNavigation(listener) {
  addEventListener("popstate", () => {
    if ((currentView().zone ?? "local") !== zone) {
      history.replaceState(null, "", linkTo({}));
    }
    listener();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='?']");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(link.getAttribute("href"));
    }
  });
}
