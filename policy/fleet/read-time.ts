import { DateTime } from "luxon";

/** Reads a year-first date and time. One that names no offset is in `zone`. */
export function readTime(text: string, zone: string): DateTime | undefined {
  const spelled = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?)(:.*?))? ?(UTC)?$/i.exec(
    text.trim().replace(/\s+/g, " "),
  );
  if (!spelled) return undefined;
  const [, year, month, day, hour, rest = ":00", utc] = spelled;
  const padded = (digits = "0") => digits.padStart(2, "0");
  const time = DateTime.fromISO(
    `${year}-${padded(month)}-${padded(day)}T${padded(hour)}${rest.replaceAll(" ", "")}`,
    // Without a locale, Luxon asks the system for one, which is slow.
    { zone: utc ? "utc" : zone, locale: "en-US" },
  );
  return time.isValid ? time : undefined;
}
