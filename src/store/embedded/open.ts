import { PGlite, type PGliteOptions, types } from "@electric-sql/pglite";
import type { Logger } from "pino";
import { MINUTE } from "../../../physics/time.ts";
import type { Database, Sql } from "../database.ts";
import { blankCluster } from "./blank.ts";
import { connectTo } from "./connection.ts";
import { openCopyMark } from "./copy-mark.ts";
import { claimFolder } from "./folder.ts";
import { SyncedFS } from "./synced-fs.ts";

const UPKEEP_EVERY_MS = 5 * MINUTE;

const settings = (...pairs: string[]): string[] => pairs.flatMap((pair) => ["-c", pair]);

// Gonogo and BullMQ share the one session, so no table of ours may take the name of one of BullMQ's.
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  ...settings("search_path=public,bullmq", "fsync=on", "wal_sync_method=fsync"),
  // WebAssembly never gives memory back. The system caches the files anyway, and vacuum can work in small batches.
  ...settings("shared_buffers=16MB", "maintenance_work_mem=8MB", "default_statistics_target=10"),
];

/** Starts PostgreSQL inside this process: in a subfolder of `dir`, or in memory without one. */
export async function openEmbedded(dir: string | undefined, log: Logger): Promise<Database> {
  if (dir === undefined) return start({ loadDataDir: await blankCluster(log) }, log);
  const folder = await claimFolder(dir);
  try {
    const database = await start({ fs: new SyncedFS(folder.path, log) }, log, folder.release);
    return { ...database, dir: folder.path, place: openCopyMark(dir) };
  } catch (cause) {
    await folder.release();
    throw new Error(
      `The store in ${folder.path} could not be opened: it is damaged, or cannot be written to.`,
      { cause },
    );
  }
}

async function start(storage: PGliteOptions, log: Logger, release?: () => Promise<void>): Promise<Database> {
  const pglite = await PGlite.create({
    ...storage,
    startParams: START_PARAMS,
    parsers: { [types.INT8]: String },
  });
  const connection = connectTo(pglite);
  const upkeep = setInterval(() => void tidy(connection, log), UPKEEP_EVERY_MS).unref();
  let closed: Promise<void> | undefined;
  return {
    ...connection,
    close() {
      clearInterval(upkeep);
      closed ??= connection.close().finally(release);
      return closed;
    },
  };
}

/** PGlite has no background processes, so without this its dead rows and write-ahead log would grow for ever. */
async function tidy(sql: Sql, log: Logger): Promise<void> {
  try {
    await sql.query("vacuum analyze");
    await sql.query("checkpoint");
  } catch (err) {
    log.error({ err }, "The store could not be vacuumed and checkpointed");
  }
}
