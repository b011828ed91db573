import { mkdir } from "node:fs/promises";

import type { Logger } from "pino";
import { isUsed } from "./backup/restore.ts";
import type { Database } from "./database.ts";
import { holdsStore } from "./embedded/folder.ts";
import { openDatabase } from "./open.ts";

/** Opens a real installation's store, and refuses settings that would silently leave its records behind. */
export async function openInstalled(dir: string, url: string | undefined, log: Logger): Promise<Database> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const database = await openDatabase({ dir, url, mode: "real", log });
  if (url && holdsStore(dir) && !(await isUsed(database))) {
    await database.close();
    throw new Error(
      `The database at DATABASE_URL is empty, and ${dir} holds a store. Move it with gonogo backup and gonogo restore, or choose another data folder.`,
    );
  }
  return database;
}
