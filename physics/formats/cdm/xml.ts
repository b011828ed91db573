import { SaxesParser, type SaxesTagPlain } from "saxes";
import {
  addField,
  addFlatField,
  CdmError,
  type CdmField,
  openMessage,
  openObject,
  type RawCdm,
} from "./fields.ts";

const MAX_DEPTH = 16;
/** The standard's element, and those in which TraCSS and Space-Track put a flat message. */
const MESSAGE_KEYS = ["CDM", "TRACSSCDM", "ITEM"];

/** Splits XML into its `<cdm>` elements, alone or inside a wrapper such as `<ndm>`. */
export function splitXml(text: string): RawCdm[] {
  const messages: RawCdm[] = [];
  const parser = new SaxesParser();
  // An XML declaration must come first, but a pasted message often has blank lines above it.
  const source = text.trimStart();
  const linesAbove = text.slice(0, text.length - source.length).split(/\r\n?|\n/).length - 1;
  const line = () => parser.line + linesAbove;
  let open: { message: RawCdm; start: number; depth: number } | undefined;
  let leaf: CdmField | undefined;
  let depth = 0;

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, "").slice(0, 80);
    throw new CdmError(`the XML is damaged or cut short: ${cause}`, { line: line() });
  });
  parser.on("doctype", () => {
    throw new CdmError("a DOCTYPE is not allowed in a CDM", { line: line() });
  });
  parser.on("opentag", (tag) => {
    if (++depth > MAX_DEPTH) throw new CdmError(`XML nested more than ${MAX_DEPTH} deep`, { line: line() });
    const key = keyOf(tag);
    leaf = { key, value: "", unit: tag.attributes.units, line: line() };
    if (key === "SEGMENT" && open) openObject(open.message, line());
    if (!MESSAGE_KEYS.includes(key) || (open && key !== "CDM")) return;
    leaf = undefined;
    if (open) throw new CdmError("one <cdm> is inside another", { line: line() });
    open = {
      message: openMessage(messages, line()),
      start: source.lastIndexOf("<", parser.position - 1),
      depth,
    };
    const { version } = tag.attributes;
    if (version) addField(open.message.header, { key: "CCSDS_CDM_VERS", value: version, line: line() });
  });
  const append = (characters: string) => {
    if (leaf) leaf.value += characters;
  };
  parser.on("text", append);
  parser.on("cdata", append);
  parser.on("closetag", () => {
    if (open?.depth === depth) {
      open.message.text = source.slice(open.start, parser.position);
      open = undefined;
    } else if (open && leaf && leaf.key !== "USER_DEFINED") {
      if (open.depth === depth - 1) addFlatField(open.message, leaf);
      else addField(open.message.objects.at(-1) ?? open.message.header, leaf);
    }
    depth--;
    leaf = undefined;
  });

  parser.write(source).close();
  return messages;
}

/** A tag's name without its namespace prefix. */
const keyOf = ({ name }: SaxesTagPlain): string => name.slice(name.indexOf(":") + 1).toUpperCase();
