import type { State } from "../orbit/frames.ts";
import { fromRtn, movedBy, propagate } from "../orbit/propagate.ts";
import { add, magnitude, type Rtn } from "../orbit/vector.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { type Instant, SECOND, type Span } from "../time.ts";
import { findNewClosestApproach, missOf } from "./closest-approach.ts";

/** Constant thrust, fixed in the vehicle's rotating RTN axes. A duration of zero is an impulse. */
export interface Burn {
  startAt: Instant;
  durationS: number;
  deltaVMps: Rtn;
  /** It stands for a spell in another attitude, so the air does the work and no propellant is spent. */
  isDrag?: true;
}

/** The burns that one approval covers, in order. They do not overlap. */
export type Manoeuvre = [Burn, ...Burn[]];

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

/** From the first ignition to the last end of thrust. */
export const manoeuvreSpan = (burns: Manoeuvre): Span => ({
  from: burns[0].startAt,
  to: Math.max(...burns.map(burnEnd)),
});

/** The size of the burns, whatever their directions. */
export const totalDeltaVMps = (burns: Burn[]): number =>
  burns.reduce((sum, { deltaVMps }) => sum + magnitude(deltaVMps), 0);

/** What the burns take from the vehicle's budget. */
export const chargedMps = (burns: Burn[]): number => totalDeltaVMps(burns.filter(({ isDrag }) => !isDrag));

/** The sum of the burns along each axis. */
export function netDeltaVMps(burns: Burn[]): Rtn {
  // Rounding takes out the noise of adding decimal fractions.
  const along = (axis: keyof Rtn) =>
    +burns.reduce((sum, { deltaVMps }) => sum + deltaVMps[axis], 0).toFixed(12);
  return { r: along("r"), t: along("t"), n: along("n") };
}

/** The time at which one impulse would have nearly the same effect along the track as all the burns. */
export function manoeuvreMidpoint(burns: Manoeuvre): Instant {
  const firstAt = burnMidpoint(burns[0]);
  const moment = burns.reduce(
    (sum, burn) => sum + (burnMidpoint(burn) - firstAt) * magnitude(burn.deltaVMps),
    0,
  );
  return firstAt + (moment && Math.round(moment / totalDeltaVMps(burns)));
}

/** The same manoeuvre with each burn changed. */
export const mapBurns = ([first, ...rest]: Manoeuvre, change: (burn: Burn) => Burn): Manoeuvre => [
  change(first),
  ...rest.map(change),
];

/** The same manoeuvre with every ignition later by this much. */
export const delayBurns = (burns: Manoeuvre, delayMs: number): Manoeuvre =>
  mapBurns(burns, (burn) => ({ ...burn, startAt: burn.startAt + delayMs }));

/** The part of a burn that falls in a span, if any does. */
export function cutBurn(burn: Burn, { from, to }: Span): Burn | undefined {
  const startAt = Math.max(from, burn.startAt);
  const durationS = (Math.min(to, burnEnd(burn)) - startAt) / SECOND;
  if (durationS <= 0) return undefined;
  return { ...scaleBurns([burn], durationS / burn.durationS)[0], startAt, durationS };
}

/** The same manoeuvre with this share of its thrust. */
export const scaleBurns = (burns: Manoeuvre, share: number): Manoeuvre =>
  mapBurns(burns, ({ deltaVMps: { r, t, n }, ...burn }) => ({
    ...burn,
    deltaVMps: { r: r * share, t: t * share, n: n * share },
  }));

/**
 * The conjunction as it would be after some burns, given in order. The vehicle is flown with and without them, and
 * only the difference is added to the message's state, so the forces that this model lacks cancel.
 * Thrust after the stated closest approach comes too late, and is left out.
 */
export const applyBurns = (conjunction: Conjunction, burns: Burn[]): Conjunction =>
  prepareFlights(conjunction, burns[0])(burns);

/** Flies the vehicle without thrust once, for any number of manoeuvres that start when this burn does. */
export function prepareFlights(
  conjunction: Conjunction,
  first: Burn | undefined,
): (burns: Burn[]) => Conjunction {
  const { tca, ours } = conjunction;
  if (!first || first.startAt >= tca) return () => conjunction;
  const leadS = (tca - first.startAt) / SECOND;
  const atIgnition = propagate(ours, -leadS);
  const coasted = propagate(atIgnition, leadS);
  return (burns) => {
    const burned = flyBurns(atIgnition, burns, 0, leadS);
    return findNewClosestApproach(
      conjunction,
      movedBy(ours, coasted, burned),
      secondsSinceThrust(burns, tca),
    );
  };
}

/** The time from the middle of the last thrust before `at`. */
export function secondsSinceThrust(burns: Burn[], at: Instant): number {
  const last = burns.findLast(({ startAt }) => startAt < at);
  const leadS = last ? (at - last.startAt) / SECOND : Infinity;
  return leadS - Math.min(last?.durationS ?? 0, leadS) / 2;
}

/** The miss distance and both probabilities after some burns. */
export const outcomeOf = (conjunction: Conjunction, burns: Burn[]): BurnOutcome =>
  measureOutcome(applyBurns(conjunction, burns));

function measureOutcome(after: Conjunction): BurnOutcome {
  const { pc, doubt } = collisionProbability(after);
  return { missM: missOf(after), pc, pc2d: pc2d(after), ...(doubt && { doubt }) };
}

/** What stopping after each burn but the last would leave. */
export function listOutcomesIfStopped(conjunction: Conjunction, burns: Burn[]): BurnOutcome[] {
  const fly = prepareFlights(conjunction, burns[0]);
  return burns.slice(0, -1).map((_, index) => measureOutcome(fly(burns.slice(0, index + 1))));
}

/**
 * A state flown forward through whatever thrust falls between two times. They count in seconds from the first
 * ignition, because an instant is too coarse for differences of millimetres.
 */
export function flyBurns(start: State, burns: Burn[], fromS: number, toS: number): State {
  let [state, nowS] = [start, fromS];
  for (const { startAt, durationS, deltaVMps } of burns) {
    const ignitionS = (startAt - (burns[0]?.startAt ?? startAt)) / SECOND;
    if (ignitionS >= toS || ignitionS + durationS < fromS) continue;
    const [onS, offS] = [Math.max(ignitionS, fromS), Math.min(ignitionS + durationS, toS)];
    const { r, t, n } = deltaVMps;
    state = propagate(state, onS - nowS);
    state =
      durationS === 0
        ? { ...state, velocityMps: add(state.velocityMps, fromRtn(deltaVMps, state)) }
        : propagate(state, offS - onS, { r: r / durationS, t: t / durationS, n: n / durationS });
    nowS = offS;
  }
  return propagate(state, toS - nowS);
}
