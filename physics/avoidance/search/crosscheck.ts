import { relativeState } from "../../orbit/frames.ts";
import { dot, norm } from "../../orbit/vector.ts";
import type { Conjunction } from "../../probability/conjunction.ts";
import { discProbability } from "../../probability/disc.ts";
import { encounterPlane, pc2d } from "../../probability/encounter-plane.ts";
import type { Instant } from "../../time.ts";
import { delayBurns, type Manoeuvre } from "../burn.ts";
import type { LinearModel } from "./linear-model.ts";

// Whoever checks a burn, such as the other operator, may use simpler methods. A covariance can be a thousand times
// longer than it is thick, so a metre between two methods can double the Pc. A burn has to pass by theirs as well.

/** Leaving out J2 changes the period of a low orbit by up to this share, and so where in its orbit a burn falls. */
const PERIOD_ERROR = 0.002;
/** Nobody would take a slower encounter for a straight line. */
const STRAIGHT_MPS = 100;

/** How far another model of gravity can seem to move a burn at this time, in milliseconds. */
export const timingErrorMs = ({ tca }: Conjunction, startAt: Instant): number =>
  PERIOD_ERROR * Math.max(0, tca - startAt);

/** A test of whether a burn's 2D probability stays within `mostPc` by the usual simpler methods. */
export function crosscheck(
  conjunction: Conjunction,
  estimate: LinearModel,
  mostPc: number,
): (burns: Manoeuvre) => boolean {
  const { ours, other, hbrM } = conjunction;
  if (norm(relativeState(other, ours).velocityMps) < STRAIGHT_MPS) return () => true;
  const plane = encounterPlane(conjunction);

  function passes(burns: Manoeuvre): boolean {
    const moved = estimate.stateAfter(burns);
    const { positionM } = relativeState(other, moved);
    const missM = [dot(positionM, plane.axes[0]), dot(positionM, plane.axes[1])] as const;
    const inOldPlane = discProbability({ ...plane, missM }, hbrM);
    const atOldTime = pc2d({ ...conjunction, ours: { ...ours, ...moved } });
    return Math.max(inOldPlane, atOldTime) <= mostPc && pc2d(estimate.after(burns)) <= mostPc;
  }

  return (burns) =>
    [-1, 1, 0].every((sign) =>
      passes(delayBurns(burns, sign * timingErrorMs(conjunction, burns[0].startAt))),
    );
}
