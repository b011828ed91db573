import { quoted, splitLines } from "../text.ts";
import {
  addKeyword,
  OemError,
  type OemRecord,
  openSegment,
  parseOemNumber,
  type RawOem,
  type RawOemSegment,
} from "./fields.ts";

type Block = "header" | "metadata" | "states" | "covariance";

/** Each marker, the blocks that it may follow, and the block that it opens. */
const MARKERS = new Map<string, { after: Block[]; opens: Block }>([
  ["META_START", { after: ["header", "states"], opens: "metadata" }],
  ["META_STOP", { after: ["metadata"], opens: "states" }],
  ["COVARIANCE_START", { after: ["states"], opens: "covariance" }],
  ["COVARIANCE_STOP", { after: ["covariance"], opens: "states" }],
]);

/** Splits an OEM in KVN into its header and segments. */
export function splitOemKvn(source: string): RawOem {
  const oem: RawOem = { header: new Map(), segments: [] };
  let block: Block = "header";
  for (const { text, number: line } of splitLines(source)) {
    if (/^COMMENT\b/i.test(text)) continue;
    const marker = MARKERS.get(text.toUpperCase());
    const segment = oem.segments.at(-1);
    if (marker) {
      if (!marker.after.includes(block)) throw new OemError(`${text} is out of place`, line);
      block = marker.opens;
      if (block === "metadata") openSegment(oem, line);
    } else if (segment && block === "states") segment.states.push(parseState(text, line));
    else if (segment && block === "covariance") addCovarianceLine(segment, text, line);
    else {
      const [key, value] = parseKeyword(text, line);
      addKeyword(segment?.metadata ?? oem.header, key, { value, line });
    }
  }
  if (block === "metadata" || block === "covariance")
    throw new OemError(`the file ends inside its ${block}, so it is cut short`);
  return oem;
}

function parseKeyword(text: string, line: number): [key: string, value: string] {
  const equals = text.indexOf("=");
  if (equals < 1) throw new OemError(`expected an OEM's KEYWORD = value, but found ${quoted(text)}`, line);
  return [text.slice(0, equals).trim().toUpperCase(), text.slice(equals + 1).trim()];
}

/** Three more numbers are the acceleration, which is not needed. */
function parseState(text: string, line: number): OemRecord {
  if (/^CCSDS_OEM_VERS/i.test(text)) throw new OemError("a second OEM begins here; give one at a time", line);
  const [epoch = "", ...numbers] = text.replace(/^([\d-]+) (?=\d\d:)/, "$1T").split(/\s+/, 11);
  if (numbers.length !== 6 && numbers.length !== 9)
    throw new OemError(`expected a time and 6 or 9 numbers between spaces, but found ${quoted(text)}`, line);
  return {
    epoch: { value: epoch, line },
    numbers: numbers.slice(0, 6).map((one) => parseOemNumber(one, line)),
  };
}

function addCovarianceLine({ covariances }: RawOemSegment, text: string, line: number): void {
  const [key, value = ""] = text.includes("=") ? parseKeyword(text, line) : [];
  const open = covariances.at(-1);
  if (key === "EPOCH") covariances.push({ epoch: { value, line }, numbers: [] });
  else if (!open) throw new OemError("a covariance must begin with its EPOCH", line);
  else if (key === "COV_REF_FRAME") open.frame = { value, line };
  else open.numbers.push(...text.split(/\s+/, 22).map((one) => parseOemNumber(one, line)));
}
