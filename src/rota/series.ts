import { DAY, overlaps, type Span } from "../../physics/time.ts";
import { type CalendarEvent, instantOf, roughInstantOf, type WallTime } from "./event.ts";
import { dayBeginningAt, dayOf, type Occurrence } from "./recurrence.ts";
import { UTC_ZONE } from "./zones.ts";

// Events that share a UID are a series: its revisions, and swaps of single occurrences.

/** An event with its occurrences. */
export interface Expanded {
  event: CalendarEvent;
  occurrences: Occurrence[];
}

/** Exchange leaves a cancelled meeting in its guests' calendars as confirmed, and changes only the title. */
const CANCELLED_TITLE = /^\s*cancell?ed( event)?\s*:/i;

/** The day that a time stands for in a series of whole days. Outlook gives its midnight, in a zone or in UTC. */
const wholeDayOf = (time: WallTime): number =>
  time.zone === UTC_ZONE ? dayBeginningAt(instantOf(time)) : dayOf(time);

/** Whether an EXDATE or a RECURRENCE-ID names the occurrence with this start. */
function refersTo(time: WallTime, { start, from }: Occurrence): boolean {
  if (Math.abs(roughInstantOf(time) - from) > 2 * DAY) return false;
  if (time.wall.isDate) return dayOf(time) === dayOf(start);
  return instantOf(time) === from || (start.wall.isDate && wholeDayOf(time) === dayOf(start));
}

/** A midnight in UTC that is neither UTC's own nor the series' was placed by guessing its zone. */
const isGuessed = (time: WallTime, { from }: Occurrence): boolean =>
  !!time.zone.doubt || (time.zone === UTC_ZONE && instantOf(time) !== from && instantOf(time) % DAY !== 0);

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}

const byAge = ({ event: a }: Expanded, { event: b }: Expanded): number =>
  a.sequence - b.sequence || a.modified.localeCompare(b.modified);

/** Of the revisions of one thing, the newest. Those that cannot be told apart are all kept. */
function keepNewest(revisions: Expanded[]): Expanded[] {
  const newest = revisions.toSorted(byAge).at(-1);
  return revisions.filter((one) => newest && byAge(one, newest) === 0);
}

const startOf = ({ event }: Expanded) => event.start && instantOf(event.start);

/** A single shift at quite another time than a newer one with its UID was either moved, or is a shift of its own. */
function isApart(old: Expanded, newer: Expanded): boolean {
  if (old.event.rules.length > 0 || newer.event.rules.length > 0) return false;
  if (!newer.event.start || startOf(old) === startOf(newer)) return false;
  return !old.occurrences.some((one) => newer.occurrences.some((other) => overlaps(one, other)));
}

/** Some feeds give one UID to many shifts. It shows as one SEQUENCE on several events, which are then no revisions. */
function dropOldRevisions(events: Expanded[]): Expanded[] {
  const bySequence = groupBy(events, ({ event }) => event.sequence);
  if (bySequence.some((same) => new Set(same.map(startOf)).size > 1))
    return groupBy(events, startOf).flatMap(keepNewest);
  const newest = keepNewest(events);
  const apart = events.filter((old) => newest.every((newer) => isApart(old, newer)));
  const doubt = "has the UID of a newer event at another time";
  return [...apart.map((one) => amend(one, { doubt, skipped: true })), ...newest];
}

/** What is left of an occurrence after the exceptions and swaps. If its removal rests on a guess, a doubt is left. */
function applyChanges(occurrence: Occurrence, series: CalendarEvent, swaps: CalendarEvent[]): Occurrence[] {
  const inDoubt = (doubt: string) => [{ ...occurrence, doubt, skipped: true }];
  const guessed = "is left out by a date whose time zone is not known";

  const swap = swaps.find(({ replaces }) => replaces && refersTo(replaces, occurrence));
  if (swap?.replaces) {
    const isInPlace = !swap.cancelled && swap.start && refersTo(swap.start, occurrence);
    if (!swap.cancelled && !swap.end && occurrence.to - occurrence.from > 1.5 * DAY)
      return inDoubt("is swapped for an event with no end");
    return isInPlace || !isGuessed(swap.replaces, occurrence) ? [] : inDoubt(guessed);
  }
  const exception = series.exceptions.find((time) => refersTo(time, occurrence));
  if (exception) return isGuessed(exception, occurrence) ? inDoubt(guessed) : [];
  if (swaps.some((one) => one.replacesLater && one.replaces && instantOf(one.replaces) < occurrence.from))
    return inDoubt("was changed with all later events, which is not supported. Begin a new series instead");
  return [occurrence];
}

/** The events of one UID as they now stand: old revisions dropped, and exceptions and swaps applied. Swaps come last. */
export function resolveSeries(events: Expanded[], span: Span): Expanded[] {
  const series = dropOldRevisions(events.filter(({ event }) => !event.replaces));
  const isWholeDays = series.some(({ event }) => event.start?.wall.isDate);

  /** Confluence deletes a swapped occurrence by an EXDATE in a newer revision, and leaves the swap in the file. */
  const isDeleted = ({ replaces, sequence }: CalendarEvent) =>
    series.some(
      ({ event, occurrences }) =>
        event.sequence > sequence &&
        occurrences.some(
          (one) =>
            replaces && refersTo(replaces, one) && event.exceptions.some((time) => refersTo(time, one)),
        ),
    );
  const swaps = groupBy(
    events.filter(({ event }) => event.replaces && !isDeleted(event)),
    ({ event: { replaces } }) => replaces && (isWholeDays ? wholeDayOf(replaces) : instantOf(replaces)),
  ).flatMap(keepNewest);

  /** A swap can outlive its occurrence, when the series is moved or cancelled. Programs differ on whether it holds. */
  const isStray = ({ replaces }: CalendarEvent) =>
    replaces &&
    series.length > 0 &&
    span.from < instantOf(replaces) &&
    instantOf(replaces) < span.to &&
    !series.some(({ occurrences }) => occurrences.some((one) => refersTo(replaces, one)));

  const swapEvents = swaps.map(({ event }) => event);
  return [
    ...series.map(({ event, occurrences }) => ({
      event,
      occurrences: occurrences.flatMap((one) => applyChanges(one, event, swapEvents)),
    })),
    ...swaps.map((swap) =>
      isStray(swap.event)
        ? amend(swap, { doubt: "is a swap for a shift that its series does not have" })
        : swap,
    ),
  ].map((one) =>
    CANCELLED_TITLE.test(one.event.summary)
      ? amend(one, { doubt: "is cancelled only in its title. Remove it", skipped: true })
      : one,
  );
}

const amend = ({ event, occurrences }: Expanded, change: Partial<Occurrence>): Expanded => ({
  event,
  occurrences: occurrences.map((one) => ({ ...one, ...change })),
});
