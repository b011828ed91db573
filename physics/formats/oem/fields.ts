import { DECIMAL, quoted } from "../text.ts";

// An OEM as KVN and XML both give it, before its frames and times have a meaning.

/** An ephemeris that cannot be read. Its text names the cause, and the line where there is one. */
export class OemError extends Error {
  override readonly name = "OemError";

  constructor(cause: string, line?: number) {
    super(line === undefined ? cause : `line ${line}: ${cause}`);
  }
}

export interface OemField {
  value: string;
  line: number;
}

export type OemKeywords = Map<string, OemField>;

/** A state's six numbers, or the 21 of a covariance's lower triangle, in kilometres and seconds. */
export interface OemRecord {
  epoch: OemField;
  numbers: number[];
  frame?: OemField;
}

export interface RawOemSegment {
  line: number;
  metadata: OemKeywords;
  states: OemRecord[];
  covariances: OemRecord[];
}

export interface RawOem {
  header: OemKeywords;
  segments: RawOemSegment[];
}

export const COVARIANCE_TERMS = 21;

export function openSegment({ segments }: RawOem, line: number): RawOemSegment {
  const segment: RawOemSegment = { line, metadata: new Map(), states: [], covariances: [] };
  segments.push(segment);
  return segment;
}

export function addKeyword(keywords: OemKeywords, key: string, field: OemField): void {
  if ((keywords.get(key) ?? field).value !== field.value)
    throw new OemError(`${quoted(key)} is given twice, with different values`, field.line);
  if (field.value !== "") keywords.set(key, field);
}

/** Fortran writes its exponents with a D. */
export function parseOemNumber(text: string, line: number): number {
  const decimal = text.replace(/d/i, "e");
  if (DECIMAL.test(decimal) && Number.isFinite(Number(decimal))) return Number(decimal);
  throw new OemError(`expected a number such as -1234.5, but found ${quoted(text)}`, line);
}
