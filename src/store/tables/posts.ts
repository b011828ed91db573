import type { Post, Posts } from "../../../handlers/ports/posting.ts";
import type { Sql } from "../database.ts";

export function openPosts(sql: Sql): Posts {
  return {
    async get(key) {
      const [row] = await sql.query<Required<Post>>(
        // No try takes a minute, so a later time than that was written before the clock stepped back.
        `select channel, ts, digest, tries, nonce,
           coalesce(posting_until between now() and now() + interval '1 min', false) as posting
         from posts where key = $1`,
        [key],
      );
      return (
        row && {
          ...row,
          ts: row.ts ?? undefined,
          digest: row.digest ?? undefined,
          nonce: row.nonce ?? undefined,
        }
      );
    },

    async cardAt(channel, ts) {
      const [row] = await sql.query<{ key: string }>(
        "select key from posts join incidents on incidents.id = key where channel = $1 and ts = $2",
        [channel, ts],
      );
      return row?.key;
    },

    async put(key, { channel, ts, digest }) {
      await sql.query(
        `insert into posts (key, channel, ts, digest) values ($1, $2, $3, $4)
         on conflict (key) do update
         set channel = excluded.channel, ts = excluded.ts, digest = excluded.digest, posting_until = null`,
        [key, channel, ts ?? null, digest ?? null],
      );
    },

    async intend(key, channel, tries, forMs) {
      const [ours] = await sql.query<{ nonce: string }>(
        `insert into posts (key, channel, tries, posting_until, nonce)
         values ($1, $2, 1, now() + $4::float8 * interval '1 ms', gen_random_uuid())
         on conflict (key) do update
         set channel = excluded.channel, tries = posts.tries + 1, posting_until = excluded.posting_until,
           nonce = coalesce(posts.nonce, excluded.nonce)
         where posts.tries = $3 and posts.ts is null returning nonce`,
        [key, channel, tries, forMs],
      );
      return ours?.nonce;
    },

    async giveUp(key, tries) {
      await sql.query("update posts set posting_until = null where key = $1 and tries = $2", [
        key,
        tries + 1,
      ]);
    },

    async forget(key, ts) {
      await sql.query("update posts set ts = null, digest = null where key = $1 and ts = $2", [key, ts]);
    },

    async unposted(keys, sinceTs = "0") {
      const rows = await sql.query<{ key: string }>(
        "select key from posts where key = any($1) and ts::numeric >= $2::numeric",
        [keys, sinceTs],
      );
      const posted = new Set(rows.map(({ key }) => key));
      return new Set(keys.filter((key) => !posted.has(key)));
    },

    async doubted(key) {
      const stems = [key, key.split("/")[0]];
      return (await sql.query("select from doubted_posts where stem = any($1)", [stems])).length > 0;
    },
  };
}
