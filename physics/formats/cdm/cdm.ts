import type { Instant } from "../../time.ts";
import { findCsvHeader } from "../keyword-csv.ts";
import { quoted } from "../text.ts";
import {
  attachUnits,
  CdmError,
  type CdmSection,
  commented,
  METRES,
  numberOf,
  numbersOf,
  optional,
  type RawCdm,
  readTime,
  refuse,
  required,
  type Units,
} from "./fields.ts";
import { splitCsv, splitJson } from "./json-and-csv.ts";
import { splitKvn } from "./kvn.ts";
import { type CdmObject, radiusOf, readObject, readOwnRadius } from "./object.ts";
import { readFrame } from "./state-and-covariance.ts";
import { splitXml } from "./xml.ts";

export { CdmError, type CdmObject };

/** A Conjunction Data Message (CCSDS 508.0), in metres and seconds. */
export interface Cdm {
  /** This one message's own source, which `readCdms` reads back to the same value. */
  text: string;
  messageId: string;
  originator: string;
  messageFor?: string;
  createdAt: Instant;
  tca: Instant;
  /** What the message says of the encounter, kept to check its state vectors against. */
  stated?: { missM: number; relativeSpeedMps?: number };
  originatorPc?: number;
  /** The combined radius, from an HBR comment. */
  hbrM?: number;
  objects: [CdmObject, CdmObject];
}

export const MAX_CDM_BYTES = 5_000_000;

const METRES_PER_SECOND: Units = [
  ["m/s", 1],
  ["km/s", 1e3],
];

/** Every message in a text of KVN, XML, JSON or CSV. Throws `CdmError` if any of them is damaged. */
export function readCdms(text: string): Cdm[] {
  if (text.length > MAX_CDM_BYTES || new TextEncoder().encode(text).length > MAX_CDM_BYTES) {
    throw new CdmError(`larger than the limit of ${MAX_CDM_BYTES / 1e6} MB`);
  }
  if (text.includes("\0")) {
    throw new CdmError("holds NUL bytes, so it is binary or UTF-16; unpack it, or save it as UTF-8 text");
  }
  const messages = split(text.replaceAll("\uFEFF", ""));
  if (messages.length === 0) throw new CdmError(text.trim() ? "holds no CDM" : "empty: holds no CDM");
  return messages.map(interpret);
}

/** Whether a text says that it is a CDM or a summary of one, however damaged. */
export const claimsToBeCdm = (text: string): boolean =>
  /(CCSDS|TRACSS)_CDM_VERS|<(\w+:)?cdm[\s>]|\b(MIN_RNG|SAT1_OBJECT_DESIGNATOR)\b/i.test(
    text.replaceAll("\0", ""),
  );

function split(text: string): RawCdm[] {
  const first = text.trimStart()[0];
  if (first === "<") return splitXml(text);
  if (first === "{" || first === "[") return splitJson(text);
  const header = /_CDM_VERS[ \t]*=/i.test(text) ? undefined : findCsvHeader(text, ["MESSAGE_ID", "CDM_ID"]);
  return header ? splitCsv(text, header) : splitKvn(text);
}

function interpret(message: RawCdm): Cdm {
  const { text, header, objects } = message;
  refuseIfSummary(message);
  for (const section of [header, ...objects]) attachUnits(section);
  const version = optional(header, "TRACSS_CDM_VERS") ?? required(header, "CCSDS_CDM_VERS");
  if (!(Number(version.value) >= 1 && Number(version.value) < 3))
    refuse(version, `is ${quoted(version.value)}, not version 1 or 2`);
  const tca = readTime(header, "TCA");
  const messageFor = optional(header, "MESSAGE_FOR")?.value;
  const originatorPc = readProbability(header);
  const hbrM = readCombinedRadius(message);
  return {
    text,
    messageId: required(header, "MESSAGE_ID").value,
    originator: required(header, "ORIGINATOR").value,
    ...(messageFor && { messageFor }),
    createdAt: readTime(header, "CREATION_DATE"),
    tca,
    stated: readStated(header),
    ...(originatorPc !== undefined && { originatorPc }),
    ...(hbrM && { hbrM }),
    objects: readObjects(message, tca),
  };
}

function refuseIfSummary({ header, objects }: RawCdm): void {
  const hasState = objects.some((object) => optional(object, "X"));
  if (!hasState && (objects.length === 2 || header.fields.has("MIN_RNG"))) {
    throw new CdmError(
      "this is a summary with no states or covariances, as in Space-Track's cdm_public. Get the full CDM, which goes to the vehicle's operator",
      { line: header.line },
    );
  }
}

/** A comment does not overrule the objects' own `HBR` keywords where they add up to more. */
function readCombinedRadius({ header, objects }: RawCdm): number | undefined {
  const comments = [header, ...objects].flatMap((section) => section.comments);
  const comment = commented(comments, "HBR");
  const statedM = readOwnRadius(optional(header, "HBR")) ?? (comment && radiusOf(comment));
  const ownM = objects.reduce((sum, object) => sum + (readOwnRadius(optional(object, "HBR")) ?? 0), 0);
  return statedM && Math.max(statedM, ownM);
}

function readObjects({ header, objects }: RawCdm, tca: Instant): Cdm["objects"] {
  const [first, second] = objects;
  if (!first || !second) {
    const field = `OBJECT${objects.length + 1}`;
    throw new CdmError("is missing: the message is incomplete or cut short", { field, line: header.line });
  }
  // Relating two frames to within metres would take the day's Earth orientation data.
  if (readFrame(first) !== readFrame(second)) {
    refuse(required(second, "REF_FRAME"), "differs between the two objects, but must be the same");
  }
  return [readObject(first, tca), readObject(second, tca)];
}

function readStated(header: CdmSection): Cdm["stated"] {
  const size = (key: string, units: Units) => {
    const field = required(header, key);
    const value = numberOf(field, units);
    return value < 0 ? refuse(field, "cannot be negative") : value;
  };
  return {
    missM: size("MISS_DISTANCE", METRES),
    ...(optional(header, "RELATIVE_SPEED") && {
      relativeSpeedMps: size("RELATIVE_SPEED", METRES_PER_SECOND),
    }),
  };
}

function readProbability(header: CdmSection): number | undefined {
  const field = optional(header, "COLLISION_PROBABILITY");
  if (!field) return undefined;
  // Version 2 can list one for each COLLISION_PERCENTILE.
  const listed = numbersOf(field);
  return listed.every((pc) => pc >= 0 && pc <= 1)
    ? Math.max(...listed)
    : refuse(field, `must be from 0 to 1, not ${quoted(field.value)}`);
}
