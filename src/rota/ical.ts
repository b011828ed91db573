import { runInNewContext } from "node:vm";
import ICAL from "ical.js";
import { DAY, overlaps, SECOND, type Span } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import type { CalendarContents, CalendarDoubt } from "../../policy/rota/calendar.ts";
import { boundEvent, findValue, readEvent } from "./event.ts";
import { expandEvent } from "./recurrence.ts";
import { type Expanded, groupBy, resolveSeries } from "./series.ts";
import { createZoneFinder } from "./zones.ts";

/** ical.js searches for ever for a day that a rule can never give, such as 30 February. */
const TIME_LIMIT = 5 * SECOND;

const MAX_ENTRIES = 5000;

/** A zone that was guessed can be wrong by most of a day. */
const DOUBT_MARGIN = DAY;

const quote = (summary = ""): string => `"${summary.slice(0, 80)}"`;

/** One line for each property, without what exports add and ical.js trips over: trailing spaces and empty values. */
const unfold = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/\n[ \t]/g, "")
    .split("\n")
    .map((line) => (/^RRULE:/i.test(line) ? line.toUpperCase().replace(/ |;\s*$/g, "") : line.trim()))
    .filter((line) => line && !/^(RRULE|RDATE|EXDATE|DTEND|DURATION)(;[^:]*)?:$/i.test(line))
    .join("\n");

/** Parses a calendar without its events. Each of those is parsed alone, so that a bad one spoils no other. */
function splitCalendar(text: string): { calendar: ICAL.Component; sources: string[] } {
  const parts = text.split(/^(?=BEGIN:VEVENT$)|(?<=^END:VEVENT\n)/im);
  const isEvent = (part: string) => /^BEGIN:VEVENT\n/i.test(part);
  const rest = parts.filter((part) => !isEvent(part)).join("");
  if (!/^END:VCALENDAR$/im.test(rest)) throw new Error("it is cut short: it did not end with END:VCALENDAR");
  if (!/^END:VCALENDAR$/i.test(rest.trimEnd().split("\n").at(-1) ?? "") || /^END:VEVENT$/im.test(rest))
    throw new Error("it has a line after END:VCALENDAR, or an END too many");
  try {
    return { calendar: ICAL.Component.fromString(rest), sources: parts.filter(isEvent) };
  } catch (error) {
    // ical.js trips over a line that is outside every BEGIN and END.
    throw error instanceof TypeError ? new Error("it has an END too many") : error;
  }
}

function readOneCalendar(text: string, span: Span, rotaZone: string): CalendarContents {
  const { calendar, sources } = splitCalendar(text);
  if (/^CANCEL$/i.test(String(calendar.getFirstPropertyValue("method")))) return { entries: [], doubts: [] };
  const findZone = createZoneFinder(calendar, rotaZone);
  const doubts: CalendarDoubt[] = [];

  function expandOrDoubt(source: string): Expanded[] {
    try {
      const event = readEvent(source, findZone);
      return [{ event, occurrences: expandEvent(event, span) }];
    } catch (error) {
      const cause = error instanceof TypeError ? "it is malformed" : (error as Error).message.slice(0, 120);
      doubts.push({
        ...boundEvent(source),
        reason: `${quote(findValue(source, "SUMMARY"))} cannot be read: ${cause}`,
      });
      return [];
    }
  }

  const entries = groupBy(sources, (source) => findValue(source, "UID") || source)
    .filter((series) => series.some((source) => overlaps(boundEvent(source), span)))
    .flatMap((series) => resolveSeries(series.flatMap(expandOrDoubt), span))
    .flatMap(({ event: { summary, attendees }, occurrences }) => {
      for (const { from, to, doubt } of occurrences.filter((one) => one.doubt)) {
        const reason = `${quote(summary)} on ${formatUtc(from)} ${doubt}`;
        doubts.push({ from: from - DOUBT_MARGIN, to: to + DOUBT_MARGIN, reason });
      }
      return occurrences
        .filter((one) => !one.skipped && one.from < one.to && overlaps(one, span))
        .map(({ from, to }) => ({ from, to, summary, attendees }));
    });
  return {
    entries,
    doubts: doubts
      .filter((doubt) => overlaps(doubt, span))
      .map(({ from, to, reason }) => ({
        from: Math.max(from, span.from),
        to: Math.min(to, span.to),
        reason,
      })),
  };
}

function readCalendars(text: string, span: Span, rotaZone: string): CalendarContents {
  if (!/^\s*BEGIN:VCALENDAR/i.test(text)) throw new Error("it does not begin with BEGIN:VCALENDAR");
  const calendars = unfold(text)
    .split(/^(?=BEGIN:VCALENDAR$)/im)
    .map((one) => readOneCalendar(one, span, rotaZone));
  const entries = calendars.flatMap((one) => one.entries);
  if (entries.length > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} shifts around today`);
  return { entries, doubts: calendars.flatMap((one) => one.doubts).slice(0, MAX_ENTRIES) };
}

/**
 * Every occurrence in an iCalendar text that touches a span, and a doubt for whatever was guessed or skipped there.
 * Throws, naming the cause, if the text as a whole cannot be read.
 */
export function readCalendar(text: string, span: Span, rotaZone: string): CalendarContents {
  const read = () => readCalendars(text, span, rotaZone);
  try {
    return runInNewContext("read()", { read }, { timeout: TIME_LIMIT });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`its recurrence rules take more than ${TIME_LIMIT / SECOND} s to work out`);
  }
}
