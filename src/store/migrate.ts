import { runMigrations } from "bullmq";
import type { Database, Sql } from "./database.ts";
import { takeAdvisoryLock } from "./database.ts";

/** What a store holds. It is stamped once, so a simulated command can never be sent to a real vehicle. */
export type Mode = "simulated" | "real";

interface Migration {
  name: string;
  sql: string;
}

/** The tables that describe the store itself, and so outlive a wipe. */
const BOOKKEEPING_TABLES = ["store_stamp", "store_migration"];

const CREATE_BOOKKEEPING = `
  create table if not exists store_stamp (
    mode text not null,
    place text,
    placed_at timestamptz,
    skipped integer not null default 0
  );
  create table if not exists store_migration (
    version integer primary key,
    name text not null,
    applied_at timestamptz not null default now()
  )`;

const WRONG_MODE: Record<Mode, string> = {
  simulated: "This store holds real operations, and a simulation cannot use it. Choose another data folder.",
  real: "This store holds a simulation, and real operations cannot use it. Choose another data folder.",
};

/** Brings a store up to date; a migration's version is its position, from 1. A refused store is left as it was. */
export async function migrate(
  database: Database,
  mode: Mode,
  migrations: readonly Migration[],
): Promise<void> {
  const applied = await database.transaction(async (sql) => {
    await takeAdvisoryLock(sql, "migrate");
    await sql.query(CREATE_BOOKKEEPING);
    await sql.query("insert into store_stamp select $1 where not exists (select from store_stamp)", [mode]);
    if ((await stampOf(sql)) !== mode) throw new Error(WRONG_MODE[mode]);
    return versionOf(sql);
  });
  if (applied > migrations.length) {
    throw new Error(
      `This store was written by a newer Gonogo: it is at version ${applied}, and this Gonogo knows up to ${migrations.length}. Upgrade Gonogo.`,
    );
  }
  await migrateBullMq(database);
  for (const [index, migration] of migrations.entries()) {
    if (index >= applied) await apply(database, index + 1, migration);
  }
}

/** How many migrations the store has had. */
export const versionOf = async (sql: Sql): Promise<number> =>
  (await sql.query("select version from store_migration")).length;

/** The tables that hold what the bot knows, in the order of their creation, so each follows those it refers to. */
export async function dataTables(sql: Sql): Promise<string[]> {
  const tables = await sql.query<{ name: string }>(
    `select quote_ident(relname) as name from pg_class
     where relnamespace = current_schema()::regnamespace and relkind = 'r' and relname <> all($1) order by oid`,
    [BOOKKEEPING_TABLES],
  );
  return tables.map(({ name }) => name);
}

/** The mode that the store was created in. */
export async function stampOf(sql: Sql): Promise<Mode | undefined> {
  const [stamp] = await sql.query<{ mode: Mode }>("select mode from store_stamp");
  return stamp?.mode;
}

async function migrateBullMq(database: Database): Promise<void> {
  const client = await database.pool.connect();
  try {
    await runMigrations(client);
  } finally {
    client.release();
  }
}

function apply(database: Database, version: number, migration: Migration): Promise<void> {
  return database.transaction(async (sql) => {
    await takeAdvisoryLock(sql, "migrate");
    if ((await versionOf(sql)) >= version) return;
    await sql.query(migration.sql);
    await sql.query("insert into store_migration (version, name) values ($1, $2)", [version, migration.name]);
  });
}
