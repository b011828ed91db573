import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Database, Sql } from "../database.ts";
import { dataTables, versionOf } from "../migrate.ts";

// A backup is gzipped lines of JSON: a header, then batches of each table's rows. It suits either kind of store.

export const BACKUP_FORMAT = "gonogo-backup-1";

/** A batch is one line, and so one string. An ephemeris has megabytes in a single row. */
const rowsInBatch = (table: string): number => (table === "ephemerides" ? 1 : 200);

async function* dumpLines(sql: Sql): AsyncGenerator<string> {
  const [stamp] = await sql.query<object>('select mode, skipped, now() as "takenAt" from store_stamp');
  yield `${JSON.stringify({ format: BACKUP_FORMAT, version: await versionOf(sql), ...stamp })}\n`;
  for (const table of await dataTables(sql)) {
    await sql.query(`declare batch no scroll cursor for select row_to_json(t)::text as json from ${table} t`);
    const next = () => sql.query<{ json: string }>(`fetch ${rowsInBatch(table)} from batch`);
    for (let rows = await next(); rows.length > 0; rows = await next()) {
      yield `{"table":${JSON.stringify(table)},"rows":[${rows.map(({ json }) => json).join()}]}\n`;
    }
    await sql.query("close batch");
  }
}

/**
 * The store as it is at one moment. It goes to a temporary file first, because the embedded store does nothing
 * else meanwhile and must not wait for a slow reader.
 */
export async function backUp(database: Database): Promise<Readable> {
  const folder = await mkdtemp(join(tmpdir(), "gonogo-backup-"));
  const path = join(folder, "backup.gz");
  const remove = () => rm(folder, { recursive: true, force: true });
  try {
    await database.transaction(async (sql) => {
      await sql.query("set transaction isolation level repeatable read read only");
      await pipeline(dumpLines(sql), createGzip({ level: 1 }), createWriteStream(path));
    });
  } catch (error) {
    await remove();
    throw error;
  }
  return createReadStream(path).once("close", remove);
}
