// Spells times, in the chosen zone. Times are milliseconds since the epoch.

import { currentZone } from "../address.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const CALENDAR = [[30 * DAY, "month"], [7 * DAY, "week"]];
const UNITS = [[DAY, "day"], [HOUR, "hour"], [MINUTE, "minute"], [SECOND, "second"], [1, "millisecond"]];

/** The name by which any browser knows the zone. */
export const zoneId = () => ({ utc: "UTC", local: new Intl.DateTimeFormat().resolvedOptions().timeZone })[currentZone()] ?? currentZone();

export const zoneName = () => zoneId().replaceAll("_", " ");

export const iso = (time) => new Date(time).toISOString().replace(".000Z", "Z");

const offsetFormats = new Map();

/** How far the wall clock is ahead of UTC at that time. */
export function offset(time) {
  const timeZone = currentZone();
  if (timeZone === "utc" || timeZone === "local") {
    return timeZone === "utc" ? 0 : -new Date(time).getTimezoneOffset() * MINUTE;
  }
  if (!offsetFormats.has(timeZone)) {
    offsetFormats.set(timeZone, new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }));
  }
  const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(offsetFormats.get(timeZone).format(time));
  return (sign === "-" ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}

/** The wall clock as a `datetime-local` field takes it. */
export const wallClock = (time) => new Date(time + offset(time)).toISOString().slice(0, 19);

/** The moments at which the wall clock reads so: two in the hour that comes twice. A time that is skipped moves on. */
export function fromWallClock(text) {
  const read = Date.parse(`${text}Z`);
  const moments = Number.isNaN(read) ? [] : [...new Set([read - offset(read - DAY), read - offset(read + DAY)])];
  const real = moments.filter((time) => time + offset(time) === read);
  return real.length > 0 ? real : moments.slice(0, 1);
}

const isMidnight = (time) => wallClock(time).slice(0, 10) !== wallClock(time - 1).slice(0, 10);

export const isWholeDays = (from, to) => isMidnight(from) && isMidnight(to);

/** The time of the same length, so many `times` later. Whole days stay whole days, however many hours they have. */
export function moved(from, to, times) {
  const days = Math.round((to - from) / DAY) * times;
  const date = (time) => new Date(Date.parse(wallClock(time).slice(0, 10)) + days * DAY).toISOString().slice(0, 19);
  return [from, to].map((time) => (isWholeDays(from, to) ? fromWallClock(date(time))[0] : time + (to - from) * times));
}

export function offsetText(time) {
  const minutes = offset(time) / MINUTE;
  return `${minutes < 0 ? "−" : "+"}${new Date(Math.abs(minutes) * MINUTE).toISOString().slice(11, 16)}`;
}

/** Around a change of the clocks, the wall clock alone may name two moments. */
export const isNearChange = (time) => offset(time - HOUR) !== offset(time + HOUR);

export const bareClock = (time, seconds) => wallClock(time).slice(11, seconds ? 19 : 16);

export const clock = (time, seconds = time % MINUTE !== 0, withOffset = isNearChange(time)) =>
  bareClock(time, seconds) + (withOffset ? ` ${offsetText(time)}` : "");

export function day(time, withYear = false) {
  const [year, month, date] = wallClock(time).slice(0, 10).split("-").map(Number);
  return `${date} ${MONTHS[month - 1]}${!withYear && year === new Date().getFullYear() ? "" : ` ${year}`}`;
}

export const moment = (time) => `${day(time)}, ${clock(time, true)}`;

/** A time that is mostly of today. */
export const lately = (time, now) => (day(time) === day(now) ? clock(time) : `${day(time)}, ${clock(time)}`);

export function span(from, to) {
  const seconds = from % MINUTE !== 0 || to % MINUTE !== 0;
  const offsets = offset(from) !== offset(to) || isNearChange(from) || isNearChange(to);
  const end = day(from) === day(to) ? "" : `${day(to)}, `;
  return `${day(from)}, ${clock(from, seconds, offsets)} – ${end}${clock(to, seconds, offsets)}`;
}

/** The time of a result or a step. */
export const spanOf = (result) => span(result.window_start, result.window_end);

/** An exact length, such as "minute" or "5 minutes", to follow "per". */
export function per(length) {
  const [size, unit] = [...CALENDAR, ...UNITS].find(([size]) => length % size === 0);
  return length === size ? unit : `${length / size} ${unit}s`;
}

/** A rough length, such as "3 minutes". */
export function roughly(length) {
  const [size, unit] = UNITS.find(([size]) => length >= 2 * size || size === SECOND);
  const amount = Math.floor(length / size);
  return `${amount} ${unit}${amount === 1 ? "" : "s"}`;
}
