import type { HeldEphemeris } from "../../../handlers/ports/ephemerides.ts";
import { logIdOf, type Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { Sql } from "../database.ts";

/** The ephemeris last sent for each vehicle. It is kept under the log's id, and so follows a rename. */
export function openSentEphemerides(sql: Sql) {
  // An OEM has megabytes, so its text is fetched only when another process, or a restore, has changed it.
  const loaded = new Map<string, HeldEphemeris>();
  return {
    async save(vehicle: Vehicle, { oem, summary }: HeldEphemeris): Promise<void> {
      await sql.query(
        `insert into ephemerides values ($1, $2, $3, $4)
         on conflict (log_id) do update set digest = $2, summary = $3, source = $4`,
        [logIdOf(vehicle), oem.digest, JSON.stringify(summary), JSON.stringify(oem.text)],
      );
    },

    async find(vehicle: Vehicle): Promise<HeldEphemeris | undefined> {
      const known = loaded.get(logIdOf(vehicle))?.oem;
      const [row] = await sql.query<{ digest: string; summary: string; source: string | null }>(
        "select digest, summary, case when digest <> $2 then source end as source from ephemerides where log_id = $1",
        [logIdOf(vehicle), known?.digest ?? ""],
      );
      const oem = row?.source ? { digest: row.digest, text: JSON.parse(row.source) } : known;
      if (!row || !oem) return undefined;
      const held: HeldEphemeris = { oem, summary: JSON.parse(row.summary), source: "http" };
      loaded.set(logIdOf(vehicle), held);
      return held;
    },
  };
}
