// Asks the server, once or again and again.

import { absolute, query } from "./address.js";
import { isOfFilesAlone } from "./explore/narrowing.js";
import { currentToken } from "./explore/token.js";
import { withTimes } from "./replies.js";

const AFTER_FAILURE = 1000;

let hasRead = false;

/** A request that failed. The status is 0 when the server did not answer. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function get(resource, parameters, signal, patience = 45_000) {
  let response;
  let body;
  try {
    response = await fetch(absolute(`api/${resource}${query({ ...parameters, token: currentToken() })}`), { signal: AbortSignal.any([signal, AbortSignal.timeout(patience)]) });
    body = await response.json();
  } catch {
    throw new Failure(0, "no answer");
  }
  if (!response.ok) {
    throw new Failure(response.status, body.error ?? `the server answered ${response.status}`);
  }
  return withTimes(body);
}

/**
 * As `get`, for what may need a long reading of the events: `hearPart` is told how far that has come. The server reads on
 * only while it is asked.
 */
export async function read(resource, parameters, signal, hearPart) {
  // Files are read once, as the server starts, and their first numbers are worth showing at once.
  for (;;) {
    const reply = await get(resource, { ...parameters, within: isOfFilesAlone() && !hasRead ? "250ms" : "1s" }, signal);
    hasRead ||= !reply.reading;
    if (!reply.reading) {
      return reply;
    }
    if (!signal.aborted) {
      hearPart(reply);
    }
  }
}

/**
 * Asks whenever the last reply said that there would be news, while `wanted()`. `hear(reply, failure, due)` is also told
 * when the next one is due. Returns the function that starts it, or starts it afresh.
 */
export function polling(ask, hear, wanted) {
  let request = new AbortController();
  let timer;
  return async function again() {
    clearTimeout(timer);
    request.abort();
    const { signal } = (request = new AbortController());
    if (!wanted()) {
      timer = setTimeout(again, AFTER_FAILURE / 4);
      return;
    }
    const [reply, failure] = await ask(signal).then((reply) => [reply, null], (failure) => [null, failure]);
    if (!signal.aborted) {
      const pause = reply?.again_ms ?? AFTER_FAILURE;
      timer = setTimeout(again, pause);
      hear(reply, failure, performance.now() + pause);
    }
  };
}
