import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";

/** What `read` makes of a user's file. Whatever goes wrong, the error's message starts with the path. */
export async function readInput<Value>(
  path: string,
  maxBytes: number,
  read: (bytes: Buffer) => Value | Promise<Value>,
): Promise<Value> {
  try {
    // `end` is inclusive, so an oversized file yields one byte too many and is refused without being read whole.
    const bytes = await buffer(createReadStream(path, { end: maxBytes, highWaterMark: 1 << 20 }));
    if (bytes.length > maxBytes) throw new Error(`larger than the limit of ${maxBytes / 1e6} MB`);
    return await read(bytes);
  } catch (error) {
    throw explainFailure(path, error);
  }
}

function explainFailure(path: string, error: unknown): Error {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  const cause = code === "EISDIR" ? "a folder, not a file" : getSystemErrorMap().get(errno)?.[1];
  return new Error(`${path}: ${cause ?? message}`, { cause: error });
}

/** The lines of a user's UTF-8 file that is too large to hold as one text. Errors start with the path. */
export async function* readInputLines(path: string, maxBytes: number): AsyncGenerator<string> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`larger than the limit of ${maxBytes / 1e6} MB`);
    yield* createInterface({ input: createReadStream(path, { end: maxBytes }), crlfDelay: Infinity });
  } catch (error) {
    throw explainFailure(path, error);
  }
}
