import { createHash } from "node:crypto";
import type { Series } from "../physics/telemetry/series.ts";
import { HOUR, type Instant, type Span } from "../physics/time.ts";
import type { ModelUsage } from "../policy/advice/advice.ts";
import { formatUtc } from "../policy/figures.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import { logIdOf, type Vehicle } from "../policy/fleet/vehicle.ts";
import { decideRule, type RuleDecision, type RuleInput } from "../policy/flight-rules/decide.ts";
import { listChannelsRead } from "../policy/flight-rules/effects.ts";
import type { RuleEvent } from "../policy/flight-rules/events.ts";
import { rulesInForce } from "../policy/flight-rules/export.ts";
import { type CheckedRule, fieldsOf } from "../policy/flight-rules/rule.ts";
import { isRuleOf } from "../policy/flight-rules/rule-set.ts";
import type { Recording } from "../policy/flight-rules/simulation.ts";
import type { Incident } from "../policy/incident/incident.ts";
import { readHistory } from "./jobs/history.ts";
import { type Job, job } from "./jobs/job.ts";
import type { RuleSets } from "./ports/logs.ts";
import type { Services } from "./ports/services.ts";

type Needs = Pick<Services, "now" | "fleet" | "rules">;

/** The most telemetry that is taken from the link for one replay. */
export const REPLAY_H = 6;

const CHANGE_FINDINGS: RuleEvent["type"][] = ["RuleFired", "RuleCleared", "RuleSightChanged", "RuleRetired"];

function jobsAfter({ events, book }: RuleDecision): Job[] {
  return events.flatMap(({ type, ruleId, at }) => [
    job("postRuleCard", ruleId, at),
    ...(type === "RulePublished" ? [job("checkFlightRules", book.vehicle, at, true)] : []),
    ...(CHANGE_FINDINGS.includes(type)
      ? [job("runDetectors", book.vehicle, at, true), job("reviewRunbooks", book.vehicle, at, true)]
      : []),
  ]);
}

/** The only way to write to a vehicle's log of flight rules. */
export function submitRule(services: Needs, vehicle: string, input: RuleInput): Promise<RuleDecision> {
  return services.rules.append(vehicle, (book) => {
    const decision = decideRule(book, input, { fleet: services.fleet, now: services.now() });
    return { ...decision, jobs: jobsAfter(decision) };
  });
}

/** Logs what it cost to have a model fill in the form. */
export async function recordSuggestion(services: Needs, vehicle: string, spent: ModelUsage): Promise<void> {
  if (spent.models.length === 0) return;
  const event: RuleEvent = { type: "RuleSuggested", ruleId: "", at: services.now(), ...spent };
  await services.rules.append(vehicle, (book) => ({ book, events: [event], jobs: [] }));
}

export const vehicleOfRule = ({ fleet }: Pick<Services, "fleet">, ruleId: string): Vehicle | undefined =>
  fleet.vehicles.find((vehicle) => isRuleOf(logIdOf(vehicle), ruleId));

/** From an hour before an incident opened until it closed, or else the last few hours. */
export function replaySpan(now: Instant, incident?: Incident): Span {
  const from = incident ? incident.openedAt - HOUR : now - REPLAY_H * HOUR;
  return { from, to: Math.min(incident?.closedAt ?? now, from + REPLAY_H * HOUR) };
}

/** A stretch of a vehicle's real telemetry, with the channels that the simulation of one rule reads. */
export async function readRecordingFromTelemetry(
  services: Pick<Services, "fleet" | "telemetryOf" | "log">,
  vehicle: Vehicle,
  { rule, field }: CheckedRule,
  span: Span,
): Promise<Recording> {
  const series: Record<string, Series> = {};
  const wanted = new Set([field.source, ...listChannelsRead(vehicle, rule.action)]);
  for (const [name, { source }] of fieldsOf(vehicle)) {
    if (!wanted.has(source)) continue;
    series[name] = (await readHistory(services, vehicle.name, source, span))
      .filter(({ value }) => Number.isFinite(value))
      .map(({ at, value }) => ({ at: at - span.from, value }))
      .sort((a, b) => a.at - b.at);
  }
  return { name: `the telemetry from ${formatUtc(span.from)} to ${formatUtc(span.to, span.from)}`, series };
}

/** What `gonogo rule export` writes. The checksum covers the rest of it, as compact JSON. */
export async function exportRules(fleet: Fleet, rules: RuleSets): Promise<object> {
  const contents = rulesInForce(
    fleet,
    await Promise.all(fleet.vehicles.map((one) => rules.load(logIdOf(one)))),
  );
  return {
    ...contents,
    checksum: `sha256:${createHash("sha256").update(JSON.stringify(contents)).digest("hex")}`,
  };
}
