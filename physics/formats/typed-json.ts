import { getNodeValue, parseTree, printParseErrorCode, stripComments, visit } from "jsonc-parser";
import { quoted } from "./text.ts";

// JSON as a person types it, with comments and trailing commas.

const MAX_DEPTH = 20;
const AS_TYPED = { allowTrailingComma: true };

/** Whether a text opens as an object or a list of them does. A title such as "[Week 2]" does not. */
export const opensAsJson = (text: string): boolean =>
  /^\s*(\{|\[\s*[{\]])/.test(stripComments(text.slice(0, 10_000)));

/** Throws what `failAt` makes of the first problem. A repeated key is one, since it would hide the first. */
export function parseTypedJson(text: string, failAt: (line: number, problem: string) => Error): unknown {
  const keys: Set<string>[] = [];
  function refuse(row: number, problem: string): never {
    throw failAt(row + 1, problem);
  }
  function open(_offset: number, _length: number, row: number): void {
    if (keys.push(new Set()) > MAX_DEPTH) refuse(row, `nested deeper than the limit of ${MAX_DEPTH}`);
  }
  visit(
    text,
    {
      onError: (code, _offset, _length, row) => refuse(row, `not valid JSON (${printParseErrorCode(code)})`),
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: () => void keys.pop(),
      onArrayEnd: () => void keys.pop(),
      onObjectProperty(name, _offset, _length, row) {
        if (keys.at(-1)?.has(name)) refuse(row, `${quoted(name)} is there twice`);
        keys.at(-1)?.add(name);
      },
    },
    AS_TYPED,
  );
  const tree = parseTree(text, [], AS_TYPED);
  return tree && getNodeValue(tree);
}
