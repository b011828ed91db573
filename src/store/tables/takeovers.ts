import type { Instant } from "../../../physics/time.ts";
import type { Shift } from "../../../policy/rota/rota.ts";
import type { Sql } from "../database.ts";

/** Shifts taken over in Slack. They lie on top of the rota, the latest uppermost. */
export async function takeoversAfter(sql: Sql, since: Instant): Promise<Shift[]> {
  const rows = await sql.query<{ shift: string }>(
    "select shift from takeovers where ends_at > $1 order by id",
    [since],
  );
  return rows.map(({ shift }) => JSON.parse(shift));
}

export async function addTakeover(sql: Sql, shift: Shift): Promise<void> {
  await sql.query("insert into takeovers (ends_at, shift) values ($1, $2)", [
    shift.to,
    JSON.stringify(shift),
  ]);
}
