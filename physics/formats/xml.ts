import { SaxesParser } from "saxes";

const MAX_DEPTH = 16;
const MAX_ATTRIBUTES = 1000;

export interface XmlElement {
  /** Its name in capitals, without a namespace prefix. */
  key: string;
  attributes: Record<string, string | undefined>;
  parent?: XmlElement;
  line: number;
  /** Its characters, trimmed, once it is closed. Absent if it holds other elements. */
  value?: string;
}

interface XmlVisitor {
  /** The format's own error. */
  makeError(problem: string, line: number): Error;
  allowsDoctype?: boolean;
  open?(element: XmlElement): void;
  /** `source` is the element as it is written, with its tags. */
  close(element: XmlElement, source: string): void;
}

/** Hands over each element of a CCSDS message as it opens and closes, without building the document. */
export function visitXml(text: string, { makeError, allowsDoctype, open, close }: XmlVisitor): void {
  const parser = new SaxesParser();
  // An XML declaration must come first, but a pasted message often has blank lines above it.
  const source = text.trimStart();
  const linesAbove = text.slice(0, text.length - source.length).split(/\r\n?|\n/).length - 1;
  const line = () => parser.line + linesAbove;
  const starts: number[] = [];
  let current: XmlElement | undefined;
  let attributeCount = 0;

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, "").slice(0, 80);
    throw makeError(`the XML is damaged or cut short: ${cause}`, line());
  });
  parser.on("doctype", () => {
    if (!allowsDoctype) throw makeError("a DOCTYPE is not allowed", line());
  });
  parser.on("attribute", () => {
    if (++attributeCount > MAX_ATTRIBUTES)
      throw makeError(`a tag has more than the limit of ${MAX_ATTRIBUTES} attributes`, line());
  });
  parser.on("opentag", ({ name, attributes }) => {
    attributeCount = 0;
    if (starts.push(source.lastIndexOf("<", parser.position - 1)) > MAX_DEPTH)
      throw makeError(`XML nested deeper than the limit of ${MAX_DEPTH}`, line());
    if (current) current.value = undefined;
    const key = name.slice(name.indexOf(":") + 1).toUpperCase();
    current = { key, attributes, parent: current, line: line(), value: "" };
    open?.(current);
  });
  const append = (characters: string) => {
    if (current?.value !== undefined) current.value += characters;
  };
  parser.on("text", append);
  parser.on("cdata", append);
  parser.on("closetag", () => {
    if (!current) return;
    current.value = current.value?.trim();
    close(current, source.slice(starts.pop(), parser.position));
    current = current.parent;
  });
  parser.write(source).close();
}
