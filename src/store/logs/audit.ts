import type { Audit } from "../../../handlers/ports/logs.ts";
import { judge, RULES_VERSION } from "../../../policy/authority/judge.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import type { Sql } from "../database.ts";
import { parseEvent } from "./formats.ts";
import { chainHash, GENESIS } from "./hash-chain.ts";

interface Log {
  id: string;
  version: number;
  head: string;
}

interface Row {
  version: number;
  incidentId: string | null;
  body: string;
  hash: string;
}

const PAGE = 500;
const MOST_PROBLEMS = 100;

/** A log's events, up to the head that it had when the audit began, so that a running bot does no harm. */
async function* readRows(sql: Sql, { id, version }: Log): AsyncGenerator<Row> {
  for (let after = 0; after < version; after += PAGE) {
    yield* await sql.query<Row>(
      `select version, incident_id as "incidentId", body, hash from events
       where log_id = $1 and version > $2 and version <= $3 order by version`,
      [id, after, Math.min(after + PAGE, version)],
    );
  }
}

function rejudge(audit: Audit, { proposal, ruleInputs, verdict }: EventOf<"Judged">): string | undefined {
  if (verdict.rulesVersion > RULES_VERSION) {
    audit.underOtherRules += 1;
    return undefined;
  }
  audit.recomputed += 1;
  const { tier } = judge(proposal, ruleInputs);
  return tier === verdict.tier ? undefined : `was stored as ${verdict.tier}, but its inputs give ${tier}`;
}

function findFlaw(audit: Audit, row: Row, previousHash: string): string | undefined {
  if (chainHash(previousHash, row.body) !== row.hash) return "has been changed";
  const event = parseEvent(row.body);
  if ((event.incidentId ?? null) !== row.incidentId) return "has been moved to another incident";
  return event.type === "Judged" ? rejudge(audit, event) : undefined;
}

async function auditLog(sql: Sql, log: Log, audit: Audit): Promise<void> {
  const report = (problem: string) =>
    audit.problems.length < MOST_PROBLEMS && audit.problems.push(`${log.id}: ${problem}`);
  const missing = (from: number, to: number) =>
    report(from === to ? `event ${from} is missing` : `events ${from} to ${to} are missing`);
  let last = { version: 0, hash: GENESIS };
  for await (const row of readRows(sql, log)) {
    audit.events += 1;
    const follows = row.version === last.version + 1;
    const flaw = follows ? findFlaw(audit, row, last.hash) : undefined;
    if (!follows) missing(last.version + 1, row.version - 1);
    if (flaw) report(`event ${row.version} ${flaw}`);
    last = row;
  }
  if (last.version < log.version) missing(last.version + 1, log.version);
  else if (last.hash !== log.head) report("its last event is not its recorded head");
}

/**
 * Checks every log's chain, and computes again the tier of each decision made under these rules or earlier ones.
 * Whoever can write to the store can forge a whole chain, which only a `head` kept elsewhere will show.
 */
export async function auditStore(sql: Sql, head?: string): Promise<Audit> {
  const logs = await sql.query<Log>("select id, version, head from logs where version > 0 order by id");
  const audit: Audit = { logs: logs.length, events: 0, recomputed: 0, underOtherRules: 0, problems: [] };
  for (const log of logs) await auditLog(sql, log, audit);

  const strays = await sql.query<{ id: string }>(
    `select log_id as id from events join logs on logs.id = log_id where events.version > logs.version
     union select log_id from incidents where not exists (select from events where incident_id = incidents.id)`,
  );
  audit.problems.push(
    ...strays.map(({ id }) => `${id}: its events, its head and its incidents do not agree`),
  );
  if (head && (await sql.query("select from events where hash = $1", [head])).length === 0) {
    audit.problems.push(`no event has the hash ${head}: the log has been cut short or rewritten`);
  }
  return audit;
}
