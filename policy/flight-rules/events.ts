import type { Instant } from "../../physics/time.ts";
import type { ModelUsage } from "../advice/advice.ts";
import type { CheckedRule } from "./rule.ts";
import type { Simulation } from "./simulation.ts";

/** Who wrote a draft, and what prompted it. */
export interface RuleOrigin {
  by: string;
  /** The model whose draft the author began from. */
  model?: string;
  /** The incident in whose thread it was begun. */
  fromIncident?: string;
}

/** What a simulation was run on. `basis` is the text of every setting that it used. */
export interface SimulationInputs {
  anomaly: string;
  basis: string;
  fleetVersion: string;
}

/** The steps that need no person. */
export type RuleValidation =
  | ({ type: "RuleValidated" } & CheckedRule)
  | { type: "RuleSimulated"; simulation: Simulation }
  | { type: "RuleReadied" }
  | { type: "RuleRejected"; reason: string; by?: string };

export type RuleFact =
  | RuleValidation
  // A model filled in a form, which may never be submitted. This belongs to no rule, and its `ruleId` is empty.
  | ({ type: "RuleSuggested" } & ModelUsage)
  | { type: "RuleDrafted"; draft: unknown; origin: RuleOrigin; trial: SimulationInputs }
  | { type: "RuleApproved"; by: string }
  | { type: "RulePublished"; by: string; ruleVersion: number }
  | { type: "RuleRetired"; by: string; replacedBy?: string }
  // What a published rule sees.
  | { type: "RuleFired"; sample: { at: Instant; value: number } }
  | { type: "RuleCleared"; sampleAt: Instant }
  | { type: "RuleSightChanged"; blind?: string };

export type RuleEvent = RuleFact & { ruleId: string; at: Instant };
