import type { Series } from "../../physics/telemetry/series.ts";
import type { Instant } from "../../physics/time.ts";
import { NOT_APPROVER } from "../engine/decide.ts";
import { type Fleet, isApprover, vehicleNamed } from "../fleet/fleet.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type Refusal, refuse } from "../incident/context.ts";
import { basisOf, runChecks } from "./checks.ts";
import type { RuleEvent, RuleFact, RuleOrigin } from "./events.ts";
import { observe } from "./excursions.ts";
import {
  evolveRuleSet,
  inForce,
  mayBecome,
  nextRuleId,
  type RuleEntry,
  type RuleSet,
  type RuleState,
} from "./rule-set.ts";
import type { Recording } from "./simulation.ts";

/** What a person asks of one rule. */
type Request = { ruleId: string; by: string } & (
  | { type: "approve" | "publish" | "retire" }
  | { type: "reject"; reason: string }
);

export type RuleInput =
  | Request
  | { type: "draft"; draft: unknown; origin: RuleOrigin; anomaly: Recording }
  /** Each rule's telemetry, by the rule's id. */
  | { type: "observed"; series: Record<string, Series> };

export interface RuleDecision {
  events: RuleEvent[];
  /** The book after those events. */
  book: RuleSet;
  refusal?: Refusal;
}

interface Scene {
  book: RuleSet;
  fleet: Fleet;
  vehicle: Vehicle;
  now: Instant;
}

type Result = (RuleFact & { ruleId: string })[] | Refusal;

const about = (ruleId: string, facts: RuleFact[]) => facts.map((fact) => ({ ...fact, ruleId }));

function drafted({ book, fleet, vehicle }: Scene, input: Extract<RuleInput, { type: "draft" }>): Result {
  const { draft, origin, anomaly } = input;
  const checks = runChecks(fleet, vehicle, draft, anomaly);
  const action = checks.find((check) => check.type === "RuleValidated")?.rule.action;
  const trial = {
    anomaly: anomaly.name,
    basis: basisOf(fleet, vehicle, action),
    fleetVersion: fleet.version,
  };
  return about(nextRuleId(book), [{ type: "RuleDrafted", draft, origin, trial }, ...checks]);
}

const nameOf = ({ checked }: RuleEntry): string | undefined => checked?.rule.name.toLowerCase();

/** A name's versions count up from 1, and only the newest is in force. */
function published({ book }: Scene, entry: RuleEntry, by: string): Result {
  const earlier = book.entries.filter((other) => other.published && nameOf(other) === nameOf(entry));
  const replaced = earlier.filter(({ state }) => state === "published");
  return [
    ...replaced.flatMap(({ id }) => about(id, [{ type: "RuleRetired", by, replacedBy: entry.id }])),
    { type: "RulePublished", ruleId: entry.id, by, ruleVersion: earlier.length + 1 },
  ];
}

const LEADS_TO: Record<Request["type"], RuleState> = {
  approve: "approved",
  reject: "rejected",
  publish: "published",
  retire: "retired",
};

function objection(
  { fleet, vehicle }: Scene,
  { state, origin, trial, checked }: RuleEntry,
  { type, by }: Request,
): Refusal | undefined {
  const withdrawing = type === "reject" && by === origin.by;
  if (!withdrawing && !isApprover(fleet, by)) return NOT_APPROVER;
  if (!mayBecome(state, LEADS_TO[type]))
    return refuse("stale", `This rule is ${state.replaceAll("_", " ")}, so nothing has changed.`);
  if (type === "approve" && by === origin.by)
    return refuse("not_allowed", "You wrote this rule, so another approver must review it.");
  if (
    (type === "approve" || type === "publish") &&
    trial.basis !== basisOf(fleet, vehicle, checked?.rule.action)
  )
    return refuse(
      "stale",
      "The vehicle's model has changed since this rule was simulated. Revise it to run it again.",
    );
  return undefined;
}

function requested(context: Scene, request: Request): Result {
  const { ruleId, by } = request;
  const entry = context.book.entries.find(({ id }) => id === ruleId);
  if (!entry) return refuse("unknown", "There is no such rule.");
  const refusal = objection(context, entry, request);
  if (refusal) return refusal;
  switch (request.type) {
    case "approve":
      return [{ type: "RuleApproved", ruleId, by }];
    case "reject":
      return [{ type: "RuleRejected", ruleId, by, reason: request.reason }];
    case "publish":
      return published(context, entry, by);
    case "retire":
      return [{ type: "RuleRetired", ruleId, by }];
  }
}

function take(context: Scene, input: RuleInput): Result {
  if (input.type === "draft") return drafted(context, input);
  if (input.type !== "observed") return requested(context, input);
  return inForce(context.book).flatMap((entry) => {
    const series = input.series[entry.id];
    return series ? about(entry.id, observe(entry, series, context.vehicle, context.now)) : [];
  });
}

/** Everything that one input causes in a vehicle's book of rules. */
export function decideRule(
  book: RuleSet,
  input: RuleInput,
  { fleet, now }: Pick<Scene, "fleet" | "now">,
): RuleDecision {
  const vehicle = vehicleNamed(fleet, book.vehicle);
  const result = vehicle
    ? take({ book, fleet, vehicle, now }, input)
    : refuse("unknown", `${book.vehicle} is not in the fleet.`);
  if (!Array.isArray(result)) return { book, events: [], refusal: result };
  const events = result.map((fact) => ({ ...fact, at: now }));
  return { events, book: events.reduce(evolveRuleSet, book) };
}
