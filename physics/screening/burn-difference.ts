import { flyBurns, type Manoeuvre, manoeuvreMidpoint, manoeuvreSpan } from "../avoidance/burn.ts";
import { EARTH_MU_M3_PER_S2, relativeState, type State } from "../orbit/frames.ts";
import { axesOf, gravity, propagate } from "../orbit/propagate.ts";
import { type Axes, cross, dot, norm, toAxes } from "../orbit/vector.ts";
import { type Instant, SECOND, type Span } from "../time.ts";

/** Samples are taken each time the vehicle can have turned this far. */
const STEP_RAD = 0.24;
/** A cubic through four samples stays within this multiple of the largest, between the first and the last. */
const OVERSHOOT = 1.64;

/** The vehicle flown numerically without a burn, at even steps. It is extended as needed, and serves every burn. */
interface Coast {
  startAt: Instant;
  stepMs: number;
  sample(index: number): { state: State; axes: Axes };
}

/**
 * What a burn changes. Nearly all of it is a new period, so the vehicle is where it would have been at a time that
 * slips steadily. What remains stays small for weeks, and is an offset in the RTN axes of that place.
 */
export interface Difference {
  /** How fast the slipped time runs, against the clock. */
  pace: number;
  slipMsAt(at: Instant): number;
  offsetAt(at: Instant): State;
  largestOffsetM(span: Span): number;
}

/** A coast from a state at a time. */
export function coastFrom(start: State, startAt: Instant): Coast {
  const stepS = STEP_RAD / fastestTurnRadPerS(start);
  let last = sampleOf(start);
  const samples = [last];
  return {
    startAt,
    stepMs: stepS * SECOND,
    sample(index) {
      while (samples.length <= index) {
        last = sampleOf(propagate(last.state, stepS));
        samples.push(last);
      }
      return samples[index] ?? sampleOf(propagate(start, index * stepS));
    },
  };
}

const sampleOf = (state: State) => ({ state, axes: axesOf(state) });

/** The difference that a manoeuvre makes to a coast, from its first ignition until `until`. */
export function differenceOf(coast: Coast, burns: Manoeuvre, until: Instant): Difference {
  const { from, to } = manoeuvreSpan(burns);
  const ignition = propagate(coast.sample(0).state, (from - coast.startAt) / SECOND);
  // The extra second takes in an impulse at the very end.
  const cutOff = flyBurns(ignition, burns, 0, (to - from) / SECOND + 1);
  const slip = (energyOf(cutOff) / energyOf(ignition)) ** 1.5 - 1;
  const midpoint = manoeuvreMidpoint(burns);
  const slipMsAt = (at: Instant) => slip * (at - midpoint);

  // Each offset is taken when the slipped time falls on one of the coast's samples.
  const stepsAt = (at: Instant) => (at - coast.startAt + slipMsAt(at)) / coast.stepMs;
  const stepS = coast.stepMs / SECOND / (1 + slip);
  const first = Math.floor(stepsAt(from));
  let sinceS = (first - stepsAt(from)) * stepS;
  // The first sample falls before ignition, so that the cubic never has to reach beyond its samples.
  let burned = propagate(ignition, sinceS);
  const offsets: number[] = [];
  const sizesM: number[] = [];
  for (let index = first; index < stepsAt(until) + 4; index++, sinceS += stepS) {
    const { state, axes } = coast.sample(index);
    const { positionM, velocityMps } = relativeState(burned, state);
    offsets.push(...toAxes(positionM, axes), ...toAxes(velocityMps, axes));
    sizesM.push(norm(positionM));
    burned = flyBurns(burned, burns, sinceS, sinceS + stepS);
  }
  return {
    pace: 1 + slip,
    slipMsAt,
    offsetAt: (at) => interpolated(offsets, stepsAt(at) - first),
    largestOffsetM: (span) => largestM(sizesM, stepsAt(span.from) - first, stepsAt(span.to) - first),
  };
}

/** Per kilogram, with the Earth's oblateness: a potential that falls as r⁻³ is a third of its r·g. */
function energyOf({ positionM, velocityMps }: State): number {
  const central = -EARTH_MU_M3_PER_S2 / norm(positionM);
  return dot(velocityMps, velocityMps) / 2 + central + (dot(positionM, gravity(positionM)) - central) / 3;
}

/** At perigee. */
function fastestTurnRadPerS({ positionM, velocityMps }: State): number {
  const momentum = norm(cross(positionM, velocityMps));
  const twiceEnergy = dot(velocityMps, velocityMps) - (2 * EARTH_MU_M3_PER_S2) / norm(positionM);
  const e = Math.sqrt(Math.max(0, 1 + twiceEnergy * (momentum / EARTH_MU_M3_PER_S2) ** 2));
  return (EARTH_MU_M3_PER_S2 * (1 + e)) ** 2 / momentum ** 3;
}

const firstOfFour = (position: number): number => Math.max(0, Math.floor(position) - 1);

/** Lagrange's cubic through the four samples around a position. A sample is six numbers in a row. */
function interpolated(offsets: number[], position: number): State {
  const first = firstOfFour(position);
  const x = position - first;
  const term = (sample: number, part: number) => offsets[6 * (first + sample) + part] ?? 0;
  const blend = (part: number) =>
    ((term(3, part) * x - term(0, part) * (x - 3)) * (x - 1) * (x - 2)) / 6 +
    ((term(1, part) * (x - 2) - term(2, part) * (x - 1)) * x * (x - 3)) / 2;
  return { positionM: [blend(0), blend(1), blend(2)], velocityMps: [blend(3), blend(4), blend(5)] };
}

function largestM(sizesM: number[], from: number, to: number): number {
  const end = Math.min(sizesM.length, firstOfFour(to) + 4);
  let largest = 0;
  for (let index = firstOfFour(from); index < end; index++) largest = Math.max(largest, sizesM[index] ?? 0);
  return OVERSHOOT * largest;
}
