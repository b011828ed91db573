import type { LoadScope } from "../../../handlers/ports/logs.ts";
import { emptyState, type Incident, type VehicleState } from "../../../policy/incident/incident.ts";
import type { Sql } from "../database.ts";
import { parseIncident, parseLedger } from "./formats.ts";

/** A log's open incidents as they stood at one version, by position. */
interface Remembered {
  version: number;
  head: string;
  open: [number, Incident][];
}

interface Row {
  version: number;
  head: string;
  ledger: string;
  skipped: number;
  /** The hash of the version that was remembered. */
  through: string | null;
  position: number | null;
  state: string;
}

const NOTHING: Remembered = { version: 0, head: "", open: [] };

/** Fewer open incidents than this are as quick to read again. */
const WORTH_REMEMBERING = 8;

// One statement, so that the ledger and the incidents are of one moment. Each branch has an index to itself,
// which keeps closed incidents from costing anything.
const READ = `
  select version, head, ledger, position, state, (select skipped from store_stamp),
    (select hash from events where log_id = $1 and version = $2) as through
  from logs left join (
    select position, state from incidents where log_id = $1 and open and $2 = 0
    union all select position, state from incidents where log_id = $1 and version > $2 and $2 > 0
    union all select position, state from incidents where id = $3 and log_id || '' = $1
    union all select position, state from incidents where log_id = $1 and subject = $4
  ) as wanted on true where id = $1`;

/** Reads the logs' states. Of a log with many open incidents, it fetches only those changed since it last looked. */
export class States {
  readonly #remembered = new Map<string, Remembered>();

  async read(sql: Sql, logId: string, scope: LoadScope): Promise<VehicleState> {
    const known = this.#remembered.get(logId) ?? NOTHING;
    const rows = await sql.query<Row>(READ, [
      logId,
      known.version,
      scope.incidentId ?? null,
      scope.subject ?? null,
    ]);
    if (!rows[0]) return emptyState(logId);
    const { version, head, ledger, skipped, through } = rows[0];
    if (known !== NOTHING && through !== known.head) {
      // The server has lost what was remembered, as it can in a failover.
      this.#remembered.delete(logId);
      return this.read(sql, logId, scope);
    }

    const byPosition = new Map(known.open);
    for (const { position, state } of rows)
      if (position !== null) byPosition.set(position, parseIncident(state));
    const all = [...byPosition].sort(([a], [b]) => a - b);
    const open = all.filter(([, { closedAt }]) => closedAt === undefined);
    if (open.length >= WORTH_REMEMBERING) this.#remembered.set(logId, { version, head, open });
    else this.#remembered.delete(logId);

    const incidents = all
      .map(([, incident]) => incident)
      .filter(
        ({ id, subject, closedAt }) =>
          closedAt === undefined || id === scope.incidentId || subject === scope.subject,
      );
    return { id: logId, ledger: parseLedger(ledger), incidents, ...(skipped > 0 && { skipped }) };
  }
}
