import type { Job, JobKind } from "../../handlers/jobs/job.ts";
import type { Instant } from "../../physics/time.ts";
import type { Sql } from "../store/database.ts";

// The outbox is the table `work`. A row is written with the event that calls for it, waits for its due time, is
// handed to BullMQ under a new `job_id`, and stays until the job is complete.

/** A row that has been handed to BullMQ. */
export interface OutboxRow extends Job {
  jobId: string;
  /** How often the job has been enqueued again since it was handed over. */
  revision: number;
  /** By the machine's clock, which is the one that BullMQ goes by. */
  handedAt: Instant;
}

const COLUMNS = `job_id as "jobId", lane as queue, kind, subject, due_at as "dueAt", urgent, revision, handed_at as "handedAt"`;

/** Records jobs to be done. Enqueueing the same kind and subject again replaces the due time and the urgency. */
export async function enqueue(sql: Sql, jobs: Job[]): Promise<void> {
  for (const { queue, kind, subject, dueAt, urgent } of jobs) {
    await sql.query(
      `insert into work (key, lane, kind, subject, due_at, urgent) values ($1, $2, $3, $4, $5, $6)
       on conflict (key) do update
       set due_at = excluded.due_at, urgent = excluded.urgent, revision = work.revision + 1`,
      [JSON.stringify([kind, subject]), queue, kind, subject, checkedDueAt(dueAt), urgent],
    );
  }
}

/** Marks as handed over, and returns, the rows that have fallen due or have turned urgent since their handover. */
export function takeDue(sql: Sql, now: Instant): Promise<OutboxRow[]> {
  return sql.query<OutboxRow>(
    `with taken as (
       update work set job_id = coalesce(job_id, gen_random_uuid()::text), handed_urgent = urgent, handed_at = $2,
         revision = case when job_id is null then 0 else revision end
       where key = any(array(
         select key from work where due_at <= $1 and (job_id is null or urgent > handed_urgent) for update skip locked))
       returning *
     ) select ${COLUMNS} from taken order by urgent desc, due_at, key`,
    [now, Date.now()],
  );
}

/** Every row that BullMQ should be holding. */
export const listHandedOver = (sql: Sql): Promise<OutboxRow[]> =>
  sql.query(`select ${COLUMNS} from work where job_id is not null order by urgent desc, due_at, key`);

export async function restampHandedOver(sql: Sql): Promise<void> {
  await sql.query("update work set handed_at = $1 where job_id is not null", [Date.now()]);
}

/** The row of a BullMQ job. There is none if the job is a repeat of one that is complete. */
export const findRow = async (sql: Sql, jobId: string): Promise<OutboxRow | undefined> =>
  (await sql.query<OutboxRow>(`select ${COLUMNS} from work where job_id = $1`, [jobId]))[0];

/** Deletes a row whose job is done, or moves it to `againAt`. */
export async function complete(sql: Sql, row: OutboxRow, againAt: Instant | undefined): Promise<void> {
  const unchanged = "where job_id = $1 and revision = $2 returning key";
  const params = [row.jobId, row.revision];
  const completed = await (againAt === undefined
    ? sql.query(`delete from work ${unchanged}`, params)
    : sql.query(`update work set job_id = null, due_at = $3 ${unchanged}`, [
        ...params,
        checkedDueAt(againAt),
      ]));
  if (completed.length > 0) return;
  // The job was enqueued again while it ran, so keep its row.
  const kept = await sql.query("update work set job_id = null where job_id = $1 returning key", [row.jobId]);
  // Another process took the job over and finished first. This one may have overwritten its work, so do it once more.
  if (kept.length === 0) await enqueue(sql, [row]);
}

/** Whether more than `count` of a kind of work are due. */
export async function backlogExceeds(sql: Sql, kind: JobKind, now: Instant, count: number): Promise<boolean> {
  const beyond = await sql.query("select from work where kind = $1 and due_at <= $2 offset $3 limit 1", [
    kind,
    now,
    count,
  ]);
  return beyond.length > 0;
}

/** The earliest due time strictly after `now`. */
export async function nextDueAfter(sql: Sql, now: Instant): Promise<Instant | undefined> {
  const [next] = await sql.query<{ at: Instant | null }>(
    "select min(due_at) as at from work where due_at > $1",
    [now],
  );
  return next?.at ?? undefined;
}

/** PostgreSQL would store NaN without complaint, and the work would never fall due. */
function checkedDueAt(dueAt: Instant): Instant {
  if (!Number.isFinite(dueAt)) throw new RangeError(`A job cannot be due at ${dueAt}.`);
  return dueAt;
}
