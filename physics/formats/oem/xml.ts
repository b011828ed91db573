import { quoted } from "../text.ts";
import { visitXml } from "../xml.ts";
import {
  addKeyword,
  OemError,
  type OemKeywords,
  type OemRecord,
  openSegment,
  parseOemNumber,
  type RawOem,
} from "./fields.ts";

const AXES = ["X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"];
const TERMS = AXES.flatMap((row, index) => AXES.slice(0, index + 1).map((column) => `C${row}_${column}`));

/** Splits an OEM in XML, alone or inside a wrapper such as `<ndm>`, into its header and segments. */
export function splitOemXml(text: string): RawOem {
  const oem: RawOem = { header: new Map(), segments: [] };
  let record: OemKeywords = new Map();
  visitXml(text, {
    makeError: (problem, line) => new OemError(problem, line),
    open({ key, line, attributes: { version = "", units } }) {
      if (units && !/^km/i.test(units))
        throw new OemError(`${quoted(key)} is in ${quoted(units)}, but an OEM is in kilometres`, line);
      if (key === "OEM" && oem.segments.length > 0)
        throw new OemError("a second OEM begins here; give one at a time", line);
      if (key === "OEM") oem.header.set("CCSDS_OEM_VERS", { value: version, line });
      if (key === "SEGMENT") openSegment(oem, line);
      if (key === "STATEVECTOR" || key === "COVARIANCEMATRIX") record = new Map();
    },
    close({ key, value = "", line, parent }) {
      const [within, segment, field] = [parent?.key, oem.segments.at(-1), { value, line }];
      if (key === "COMMENT") return;
      if (key === "STATEVECTOR") segment?.states.push(readRecord(record, AXES, line));
      else if (key === "COVARIANCEMATRIX") segment?.covariances.push(readRecord(record, TERMS, line));
      else if (within === "HEADER") addKeyword(oem.header, key, field);
      else if (within === "METADATA" && segment) addKeyword(segment.metadata, key, field);
      else if (within === "STATEVECTOR" || within === "COVARIANCEMATRIX") addKeyword(record, key, field);
    },
  });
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
