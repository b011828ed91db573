import ICAL from "ical.js";
import { DAY, HOUR, type Instant, SECOND, type Span } from "../../physics/time.ts";
import {
  ASSUMED_LENGTH,
  type CalendarEvent,
  instantOf,
  type RuleParts,
  readWallTime,
  roughInstantOf,
  type WallTime,
} from "./event.ts";
import { UTC_ZONE } from "./zones.ts";

export interface Occurrence extends Span {
  start: WallTime;
  /** What had to be guessed about it. */
  doubt?: string;
  /** Its span is only where to doubt the rota, and is nobody's shift. */
  skipped?: boolean;
}

type Start = Pick<Occurrence, "start" | "doubt">;

/** The parts of a rule that ical.js works out correctly, by frequency. */
const ALWAYS = ["freq", "interval", "count", "until", "wkst"];
const SUPPORTED_PARTS: Record<string, string[]> = {
  HOURLY: ALWAYS,
  DAILY: [...ALWAYS, "byday", "bymonth", "bymonthday", "byhour", "byminute", "bysecond"],
  WEEKLY: [...ALWAYS, "byday", "bymonth", "byhour", "byminute", "bysecond"],
  MONTHLY: [...ALWAYS, "byday", "bymonth", "bymonthday", "bysetpos"],
  YEARLY: [...ALWAYS, "byday", "bymonth", "bymonthday", "bysetpos"],
};

export const dayOf = (time: WallTime): number => Math.floor(roughInstantOf(time) / DAY);

/** The day that begins at an instant, in whichever zone from UTC-10 to UTC+13 has its midnight then. */
export const dayBeginningAt = (instant: Instant): number => Math.floor((instant + 13 * HOUR) / DAY);

/**
 * The ways to read UNTIL, as tests of a start. Outlook ends a series of whole days with a time in UTC: the
 * beginning or the last second of a day, in a zone that it does not name.
 */
function readUntil(text: string, first: WallTime): ((start: WallTime) => boolean)[] {
  const until = readWallTime("until", text, first.zone);
  if (until.wall.isDate) return [(start) => dayOf(start) <= dayOf(until)];
  const lastAt = instantOf(until);
  const asWritten = (start: WallTime) => instantOf(start) <= lastAt;
  if (!first.wall.isDate || until.zone !== UTC_ZONE) return [asWritten];
  const lastDay =
    until.wall.minute % 15 === 14 ? dayBeginningAt(lastAt + 60 * SECOND) - 1 : dayBeginningAt(lastAt);
  return [asWritten, (start) => dayOf(start) <= lastDay];
}

/** The starts that a rule gives near a span. Where its end can be read in two ways, the later holds, in doubt. */
function* expandRule(
  { count = 0, until, ...pattern }: RuleParts,
  first: WallTime,
  span: Span,
): Generator<Start> {
  const supported = SUPPORTED_PARTS[pattern.freq ?? ""];
  if (!supported) throw new Error("its RRULE has no FREQ from HOURLY to YEARLY");
  const unsupported = Object.keys(pattern).find((part) => !supported.includes(part));
  if (unsupported)
    throw new Error(`${unsupported.toUpperCase()} in a ${pattern.freq} RRULE is not supported`);

  const untilTests = until ? readUntil(until, first) : [];
  const walls = ICAL.Recur.fromData(pattern as Parameters<typeof ICAL.Recur.fromData>[0]).iterator(
    first.wall,
  );
  for (let wall = walls.next(), number = 1; wall; wall = walls.next(), number++) {
    const roughly = wall.toUnixTime() * SECOND;
    if (roughly > span.to + DAY) return;
    // Some programs write COUNT=-1 or COUNT=0 for a series with no count.
    const countTests = count > 0 ? [number <= count] : [];
    if (countTests.includes(false) && !until) return;
    if (roughly < span.from - DAY) continue;
    const start = { wall: wall.clone(), zone: first.zone };
    const readings = [...countTests, ...untilTests.map((test) => test(start))];
    if (!readings.includes(false)) yield { start };
    else if (readings.includes(true)) yield { start, doubt: "may be past the end of its series" };
    else return;
  }
}

/** Shifts end by the wall clock. Ones of a fixed length would leave an hour uncovered when the clocks go back. */
function findEnding(first: WallTime, { end }: CalendarEvent): (start: WallTime) => Instant {
  if (end && "zone" in end && end.zone !== first.zone)
    return (start) => instantOf(start) + instantOf(end) - instantOf(first);
  const given = end && "zone" in end ? end.wall.subtractDate(first.wall) : end;
  // A single whole day is written with no end, or with an end on the same day.
  const seconds = given?.toSeconds() || (first.wall.isDate ? DAY / SECOND : 0);
  return ({ wall, zone }) => {
    const later = wall.clone();
    later.isDate = false;
    return zone.place(later.adjust(0, 0, 0, seconds));
  };
}

/** The occurrences of an event near a span, before its exceptions and swaps. Throws if its rule cannot be followed. */
export function expandEvent(event: CalendarEvent, span: Span): Occurrence[] {
  const { start: first, end, replaces } = event;
  if (!first || event.cancelled) return [];
  const endOf = findEnding(first, event);
  const lengthMs = endOf(first) - instantOf(first);
  const reach = { ...span, from: span.from - Math.max(lengthMs, ASSUMED_LENGTH) };
  // A swap is for one occurrence, although some programs copy the series' rule into it.
  const repeats = replaces
    ? []
    : [
        ...event.extraStarts.map((start) => ({ start: withTimeOfDay(start, first) })),
        ...event.rules.flatMap((rule) => [...expandRule(rule, first, reach)]),
      ];
  const starts = new Map([...repeats, { start: first }].map((one: Start) => [instantOf(one.start), one]));
  // Confluence deletes a series by ending it before it starts. The standard keeps its first occurrence.
  const isEmptied =
    !replaces &&
    event.rules.some(({ until }) => until && readUntil(until, first).every((test) => !test(first)));
  const endDoubt = end && "zone" in end ? end.zone.doubt : undefined;

  return [...starts].map(([from, { start, doubt }]) => {
    if (isEmptied && start === first)
      return {
        start,
        from,
        to: endOf(start),
        doubt: "is in a series that ends before it starts",
        skipped: true,
      };
    if (lengthMs > 0) return { start, from, to: endOf(start), doubt: doubt ?? start.zone.doubt ?? endDoubt };
    const problem = lengthMs < 0 ? "ends before it starts" : "has no end";
    return { start, from: from + lengthMs, to: from + ASSUMED_LENGTH, doubt: problem, skipped: true };
  });
}

/** An RDATE that gives only a day starts at the series' usual time. */
function withTimeOfDay(extra: WallTime, first: WallTime): WallTime {
  if (!extra.wall.isDate) return extra;
  return { ...first, wall: first.wall.clone().adjust(dayOf(extra) - dayOf(first), 0, 0, 0) };
}
