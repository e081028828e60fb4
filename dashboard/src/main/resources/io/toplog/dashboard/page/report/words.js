// What a report calls things. Its readers have not seen the job file.

const STANDARD = {
  top_ips: "The clients with the most requests",
  networks: "Each with 2 % of the requests",
  countries: "Where the requests come from",
  routes: "The paths that are asked for most",
  missing_pages: "What was asked for and not found",
  server_errors: "The routes that fail most often",
  slowest_routes: "By the seconds within which 95 % are answered",
  statuses: "How requests were answered",
  hosts: "The sites that were asked for",
  referring_sites: "The sites whose links were followed",
  bots: "Crawlers and scripts, by bytes",
  browsers: "What visitors claim to use",
};

const STATUSES = {
  101: "Switching Protocols", 200: "OK", 201: "Created", 202: "Accepted", 204: "No Content", 206: "Partial Content",
  301: "Moved Permanently", 302: "Found", 303: "See Other", 304: "Not Modified", 307: "Temporary Redirect", 308: "Permanent Redirect",
  400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found", 405: "Method Not Allowed", 408: "Request Timeout",
  409: "Conflict", 410: "Gone", 413: "Content Too Large", 416: "Range Not Satisfiable", 422: "Unprocessable Content", 429: "Too Many Requests",
  500: "Internal Server Error", 501: "Not Implemented", 502: "Bad Gateway", 503: "Service Unavailable", 504: "Gateway Timeout",
};

const own = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

export const statusName = (status) => own(STATUSES, status);

/** A name of the job file as a heading. */
export const titled = (name) => name.replaceAll("_", " ").replace(/\bip(s?)\b/g, "IP$1").replace(/^./, (first) => first.toUpperCase());

/** The job's lists with titles. The `standard` ones are known to count requests, and what for. */
export const worded = (job, standard) => ({
  ...job,
  lists: job.lists.map((list) => ({ ...list, title: titled(list.name), ...(standard && { noun: "requests", about: own(STANDARD, list.name) }) })),
});
