import { getNodeValue, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { quoted } from "../../physics/formats/text.ts";
import { readText } from "./text-file.ts";

const MAX_DEPTH = 20;
const AS_TYPED = { allowTrailingComma: true };

/** Reads a JSON file, comments and trailing commas allowed. A repeated key would hide the first, so it is refused. */
export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  const keys: Set<string>[] = [];
  function refuse(row: number, problem: string): never {
    throw new Error(`${path}:${row + 1}: ${problem}`);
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
