import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Logger } from "pino";
import { z } from "zod";
import type { Database, Sql } from "../database.ts";
import { dataTables, migrate } from "../migrate.ts";
import { MIGRATIONS } from "../migrations.ts";
import { checkPlace, RESTORED } from "./detect-copy.ts";
import { BACKUP_FORMAT } from "./dump.ts";

const header = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.int().positive(),
  mode: z.literal("real"),
  skipped: z.int().min(0),
  takenAt: z.iso.datetime(),
});
const batch = z.object({ table: z.string(), rows: z.array(z.looseObject({})) });

/** The checksum of gzip tells of any damage, at the end of the file if not before. */
async function* readRecords(path: string): AsyncGenerator<unknown> {
  const file = (await open(path)).createReadStream();
  try {
    for await (const line of createInterface({ input: pipeline(file, createGunzip(), () => {}) }))
      yield JSON.parse(line);
  } catch (cause) {
    throw new Error(`${path} is not a whole Gonogo backup: ${(cause as Error).message}.`, { cause });
  } finally {
    file.destroy();
  }
}

/** Reads a backup to its end, and gives its header. Throws if it could not be restored. */
export async function checkBackup(path: string): Promise<z.infer<typeof header>> {
  let first: unknown;
  for await (const record of readRecords(path)) first ??= record;
  const { data } = header.safeParse(first);
  if (!data) throw new Error(`${path} is not a backup of a real Gonogo store.`);
  if (data.version > MIGRATIONS.length)
    throw new Error(`${path} was written by a newer Gonogo. Upgrade Gonogo.`);
  return data;
}

/** Whether a bot has ever run on the store. One always leaves jobs in the outbox. */
export async function isUsed(sql: Sql): Promise<boolean> {
  return (await sql.query("select from logs union all select from work limit 1")).length > 0;
}

async function load(sql: Sql, path: string): Promise<void> {
  const tables = await dataTables(sql);
  await sql.query(`lock ${tables.join()}`);
  if (await isUsed(sql)) {
    throw new Error(
      "That store is in use or holds records, so nothing was restored. Give a new folder or an empty database.",
    );
  }
  let isHeader = true;
  for await (const record of readRecords(path)) {
    if (!isHeader) await insert(sql, tables, batch.parse(record));
    isHeader = false;
  }
  const serials = await sql.query<{ table: string; column: string }>(
    `select quote_ident(table_name) as table, column_name as column from information_schema.columns
     where table_schema = current_schema() and column_default like 'nextval%'`,
  );
  for (const { table, column } of serials) {
    await sql.query(`select setval(pg_get_serial_sequence($1, $2), max("${column}")) from ${table}`, [
      table,
      column,
    ]);
  }
}

async function insert(sql: Sql, tables: string[], { table, rows }: z.infer<typeof batch>): Promise<void> {
  if (!tables.includes(table))
    throw new Error(`The backup has a table, ${table}, that this Gonogo does not know.`);
  await sql.query(
    `insert into ${table} select * from json_populate_recordset(null::${table}, $1::text::json)`,
    [JSON.stringify(rows)],
  );
}

/** Fills an empty store from a backup, all or nothing, and leaves it in quarantine. */
export async function restore(database: Database, path: string, log: Logger): Promise<void> {
  const { version, skipped, takenAt } = await checkBackup(path);
  await migrate(database, "real", MIGRATIONS.slice(0, version));
  await database.transaction(async (sql) => {
    await load(sql, path);
    await sql.query("update store_stamp set place = $1, placed_at = $2, skipped = $3", [
      RESTORED,
      takenAt,
      skipped,
    ]);
  });
  await migrate(database, "real", MIGRATIONS);
  await checkPlace(database, log);
}

/** Quarantines a store that was rolled back beneath Gonogo, as by a disk snapshot, of which it sees no sign. */
export async function restoreInPlace(database: Database, log: Logger): Promise<void> {
  await database.query("update store_stamp set place = $1", [RESTORED]);
  await checkPlace(database, log);
}
