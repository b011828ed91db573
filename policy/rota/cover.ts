import { DAY, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { approvers, type Fleet, type Person } from "../fleet/fleet.ts";
import { cacheByDay } from "./day-cache.ts";
import { occurrences, type Rota, type Shift, shiftsDuring } from "./rota.ts";

/** Whether a page sent at the start of a span can be answered by its end. */
export type Availability =
  { kind: "possible"; at: Instant } | { kind: "nobody"; nextShiftAt?: Instant } | { kind: "unknown" };

/** How far ahead the rota is consulted. A rota with no shift in that time has run out. */
const HORIZON = 14 * DAY;

const rememberedShifts = cacheByDay(shiftsDuring);
const rememberedHours = cacheByDay(({ atWork, timeZone }: Person, span) =>
  occurrences(atWork, timeZone, span),
);

export const shiftsFrom = ({ rota }: Fleet, from: Instant): Shift[] =>
  rota ? rememberedShifts(rota, { from, to: from + HORIZON }) : [];

export function availabilityDuring(fleet: Fleet, span: Span): Availability {
  const shifts = shiftsFrom(fleet, span.from);
  if (shifts.length === 0 || fleet.rota?.partial || span.to > span.from + HORIZON) return { kind: "unknown" };
  for (const shift of shifts) {
    const pagedAt = Math.max(shift.from, span.from);
    const at = pagedAt + fleet.paging.answerMin * MINUTE;
    if (at <= span.to) return { kind: "possible", at };
  }
  if (span.from < (fleet.rota?.doubtedUntil ?? span.from)) return { kind: "unknown" };
  return { kind: "nobody", nextShiftAt: shifts.find(({ from }) => from > span.from)?.from };
}

/** The shift in force at the start of a span or, failing that, the first to begin within it. */
export const shiftFor = (fleet: Fleet, span: Span): Shift | undefined =>
  shiftsFrom(fleet, span.from).find(({ from }) => from <= span.to);

/** Whom to tell at once: the engineer on call, or every approver if there is none. */
export function onCallNow(fleet: Fleet, now: Instant): string[] {
  const shift = shiftFor(fleet, { from: now, to: now });
  return shift ? [shift.person] : approvers(fleet);
}

/** When a person's unbroken run of shifts ends. Undefined if they are not on call now. */
export const onCallUntil = (fleet: Fleet, person: string, now: Instant): Instant | undefined =>
  shiftsFrom(fleet, now).reduce<Instant | undefined>(
    (until, shift) => (shift.person === person && shift.from <= (until ?? now) ? shift.to : until),
    undefined,
  );

/** The first moment from `from` on at which one of these people is at work. */
export function nextAtWork(fleet: Fleet, people: string[], from: Instant): Instant {
  const starts = fleet.people
    .filter(({ id }) => people.includes(id))
    .flatMap((person) => rememberedHours(person, { from, to: from + 8 * DAY }))
    .map((hours) => Math.max(hours.from, from));
  return Math.min(...starts);
}

/** The parts of a span in which nobody is on call. */
export function gapsDuring(rota: Rota, span: Span): Span[] {
  if (rota.partial) return [];
  const shifts = shiftsDuring(rota, span);
  const ends = [span.from, ...shifts.map(({ to }) => to)];
  return ends
    .map((from, index) => ({ from, to: shifts[index]?.from ?? span.to }))
    .filter(({ from, to }) => from < to);
}

/** The rota with shifts laid on top. Where there was no rota, they say nothing of the other hours. */
export function withTakeovers(fleet: Fleet, takeovers: Shift[]): Rota {
  const { dated = [], weekly = [], doubtedUntil } = fleet.rota ?? {};
  const valid = takeovers.filter(({ person }) => approvers(fleet).includes(person));
  return { weekly, doubtedUntil, dated: [...dated, ...valid], partial: !fleet.rota || !!fleet.rota.partial };
}
