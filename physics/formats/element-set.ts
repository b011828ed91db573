import { type Instant, SECOND } from "../time.ts";
import { parseCcsdsTime } from "./ccsds-time.ts";
import { DECIMAL, quoted } from "./text.ts";

/** SGP4 mean elements, however they were written. */
export interface ElementSet {
  id: number;
  /** Empty if the file gives none. */
  name: string;
  /** With its fraction of a millisecond, in which an object moves several metres. */
  epoch: Instant;
  revolutionsPerDay: number;
  eccentricity: number;
  inclinationDeg: number;
  nodeDeg: number;
  perigeeDeg: number;
  meanAnomalyDeg: number;
  /** The drag term, in inverse Earth radii. */
  bstar: number;
}

/** An entry that could not be used. */
export interface LeftOut {
  /** Its catalogue number, if that much could be read. */
  id?: number;
  /** Such as "line 12". */
  where: string;
  reason: string;
}

/** What a file holds. */
export interface ElementFile {
  sets: ElementSet[];
  leftOut: LeftOut[];
}

/** An entry's text under the field names of an OMM (CCSDS 502.0). */
export type OmmFields = Readonly<Record<string, string | undefined>>;

/** Why one entry cannot be used. The rest of its file is still read. */
export class EntryError extends Error {}

const MAX_LEFT_OUT = 20_000;

/** Elements made for anything else look the same, and put the object kilometres from where it is. */
const SGP4_ONLY = Object.entries({
  MEAN_ELEMENT_THEORY: /^(?:SGP\/)?S[GD]P4$/i,
  EPHEMERIS_TYPE: /^[023](?:\.0*)?$/,
  REF_FRAME: /^TEME$/i,
  TIME_SYSTEM: /^UTC$/i,
  CENTER_NAME: /^EARTH$/i,
}).map(([name, allowed]) => ({ name, allowed }));

/** Adds an entry to the sets, or to what was left out. */
export function collect(
  into: ElementFile,
  where: string,
  idText: string,
  read: (id: number) => ElementSet,
): void {
  const id = catalogId(idText);
  try {
    if (id === undefined) throw new EntryError(`${quoted(idText)} is not a catalogue number`);
    into.sets.push(read(id));
  } catch (error) {
    if (!(error instanceof EntryError)) throw error;
    leaveOut(into, { id, where, reason: error.message });
  }
}

/** Throws once a file proves to be mostly something else. */
export function leaveOut({ leftOut }: ElementFile, entry: LeftOut): void {
  if (leftOut.push(entry) > MAX_LEFT_OUT)
    throw new Error(
      `more than ${MAX_LEFT_OUT} of its entries cannot be used (${entry.where}: ${entry.reason})`,
    );
}

/** Up to nine digits, or Alpha-5: a letter other than I or O stands for 10 to 33, before four digits. */
export function catalogId(text: string): number | undefined {
  if (/^\d{1,9}(?:\.0)?$/.test(text)) return Number(text);
  const letter = /^[A-Z]\d{4}$/.test(text) ? "ABCDEFGHJKLMNPQRSTUVWXYZ".indexOf(text.charAt(0)) : -1;
  return letter < 0 ? undefined : (10 + letter) * 10_000 + Number(text.slice(1));
}

/** The element set in these fields. SGP4 answers a damaged one with NaN, which looks like a clear sky. */
export function elementSetOf(id: number, epoch: Instant, fields: OmmFields): ElementSet {
  for (const { name, allowed } of SGP4_ONLY) {
    const text = fields[name];
    if (text && !allowed.test(text))
      throw new EntryError(`${name} is ${quoted(text)}, which is not for SGP4`);
  }
  return {
    id,
    name: (fields.OBJECT_NAME ?? "").replace(/[\p{Cc}\p{Cs}\p{Bidi_C}]+/gu, " ").slice(0, 80),
    epoch,
    revolutionsPerDay: numberIn(fields, "MEAN_MOTION", 0.001, 20),
    eccentricity: numberIn(fields, "ECCENTRICITY", 0, 0.9999999),
    inclinationDeg: numberIn(fields, "INCLINATION", 0, 180),
    nodeDeg: numberIn(fields, "RA_OF_ASC_NODE", -360, 360),
    perigeeDeg: numberIn(fields, "ARG_OF_PERICENTER", -360, 360),
    meanAnomalyDeg: numberIn(fields, "MEAN_ANOMALY", -360, 360),
    bstar: numberIn(fields, "BSTAR", -1000, 1000),
  };
}

/** An OMM's epoch, with all of its fraction of a second. */
export function epochIn({ EPOCH: text }: OmmFields): Instant {
  if (!text) throw new EntryError("EPOCH is missing");
  const fraction = /\.\d+/.exec(text)?.[0] ?? "";
  const whole = parseCcsdsTime(text.replace(fraction, "").replaceAll("/", "-"));
  if (whole === undefined) {
    throw new EntryError(`EPOCH is ${quoted(text)}, not a UTC time such as 2027-01-12T03:00:00.000000`);
  }
  return whole + Number(fraction) * SECOND;
}

/** A field as a number within its limits. */
export function numberIn(fields: OmmFields, name: string, least: number, most: number): number {
  const text = fields[name];
  if (!text) throw new EntryError(`${name} is missing`);
  if (!DECIMAL.test(text)) throw new EntryError(`${name} is ${quoted(text)}, not a number`);
  const value = Number(text);
  if (value < least || value > most) throw new EntryError(`${name} is ${value}, outside ${least} to ${most}`);
  return value;
}
