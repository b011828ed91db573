import { job } from "../../handlers/jobs/job.ts";
import type { Instant } from "../../physics/time.ts";
import { enqueue } from "../queue/outbox.ts";
import type { Database, Sql } from "./database.ts";

/** The latest time at which a bot was seen to run. It shows a step back that happened while none did. */
export async function readLastSeen(sql: Sql): Promise<Instant | undefined> {
  const [row] = await sql.query<{ at: Instant }>("select at from last_seen");
  return row?.at;
}

export async function writeLastSeen(sql: Sql, now: Instant): Promise<void> {
  await sql.query(
    "insert into last_seen values ('mission', $1) on conflict (clock) do update set at = greatest(last_seen.at, $1)",
    [now],
  );
}

/**
 * Follows the clock back to `now`, so that no wait grows by the step. A job that runs early as a result reschedules itself.
 * An incident that was closed at a time which has not come is looked at again.
 */
export function rewindStore(database: Database, now: Instant): Promise<void> {
  return database.transaction(async (sql) => {
    const [seen] = await sql.query<{ at: Instant }>("select at from last_seen for update");
    if (!seen || seen.at <= now) return;
    const stepMs = seen.at - now;
    await sql.query("update last_seen set at = $1", [now]);
    await sql.query("update work set due_at = greatest($1, due_at - $2) where due_at > $1", [now, stepMs]);
    for (const table of ["notices", "digests"])
      await sql.query(`update ${table} set due_at = due_at - $2 where due_at > $1`, [now, stepMs]);
    await sql.query("update last_words set at = $1 where at > $1", [now]);

    // PostgreSQL's JSON functions refuse some outside text, so the time is found by a pattern.
    const ahead = await sql.query<{ id: string }>(
      `select id from incidents where open or substring(state from '"closedAt":([0-9]+)')::float8 > $1`,
      [now],
    );
    await enqueue(
      sql,
      ahead.map(({ id }) => job("review", id, now, true)),
    );
  });
}
