import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createLog } from "../log.ts";
import { readSettings, storeSettings } from "../settings.ts";
import type { Database } from "./database.ts";
import { holdsStore, StoreInUse } from "./embedded/folder.ts";
import { connect } from "./open.ts";

// How a command reaches the store: by opening it or, while a bot holds an embedded one, by asking that bot.

const kept = async (dir: string, name: string): Promise<string> =>
  (await readFile(join(dir, name), "utf8")).trim();

/** Tells the commands that find the store held where to ask for it. */
export const keepAddress = (dir: string, address: string): Promise<void> =>
  writeFile(join(dir, "address"), address);

/** Without a token of the team's choosing, one is made and kept beside the store. */
export async function keptToken(dir: string): Promise<string> {
  const path = join(dir, "api-token");
  if (!existsSync(path)) await writeFile(path, randomBytes(24).toString("hex"), { mode: 0o600 });
  return kept(dir, "api-token");
}

/** The store is DATABASE_URL's if that is set, and otherwise the one in the folder. */
export async function withStore<Result>(
  dir: string,
  mustExist: boolean,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  const url = readSettings(storeSettings).DATABASE_URL;
  const missing = new Error(`There is no store ${url ? "at DATABASE_URL" : `in ${dir}`}.`);
  if (mustExist && !url && !holdsStore(dir)) throw missing;
  const database = await connect({ dir, url, log: createLog("error") });
  try {
    if (mustExist && (await database.query("select where to_regclass('store_stamp') is null")).length > 0)
      throw missing;
    return await use(database);
  } finally {
    await database.close();
  }
}

/** A GET from the bot that holds a folder, or from the one at `address`. Throws unless it succeeds. */
export async function askBot(dir: string, path: string, address?: string): Promise<Response> {
  const origin = address?.replace(/\/$/, "") ?? (await kept(dir, "address"));
  const token =
    readSettings(storeSettings).GONOGO_API_TOKEN ?? (await kept(dir, "api-token").catch(() => ""));
  const response = await fetch(origin + path, { headers: { authorization: `Bearer ${token}` } }).catch(
    (cause) => {
      throw new Error(`No bot answers at ${origin}.`, { cause });
    },
  );
  if (response.ok) return response;
  const { detail = "" } = (await response.json().catch(() => ({}))) as { detail?: string };
  const advice = response.status === 401 ? "Set GONOGO_API_TOKEN as it is set for the bot." : detail;
  throw new Error(`The bot at ${origin} answered ${response.status}. ${advice}`);
}

/** Uses an existing store, or the answer to `path` of the bot that holds it. */
export function storeOrBot<Result>(
  dir: string,
  path: string,
  use: { store(database: Database): Promise<Result>; bot(response: Response): Promise<Result> },
): Promise<Result> {
  return withStore(dir, true, use.store).catch(async (error) => {
    if (!(error instanceof StoreInUse && existsSync(join(dir, "address")))) throw error;
    return use.bot(await askBot(dir, path));
  });
}
