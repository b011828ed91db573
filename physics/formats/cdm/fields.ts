import { type Instant, SECOND } from "../../time.ts";
import { parseCcsdsTime } from "../ccsds-time.ts";
import { DECIMAL, quoted } from "../text.ts";

const MAX_MESSAGES = 500;
const MAX_FIELDS_IN_SECTION = 1000;
const MAX_KEY_LENGTH = 100;
const MAX_VALUE_LENGTH = 2000;

/** One keyword and its value, as any of the formats gives it. */
export interface CdmField {
  key: string;
  value: string;
  unit?: string;
  line: number;
}

/** The header with the relative data, or one object. */
export interface CdmSection {
  /** For error messages: "the message" or "OBJECT1". */
  name: string;
  line: number;
  fields: Map<string, CdmField>;
  comments: CdmField[];
  /** How many fields and comments were given, repeats included. */
  size: number;
}

/** One message split into fields, none of them interpreted yet. */
export interface RawCdm {
  text: string;
  header: CdmSection;
  objects: CdmSection[];
}

/** The units that a field may carry, each with its factor to metres and seconds. The first is the default. */
export type Units = readonly [standard: Unit, ...others: Unit[]];
type Unit = readonly [label: string, factor: number];

export const METRES: Units = [
  ["m", 1],
  ["km", 1e3],
];

const BLANK = /^(?:|nan|null|n\/a)$/i;

const newSection = (name: string, line: number): CdmSection => ({
  name,
  line,
  fields: new Map(),
  comments: [],
  size: 0,
});

/** Adds an empty message to those of a file, within the limit on their number. */
export function openMessage(messages: RawCdm[], line: number): RawCdm {
  if (messages.length === MAX_MESSAGES) {
    throw new CdmError(`more than ${MAX_MESSAGES} messages; split the file`, { line });
  }
  const message = { text: "", header: newSection("the message", line), objects: [] };
  messages.push(message);
  return message;
}

/** Adds the next object's empty section to a message. */
export function openObject({ objects }: RawCdm, line: number): CdmSection {
  if (objects.length === 2) {
    throw new CdmError("appears a third time, but a message has two objects", { field: "OBJECT", line });
  }
  const section = newSection(`OBJECT${objects.length + 1}`, line);
  objects.push(section);
  return section;
}

/** Files a field or a comment. A key may be repeated only with the same value. */
export function addField(section: CdmSection, given: CdmField): void {
  const field = tidyValue(given);
  if (++section.size > MAX_FIELDS_IN_SECTION) {
    throw new CdmError(`${section.name} has more than ${MAX_FIELDS_IN_SECTION} fields`, { line: field.line });
  }
  if (field.key === "COMMENT") section.comments.push(field);
  else section.fields.set(field.key, agreed(section.fields.get(field.key), field));
}

/** Files a field of a message that has no sections. `SAT1_X` is the first object's `X`, and `SAT1_COMMENT_APOGEE` one of its comments. */
export function addFlatField(message: RawCdm, field: CdmField): void {
  const [prefix = "", objectNumber = 0] = /^SAT([12])_/.exec(field.key) ?? [];
  while (message.objects.length < Number(objectNumber)) openObject(message, field.line);
  const section = message.objects[Number(objectNumber) - 1] ?? message.header;
  const key = field.key.slice(prefix.length);
  if (!key.startsWith("COMMENT")) addField(section, { ...field, key });
  else addField(section, { ...field, key: "COMMENT", value: namedComment(key, field.value) });
}

/** Some comments hold only their number, and leave the name to the key. */
const namedComment = (key: string, value: string): string =>
  /^[-\d.]/.test(value) ? `${key.slice("COMMENT_".length)} = ${value}` : value;

/** A flat message gives the unit of `X` in `X_UNIT`. */
export function attachUnits({ fields }: CdmSection): void {
  for (const field of fields.values()) field.unit ??= fields.get(`${field.key}_UNIT`)?.value;
}

function tidyValue(field: CdmField): CdmField {
  if (field.key.length > MAX_KEY_LENGTH || /[^\w.-]/.test(field.key)) {
    throw new CdmError(`${quoted(field.key)} is not a keyword`, { line: field.line });
  }
  if (field.value.length > MAX_VALUE_LENGTH) refuse(field, `is longer than ${MAX_VALUE_LENGTH} characters`);
  const value = field.value.replace(/\s+/g, " ").trim();
  if (/[\p{Cc}\p{Cs}]/u.test(value)) refuse(field, "holds a control character");
  return { ...field, value };
}

function agreed(earlier: CdmField | undefined, field: CdmField): CdmField {
  if (earlier && (earlier.value !== field.value || earlier.unit !== field.unit)) {
    refuse(field, `is given twice with different values; the first is on line ${earlier.line}`);
  }
  return earlier ?? field;
}

