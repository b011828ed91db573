import pLimit from "p-limit";
import type { StoredEvent, VehicleLogs } from "../../../handlers/ports/logs.ts";
import type { Decision } from "../../../policy/engine/decide.ts";
import { idPrefix } from "../../../policy/fleet/vehicle.ts";
import { emptyState } from "../../../policy/incident/incident.ts";
import { enqueue } from "../../queue/outbox.ts";
import type { Database, Sql } from "../database.ts";
import { readLocks } from "../tables/locks.ts";
import { parseEvent, parseIncident, serialise } from "./formats.ts";
import { chainHash, GENESIS } from "./hash-chain.ts";
import { States } from "./states.ts";
import { readKnownVehicles } from "./vehicle-names.ts";

interface Tip {
  id: string;
  version: number;
  head: string;
}

/** Routine input waits outside the store, so that a click or a red warning never queues behind a flood of it. */
const ROUTINE_AT_ONCE = 2;

/** Holds a log until the transaction ends, beginning it with an empty ledger if it is new. */
export async function lockLog(sql: Sql, logId: string, emptyLedger: string): Promise<Tip> {
  const [tip] = await sql.query<Tip>("select id, version, head from logs where id = $1 for update", [logId]);
  if (tip) return tip;
  await sql.query("insert into logs values ($1, 0, $2, $3) on conflict do nothing", [
    logId,
    GENESIS,
    emptyLedger,
  ]);
  return lockLog(sql, logId, emptyLedger);
}

/** Chains events onto a locked log, and saves the ledger that they lead to. */
export async function appendEvents(
  sql: Sql,
  tip: Tip,
  events: { type: string; incidentId?: string }[],
  ledger: string,
): Promise<void> {
  let { version, head } = tip;
  for (const event of events) {
    version += 1;
    const body = serialise({ log: tip.id, version, ...event });
    head = chainHash(head, body);
    await sql.query("insert into events values ($1, $2, $3, $4, $5)", [
      tip.id,
      version,
      event.incidentId ?? null,
      body,
      head,
    ]);
  }
  await sql.query("update logs set version = $2, head = $3, ledger = $4 where id = $1", [
    tip.id,
    version,
    head,
    ledger,
  ]);
}

async function write(sql: Sql, tip: Tip, { events, state }: Decision): Promise<void> {
  await appendEvents(sql, tip, events, serialise(state.ledger));
  const version = tip.version + events.length;
  for (const incident of state.incidents.filter(({ id }) =>
    events.some((event) => event.incidentId === id),
  )) {
    await sql.query(
      `insert into incidents (id, log_id, subject, open, state, version) values ($1, $2, $3, $4, $5, $6)
       on conflict (id) do update set open = excluded.open, state = excluded.state, version = excluded.version`,
      [
        incident.id,
        state.id,
        incident.subject,
        incident.closedAt === undefined,
        serialise(incident),
        version,
      ],
    );
  }
}

async function appendWithin(
  sql: Sql,
  states: States,
  ...[logId, scope, decide]: Parameters<VehicleLogs["append"]>
): Promise<ReturnType<typeof decide>> {
  const tip = await lockLog(sql, logId, serialise(emptyState(logId).ledger));
  const decided = decide(await states.read(sql, logId, scope), await readLocks(sql));
  if (decided.events.length > 0) await write(sql, tip, decided);
  await enqueue(sql, decided.jobs);
  return decided;
}

/** Letters are compared here, because the store's collation may know the cases of ASCII alone. */
async function spellId(sql: Sql, typed: string): Promise<string> {
  const [, prefix, digits] = /^-?(.+)-(\d+)-?$/.exec(idPrefix(typed)) ?? [];
  if (!prefix || !digits) return typed;
  const ending = `-${digits.padStart(4, "0")}`;
  const rows = await sql.query<{ id: string }>("select id from incidents where id like $1", [`%${ending}`]);
  const alike = rows.filter(({ id }) => id.toLowerCase() === (prefix + ending).toLowerCase());
  return (alike.length === 1 && alike[0]?.id) || typed;
}

/** The vehicles' logs. Each append saves the state that it leads to, so nothing replays history to answer a click. */
export function openLogs(database: Database, onEnqueued: () => void): VehicleLogs {
  const states = new States();
  const inTurn = pLimit(ROUTINE_AT_ONCE);
  return {
    async append(logId, scope, decide) {
      const append = () => database.transaction((sql) => appendWithin(sql, states, logId, scope, decide));
      const decision = await (scope.routine ? inTurn(append) : append());
      if (decision.jobs.length > 0) onEnqueued();
      return decision;
    },

    async find(incidentId) {
      const [row] = await database.query<{ log_id: string }>("select log_id from incidents where id = $1", [
        incidentId,
      ]);
      const state = row && (await states.read(database, row.log_id, { incidentId }));
      const incident = state?.incidents.find(({ id }) => id === incidentId);
      return state && incident && { state, incident };
    },

    spellId: (typed) => spellId(database, typed),

    vehicles: () => readKnownVehicles(database),

    state: (logId) => states.read(database, logId, {}),

    async eventsOf(incidentId) {
      const rows = await database.query<{ body: string; hash: string }>(
        "select body, hash from events where incident_id = $1 order by version",
        [incidentId],
      );
      return rows.map(({ body, hash }) => ({ ...parseEvent(body), hash }) as StoredEvent);
    },

    async list({ before, limit, carded = false, logId }) {
      const rows = await database.query<{ position: number; state: string }>(
        `select position, state from incidents
         where ($1::integer is null or position < $1) and ($3::text is null or log_id = $3)
           and (not $4 or state like '%"announced":true%')
         order by position desc limit $2`,
        [before ?? null, limit + 1, logId ?? null, carded],
      );
      const incidents = rows.slice(0, limit).map(({ state }) => parseIncident(state));
      return { incidents, next: rows.length > limit ? rows[limit - 1]?.position : undefined };
    },

    async burnRecords() {
      const rows = await database.query<{ log_id: string; body: string }>(
        `select log_id, body from events
         where incident_id is null and body ~ '"type":"Burn(Recorded|Withdrawn)"' order by log_id, version`,
      );
      return rows.map(({ log_id, body }) => ({ logId: log_id, event: parseEvent(body) }));
    },

    async latest(logId, { subject, limit }) {
      const rows = await database.query<{ state: string }>(
        "select state from incidents where log_id = $1 and ($2::text is null or subject = $2) order by version desc limit $3",
        [logId, subject ?? null, limit],
      );
      return rows.map(({ state }) => parseIncident(state));
    },

    async busyLogIds() {
      const rows = await database.query<{ log_id: string }>(
        "select distinct log_id from incidents where open",
      );
      return rows.map((row) => row.log_id);
    },
  };
}
