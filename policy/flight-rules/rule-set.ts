import type { Instant } from "../../physics/time.ts";
import { idPrefix } from "../fleet/vehicle.ts";
import type { RuleEvent, RuleFact, RuleOrigin, SimulationInputs } from "./events.ts";
import type { CheckedRule } from "./rule.ts";

/** Where a rule may go from each state. */
const NEXT = {
  draft: ["schema_valid", "rejected"],
  schema_valid: ["simulation_passed", "simulation_failed"],
  simulation_passed: ["ready_for_human_review"],
  simulation_failed: ["rejected"],
  ready_for_human_review: ["approved", "rejected"],
  approved: ["published", "rejected"],
  published: ["retired"],
  rejected: [],
  retired: [],
} as const;

export type RuleState = keyof typeof NEXT;

export const mayBecome = (from: RuleState, to: RuleState): boolean => NEXT[from].some((one) => one === to);

/** One draft, and how far it has come. Nothing edits a rule: a change is a new draft under the same name. */
export interface RuleEntry {
  id: string;
  state: RuleState;
  origin: RuleOrigin;
  trial: SimulationInputs;
  /** Absent until it has passed the schema check. */
  checked?: CheckedRule;
  simulated?: { reason: string; allowedMin?: number; method?: string };
  rejected?: { reason: string; by?: string };
  approvedBy?: string;
  published?: { version: number; by: string; at: Instant };
  /** It was retired by a later version. */
  replaced?: boolean;
  /** How often it has fired, and the sample that began the excursion under way. */
  excursions: number;
  firing?: { at: Instant; value: number };
  /** Samples up to this time belong to an excursion that is over. */
  clearedAt?: Instant;
  blind?: string;
}

/** One vehicle's rules: its log, folded. */
export interface RuleSet {
  vehicle: string;
  entries: RuleEntry[];
}

export const nextRuleId = ({ vehicle, entries }: RuleSet): string =>
  `${idPrefix(vehicle)}-FR${entries.length + 1}`;

export const isRuleOf = (vehicle: string, ruleId: string): boolean =>
  ruleId.replace(/-FR\d+$/, "") === idPrefix(vehicle);

export type PublishedRule = RuleEntry & Required<Pick<RuleEntry, "checked" | "published">>;

export const inForce = ({ entries }: RuleSet): PublishedRule[] =>
  entries.filter((entry): entry is PublishedRule => entry.state === "published");

/** The rules that wait for a person to approve or to publish them. */
export const listWaiting = ({ entries }: RuleSet): RuleEntry[] =>
  entries.filter(({ state }) => state === "ready_for_human_review" || state === "approved");

/** The state that a fact puts a rule in, if it is a step. */
export function stateAfter(fact: RuleFact): RuleState | undefined {
  if (fact.type === "RuleSimulated")
    return fact.simulation.passed ? "simulation_passed" : "simulation_failed";
  const steps: Partial<Record<RuleFact["type"], RuleState>> = {
    RuleValidated: "schema_valid",
    RuleReadied: "ready_for_human_review",
    RuleRejected: "rejected",
    RuleApproved: "approved",
    RulePublished: "published",
    RuleRetired: "retired",
  };
  return steps[fact.type];
}

function changes(entry: RuleEntry, event: RuleEvent): Partial<RuleEntry> {
  switch (event.type) {
    case "RuleValidated":
      return { checked: { rule: event.rule, field: event.field } };
    case "RuleSimulated": {
      const { simulation } = event;
      return {
        simulated: {
          reason: simulation.reason,
          ...(simulation.method && { method: simulation.method }),
          ...(simulation.passed && { allowedMin: simulation.allowedMin }),
        },
      };
    }
    case "RuleRejected":
      return { rejected: { reason: event.reason, by: event.by } };
    case "RuleApproved":
      return { approvedBy: event.by };
    case "RulePublished":
      return { published: { version: event.ruleVersion, by: event.by, at: event.at } };
    case "RuleRetired":
      return { replaced: event.replacedBy !== undefined };
    case "RuleFired":
      return { firing: event.sample, excursions: entry.excursions + 1 };
    case "RuleCleared":
      return { firing: undefined, clearedAt: event.sampleAt };
    case "RuleSightChanged":
      return { blind: event.blind };
    default:
      return {};
  }
}

function evolveEntry(entry: RuleEntry, event: RuleEvent): RuleEntry {
  const state = stateAfter(event);
  if (state && !mayBecome(entry.state, state))
    throw new Error(`${entry.id} cannot go from ${entry.state} to ${state}`);
  return { ...entry, ...changes(entry, event), state: state ?? entry.state };
}

/** Applies an event. One that skips a step is a bug, and throws. */
export function evolveRuleSet(book: RuleSet, event: RuleEvent): RuleSet {
  const { ruleId: id } = event;
  const entries: RuleEntry[] =
    event.type === "RuleDrafted"
      ? [...book.entries, { id, state: "draft", origin: event.origin, trial: event.trial, excursions: 0 }]
      : book.entries.map((entry) => (entry.id === id ? evolveEntry(entry, event) : entry));
  return { ...book, entries };
}