export function refuse({ key, line }: CdmField, cause: string): never {
  throw new CdmError(cause, { field: key, line });
}

/** A field that has a value: not absent, empty, NaN or N/A. */
export function optional(section: CdmSection, key: string): CdmField | undefined {
  const field = section.fields.get(key);
  return field && !isBlank(field) ? field : undefined;
}

export function required(section: CdmSection, key: string): CdmField {
  const field = section.fields.get(key);
  if (!field) throw new CdmError(`is missing from ${section.name}`, { field: key, line: section.line });
  if (isBlank(field)) refuse(field, field.value ? `has no value: ${quoted(field.value)}` : "has no value");
  return field;
}

/** The value of a comment such as `HBR = 10 [m]`, as a field of that name. Case and underscores don't matter. */
export function commented(comments: CdmField[], key: string): CdmField | undefined {
  const pattern = new RegExp(`^(?:= ?)?${key.replaceAll("_", "[_ ]")} ?[=:] ?(.*)$`, "i");
  let found: CdmField | undefined;
  for (const { value: comment, line } of comments) {
    const value = pattern.exec(comment)?.[1];
    if (value !== undefined) found = agreed(found, { key, value: asQuantity(value), line });
  }
  return found && !isBlank(found) ? found : undefined;
}

/** A comment is free text: its unit may lack the brackets, and a remark may follow the unit. */
const asQuantity = (text: string): string =>
  text.replace(/(?<=\d) ?(?:\[(k?m)\].*|(k?m)(?: .*)?)$/, " [$1$2]");

const isBlank = (field: CdmField): boolean => BLANK.test(splitUnit(field).number);

function splitUnit({ value, unit }: CdmField): { number: string; unit?: string } {
  const bracket = value.endsWith("]") ? value.lastIndexOf("[") : -1;
  if (bracket < 0) return { number: value, unit };
  return { number: value.slice(0, bracket).trim(), unit: value.slice(bracket + 1, -1) };
}

/** A field's number in metres and seconds, or as it stands when no units are given. */
export function numberOf(field: CdmField, units?: Units): number {
  const { number, unit } = splitUnit(field);
  const digits = number.replaceAll("−", "-");
  const value = DECIMAL.test(digits)
    ? Number(digits) * (units ? factorOf(field, unit, units) : 1)
    : Number.NaN;
  if (!Number.isFinite(value)) refuse(field, `is not a number: ${quoted(number)}`);
  return value;
}

/** A field that lists numbers, with spaces between them. */
export const numbersOf = (field: CdmField): number[] =>
  splitUnit(field)
    .number.split(/,? /)
    .map((value) => numberOf({ ...field, value }));

function factorOf(field: CdmField, unit: string | undefined, units: Units): number {
  const label = unit?.toLowerCase().replaceAll(" ", "").replaceAll("^", "**") || units[0][0];
  const known = units.find(([name]) => name === label);
  return known ? known[1] : refuse(field, `is in ${quoted(label)}, but should be in ${units[0][0]}`);
}

/** A time. Older Space-Track messages have whole seconds in `TCA`, and the rest in `TCA_FRACTION`. */
export function readTime(section: CdmSection, key: string): Instant {
  const field = required(section, key);
  const time =
    parseCcsdsTime(field.value.replaceAll("/", "-")) ??
    refuse(field, `is not a real UTC time of the form 2026-03-14T09:26:53.589: ${quoted(field.value)}`);
  const fraction = optional(section, `${key}_FRACTION`);
  return fraction && time % SECOND === 0 ? time + readFractionMs(fraction) : time;
}

/** The message's digits after the point were stored as a whole number, so 23 is .023. CSpOC writes three, and others six. */
function readFractionMs(field: CdmField): number {
  const { value } = field;
  if (/^\d{1,3}$/.test(value)) return Number(value);
  if (/^\d{4,6}$/.test(value)) return Math.round(Number(value) / 1000);
  if (/^0?\.\d+$/.test(value)) return Math.round(Number(value) * SECOND);
  return refuse(field, `is not a fraction of a second: ${quoted(value)}`);
}

/** A message that cannot be read. Its text names the cause, with the field and the line where there is one. */
export class CdmError extends Error {
  override readonly name = "CdmError";
  readonly field?: string;
  readonly line?: number;

  constructor(cause: string, { field, line }: { field?: string; line?: number } = {}) {
    super(
      [line === undefined ? "" : `line ${line}: `, field === undefined ? "" : `${field} `, cause].join(""),
    );
    this.field = field;
    this.line = line;
  }
}
