import { stat } from "node:fs/promises";
import { readElementSets } from "../../physics/formats/element-file.ts";
import type { ElementFile } from "../../physics/formats/element-set.ts";
import { type Catalog, catalogOf } from "../../physics/screening/catalog.ts";
import { readInput } from "../input-file.ts";

export type { Catalog };

/** Several times the whole public catalogue in its longest form, Space-Track's JSON. */
const MAX_FILE_BYTES = 200e6;

/** One catalogue from all the files. Throws if any of them is unreadable, because some objects would be missing. */
export async function readCatalog(paths: string[]): Promise<Catalog> {
  return catalogOf(...(await Promise.all(paths.map(readCatalogFile))));
}

let cached: { version: string; catalog: Promise<Catalog> } | undefined;

/** As `readCatalog`, but this thread keeps the last catalogue until it is asked for other files or one changes. */
export async function cachedCatalog(paths: string[]): Promise<Catalog> {
  const version = JSON.stringify(await Promise.all(paths.map(stampFiles)));
  if (cached?.version !== version) cached = { version, catalog: readCatalog(paths) };
  return cached.catalog.catch((error) => {
    cached = undefined;
    throw error;
  });
}

/** The entries in one file. If it cannot be read, the error's message starts with the path. */
export async function readCatalogFile(path: string): Promise<ElementFile> {
  const { sets, leftOut } = await readInput(path, MAX_FILE_BYTES, (bytes) =>
    readElementSets(bytes.toString()),
  );
  return { sets, leftOut: leftOut.map((entry) => ({ ...entry, where: `${path}, ${entry.where}` })) };
}

/** A file that cannot be examined has no version, and reading it gives the cause. */
async function stampFiles(path: string): Promise<unknown[]> {
  const file = await stat(path).catch(() => undefined);
  return [path, file?.ino, file?.size, file?.mtimeMs, file?.ctimeMs];
}
