import { job } from "../../../handlers/jobs/job.ts";
import type { Locks } from "../../../handlers/ports/logs.ts";
import type { Lock } from "../../../policy/incident/context.ts";
import { enqueue } from "../../queue/outbox.ts";
import type { Database, Sql } from "../database.ts";

export const readLocks = (sql: Sql): Promise<Lock[]> =>
  sql.query<Lock>("select cause, reason, since from commanding_locks order by cause");

/** Queues the job that announces the locks and applies them to open incidents. It is due whatever the clock says. */
export const enqueueLockNotice = (sql: Sql): Promise<void> => enqueue(sql, [job("locks", "fleet", 0, true)]);

export function openLocks(database: Database, onEnqueued: () => void = () => {}): Locks {
  async function change(apply: (sql: Sql) => Promise<boolean>): Promise<void> {
    await database.transaction(async (sql) => {
      if (await apply(sql)) await enqueueLockNotice(sql);
    });
    onEnqueued();
  }

  return {
    all: () => readLocks(database),

    impose: ({ cause, reason, since }) =>
      change(async (sql) => {
        const added = await sql.query(
          "insert into commanding_locks values ($1, $2, $3) on conflict do nothing returning cause",
          [cause, reason, since],
        );
        await sql.query("update commanding_locks set since = $2 where cause = $1", [cause, since]);
        return added.length > 0;
      }),

    lift: ({ cause, since }) =>
      change(async (sql) => {
        const lifted = await sql.query(
          "delete from commanding_locks where cause = $1 and since = $2 returning cause",
          [cause, since],
        );
        return lifted.length > 0;
      }),
  };
}
