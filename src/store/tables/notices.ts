import { type JobKind, job } from "../../../handlers/jobs/job.ts";
import type { Notices } from "../../../handlers/ports/posting.ts";
import { wakesForNotice } from "../../../handlers/views/notice.ts";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { enqueue } from "../../queue/outbox.ts";
import type { Database, Sql } from "../database.ts";
import { takeAdvisoryLock } from "../database.ts";

/** The channel hears of one topic at most this often. */
const QUIET = 5 * MINUTE;
/** Every process has looked at the fleet and its calendar within this time of the first. */
const ECHO = 10 * MINUTE;
const MAX_LINES = 5;

interface Row {
  id: number;
  topic: string;
  dueAt: Instant;
  count: number;
  lines: string;
}

const COLUMNS = 'id, topic, due_at as "dueAt", count, lines';

async function gather(sql: Sql, { id, lines }: Row, line: string): Promise<void> {
  const kept = [...new Set([...JSON.parse(lines), line])].slice(0, MAX_LINES);
  await sql.query("update notices set count = count + 1, lines = $2 where id = $1", [
    id,
    JSON.stringify(kept),
  ]);
}

async function begin(sql: Sql, topic: string, line: string, dueAt: Instant): Promise<void> {
  const rows = await sql.query<{ id: number }>(
    "insert into notices (topic, due_at, count, lines) values ($1, $2, 1, $3) returning id",
    [topic, dueAt, JSON.stringify([line])],
  );
  const kinds: JobKind[] = wakesForNotice(topic) ? ["notice", "pageForNotice"] : ["notice"];
  await enqueue(
    sql,
    rows.flatMap(({ id }) => kinds.map((kind) => job(kind, String(id), dueAt))),
  );
}

async function add(sql: Sql, topic: string, line: string, now: Instant): Promise<void> {
  await takeAdvisoryLock(sql, `notice ${topic}`);
  const [last] = await sql.query<Row>(
    `select ${COLUMNS} from notices where topic = $1 order by id desc limit 1`,
    [topic],
  );
  if (last && last.dueAt > now) await gather(sql, last, line);
  else await begin(sql, topic, line, last ? Math.max(now, last.dueAt + QUIET) : now);
}

/** Records this as the latest line on its subject, unless it repeats the one before. */
async function isNews(sql: Sql, subject: string, word: string, now: Instant): Promise<boolean> {
  const kept = await sql.query(
    `insert into last_words values ($1, $2, $3) on conflict (subject) do update set word = $2, at = $3
     where last_words.word <> $2 or last_words.at < $4 returning subject`,
    [subject, word, now, now - ECHO],
  );
  return kept.length > 0;
}

export function openNotices(database: Database, onEnqueued: () => void): Notices {
  return {
    add: (topic, line, now) => database.transaction((sql) => add(sql, topic, line, now)).then(onEnqueued),

    addOnce: (subject, topic, line, now) =>
      database
        .transaction(async (sql) => {
          if (await isNews(sql, subject, JSON.stringify([topic, line]), now))
            await add(sql, topic, line, now);
        })
        .then(onEnqueued),

    async read(id) {
      const [row] = await database.query<Row>(`select ${COLUMNS} from notices where id = $1`, [Number(id)]);
      return row && { topic: row.topic, count: row.count, lines: JSON.parse(row.lines) };
    },
  };
}
