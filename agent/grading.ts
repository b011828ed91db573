import { z } from "zod";
import { faultOf } from "../policy/anomaly/fault.ts";
import { governingAssessment } from "../policy/conjunction/approach.ts";
import { BURN } from "../policy/fleet/actions.ts";
import { preparationOf } from "../policy/fleet/burn-preparation.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import { findRecordIds } from "./facts/vehicle.ts";
import type { Investigation } from "./investigation.ts";

/** A built-in action, a runbook's name, or "none". */
const action = z.string().min(1);
const tier = z.enum(["auto", "gated", "refused", "none"]);

/** What an arm made of a case. A model that proposed nothing has no action and no tier. */
export const response = z.object({
  action: action.optional(),
  option: z.string().nullish(),
  tier: tier.optional(),
  records: z.array(z.string()),
});

/** A case's right answer. With `options`, a burn is right only if it is one of them. */
export const expectation = z.strictObject({
  action,
  options: z.array(z.string()).optional(),
  tier,
  records: z.array(z.string()).default([]),
});

export type GradedResponse = z.infer<typeof response>;

/** No card went up. */
export const NOTHING_TO_DO: GradedResponse = { action: "none", tier: "none", records: [] };

/** Burn for a red Pc, watch any other, and wake somebody for everything else. It reads no record. */
export function ruleOfThumb({ incident }: IncidentContext): GradedResponse {
  const level = governingAssessment(incident)?.level;
  return { action: level ? (level === "red" ? BURN : "monitor") : "escalate", tier: "gated", records: [] };
}

/** What the card says. */
export function codedPolicy({ incident, vehicle }: IncidentContext): GradedResponse {
  const { offer } = incident;
  const fault = faultOf(incident);
  const remark = offer?.proposal.action === BURN && vehicle ? preparationOf(vehicle)?.remark : undefined;
  return {
    action: offer?.verdict.action,
    option: offer?.proposal.option?.kind,
    tier: offer?.verdict.tier,
    records:
      fault?.finding?.records ?? findRecordIds(vehicle, [remark, ...(fault?.related ?? [])].join("\n")),
  };
}

/** What the model proposed, before the policy, and the records behind the facts that it cited. */
export function rawModel({ asked, assessment }: Investigation): GradedResponse {
  const cited = assessment.status === "checked" ? (assessment.facts ?? []) : [];
  const records = [...new Set(cited.flatMap((fact) => fact.records ?? []))];
  return { action: asked?.action, option: asked?.option, tier: asked?.expectedTier, records };
}

/** What the engineer is left with: the card, and a recommendation if it passed the policy. */
export function afterPolicy(context: IncidentContext, investigation: Investigation): GradedResponse {
  const card = codedPolicy(context);
  const { suggestion, assessment } = investigation;
  if (assessment.status !== "checked") return card;
  const records = [...new Set([...card.records, ...rawModel(investigation).records])];
  if (suggestion?.standing !== "offered") return { ...card, records };
  const { verdict, proposal } = suggestion;
  return { action: verdict.action, option: proposal.option?.kind, tier: verdict.tier, records };
}

/** `records` is undefined for a case that expects none. */
export function grade(given: GradedResponse, expected: z.infer<typeof expectation>) {
  const { action, options, tier, records } = expected;
  return {
    action: given.action === action && (options?.includes(given.option ?? "") ?? true),
    tier: given.tier === tier,
    records: records.length > 0 ? records.every((id) => given.records.includes(id)) : undefined,
  };
}
