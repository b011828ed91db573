import { job } from "../../../handlers/jobs/job.ts";
import type { Backlog, DigestEntry } from "../../../handlers/ports/posting.ts";
import { type Instant, SECOND } from "../../../physics/time.ts";
import { backlogExceeds, enqueue } from "../../queue/outbox.ts";
import type { Database, Sql } from "../database.ts";
import { takeAdvisoryLock } from "../database.ts";

/** With more card updates due than this, a card would be a quarter of a minute late. */
const LONG = 15;
const GATHER_FOR = 10 * SECOND;
const MOST_ENTRIES = 40;

interface Row {
  id: number;
  dueAt: Instant;
  entries: string;
}

/** The digest that is not due yet, which may be a new one. */
async function findOrStartDigest(sql: Sql, now: Instant): Promise<Row> {
  const [last] = await sql.query<Row>(
    `select id, due_at as "dueAt", entries from digests order by id desc limit 1`,
  );
  if (last && last.dueAt > now) return last;
  await sql.query("insert into digests (due_at, entries) values ($1, '[]')", [now + GATHER_FOR]);
  return findOrStartDigest(sql, now);
}

export function openBacklog(database: Database): Backlog {
  return {
    isLong: (now) => backlogExceeds(database, "postCard", now, LONG),

    list: (entry, now) =>
      database.transaction(async (sql) => {
        await takeAdvisoryLock(sql, "digests");
        const digest = await findOrStartDigest(sql, now);
        const others = (JSON.parse(digest.entries) as DigestEntry[]).filter(
          ({ incidentId }) => incidentId !== entry.incidentId,
        );
        const entries = [...others, entry];
        const dueAt = entries.length < MOST_ENTRIES ? digest.dueAt : now;
        await sql.query("update digests set due_at = $2, entries = $3 where id = $1", [
          digest.id,
          dueAt,
          JSON.stringify(entries),
        ]);
        await enqueue(sql, [job("digest", String(digest.id), dueAt)]);
      }),

    async digest(id) {
      const [row] = await database.query<{ entries: string }>("select entries from digests where id = $1", [
        Number(id),
      ]);
      return row ? JSON.parse(row.entries) : [];
    },
  };
}
