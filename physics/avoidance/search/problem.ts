import type { Conjunction } from "../../probability/conjunction.ts";
import { type Instant, SECOND } from "../../time.ts";
import { type BurnLimits, findFlyableBurns } from "../burn-limits.ts";
import type { LinearModel } from "./linear-model.ts";
import { ALONG_TRACK, aimsAt, type BurnSearch, startsIn } from "./search.ts";
import { type BurnTarget, estimateFor, targetOf } from "./target.ts";

/** An approach to avoid, with what every search for a burn shares. */
export interface AvoidanceProblem {
  conjunction: Conjunction;
  limits: BurnLimits;
  /** No burn starts before this. */
  firstAt: Instant;
  estimate: LinearModel;
  target: BurnTarget;
}

/** Sets a problem up, at the cost of one pass back along the orbit. */
export function setUpProblem(conjunction: Conjunction, limits: BurnLimits): AvoidanceProblem {
  const { span } = findFlyableBurns(conjunction, limits, limits.earliestStartAt);
  const firstAt = Math.min(span.from, ...plannedIgnition(conjunction, limits).starts);
  const estimate = estimateFor(conjunction, firstAt);
  return { conjunction, limits, firstAt, estimate, target: targetOf(conjunction, limits, estimate) };
}

/** Whether the limits leave room for any burn at all, however little it would help. */
export function hasTimeToBurn(conjunction: Conjunction, limits: BurnLimits): boolean {
  const { edges } = findFlyableBurns(conjunction, limits, limits.earliestStartAt);
  return edges.length > 0 || plannedIgnition(conjunction, limits).starts.length > 0;
}

/** Where to look: at the planned ignition, in the preferred time if that is a part of the whole, and in the whole. */
export function searchesFor({ conjunction, limits, estimate, target }: AvoidanceProblem) {
  const { earliestStartAt, preferredFromAt = earliestStartAt } = limits;
  const from = (fromAt: Instant): BurnSearch => {
    const envelope = findFlyableBurns(conjunction, limits, fromAt);
    return { ...target, envelope, starts: startsIn(envelope, estimate.times) };
  };
  return {
    planned: { ...target, ...plannedIgnition(conjunction, limits) },
    preferred: preferredFromAt > earliestStartAt ? from(preferredFromAt) : undefined,
    whole: from(earliestStartAt),
  };
}

function plannedIgnition(
  conjunction: Conjunction,
  limits: BurnLimits,
): Pick<BurnSearch, "envelope" | "starts"> {
  const { plannedStartAt, notBeforeAt = limits.earliestStartAt } = limits;
  const envelope = findFlyableBurns(conjunction, limits, notBeforeAt);
  if (plannedStartAt === undefined || plannedStartAt < notBeforeAt) return { envelope, starts: [] };
  const startAt = Math.ceil(plannedStartAt / SECOND) * SECOND;
  const isFlyable = aimsAt([startAt], ALONG_TRACK).some((aim) => envelope.nearest(aim, 0));
  return { envelope, starts: isFlyable ? [startAt] : [] };
}
