import { SaxesParser } from "saxes";
import { quoted } from "../text.ts";
import {
  addKeyword,
  OemError,
  type OemKeywords,
  type OemRecord,
  openSegment,
  parseOemNumber,
  type RawOem,
} from "./fields.ts";

const MAX_DEPTH = 16;
const AXES = ["X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"];
const TERMS = AXES.flatMap((row, index) => AXES.slice(0, index + 1).map((column) => `C${row}_${column}`));

/** Splits an OEM in XML, alone or inside a wrapper such as `<ndm>`, into its header and segments. */
export function splitOemXml(text: string): RawOem {
  const oem: RawOem = { header: new Map(), segments: [] };
  const parser = new SaxesParser();
  // An XML declaration must come first, but a pasted message often has blank lines above it.
  const source = text.trimStart();
  const linesAbove = text.slice(0, text.length - source.length).split(/\r\n?|\n/).length - 1;
  const line = () => parser.line + linesAbove;
  const path: string[] = [];
  let record: OemKeywords = new Map();
  let value = "";

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, "").slice(0, 80);
    throw new OemError(`the XML is damaged or cut short: ${cause}`, line());
  });
  parser.on("doctype", () => {
    throw new OemError("a DOCTYPE is not allowed in an OEM", line());
  });
  parser.on("opentag", ({ name, attributes: { version = "", units } }) => {
    const key = name.slice(name.indexOf(":") + 1).toUpperCase();
    if (path.push(key) > MAX_DEPTH) throw new OemError(`XML nested more than ${MAX_DEPTH} deep`, line());
    if (units && !/^km/i.test(units))
      throw new OemError(`${quoted(key)} is in ${quoted(units)}, but an OEM is in kilometres`, line());
    if (key === "OEM" && oem.segments.length > 0)
      throw new OemError("a second OEM begins here; give one at a time", line());
    if (key === "OEM") oem.header.set("CCSDS_OEM_VERS", { value: version, line: line() });
    if (key === "SEGMENT") openSegment(oem, line());
    if (key === "STATEVECTOR" || key === "COVARIANCEMATRIX") record = new Map();
    value = "";
  });
  const append = (characters: string) => {
    value += characters;
  };
  parser.on("text", append);
  parser.on("cdata", append);
  parser.on("closetag", () => {
    const [key = "", parent, segment] = [path.pop(), path.at(-1), oem.segments.at(-1)];
    const field = { value: value.trim(), line: line() };
    if (key === "COMMENT") return;
    if (key === "STATEVECTOR") segment?.states.push(readRecord(record, AXES, line()));
    else if (key === "COVARIANCEMATRIX") segment?.covariances.push(readRecord(record, TERMS, line()));
    else if (parent === "HEADER") addKeyword(oem.header, key, field);
    else if (parent === "METADATA" && segment) addKeyword(segment.metadata, key, field);
    else if (parent === "STATEVECTOR" || parent === "COVARIANCEMATRIX") addKeyword(record, key, field);
  });

  parser.write(source).close();
  return oem;
}

function readRecord(record: OemKeywords, keys: string[], line: number): OemRecord {
  function find(key: string) {
    const field = record.get(key);
    if (!field) throw new OemError(`${key} is missing`, line);
    return field;
  }
  return {
    epoch: find("EPOCH"),
    numbers: keys.map(find).map((field) => parseOemNumber(field.value, field.line)),
    frame: record.get("COV_REF_FRAME"),
  };
}
