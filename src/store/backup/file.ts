import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createLog } from "../../log.ts";
import { storeOrBot, withStore } from "../store-or-bot.ts";
import { backUp } from "./dump.ts";
import { checkBackup, restore, restoreInPlace } from "./restore.ts";

// What `gonogo backup` and `gonogo restore` do.

const log = createLog("error");

/** Writes a backup and reads it back. The file appears only once it is whole, and never replaces another. */
export async function writeBackup(dir: string, path: string): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} exists already, so nothing was written.`);
  const draft = `${path}.draft`;
  const save = (source: Readable | AsyncIterable<Uint8Array>) =>
    pipeline(source, createWriteStream(draft, { mode: 0o600, flush: true }));
  try {
    await storeOrBot(dir, "/v1/backup", {
      store: async (database) => save(await backUp(database)),
      bot: async ({ body }) => (body ? save(body) : undefined),
    });
    await checkBackup(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Without a file, the store is taken to have been put back by other means. */
export async function restoreBackup(dir: string, path: string | undefined): Promise<void> {
  if (path) await checkBackup(path);
  await withStore(dir, !path, (database) =>
    path ? restore(database, path, log) : restoreInPlace(database, log),
  );
}
