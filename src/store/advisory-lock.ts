import type { Sql } from "./database.ts";

/** Waits until no other transaction, in any process, has this name, and keeps it until this one ends. */
export async function takeAdvisoryLock(sql: Sql, name: string): Promise<void> {
  await sql.query("select pg_advisory_xact_lock(hashtext($1))", [name]);
}
