import type { RuleSets } from "../../../handlers/ports/logs.ts";
import type { RuleEvent } from "../../../policy/flight-rules/events.ts";
import type { RuleSet } from "../../../policy/flight-rules/rule-set.ts";
import { enqueue } from "../../queue/outbox.ts";
import type { Database, Sql } from "../database.ts";
import { appendEvents, lockLog } from "./vehicle-logs.ts";

const logIdOf = (vehicle: string): string => `rule:${vehicle}`;

async function loadRuleSet(sql: Sql, vehicle: string): Promise<RuleSet> {
  const [row] = await sql.query<{ ledger: string }>("select ledger from logs where id = $1", [
    logIdOf(vehicle),
  ]);
  return { vehicle, entries: row ? JSON.parse(row.ledger) : [] };
}

/** Each vehicle's flight rules: a log chained like any other, with the current rule set kept as its ledger. */
export function openRuleSets(database: Database, onEnqueued: () => void): RuleSets {
  return {
    async append(vehicle, decide) {
      const decision = await database.transaction(async (sql) => {
        const tip = await lockLog(sql, logIdOf(vehicle), "[]");
        const decided = decide(await loadRuleSet(sql, vehicle));
        if (decided.events.length > 0)
          await appendEvents(sql, tip, decided.events, JSON.stringify(decided.book.entries));
        await enqueue(sql, decided.jobs);
        return decided;
      });
      if (decision.jobs.length > 0) onEnqueued();
      return decision;
    },

    load: (vehicle) => loadRuleSet(database, vehicle),

    async events(vehicle) {
      const rows = await database.query<{ body: string }>(
        "select body from events where log_id = $1 order by version",
        [logIdOf(vehicle)],
      );
      return rows.map(({ body }) => JSON.parse(body));
    },

    async draftingUsd({ from, to }) {
      const rows = await database.query<{ body: string }>(
        `select body from logs join events on log_id = id where id like $1 and body like '%"RuleSuggested"%'`,
        [logIdOf("%")],
      );
      return rows
        .map(({ body }): RuleEvent => JSON.parse(body))
        .filter((event) => event.type === "RuleSuggested")
        .reduce((usd, { at, costUsd }) => (from <= at && at < to ? usd + costUsd : usd), 0);
    },
  };
}
