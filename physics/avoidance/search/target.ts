import type { Conjunction } from "../../probability/conjunction.ts";
import { encounterPlane, pc2d } from "../../probability/encounter-plane.ts";
import { collisionProbability } from "../../probability/risk.ts";
import { type Instant, SECOND } from "../../time.ts";
import { type BurnOutcome, delayBurns, type Manoeuvre, prepareFlights, scaleBurns } from "../burn.ts";
import type { BurnLimits } from "../burn-limits.ts";
import { missOf } from "../closest-approach.ts";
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
export interface Goal extends Pick<BurnLimits, "targetPc" | "leastMissM" | "lateS" | "thrustError" | "drag"> {
  /** Figures that will do even if they are over the target. */
  tolerated?: Pick<BurnOutcome, "pc" | "pc2d">;
}

/** Unless the limits say otherwise, the target must still be met when the thrust is off by this share. */
const DEFAULT_THRUST_ERROR = 0.03;
/** Over a wider error than this, the 2D probability is too rough a guide to the worst thrust within it. */
const WIDE_ERROR = 0.1;

/** Room for another propagator to differ. The search keeps more, so that its first answer usually verifies. */
const VERIFIED_MARGIN = { pc: 0.9, miss: 1.001 };
const SEARCH_MARGIN = { pc: 0.85, miss: 1.004 };

/** One way to fly a burn: with this share of its thrust, and after this share of the allowed slip. */
interface Flight {
  thrust: number;
  slip: number;
}

const onTime = (thrust: number): Flight => ({ thrust, slip: 0 });

/** These matter when a slip could carry us across a thin covariance. */
const PARTLY_LATE: Flight[] = [0.25, 0.5, 0.75].map((slip) => ({ thrust: 1, slip }));

/** An estimate that serves a target for any burn from `firstAt` on. */
export const estimateFor = (conjunction: Conjunction, firstAt: Instant): LinearModel =>
  buildLinearModel(conjunction, firstAt - timingErrorMs(conjunction, firstAt));

/** The tests for one approach. */
export function targetOf(conjunction: Conjunction, goal: Goal, estimate: LinearModel): BurnTarget {
  const {
    targetPc,
    leastMissM,
    lateS,
    thrustError = DEFAULT_THRUST_ERROR,
    tolerated = { pc: 0, pc2d: 0 },
  } = goal;
  const doubtBefore = collisionProbability(conjunction).doubt;
  const passesCrosscheck = crosscheck(
    conjunction,
    estimate,
    Math.max(targetPc * VERIFIED_MARGIN.pc, tolerated.pc2d),
  );
  const [weak, strong] = [onTime(1 - thrustError), onTime(1 + thrustError)];
  const late = lateS > 0 ? [weak.thrust, 1, strong.thrust].map((thrust) => ({ thrust, slip: 1 })) : [];
  const partlyLate = lateS > 0 ? PARTLY_LATE : [];
  const halfway = thrustError > WIDE_ERROR ? [1 - thrustError / 2, 1 + thrustError / 2].map(onTime) : [];
  // The air's density is far less sure than a thrust, so a spell of drag must keep the least miss across it too.
  const missFlights = goal.drag ? [weak, strong] : [];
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

  /** A thin covariance can lie between the weak and the strong outcome, with both of them clear of it. */
  function findWorstBetween(burns: Manoeuvre): Flight[] {
    const [low = 0, middle = 0, high = 0] = [weak, onTime(1), strong].map((flight) =>
      sigmasSquared(estimate.after(flown(burns, flight))),
    );
    // The miss moves in a line with the thrust, so these lie on a parabola.
    const bend = low - 2 * middle + high;
    const vertex = (low - high) / (2 * bend);
    return bend > 0 && Math.abs(vertex) < 1 ? [onTime(1 + vertex * thrustError)] : [];
  }

  function promising(burns: Manoeuvre): boolean {
    const afterIf = (flight: Flight) => estimate.after(flown(burns, flight));
    const looksSafeIf = (flight: Flight) => looksSafe(afterIf(flight));
    const looksWide = (after: Conjunction) => missOf(after) >= leastMissM * SEARCH_MARGIN.miss;
    if (!looksSafeIf(weak)) return false;
    const exact = estimate.after(burns);
    return (
      looksWide(exact) &&
      looksSafe(exact) &&
      missFlights.map(afterIf).every(looksWide) &&
      [...late, strong, ...partlyLate].every(looksSafeIf) &&
      passesCrosscheck(burns) &&
      findWorstBetween(burns).every(looksSafeIf)
    );
  }

  // Two thirds of a flight depend only on the ignition time, and a search tries many sizes at each.
  const flights = new Map<Instant, (burns: Manoeuvre) => Conjunction>();
  function fly(burns: Manoeuvre): Conjunction {
    const flight = flights.get(burns[0].startAt) ?? prepareFlights(conjunction, burns[0]);
    flights.set(burns[0].startAt, flight);
    return flight(burns);
  }

  function isSafeIf(burns: Manoeuvre, flight: Flight, mustKeepMiss = missFlights.includes(flight)): boolean {
    const after = fly(flown(burns, flight));
    return (!mustKeepMiss || missOf(after) >= leastMissM * VERIFIED_MARGIN.miss) && isSurelySafe(after);
  }

  const likely = memoiseByBurn((burns) => promising(burns) && isSafeIf(burns, weak));
  const verified = (burns: Manoeuvre) =>
    likely(burns) &&
    isSafeIf(burns, onTime(1), true) &&
    [...late, strong, ...halfway, ...findWorstBetween(burns)].every((flight) => isSafeIf(burns, flight));

  return { promising, likely, verified: memoiseByBurn(verified) };
}

/** The squared Mahalanobis distance of the miss. The radius keeps a thin covariance from vanishing. */
function sigmasSquared(conjunction: Conjunction): number {
  const { missM, covarianceM2 } = encounterPlane(conjunction);
  const [[x, y], [[xx, xy], [, yy]]] = [missM, covarianceM2];
  const [a, c] = [xx + conjunction.hbrM ** 2, yy + conjunction.hbrM ** 2];
  return (c * x * x - 2 * xy * x * y + a * y * y) / (a * c - xy * xy);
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
