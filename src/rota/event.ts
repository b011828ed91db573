import ICAL from "ical.js";
import { DateTime, Duration } from "luxon";
import { DAY, type Instant, SECOND, type Span } from "../../physics/time.ts";
import { UTC_ZONE, type Zone, type ZoneFinder } from "./zones.ts";

/** A time or a whole day as a calendar writes it: on a wall clock, in a zone. */
export interface WallTime {
  wall: ICAL.Time;
  zone: Zone;
}

/** One VEVENT. */
export interface CalendarEvent {
  summary: string;
  attendees: string[];
  /** Only a cancelled event may lack one. */
  start?: WallTime;
  end?: WallTime | ICAL.Duration;
  rules: RuleParts[];
  extraStarts: WallTime[];
  exceptions: WallTime[];
  /** For a swap, the start of the occurrence whose place it takes. */
  replaces?: WallTime;
  /** The swap is for that occurrence and every later one. */
  replacesLater: boolean;
  cancelled: boolean;
  sequence: number;
  /** When it was last changed, as text that sorts by time. */
  modified: string;
}

/** An RRULE as ical.js parses it, with its parts' names in lower case. */
export type RuleParts = Record<string, unknown> & { freq?: string; count?: number; until?: string };

/** How long a shift is taken to last when its event does not say. */
export const ASSUMED_LENGTH = 7 * DAY;

/** ical.js drops whatever follows the seconds, such as an offset. */
const TIME_WITH_SUFFIX = /^(DTSTART|DTEND|RDATE|EXDATE|RECURRENCE-ID)\b.*[:,]\d{8}T\d{6}[^Z,/\n]/im;

export const instantOf = ({ wall, zone }: WallTime): Instant => zone.place(wall);

/** A wall time as if it were in UTC. That is quick to work out, and within a day of the truth. */
export const roughInstantOf = ({ wall }: WallTime): Instant => wall.toUnixTime() * SECOND;

/** Reads a value from ical.js's parser, which leaves "T::" on a date that was not marked VALUE=DATE. */
export function readWallTime(name: string, value: unknown, zone: Zone): WallTime {
  const text = String(value).replace(/T::$/, "");
  // ical.js would take 30 February for a day in March.
  if (!DateTime.fromISO(text, { zone: "utc" }).isValid)
    throw new Error(`${name.toUpperCase()} is not a real time written as 20270301T090000`);
  const wall = text.includes("T")
    ? ICAL.Time.fromDateTimeString(text.slice(0, 19))
    : ICAL.Time.fromDateString(text);
  return { wall, zone: text.endsWith("Z") ? UTC_ZONE : zone };
}

/** Reads the text of a VEVENT. Throws, naming the cause, if its times cannot be understood. */
export function readEvent(source: string, findZone: ZoneFinder): CalendarEvent {
  const event = ICAL.Component.fromString(source);
  const text = (name: string) => String(event.getFirstProperty(name)?.toJSON()[3] ?? "");
  const times = (name: string) =>
    event.getAllProperties(name).flatMap((property) => {
      const [, { tzid }, , ...values] = property.toJSON();
      return values.map((value: unknown) => readWallTime(name, value, findZone(tzid)));
    });

  const [start] = times("dtstart");
  const cancelled = /^CANCELL?ED$/i.test(text("status"));
  const repeated = ["dtstart", "dtend", "uid"].find((name) => event.getAllProperties(name).length > 1);
  if (repeated) throw new Error(`it has more than one ${repeated.toUpperCase()}`);
  if (!start && !cancelled) throw new Error("it has no start");
  if (TIME_WITH_SUFFIX.test(source)) throw new Error("a time is not written as 20270301T090000");
  if (event.hasProperty("exrule")) throw new Error("EXRULE is not supported. Use EXDATE");
  return {
    summary: text("summary"),
    attendees: event
      .getAllProperties("attendee")
      .filter((one) => one.getParameter("partstat") !== "DECLINED")
      .map((one) => `${one.getParameter("cn") ?? ""} ${one.getFirstValue()}`),
    start,
    end: times("dtend")[0] ?? (text("duration") ? ICAL.Duration.fromString(text("duration")) : undefined),
    rules: event.getAllProperties("rrule").map((property) => property.toJSON()[3]),
    extraStarts: times("rdate"),
    exceptions: times("exdate"),
    replaces: times("recurrence-id")[0],
    replacesLater: !!event.getFirstProperty("recurrence-id")?.getParameter("range"),
    cancelled,
    sequence: Number(text("sequence")),
    modified: text("last-modified") || text("dtstamp"),
  };
}

/** The value of a property in an event's text, found without parsing the event. */
export const findValue = (source: string, name: string): string | undefined =>
  new RegExp(`^${name}(?:;[^:\\n]*)?:(.*)`, "im").exec(source)?.[1];

/**
 * A span that holds all that an event can mean, from the dates in its text. It lets years of history be passed over
 * quickly, and says when an event that cannot be read might matter. An end that cannot be told is infinite.
 */
export function boundEvent(source: string): Span {
  const linesOf = (names: string) => source.match(new RegExp(`^(${names})[;:].*`, "gim")) ?? [];
  const daysIn = (line: string) =>
    [...line.matchAll(/[:,=/]\s*((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)/g)].map(([, year, month, day]) =>
      Date.UTC(Number(year), Number(month) - 1, Number(day)),
    );
  const lines = linesOf("DTSTART|DTEND|RDATE|RECURRENCE-ID").map(daysIn);
  if (lines.length === 0 || lines.some((days) => days.length === 0)) return { from: -Infinity, to: Infinity };

  const days = lines.flat().sort((a, b) => a - b);
  const [first = 0, last = 0] = [days[0], days.at(-1)];
  const untils = linesOf("RRULE").map((rule) => daysIn(rule)[0] ?? Infinity);
  const duration = findValue(source, "DURATION");
  const length = duration ? Duration.fromISO(duration).toMillis() : ASSUMED_LENGTH;
  const repeats = linesOf("RRULE|RDATE").length > 0;
  const to = Math.max(last, ...untils) + (repeats ? last - first : 0) + Math.abs(length);
  return { from: first - DAY, to: Number.isNaN(to) ? Infinity : to + 2 * DAY };
}
