import { existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { z } from "zod";
import { parseJson } from "../../physics/formats/json.ts";

/** JSON of a known shape, or undefined. A parser's own message would quote the text, which may hold a secret. */
export function parseJsonAs<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.parse(parseJson(text));
  } catch {
    return undefined;
  }
}

/** A value kept in a file, which a crash leaves either old or new. */
export interface SavedValue<Value> {
  get(): Value | undefined;
  set(value: Value): void;
}

/** Throws if the file is there but damaged: to forget it could break a provider's limits. */
export function openSavedValue<Value>(path: string, schema: z.ZodType<Value>): SavedValue<Value> {
  let kept: Value | undefined;
  if (existsSync(path)) {
    kept = parseJsonAs(schema, readFileSync(path, "utf8"));
    if (kept === undefined)
      throw new Error(`${path} is damaged. Delete it, and its data will be fetched again.`);
  }
  return {
    get: () => kept,
    set(value) {
      writeFileAtomic.sync(path, JSON.stringify(value));
      kept = value;
    },
  };
}
