import { DateTime } from "luxon";
import { z } from "zod";
import { parseCcsdsTime } from "../../physics/formats/ccsds-time.ts";
import { BRACKETED, fieldOf, readTable } from "../../physics/formats/csv-table.ts";
import { quoted } from "../../physics/formats/text.ts";
import { opensAsJson, parseTypedJson } from "../../physics/formats/typed-json.ts";
import type { Instant } from "../../physics/time.ts";
import { line, TIME_EXAMPLE } from "../fleet/fields.ts";
import { readTime } from "../fleet/read-time.ts";
import type { Contact } from "../fleet/schedule.ts";
import { nameKey, type Vehicle } from "../fleet/vehicle.ts";

// A list of booked contacts, as a spreadsheet or a ground network exports it.

const MAX_CONTACTS = 2000;

export const NEEDED_COLUMNS = ["station", "from", "to"];
const FIELDS = [...NEEDED_COLUMNS, "status", "vehicle", "timeZone"];

const UTC = /^((Etc\/)?UTCG?|GMT|Z)$/i;
const ENDS_IN_OFFSET = /:[\d.]+ ?(Z|UTC|[+-]\d\d(:?\d\d)?)$/i;

const BOOKED = /^(booked|confirmed|scheduled|reserved|accepted|approved|active|completed?|done)$/i;
const NOT_BOOKED =
  /^(cancell?ed|declined|rejected|failed|missed|deleted|requested|pending|tentative|available)$/i;

/** One row's cells by field, and where it stands. */
interface Row {
  cells: Map<string, string>;
  where: string;
}

/** A heading such as "AOS (CET)" is refused, or its times would be taken for UTC. */
function refuseLocalHeading(source: string, field: string, zone: string | undefined): void {
  if ((field === "from" || field === "to") && zone && !UTC.test(zone))
    throw new Error(
      `${source}: ${field}: its heading says ${quoted(zone)}. Give times in UTC or with an offset`,
    );
}

function csvRows(source: string, text: string): Row[] {
  const { rows, headingUnits } = readTable(source, text, FIELDS, NEEDED_COLUMNS);
  for (const [field, zone] of headingUnits) refuseLocalHeading(source, field, zone);
  return rows;
}

const entries = z.array(z.record(z.string(), z.unknown()));
const jsonList = z.union([entries, z.object({ contacts: entries }).transform(({ contacts }) => contacts)]);

function parseJsonList(source: string, text: string): z.infer<typeof entries> {
  const json = parseTypedJson(text, (line, problem) => new Error(`${source}:${line}: ${problem}`));
  const list = jsonList.safeParse(json).data;
  if (!list) throw new Error(`${source}: expected JSON such as [{"station": "…", "from": "…", "to": "…"}]`);
  return list;
}

const jsonRows = (source: string, text: string): Row[] =>
  parseJsonList(source, text).map((entry, index) => {
    const where = `${source}: contact ${index + 1}`;
    const cells = new Map<string, string>();
    for (const [key, value] of Object.entries(entry)) {
      const field = fieldOf(key, FIELDS);
      if (!field || value === null) continue;
      refuseLocalHeading(where, field, BRACKETED.exec(key)?.[1]);
      if (cells.has(field)) throw new Error(`${where}: two keys stand for ${field}`);
      if (typeof value === "object") throw new Error(`${where}: ${field}: expected text`);
      cells.set(field, String(value).trim());
    }
    return { cells, where };
  });

/** Pass planners name the month, as in "12 Jan 2027 04:25:00.000", which can be read only one way. */
const NAMED_MONTH = ["d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"];

function putYearFirst(cell: string): string {
  const [, date = "", time] = /^(.{8,20}?),? (\d\d?:.*)$/.exec(cell) ?? [];
  const words = date.replace(/[-, ]+/g, " ");
  const read = NAMED_MONTH.map((format) => DateTime.fromFormat(words, format, { locale: "en", zone: "utc" }));
  const day = read.find(({ isValid }) => isValid);
  return day ? `${day.toISODate()} ${time}` : cell;
}

function readTimeOf({ cells, where }: Row, field: string): Instant {
  const cell = cells.get(field);
  if (!cell) throw new Error(`${where}: ${field}: is missing`);
  const zone = cells.get("timeZone");
  if (zone && !UTC.test(zone) && !ENDS_IN_OFFSET.test(cell))
    throw new Error(
      `${where}: ${field}: its time zone is ${quoted(zone)}. Give times in UTC or with an offset`,
    );
  // A date alone would be read as midnight, which is no contact's time.
  const time =
    parseCcsdsTime(cell) ??
    (cell.includes(":") ? readTime(putYearFirst(cell), "utc")?.toMillis() : undefined);
  if (time === undefined) throw new Error(`${where}: ${field}: ${TIME_EXAMPLE}, not ${quoted(cell)}`);
  return time;
}

function readContact(row: Row): Contact {
  const station = line.safeParse(row.cells.get("station")).data;
  if (!station) throw new Error(`${row.where}: station: expected a name of up to 200 characters`);
  const [from, to] = [readTimeOf(row, "from"), readTimeOf(row, "to")];
  if (to <= from) throw new Error(`${row.where}: to: must be later than \`from\``);
  return { station, from, to };
}

/** A network's export also lists what was cancelled or only asked for, and those carry no commands. */
function isBooked({ cells, where }: Row): boolean {
  const status = cells.get("status");
  if (!status || BOOKED.test(status)) return true;
  if (NOT_BOOKED.test(status)) return false;
  throw new Error(`${where}: status: expected booked, cancelled or requested, not ${quoted(status)}`);
}

function isFor({ cells }: Row, { name, catalogId }: Pick<Vehicle, "name" | "catalogId">): boolean {
  const named = cells.get("vehicle");
  return !named || Number(named) === catalogId || nameKey(named) === nameKey(name);
}

/** A vehicle's booked contacts in CSV or JSON, in order of time. An error names `source` and the line. */
export function parseContacts(
  source: string,
  text: string,
  vehicle: Pick<Vehicle, "name" | "catalogId">,
): Contact[] {
  const rows = opensAsJson(text) ? jsonRows(source, text) : csvRows(source, text);
  const own = rows.filter((row) => isFor(row, vehicle));
  if (rows.length > 0 && own.length === 0)
    throw new Error(`${source}: no contact in it is for ${vehicle.name}`);
  const booked = own.filter(isBooked);
  if (booked.length > MAX_CONTACTS)
    throw new Error(`${source}: more than the limit of ${MAX_CONTACTS} contacts`);
  return booked.map(readContact).sort((a, b) => a.from - b.from || a.to - b.to);
}
