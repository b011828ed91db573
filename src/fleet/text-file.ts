import { isUtf8 } from "node:buffer";
import { readInput } from "../input-file.ts";

const MAX_BYTES = 1_000_000;
export const NOT_UTF8 = 'not UTF-8 text. Save it again as UTF-8 (in a spreadsheet, "CSV UTF-8" or .xlsx)';

/** The text of one of the fleet's files, with every line end as `\n`. */
export const readText = (path: string): Promise<string> =>
  readInput(path, MAX_BYTES, (bytes) => {
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(NOT_UTF8);
    // A parser that knows fewer line ends than the editor did takes the lines after a comment for part of it.
    return new TextDecoder().decode(bytes).replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n");
  });
