import { DAY, type Instant } from "../time.ts";
import {
  collect,
  type ElementFile,
  type ElementSet,
  EntryError,
  elementSetOf,
  numberIn,
} from "./element-set.ts";
import { splitLines } from "./text.ts";

const LINE_LENGTH = 69;
const [ZERO, NINE, MINUS] = [48, 57, 45];
/** Longer than a name, so that "1 KUNS" is still a name and a line that was cut short is still noticed. */
const ELEMENT_LINE = /^[12] [ \dA-Z]{4}\d[ A-Z]|^[12]\s.{30}/;

/** Two-line element sets, each with or without a line for its name. */
export function readTles(text: string): ElementFile {
  const entries: ElementFile = { sets: [], leftOut: [] };
  let name = "";
  let first: { text: string; number: number } | undefined;
  function close(second?: string): void {
    if (!first) return;
    const { text: line, number } = first;
    collect(entries, `line ${number}`, idIn(line), (id) => {
      if (!second) throw new EntryError(`its ${line.startsWith("1") ? "second" : "first"} line is missing`);
      return setOf(id, name, line, second);
    });
    name = "";
    first = undefined;
  }
  for (const line of splitLines(text.replaceAll("\u00A0", " "))) {
    if (line.text.startsWith("#")) continue;
    const isSecond =
      first?.text.startsWith("1") && line.text.startsWith("2 ") && idIn(first.text) === idIn(line.text);
    close(isSecond ? line.text : undefined);
    if (isSecond) continue;
    if (ELEMENT_LINE.test(line.text)) first = line;
    else name = line.text.replace(/^0 /, "");
  }
  close();
  return entries;
}

const idIn = (line: string): string => columns(line, 3, 7);

/** Columns count from 1 and include both ends, as the format's definition has them. */
const columns = (line: string, first: number, last: number): string => line.slice(first - 1, last).trim();

function setOf(id: number, name: string, first: string, second: string): ElementSet {
  checkLine(first, "first");
  checkLine(second, "second");
  return elementSetOf(id, epochOf(first), {
    OBJECT_NAME: name,
    BSTAR: `${columns(first, 54, 54)}.${columns(first, 55, 59).padStart(5, "0")}e${columns(first, 60, 61)}`,
    EPHEMERIS_TYPE: columns(first, 63, 63),
    INCLINATION: columns(second, 9, 16),
    RA_OF_ASC_NODE: columns(second, 18, 25),
    ECCENTRICITY: `.${second.slice(26, 33).replaceAll(" ", "0")}`,
    ARG_OF_PERICENTER: columns(second, 35, 42),
    MEAN_ANOMALY: columns(second, 44, 51),
    MEAN_MOTION: columns(second, 53, 63),
  });
}

/** The last digit is the sum of the others, modulo 10, with a minus sign counting as 1. */
function checkLine(line: string, which: string): void {
  if (line.length !== LINE_LENGTH) {
    throw new EntryError(`its ${which} line has ${line.length} characters, not ${LINE_LENGTH}`);
  }
  let sum = 0;
  for (let column = 0; column < LINE_LENGTH - 1; column++) {
    const code = line.charCodeAt(column);
    if (code >= ZERO && code <= NINE) sum += code - ZERO;
    else if (code === MINUS) sum += 1;
  }
  if (line.charCodeAt(LINE_LENGTH - 1) !== ZERO + (sum % 10)) {
    throw new EntryError(`its ${which} line fails its checksum`);
  }
}

function epochOf(first: string): Instant {
  const fields = { EPOCH_YEAR: columns(first, 19, 20), EPOCH_DAY: columns(first, 21, 32) };
  const year = numberIn(fields, "EPOCH_YEAR", 0, 99);
  return Date.UTC(year + (year < 57 ? 2000 : 1900), 0, 0) + numberIn(fields, "EPOCH_DAY", 0, 367) * DAY;
}
