// Says whether what is shown can be trusted to be current, and what to do if not.

import { LIVE, OVERVIEW, addressFlaws, currentView, linkTo } from "./address.js";
import { byId, element, link, mark, show } from "./dom.js";
import { isLocked, isRefusal } from "./explore/chips.js";
import { STOPPED_AFTER, isRunning, linkToSpan } from "./period.js";
import { REJECTED } from "./text/lists.js";
import { count } from "./text/numbers.js";
import { HOUR, MINUTE, SECOND, clock, moment, roughly } from "./text/times.js";

const STALE_AFTER = 30 * SECOND;
const REJECTING_AFTER = 3 * SECOND;
const BEHIND_AFTER = 2 * MINUTE;
const UNAVAILABLE = 503;
const BUSY = 429;

const code = (text) => element("code", {}, text);

const state = (tone, label, title, ...advice) => ({ tone, label, title, advice });

/**
 * A condition has a `label` and a `tone` for the masthead; where something is wrong, a `title` and `advice` too. The tone
 * is "live" only while all is well, and `cut` says that the page itself gets no news. Numbers that are `fresh` come from
 * the events, whatever the job does.
 */
export function condition({ job, status, statusFailure, failure, shown, amissUntil, overdue, hold, loading, part }) {
  if (statusFailure || failure) {
    return { ...ofFailure(statusFailure ?? failure), cut: true };
  }
  if (!status || !job) {
    return state("", "Connecting");
  }
  const ofStore = ofJob(status, job);
  const fromEvents = Boolean(shown ? shown.reply.source : part || (loading && currentView().filter));
  const found = fromEvents && ofStore.tone !== "live" ? state(ofStore.tone, `Job: ${ofStore.label.toLowerCase()}`) : ofStore;
  if (hold) {
    return { ...found, label: hold, tone: found.tone === "live" ? "" : found.tone };
  }
  if (part) {
    return { ...state("", "Reading"), fresh: true };
  }
  if (overdue) {
    return { ...state("warning", "Waiting", "The answer is slow in coming."), cut: true };
  }
  if (fromEvents) {
    return { ...found, fresh: true };
  }
  return found.tone === "live" && shown?.reply.now < amissUntil ? state("", "Updating") : found;
}

export const isWell = (status, job) => ofJob(status, job).tone === "live";

function ofJob(status, job) {
  if (job.files_alone) {
    return state("live", "Following");
  }
  const { now, updated_at: written, counted_at: counted, rejected_at: rejected, heartbeat_at: beat, data_until: until } = status;
  if (status.writes_blocked) {
    return state("bad", "Blocked", "The store blocks writes.", "That is mostly because its disk is nearly full. ",
      written && `The last results came on ${moment(written)}. `, "A running job waits, and catches up once the block is lifted.");
  }
  if (!written) {
    return state("", "No data yet", "No data yet.", "The store answers, but holds no results of this job. Start ", code("toplog run"),
      " with the same job file; ", code("toplog check"), " shows whether its records can be read. This page fills in by itself.");
  }
  const newest = until && [" ", link(linkToSpan(until - HOUR, until), "Show the newest hour of events")];
  const patience = Math.max(STALE_AFTER, 5 * job.refresh_ms);
  const stopped = !isRunning(status);
  // Events that pass no list's filter write nothing, and are no reason for alarm.
  const flowing = (!stopped && job.lists.every((list) => list.filtered || list.name === REJECTED) && status.events_until) || 0;
  if (now - Math.max(written, flowing) > (beat && stopped ? STOPPED_AFTER : patience)) {
    return state("warning", "Stale", `No new results for ${roughly(now - written)}.`, `The last came on ${moment(written)}. `,
      stopped ? ["No job is writing: see whether ", code("toplog run"), " is running, and whether the store takes writes."]
      : "The job is running. It has just started, gets no events, or cannot write to the store: its log tells.", newest);
  }
  if (rejected - Math.max(counted ?? 0, flowing) > Math.max(REJECTING_AFTER, 3 * job.refresh_ms)) {
    return state("bad", "All rejected", `Records are rejected as ${status.rejected_reason}.`,
      counted ? `Nothing has been counted since ${moment(counted)}. ` : "Nothing has been counted yet. ",
      code("toplog check"), " shows the first bad record, and what to try.");
  }
  if (now - until > BEHIND_AFTER) {
    return state("warning", "Behind", `The newest events are ${roughly(now - until)} old.`,
      "The job is catching up, or the logs are old, or their clock is wrong.", newest);
  }
  if (now - until > patience) {
    return state("", `${roughly(now - until)} behind`);
  }
  // A job that has resumed writes its old windows again before it has read anything.
  return stopped || status.events_until ? state("live", "Up to date") : state("", "Starting");
}

function ofFailure(failure) {
  const { status, message } = failure;
  if (isLocked(failure)) {
    return state("warning", "Locked", "This page needs its token.", "Open the link that ", code("toplog serve"), " printed last, or paste it above.");
  }
  if (isRefusal(failure)) {
    return state("warning", "Not answered", "This cannot be answered as it is asked.", "The reason is given above, with the filters.");
  }
  if ((status === UNAVAILABLE || status === BUSY) && /\bthe events\b/.test(message)) {
    return state("bad", "Unavailable", "The events cannot be read just now.",
      status === BUSY ? "Too many questions are waiting for them." : [code("toplog serve"), " prints the cause."], " This page keeps trying.");
  }
  if (status === 0) {
    return state("bad", "Offline", "The dashboard's server does not answer.", "See whether ", code("toplog serve"), " is running. This page keeps trying.");
  }
  if (status === UNAVAILABLE || status === BUSY) {
    return state("bad", "Unavailable", "Results cannot be read from the store.", "It is absent or down, refuses, or is slow to answer; ",
      code("toplog serve"), " prints the cause. This page keeps trying.");
  }
  return state("bad", "Error", "This view cannot be shown.", `${message[0].toUpperCase()}${message.slice(1)}.`);
}

export function showHealth({ label, tone }, status) {
  const href = linkTo({ ...LIVE, ...OVERVIEW, list: REJECTED, from: "now-1h" });
  show(byId("rejected"), status?.rejected > 0 && element("a", { class: "mark warning", href }, `${count(status.rejected)} rejected since ${clock(status.rejected_since)}`));
  show(byId("health"), mark(tone, label));
}

/** Above the numbers. `shownAt` is their time, if there are any. */
export function showNotices({ title, advice, tone, cut }, shownAt) {
  const notice = (id, kind, lead, ...text) => element("p", { "data-id": id, class: `notice ${kind}` }, element("b", {}, lead), " ", text);
  const flaws = addressFlaws();
  show(
    byId("notice"),
    title && notice("state", tone, title, advice, cut && shownAt && ` The numbers below are from ${moment(shownAt)}.`),
    flaws.length > 0 && notice("address", "warning", "Part of this link was not used:", flaws.join("; "), "."),
  );
}
