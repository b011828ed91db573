import { job } from "../../../handlers/jobs/job.ts";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { enqueue } from "../../queue/outbox.ts";
import type { Sql } from "../database.ts";

/** More incident numbers than any vehicle can have used since a copy was made, or since an earlier restore of it. */
const numbersToSkip = (sinceMs: number): number => 1000 + 10 * Math.ceil(Math.max(sinceMs, 0) / MINUTE);

/** Makes safe a store that may have lost all that happened after `since`, though Slack and the vehicles have not. */
export async function quarantine(sql: Sql, since: Instant, now: Instant, cause: string): Promise<void> {
  await sql.query(
    `insert into commanding_locks values ('restored', $1, $2)
     on conflict (cause) do update set reason = excluded.reason, since = excluded.since`,
    [`${cause}, and may lack what was done after ${formatUtc(since)}`, now],
  );
  await skipNumbers(sql, numbersToSkip(now - since));
  await doubtPosts(sql);

  const shown = await sql.query<{ key: string }>(
    "update posts set digest = null where key in (select id from incidents where open) returning key",
  );
  await enqueue(
    sql,
    shown.map(({ key }) => job("postCard", key, now, true)),
  );
}

/** An old card's button, and a command's id in the ground system, must never come to mean something new. */
async function skipNumbers(sql: Sql, count: number): Promise<void> {
  await sql.query("update store_stamp set skipped = skipped + $1", [count]);
  await sql.query(
    `select setval(name, nextval(name) + $1) from unnest(array['notices_id_seq', 'digests_id_seq']::regclass[]) as name`,
    [count],
  );
}

/** What the copy had yet to post may be in Slack already, so the poster looks before it posts. */
async function doubtPosts(sql: Sql): Promise<void> {
  await sql.query(`
    insert into doubted_posts
    select id from incidents where open
    union select case when kind in ('notice', 'digest') then kind || '/' || subject else subject end
    from work where kind in ('notice', 'digest', 'postCard', 'postAttachments')
    on conflict do nothing`);
}
