import type { Spending } from "../../../agent/model/budget.ts";
import { DAY } from "../../../physics/time.ts";
import type { Sql } from "../database.ts";

/** Days are UTC by the wall clock: the money is real even where mission time is not. */
export function openSpending(sql: Sql): Spending {
  const today = () => Math.floor(Date.now() / DAY);
  return {
    async todayUsd() {
      const [row] = await sql.query<{ usd: number }>("select usd from spending where day = $1", [today()]);
      return row?.usd ?? 0;
    },

    async add(usd) {
      await sql.query(
        "insert into spending values ($1, $2) on conflict (day) do update set usd = spending.usd + excluded.usd",
        [today(), usd],
      );
    },
  };
}
