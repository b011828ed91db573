import type { Instant } from "../../physics/time.ts";
import type { Action } from "../fleet/actions.ts";
import { AUTO_RULES } from "./auto-rules.ts";
import { CAUTION_RULES, type Caution } from "./caution-rules.ts";
import type { Proposal } from "./proposal.ts";
import { REFUSAL_RULES } from "./refusal-rules.ts";
import type { RuleInputs } from "./rule-inputs.ts";

/**
 * Goes up whenever a rule's meaning changes. A rule learns something new only through an optional input, whose
 * absence gives the earlier result, so that the audit can compute the decisions of every earlier version.
 */
export const RULES_VERSION = 2;

const RULES = { ...REFUSAL_RULES, ...CAUTION_RULES, ...AUTO_RULES };

export type RuleId = keyof typeof RULES;
export type RuleCheck = Caution & { rule: RuleId };
export type Tier = "auto" | "gated" | "refused";

export interface Verdict {
  /** The proposed action, or the safer course that takes the place of monitoring. */
  action: Action;
  tier: Tier;
  deadline?: Instant;
  checks: RuleCheck[];
  rulesVersion: number;
}

export const refusingChecks = (checks: RuleCheck[]): RuleCheck[] =>
  checks.filter(({ rule, status }) => rule in REFUSAL_RULES && status === "failed");

function tierOf(checks: RuleCheck[]): Tier {
  if (refusingChecks(checks).length > 0) return "refused";
  return checks.every(({ status }) => status === "passed") ? "auto" : "gated";
}

/** The one function that every proposal goes through, whoever made it. */
export function judge(proposal: Proposal, ruleInputs: RuleInputs): Verdict {
  const checks = (Object.keys(RULES) as RuleId[]).map(
    (rule): RuleCheck => ({ rule, ...RULES[rule](proposal, ruleInputs) }),
  );
  const course = proposal.action === "monitor" ? checks.findLast((check) => check.course)?.course : undefined;
  return {
    action: course ?? proposal.action,
    tier: tierOf(checks),
    deadline: proposal.plan?.deadline,
    checks,
    rulesVersion: RULES_VERSION,
  };
}

/** A check as a clause: "an engineer can answer before the deadline (A4)". */
export const citeCheck = ({ reason, rule }: RuleCheck): string => `${reason} (${rule})`;
