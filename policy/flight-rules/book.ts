import type { Instant } from "../../physics/time.ts";
import { idPrefix } from "../fleet/vehicle.ts";
import type { Origin, RuleEvent, RuleFact, Trial } from "./events.ts";
import type { Checked } from "./rule.ts";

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
export interface Entry {
  id: string;
  state: RuleState;
  origin: Origin;
  trial: Trial;
  /** Absent until it has passed the schema check. */
  checked?: Checked;
  simulated?: { reason: string; allowedMin?: number };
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
export interface Book {
  vehicle: string;
  entries: Entry[];
}

export const nextRuleId = ({ vehicle, entries }: Book): string =>
  `${idPrefix(vehicle)}-FR${entries.length + 1}`;

export const isRuleOf = (vehicle: string, ruleId: string): boolean =>
  ruleId.replace(/-FR\d+$/, "") === idPrefix(vehicle);

export type Published = Entry & Required<Pick<Entry, "checked" | "published">>;

export const inForce = ({ entries }: Book): Published[] =>
  entries.filter((entry): entry is Published => entry.state === "published");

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

function changes(entry: Entry, event: RuleEvent): Partial<Entry> {
  switch (event.type) {
    case "RuleValidated":
      return { checked: { rule: event.rule, field: event.field } };
    case "RuleSimulated": {
      const { simulation } = event;
      return {
        simulated: {
          reason: simulation.reason,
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

function evolveEntry(entry: Entry, event: RuleEvent): Entry {
  const state = stateAfter(event);
  if (state && !mayBecome(entry.state, state))
    throw new Error(`${entry.id} cannot go from ${entry.state} to ${state}`);
  return { ...entry, ...changes(entry, event), state: state ?? entry.state };
}

/** Applies an event. One that skips a step is a bug, and throws. */
export function evolve(book: Book, event: RuleEvent): Book {
  const { ruleId: id } = event;
  const entries: Entry[] =
    event.type === "RuleDrafted"
      ? [...book.entries, { id, state: "draft", origin: event.origin, trial: event.trial, excursions: 0 }]
      : book.entries.map((entry) => (entry.id === id ? evolveEntry(entry, event) : entry));
  return { ...book, entries };
}
