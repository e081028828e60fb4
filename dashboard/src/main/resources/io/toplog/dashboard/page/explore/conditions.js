// Writes keys as filters, and filters as words. A filter is a condition such as `status>=500`, or a job file's filter as JSON.

import { FIELD_LIST } from "../address.js";
import { parts } from "../text/keys.js";

/** Any other name could be read as an operator, a call or a subnet. */
const PLAIN_FIELD = /^[\p{L}\p{N}_.@-]+$/u;

/** An added field may be just such a call or subnet. */
const ADDED_FIELD = /^(?![{\s])[^=!<>~]*[^=!<>~\s]$/;

const LIKE_A_RANGE = /^([\da-f:.]*[:.][\da-f:.]*\/\d+$|@)/i;

/** A value of so many bytes may have been shortened to make a key, and is then in no event. */
const SHORTENED = 4088;

const not = (filter) => ({ bool: { must_not: filter } });

/** The server reads it as YAML, which has variables, and refuses some characters that JSON leaves as they are. */
const spelled = (filter) => JSON.stringify(filter, (name, value) => (typeof value === "string" ? value.replace(/\$\{[A-Za-z_]\w*(:-[^}]*)?}/g, "$$$&") : value))
  .replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The filters that `keep` just the events of a list's key, and the one that will `drop` them; null if there are none. */
export function filtersOf(list, key) {
  if (parts(key).some((value) => value.length > SHORTENED / 3 && new TextEncoder().encode(value).length >= SHORTENED)) {
    return null;
  }
  const tests = parts(key).map((part, index) => {
    const field = list.fields[index];
    // A list of networks counts all spellings of an address as one, and so does a range.
    const isAddress = list.min_share && field !== "ip" && /^[\da-f]*[:.][\da-f:.]+$/.test(part);
    const value = isAddress ? `${part}/${part.includes(":") ? 128 : 32}` : part;
    const added = list.name.startsWith(FIELD_LIST);
    // Outside a list of networks, what looks like one is a stranger's text, and stands for no other key.
    const isText = LIKE_A_RANGE.test(value) && !list.min_share  && !(added && !PLAIN_FIELD.test(field));
    const term = isText ? { wildcard: { [field]: value.replace(/[*?\\]/g, "\\$&") } } : { term: { [field]: value } };
    // Events may also have the very text that stands for those without the field.
    const test = value === list.missing ? { bool: { should: [not({ exists: { field } }), term] } } : term;
    return test === term && !isText && (added ? ADDED_FIELD : PLAIN_FIELD).test(field)
      ? { test, keep: `${field}${value.startsWith("=") ? "==" : "="}${value}`, drop: `${field}!=${value}` }
      : { test, keep: spelled(test), drop: spelled(not(test)) };
  });
  return {
    keep: tests.map((each) => each.keep),
    drop: tests.length === 1 ? tests[0].drop : spelled(not({ bool: { must: tests.map((each) => each.test) } })),
  };
}

/** Of the shapes that this page writes. Any other throws. */
function words(filter, nested) {
  const only = (node) => (Object.keys(node).length === 1 ? Object.entries(node)[0] : null);
  const [kind, body] = only(filter);
  const [name, content] = only(body);
  const joined = (word) => `${nested ? "(" : ""}${content.map((each) => words(each, true)).join(word)}${nested ? ")" : ""}`;
  if (kind === "term" && typeof content === "string") {
    return `${name}=${content}`;
  }
  if ((kind === "wildcard" || kind === "prefix") && typeof content === "string") {
    return `${name} ${kind === "prefix" ? "begins with" : "is"} ${content}`;
  }
  return {
    "bool must": () => joined(" and "),
    "bool should": () => joined(" or "),
    "bool must_not": () => (only(content)[0] === "exists" ? `no ${content.exists.field}` : `not ${words(content, true)}`),
  }[`${kind} ${name}`]();
}

export function filterText(filter) {
  try {
    return filter.startsWith("{") ? words(JSON.parse(filter.replaceAll("$${", () => "${")), false) : filter.replace(/^([^=!<>~]+)!~$/, "no $1");
  } catch {
    return filter;
  }
}

export const excludes = (filter) => /^[^=!<>~{]+!(=|~.)|^\{"bool":\{"must_not"/.test(filter);
