import { createRequire } from "node:module";
import ICAL from "ical.js";
import { DateTime } from "luxon";
import { type Instant, SECOND } from "../../physics/time.ts";
import { isTimeZone } from "../../policy/fleet/fields.ts";

// Left to itself, ical.js would put a time in this machine's zone whenever the file does not define the zone that
// it names. So it works on the wall clock alone, and times are placed here.

export interface Zone {
  place(wall: ICAL.Time): Instant;
  /** Set if the zone is unknown, and the rota's is used in its place. */
  doubt?: string;
}

/** Finds a zone by its name. Without one, it gives the zone of whole days and bare times. */
export type ZoneFinder = (name?: string) => Zone;

const fieldsOf = ({ year, month, day, hour, minute, second }: ICAL.Time) => ({
  year,
  month,
  day,
  hour,
  minute,
  second,
});

const ianaZone = (zone: string): Zone => ({
  place: (wall) => DateTime.fromObject(fieldsOf(wall), { zone }).toMillis(),
});

export const UTC_ZONE = ianaZone("UTC");

/** Outlook and Exchange write names such as "W. Europe Standard Time". In CLDR's table, territory 001 is the default. */
function findWindowsZone(name: string): string | undefined {
  const { supplemental } = createRequire(import.meta.url)("cldr-core/supplemental/windowsZones.json");
  const rows: { mapZone: Record<"_other" | "_territory" | "_type", string> }[] =
    supplemental.windowsZones.mapTimezones;
  return rows.find(
    ({ mapZone }) => mapZone._territory === "001" && mapZone._other.toLowerCase() === name.toLowerCase(),
  )?.mapZone._type;
}

export function createZoneFinder(calendar: ICAL.Component, rotaZone: string): ZoneFinder {
  function resolve(name: string): Zone {
    if (isTimeZone(name)) return ianaZone(name);
    const defined = calendar.getTimeZoneByID(name);
    // ical.js takes a definition with no offsets for UTC.
    if (defined?.component.getAllSubcomponents().some((part) => part.hasProperty("tzoffsetto")))
      return { place: (wall) => new ICAL.Time(fieldsOf(wall), defined).toUnixTime() * SECOND };
    const windows = findWindowsZone(name);
    if (windows) return ianaZone(windows);
    return { ...ianaZone(rotaZone), doubt: `is in the unknown time zone "${name.slice(0, 80)}"` };
  }

  const usual = String(calendar.getFirstPropertyValue("x-wr-timezone") || rotaZone);
  const known = new Map<string, Zone>();
  return (name = usual) => {
    const zone = known.get(name) ?? resolve(name);
    known.set(name, zone);
    return zone;
  };
}
