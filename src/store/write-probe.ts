import { statfs } from "node:fs/promises";
import type { Logger } from "pino";
import { SECOND } from "../../physics/time.ts";
import type { Database } from "./database.ts";

/** The size of one file of PostgreSQL's log. The store stops when it cannot make the next. */
const LEAST_FREE_BYTES = 16 * 2 ** 20;

/** Anybody may ask whether the bot is ready, so one answer serves for this long. */
const GOOD_FOR_MS = SECOND;

const INSUFFICIENT_PRIVILEGE = "42501";

/** On a full disk, a write to space that the store already holds still succeeds. So look for new space too. */
async function tryWriting(database: Database): Promise<void> {
  if (database.dir) {
    const { bavail, bsize } = await statfs(database.dir);
    if (bavail * bsize < LEAST_FREE_BYTES) throw new Error(`The disk of ${database.dir} is full`);
  } else if (database.peers) {
    await database.query("create temporary table write_probe on commit drop as select 1").catch((error) => {
      if (error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    });
  }
  await database.query("update store_stamp set mode = mode");
}

/** Gives a function that says what is wrong if the store cannot be written. It logs the cause when that begins. */
export function createWriteProbe(database: Database, log: Logger): () => Promise<string | undefined> {
  let last: { at: number; problem: Promise<string | undefined> } | undefined;
  let failing = false;

  async function probe(): Promise<string | undefined> {
    try {
      await tryWriting(database);
      failing = false;
      return undefined;
    } catch (err) {
      if (!failing) log.error({ err }, "The store cannot be written");
      failing = true;
      return "The store cannot be written: its disk is full, or its server is down or read-only.";
    }
  }

  return () => {
    if (!last || performance.now() - last.at > GOOD_FOR_MS)
      last = { at: performance.now(), problem: probe() };
    return last.problem;
  };
}
