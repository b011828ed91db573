import type { RateLimiter } from "../../../handlers/ports/posting.ts";
import type { Sql } from "../database.ts";

const MS = "interval '1 ms'";

/** Moves each wait back as far as the clock has stepped back since it was written, so that it gets no longer. */
const FOLLOW_CLOCK = `update paces set clear_at = clear_at - (taken_at - now()), taken_at = now()
  where taken_at > now() + interval '1 s'`;

/** Each call moves a method's `clear_at` on, and none is allowed while that is more than a burst ahead. */
export function openRateLimiter(sql: Sql): RateLimiter {
  return {
    async take(method, everyMs, burst) {
      const taken = await sql.query(
        `insert into paces values ($1, now() + $2::float8 * ${MS})
         on conflict (method) do update set clear_at = greatest(paces.clear_at, now()) + $2::float8 * ${MS}, taken_at = now()
         where paces.clear_at <= now() + $3::float8 * ${MS} returning method`,
        [method, everyMs, (burst - 1) * everyMs],
      );
      if (taken.length === 0) await sql.query(FOLLOW_CLOCK);
      return taken.length > 0;
    },

    async hold(method, ms) {
      await sql.query(
        `update paces set clear_at = greatest(clear_at, now() + $2::float8 * ${MS}), taken_at = greatest(taken_at, now())
         where method = $1`,
        [method, ms],
      );
    },
  };
}
