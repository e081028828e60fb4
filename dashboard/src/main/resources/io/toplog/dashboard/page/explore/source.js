// Says where an answer came from, and what that source cannot vouch for.

import { mark } from "../dom.js";
import { count, plural } from "../text/numbers.js";
import { moment } from "../text/times.js";
import { isOfFilesAlone, mayExplore } from "./narrowing.js";

export const SOURCES = { kafka: "Kafka", files: "the files" };

export const sourceMark = ({ source }) => !isOfFilesAlone() && (source
  ? mark("", `From ${SOURCES[source]}`, "The events of exactly this time were read again.")
  : mayExplore() && mark("", "From the stored lists", "The job counted these as the events came."));

/** Records that lie far from the time are left unread as a rule, so that alone is no cause for a warning. */
export const lacksEvents = (result, reply) => result.partial && (!reply.records_unread || Boolean(reply.chart?.steps.some((step) => step.partial)));

export function sourceNotes({ gaps = [], records_unread: unread, records_rejected: rejected }) {
  const expired = gaps.findLast((gap) => gap.reason === "expired");
  return [
    expired && `Kafka no longer has the events before ${moment(expired.to)}.`,
    unread > 0 && `Kafka's ${plural(unread, "record")} from long before or after this time ${unread === 1 ? "was" : "were"} not read, so an event that was sent that late or early is not counted.`,
    rejected > 0 && `Around this time, ${count(rejected)} ${rejected === 1 ? "record was" : "records were"} rejected.`,
  ].filter(Boolean);
}
