import type { Instant } from "../../../physics/time.ts";
import type { Shift } from "../../../policy/rota/rota.ts";
import type { Database, Sql } from "../database.ts";

/** Shifts taken over in Slack. They lie on top of the rota, the latest uppermost. */
export async function takeoversAfter(sql: Sql, since: Instant): Promise<Shift[]> {
  const rows = await sql.query<{ shift: string; to: Instant }>(
    'select shift, ends_at as "to" from takeovers where ends_at > $1 order by id',
    [since],
  );
  return rows
    .map(({ shift, to }): Shift => ({ ...JSON.parse(shift), to }))
    .filter(({ from, to }) => from < to);
}

/** Cuts a person's takeovers short. The part that they have served stays, for rule A4. False if they had none. */
export async function endTakeovers(sql: Sql, person: string, at: Instant): Promise<boolean> {
  const ended = await sql.query(
    "update takeovers set ends_at = $2 where shift::json ->> 'person' = $1 and ends_at > $2 returning id",
    [person, at],
  );
  return ended.length > 0;
}

/** It replaces that person's earlier takeover, which would otherwise outlast a shorter one. */
export const addTakeover = (database: Database, shift: Shift): Promise<void> =>
  database.transaction(async (sql) => {
    await endTakeovers(sql, shift.person, shift.from);
    await sql.query("insert into takeovers (ends_at, shift) values ($1, $2)", [
      shift.to,
      JSON.stringify(shift),
    ]);
  });
