import { DateTime } from "luxon";
import { z } from "zod";
import { type Instant, overlaps, type Span, without } from "../../physics/time.ts";
import { line, oneOf, TIME_EXAMPLE, timeZone } from "../fleet/fields.ts";
import { readTime } from "../fleet/read-time.ts";

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
const WEEKDAY = /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?$/i;
const CLOCK = /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/;
const CLOCK_EXAMPLE = "expected a time of day such as 09:00";

const days = z
  .array(
    z
      .string()
      .regex(WEEKDAY, "expected each day by itself, as in [mon, tue, wed]")
      .transform((day) => day.slice(0, 3))
      .pipe(oneOf(WEEKDAYS)),
  )
  .min(1);
const clock = z.string(CLOCK_EXAMPLE).regex(CLOCK, CLOCK_EXAMPLE);

/** Hours on the wall clock that come round each week. They end the next day if `to` is not after `from`. */
export const weeklyHours = z.strictObject({ days, from: clock, to: clock });
type WeeklyHours = z.infer<typeof weeklyHours>;

interface Cover {
  person: string;
  backup?: string;
}

export interface Shift extends Cover, Span {}

/** An iCalendar file or, without one, the feed that the settings name. */
export interface Calendar {
  file?: string;
  /** For times that name no zone. */
  timeZone: string;
}

export interface Rota {
  /** A dated shift takes the place of a weekly one, and a later entry that of an earlier one. */
  dated: Shift[];
  weekly: (Cover & WeeklyHours & { timeZone: string })[];
  /** It lists some shifts, and does not claim that nobody is there in between. */
  partial?: boolean;
  /** Its gaps before this time prove nothing, because part of its calendar was not understood. */
  doubtedUntil?: Instant;
  /** Where more shifts come from. Until it has been read, the rota is partial. */
  calendar?: Calendar;
}

/** `rota.yaml`, in which people go by name or Slack ID. Only an approver can be on call. */
export function rotaSchema(people: { id: string; name: string; approver: boolean }[]): z.ZodType<Rota> {
  const approver = line.transform((who, context) => {
    const found = people.find(({ id, name }) => id === who || name.toLowerCase() === who.toLowerCase());
    if (!found?.approver) context.addIssue(`"${who}" is not an approver in fleet.yaml`);
    return found?.id ?? z.NEVER;
  });
  const entry = z.strictObject({
    person: approver,
    backup: approver.optional(),
    days: days.optional(),
    from: z.string(),
    to: z.string(),
    timeZone: timeZone.optional(),
  });
  const calendar = z
    .string()
    .regex(
      /^feed$|^(?!\w+:\/\/).+\.ics$/i,
      "expected an .ics file, or the word feed with its address in GONOGO_ROTA_URL",
    );
  const contents = z
    .strictObject({ timeZone, calendar: calendar.optional(), shifts: z.array(entry).nullish() })
    .refine((file) => file.calendar || file.shifts, "needs shifts or a calendar");
  return contents.transform((file, context) => {
    const rota: Rota = { dated: [], weekly: [] };
    if (file.calendar) {
      rota.calendar = {
        file: /^feed$/i.test(file.calendar) ? undefined : file.calendar,
        timeZone: file.timeZone,
      };
      rota.partial = true;
    }
    for (const [index, { days, timeZone = file.timeZone, ...shift }] of (file.shifts ?? []).entries()) {
      const complain = (message: string) =>
        context.addIssue({ code: "custom", message, path: ["shifts", index] });
      const [from, to] = [shift.from, shift.to].map((text) => readTime(text, timeZone)?.toMillis());
      if (days && CLOCK.test(shift.from) && CLOCK.test(shift.to))
        rota.weekly.push({ ...shift, days, timeZone });
      else if (days) complain(`with days, from and to: ${CLOCK_EXAMPLE}`);
      else if (from === undefined || to === undefined) complain(`without days, from and to: ${TIME_EXAMPLE}`);
      else if (to <= from) complain("ends before it starts");
      else rota.dated.push({ ...shift, from, to });
    }
    return rota;
  });
}

/** The occurrences of weekly hours that touch a span, daylight saving included. */
export function occurrences(hours: WeeklyHours, zone: string, span: Span): Span[] {
  const on = (day: DateTime, time: string): Instant => {
    const [hour, minute] = time.split(":").map(Number);
    return day.set({ hour, minute }).toMillis();
  };
  const found: Span[] = [];
  // Read off the wall clock, because on the night that the clocks go forward 02:30 comes after 03:00.
  const overnight = hours.to.padStart(5, "0") <= hours.from.padStart(5, "0");
  let day = DateTime.fromMillis(span.from, { zone }).minus({ days: 1 }).startOf("day");
  for (; day.toMillis() < span.to; day = day.plus({ days: 1 }).startOf("day")) {
    if (!hours.days.some((name) => WEEKDAYS.indexOf(name) === day.weekday - 1)) continue;
    found.push({ from: on(day, hours.from), to: on(overnight ? day.plus({ days: 1 }) : day, hours.to) });
  }
  return found.filter((occurrence) => occurrence.from < occurrence.to && overlaps(occurrence, span));
}

/** Who is on call during a span: in order, and never two at once. */
export function shiftsDuring(rota: Rota, span: Span): Shift[] {
  const weekly = rota.weekly.flatMap(({ person, backup, timeZone, ...hours }) =>
    occurrences(hours, timeZone, span).map((occurrence) => ({ person, backup, ...occurrence })),
  );
  return [...weekly, ...rota.dated.filter((shift) => overlaps(shift, span))]
    .reduce<Shift[]>((shifts, next) => [...without(shifts, next), next], [])
    .filter((shift) => overlaps(shift, span))
    .sort((a, b) => a.from - b.from);
}
