import type { Conjunction } from "../probability/conjunction.ts";
import { SECOND } from "../time.ts";
import { applyBurns, type Burn, type BurnOutcome, burnEnd, outcomeOf, totalDeltaVMps } from "./burn.ts";
import type { BurnLimits } from "./burn-limits.ts";
import { findNextChance } from "./loading.ts";
import { type OtherTraffic, planScreenedOptions } from "./screened-options.ts";
import { estimateFor, targetOf } from "./search/target.ts";
import type { ScreenedOption } from "./side-effects.ts";

/** A manoeuvre that is under way. */
export interface ManoeuvreProgress {
  /** As they really flew. A missed burn is left out, and so is one that the message already holds. */
  flown: Burn[];
  /** As commanded, and still to come. */
  pending: Burn[];
}

/** Where a manoeuvre stands, and what to do about it. */
export interface TopUpPlan {
  ifStopped: BurnOutcome;
  ifContinued: BurnOutcome;
  /**
   * `stop`: what flew meets the target, so the pending burns can be cancelled. `continue`: they still meet it.
   * `add`: one of the options must follow them. `replace`: one of the options must be flown in their place.
   * `falls_short`: nothing meets the target, and any option is the best there is, to follow the pending burns.
   */
  advice: "stop" | "continue" | "add" | "replace" | "falls_short";
  /** New burns only. Each outcome is that of everything that would then have flown. */
  options: ScreenedOption[];
}

/**
 * The risk after a burn was missed or weak, and the burns that make up for it. `limits` are those of a new plan made
 * now, with the pending burns neither spent nor in the way. The other conjunctions must already allow for what flew.
 */
export function planTopUp(
  conjunction: Conjunction,
  { flown, pending }: ManoeuvreProgress,
  limits: BurnLimits,
  traffic: OtherTraffic,
): TopUpPlan {
  const now = applyBurns(conjunction, flown);
  const [ifStopped, ifContinued] = [outcomeOf(now, []), outcomeOf(now, pending)];
  const standing = { ifStopped, ifContinued, options: [] };
  const { pc, pc2d, missM, doubt } = ifStopped;
  if (Math.max(pc, pc2d) <= limits.targetPc && missM >= limits.leastMissM && !doubt && !conjunction.doubt) {
    return { ...standing, advice: "stop" };
  }
  const [next, ...later] = pending;
  if (next && targetOf(now, limits, estimateFor(now, next.startAt)).verified([next, ...later])) {
    return { ...standing, advice: "continue" };
  }

  const reaches = (options: ScreenedOption[]) => options.some(({ reachesTarget }) => reachesTarget);
  const added = planScreenedOptions(
    applyBurns(now, pending),
    limitsAfter(flown, pending, limits),
    trafficAfter(pending, traffic),
  ).options;
  if (reaches(added)) return { ...standing, advice: "add", options: added };
  const replacing = next ? planScreenedOptions(now, limitsAfter(flown, [], limits), traffic).options : [];
  return reaches(replacing)
    ? { ...standing, advice: "replace", options: replacing }
    : { ...standing, advice: "falls_short", options: added };
}

/** New burns start after the last of the others and its rest, and are approved only once those have been seen. */
function limitsAfter(flown: Burn[], pending: Burn[], limits: BurnLimits): BurnLimits {
  const { loading, restS = 0 } = limits;
  const lastEndAt = Math.max(0, ...[...flown, ...pending].map(burnEnd));
  const loadedAt = loading && pending.length > 0 ? findNextChance(loading, lastEndAt) : 0;
  return {
    ...limits,
    earliestStartAt: Math.max(limits.earliestStartAt, lastEndAt + restS * SECOND, loadedAt),
    maxDeltaVMps: limits.maxDeltaVMps - totalDeltaVMps(pending),
    // Waiting only makes a top-up dearer, and a return has to answer for the whole manoeuvre.
    preferredFromAt: undefined,
    plannedStartAt: undefined,
    returnToSlot: undefined,
  };
}

const trafficAfter = (pending: Burn[], traffic: OtherTraffic): OtherTraffic => ({
  ...traffic,
  neighbours: traffic.neighbours.map((other) => ({
    ...other,
    conjunction: applyBurns(other.conjunction, pending),
  })),
  rescreen: (manoeuvres) =>
    traffic.rescreen(manoeuvres.map((burns) => burns.toSpliced(0, 0, ...pending) as typeof burns)),
});
