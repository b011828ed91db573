import type { Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { type Instant, SECOND } from "../time.ts";
import { applyBurns, type BurnOutcome, delayBurns, type Manoeuvre, scaleBurns } from "./burn.ts";
import type { BurnLimits } from "./burn-limits.ts";
import { missOf } from "./closest-approach.ts";
import { crosscheck, timingErrorMs } from "./crosscheck.ts";
import { buildLinearModel, type LinearModel } from "./linear-model.ts";

export type BurnTest = (burns: Manoeuvre) => boolean;

/** Three tests of whether a burn reaches the target, each stricter and slower than the one before. */
export interface BurnTarget {
  /** By the linear estimate and the 2D probability, in microseconds. */
  promising: BurnTest;
  /** Also by numerical propagation and both probabilities, for a weak burn, which is what usually falls short. */
  likely: BurnTest;
  /** The same for every way in which the burn may be flown. */
  verified: BurnTest;
}

/** What a burn must achieve for one approach. */
export interface Goal extends Pick<BurnLimits, "targetPc" | "leastMissM" | "lateS"> {
  /** Figures that will do even if they are over the target. */
  tolerated?: Pick<BurnOutcome, "pc" | "pc2d">;
}

/** The target must still be met when the thrust is off by this share, either way. */
const THRUST_ERROR = 0.03;

/** Room for another propagator to differ. The search keeps more, so that its first answer usually verifies. */
const VERIFIED_MARGIN = { pc: 0.9, miss: 1.001 };
const SEARCH_MARGIN = { pc: 0.85, miss: 1.004 };

/** One way to fly a burn: with this share of its thrust, and after this share of the allowed slip. */
interface Flight {
  thrust: number;
  slip: number;
}

const WEAK: Flight = { thrust: 1 - THRUST_ERROR, slip: 0 };
const STRONG: Flight = { thrust: 1 + THRUST_ERROR, slip: 0 };
const LATE: Flight[] = [WEAK.thrust, 1, STRONG.thrust].map((thrust) => ({ thrust, slip: 1 }));
/** These matter when a slip could carry us across a thin covariance. */
const PARTLY_LATE: Flight[] = [0.25, 0.5, 0.75].map((slip) => ({ thrust: 1, slip }));

/** An estimate that serves a target for any burn from `firstAt` on. */
export const estimateFor = (conjunction: Conjunction, firstAt: Instant): LinearModel =>
  buildLinearModel(conjunction, firstAt - timingErrorMs(conjunction, firstAt));

/** The tests for one approach. */
export function targetOf(conjunction: Conjunction, goal: Goal, estimate: LinearModel): BurnTarget {
  const { targetPc, leastMissM, lateS, tolerated = { pc: 0, pc2d: 0 } } = goal;
  const doubtBefore = collisionProbability(conjunction).doubt;
  const passesCrosscheck = crosscheck(
    conjunction,
    estimate,
    Math.max(targetPc * VERIFIED_MARGIN.pc, tolerated.pc2d),
  );
  const [late, partlyLate] = lateS > 0 ? [LATE, PARTLY_LATE] : [[], []];
  const flown = (burns: Manoeuvre, { thrust, slip }: Flight) =>
    delayBurns(scaleBurns(burns, thrust), slip * lateS * SECOND);

  function looksSafe(after: Conjunction): boolean {
    return pc2d(after) <= Math.max(targetPc * SEARCH_MARGIN.pc, tolerated.pc2d);
  }

  function isSurelySafe(after: Conjunction): boolean {
    const mostPc = targetPc * VERIFIED_MARGIN.pc;
    if (!(pc2d(after) <= Math.max(mostPc, tolerated.pc2d))) return false;
    const { pc, doubt } = collisionProbability(after);
    // A doubt that the message already carries is shown with it. A new one means the figure may be wrong.
    return pc <= Math.max(mostPc, tolerated.pc) && (doubt === undefined || doubt === doubtBefore);
  }

  function promising(burns: Manoeuvre): boolean {
    const looksSafeIf = (flight: Flight) => looksSafe(estimate.after(flown(burns, flight)));
    if (!looksSafeIf(WEAK)) return false;
    const exact = estimate.after(burns);
    if (!(missOf(exact) >= leastMissM * SEARCH_MARGIN.miss && looksSafe(exact))) return false;
    return [...late, STRONG, ...partlyLate].every(looksSafeIf) && passesCrosscheck(burns);
  }

  const isSafeIf = (burns: Manoeuvre, flight: Flight) =>
    isSurelySafe(applyBurns(conjunction, flown(burns, flight)));
  const likely = memoiseByBurn((burns: Manoeuvre) => promising(burns) && isSafeIf(burns, WEAK));

  function verified(burns: Manoeuvre): boolean {
    if (!likely(burns)) return false;
    const exact = applyBurns(conjunction, burns);
    if (!(missOf(exact) >= leastMissM * VERIFIED_MARGIN.miss && isSurelySafe(exact))) return false;
    return [...late, STRONG].every((flight) => isSafeIf(burns, flight));
  }

  return { promising, likely, verified: memoiseByBurn(verified) };
}

/** The burns that meet all of these targets. The slow tests wait until every quick one has passed. */
export function allOf(targets: BurnTarget[]): BurnTarget {
  const promising: BurnTest = (burns) => targets.every((target) => target.promising(burns));
  const likely: BurnTest = (burns) => promising(burns) && targets.every((target) => target.likely(burns));
  const verified: BurnTest = (burns) => likely(burns) && targets.every((target) => target.verified(burns));
  return { promising, likely, verified };
}

/** A quick test that needs no verifying, as a target. */
export const only = (test: BurnTest): BurnTarget => ({ promising: test, likely: test, verified: test });

/** Works each burn out once, because searches come back to the same ones. */
export function memoiseByBurn<Result>(workOut: (burns: Manoeuvre) => Result): (burns: Manoeuvre) => Result {
  const known = new Map<string, Result>();
  return (burns) => {
    const key = JSON.stringify(burns);
    const result = known.get(key) ?? workOut(burns);
    known.set(key, result);
    return result;
  };
}
