import { parseTypedJson } from "../../physics/formats/typed-json.ts";
import { readText } from "./text-file.ts";

export const readJson = async (path: string): Promise<unknown> =>
  parseTypedJson(await readText(path), (line, problem) => new Error(`${path}:${line}: ${problem}`));
