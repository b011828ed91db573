import type { ElementFile } from "./element-set.ts";
import { findCsvHeader } from "./keyword-csv.ts";
import { readOmmCsv, readOmmJson, readOmmKvn, readOmmXml } from "./omm.ts";
import { readTles } from "./tle.ts";

/** The entries in a file of TLEs, 3LEs, or OMMs as KVN, XML, JSON or CSV. Throws if none of them can be used. */
export function readElementSets(fileText: string): ElementFile {
  if (fileText.includes("\0")) throw new Error("it is not UTF-8 text; unpack it, or save it again as UTF-8");
  const entries = entriesIn(fileText.replace(/^\uFEFF/, ""));
  if (entries.sets.length > 0) return entries;
  const [first] = entries.leftOut;
  throw new Error(
    first
      ? `it has no usable element set (${first.where}: ${first.reason})`
      : "it has no element sets; give TLE, 3LE, or OMM as KVN, XML, JSON, or CSV with a NORAD_CAT_ID column",
  );
}

function entriesIn(text: string): ElementFile {
  if (/^\s*[[{]/.test(text)) return readOmmJson(text);
  const head = text.trimStart().slice(0, 10_000);
  if (head.startsWith("<") && /<(\w+:)?(omm|ndm)\b/i.test(head)) return readOmmXml(text);
  if (/\b(CCSDS_OMM_VERS|MEAN_MOTION)[ \t]*=/i.test(head)) return readOmmKvn(text);
  const header = findCsvHeader(text, ["NORAD_CAT_ID"]);
  return header ? readOmmCsv(text, header) : readTles(text);
}
