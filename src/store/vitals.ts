import { QUEUES, type QueueName } from "../../handlers/jobs/job.ts";
import type { Vitals } from "../../handlers/ports/services.ts";
import type { Instant } from "../../physics/time.ts";
import type { Sql } from "./database.ts";

/** How much is open and due. It reads nothing that grows with history. */
export async function readVitals(sql: Sql, now: Instant): Promise<Vitals> {
  const [incidents] = await sql.query<{ open: number }>(
    "select count(*)::integer as open from incidents where open",
  );
  const rows = await sql.query<{ queue: QueueName; due: number; urgentSince: Instant | null }>(
    `select lane as queue, count(*)::integer as due, min(due_at) filter (where urgent) as "urgentSince"
     from work where due_at <= $1 group by queue`,
    [now],
  );
  const queues = QUEUES.map((queue) => {
    const row = rows.find((one) => one.queue === queue);
    return { queue, due: row?.due ?? 0, urgentLateMs: now - (row?.urgentSince ?? now) };
  });
  return { openIncidents: incidents?.open ?? 0, queues };
}
