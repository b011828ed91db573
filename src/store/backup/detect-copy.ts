import type { Logger } from "pino";
import type { Database } from "../database.ts";
import { quarantine } from "./quarantine.ts";

/** This mark matches no real location, so a store that is given it is quarantined when it is next opened. */
export const RESTORED = "restored";

/** Quarantines a store that is not where it was left: a restored backup, or a copy that has been put back. */
export async function checkPlace(database: Database, log: Logger): Promise<void> {
  const { place } = database;
  if (!place) return;
  const [stamp] = await database.query<{ place: string | null }>("select place from store_stamp");
  const isCopy = typeof stamp?.place === "string" && !(await place.bears(stamp.place));
  await place.mark((mark) =>
    database.transaction(async (sql) => {
      // Of several processes that start together, one finds the stamp as it read it.
      const [unchanged] = await sql.query<{ since: Date }>(
        "select placed_at as since from store_stamp where place is not distinct from $1 for update",
        [stamp?.place],
      );
      if (!unchanged) return;
      if (isCopy)
        await quarantine(sql, unchanged.since.getTime(), Date.now(), "the store was restored or moved");
      await sql.query("update store_stamp set place = $1, placed_at = now()", [mark]);
    }),
  );
  if (isCopy)
    log.warn("This store is a copy, so commanding is locked until an approver runs /gonogo reconcile");
}
