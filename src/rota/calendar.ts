import { z } from "zod";
import { DAY, type Instant, type Span } from "../../physics/time.ts";
import { composeFleet } from "../../policy/fleet/compose.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { type CalendarContents, NO_CONTENTS } from "../../policy/rota/calendar.ts";
import type { Calendar } from "../../policy/rota/rota.ts";
import { download } from "../feeds/download.ts";
import { readInput } from "../input-file.ts";
import { privateUrl, readSettings } from "../settings.ts";
import { readCalendar } from "./ical.ts";

const MAX_MB = 20;

/** The rota is consulted for 14 days either way. */
const REACH = 16 * DAY;

/** A feed's address is its password, so it is a setting and not a line in the fleet. */
export const calendarSettings = z.object({
  GONOGO_ROTA_URL: z
    .string()
    .transform((url) => url.replace(/^webcals?:/i, "https:"))
    .pipe(privateUrl)
    .optional(),
});

/** What a calendar holds around some days. Throws if it cannot be had or read. */
export async function fetchCalendar(
  { file, timeZone }: Calendar,
  feedUrl: string | undefined,
  days: Span,
): Promise<CalendarContents> {
  const text = await fetchText(file, feedUrl);
  // Whole days, so that a calendar which has not changed gives the same fleet all day.
  const dayOf = (instant: Instant) => Math.floor(instant / DAY) * DAY;
  return readCalendar(text, { from: dayOf(days.from) - REACH, to: dayOf(days.to) + REACH }, timeZone);
}

async function fetchText(file: string | undefined, feedUrl: string | undefined): Promise<string> {
  if (file) return readInput(file, MAX_MB * 1e6, (bytes) => new TextDecoder().decode(bytes));
  if (!feedUrl) throw new Error("GONOGO_ROTA_URL is not set");
  return (await download(feedUrl, MAX_MB)).text;
}

/**
 * Reads a fleet's calendar once, for a command that does not keep running. `members` are those of the approvers' user
 * group. If the calendar is `unreadable`, the rota keeps its own shifts and is in doubt.
 */
export async function addCalendar(
  written: Fleet,
  days: Span,
  members: string[] = [],
): Promise<{ fleet: Fleet; doubt?: string; unreadable?: boolean }> {
  const calendar = written.rota?.calendar;
  const feedUrl = calendar && !calendar.file ? readSettings(calendarSettings).GONOGO_ROTA_URL : undefined;
  const found = calendar
    ? await fetchCalendar(calendar, feedUrl, days).catch((error: Error) => error)
    : NO_CONTENTS;
  const { fleet, doubt } = composeFleet(
    written,
    members,
    found instanceof Error ? NO_CONTENTS : found,
    days.from,
  );
  if (found instanceof Error)
    return { fleet, doubt: `the calendar cannot be read: ${found.message}`, unreadable: true };
  return { fleet, doubt: doubt && `the calendar cannot be relied on: ${doubt}` };
}
