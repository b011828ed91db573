import type { State } from "../orbit/frames.ts";
import { fromRtn, movedBy, propagate } from "../orbit/propagate.ts";
import { add, type Rtn } from "../orbit/vector.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { type Instant, SECOND } from "../time.ts";
import { findNewClosestApproach, missOf } from "./closest-approach.ts";

/** Constant thrust, fixed in the vehicle's rotating RTN axes. A duration of zero is an impulse. */
export interface Burn {
  startAt: Instant;
  durationS: number;
  deltaVMps: Rtn;
}

export interface BurnOutcome {
  missM: number;
  pc: number;
  pc2d: number;
  /** Why the method behind `pc` does not suit the encounter after the burn, as a sentence. */
  doubt?: string;
}

/** The time at which an impulse would have nearly the same effect. */
export const burnMidpoint = (burn: Burn): Instant => burn.startAt + Math.round((burn.durationS * SECOND) / 2);

/** When the thrust stops. */
export const burnEnd = (burn: Burn): Instant => burn.startAt + Math.round(burn.durationS * SECOND);

/**
 * The conjunction as it would be after a burn. The vehicle is flown with and without the burn, and only the
 * difference is added to the message's state, so the forces that this model lacks cancel.
 * Thrust after the stated closest approach comes too late, and is left out.
 */
export function applyBurn(conjunction: Conjunction, burn: Burn): Conjunction {
  const leadS = (conjunction.tca - burn.startAt) / SECOND;
  if (leadS <= 0) return conjunction;
  const thrustS = Math.min(burn.durationS, leadS);
  const atIgnition = propagate(conjunction.ours, -leadS);
  const coasted = propagate(atIgnition, leadS);
  const burned = propagate(thrusting(atIgnition, burn, thrustS), leadS - thrustS);
  return findNewClosestApproach(conjunction, movedBy(conjunction.ours, coasted, burned), leadS - thrustS / 2);
}

/** The miss distance and both probabilities after a burn. */
export function outcomeOf(conjunction: Conjunction, burn: Burn): BurnOutcome {
  const after = applyBurn(conjunction, burn);
  const { pc, doubt } = collisionProbability(after);
  return { missM: missOf(after), pc, pc2d: pc2d(after), ...(doubt && { doubt }) };
}

function thrusting(state: State, { deltaVMps, durationS }: Burn, thrustS: number): State {
  if (durationS === 0) return { ...state, velocityMps: add(state.velocityMps, fromRtn(deltaVMps, state)) };
  const { r, t, n } = deltaVMps;
  return propagate(state, thrustS, { r: r / durationS, t: t / durationS, n: n / durationS });
}
