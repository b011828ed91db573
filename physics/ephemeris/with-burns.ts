import { type Burn, burnEnd } from "../avoidance/burn.ts";
import { relativeState, type State } from "../orbit/frames.ts";
import { axesOf, fromRtn, propagate } from "../orbit/propagate.ts";
import { add, fromAxes, type Rtn, toAxes } from "../orbit/vector.ts";
import { type Instant, SECOND, type Span } from "../time.ts";
import {
  type Ephemeris,
  type EphemerisPoint,
  type EphemerisSegment,
  findSegment,
  interpolateCovariance,
  interpolateInSegment,
} from "./ephemeris.ts";

/** A reader's polynomial of degree 7 needs eight points in a segment. */
const LEAST_STEPS = 7;
/** The share by which burns are made stronger to see what an error does: small, so that the effect is linear. */
const PROBE = 1e-3;

/** A part of the ephemeris within which no burn starts or ends. */
interface Leg extends Span {
  source: EphemerisSegment;
  /** Without the burns. */
  points: EphemerisPoint[];
}

interface BurnFlight {
  burns: Burn[];
  /** Starts no later than the first burn, and lies within one unbroken span of the ephemeris. */
  span: Span;
  stepMs: number;
  /** One sigma, as a share of the delta-v. Without it the result has no covariance. */
  thrustError?: number;
}

/**
 * An ephemeris plus the difference that some burns make. A new segment starts wherever thrust starts or stops.
 * Its covariance, where it has one, grows by the thrust error.
 */
export function addBurns(ephemeris: Ephemeris, { burns, span, stepMs, thrustError }: BurnFlight): Ephemeris {
  const legs = splitIntoLegs(ephemeris, burns, span, stepMs);
  const flown = flyLegs(legs, burns);
  const hasCovariance = thrustError !== undefined && legs.some(({ source }) => source.covariances.length > 0);
  const probes = hasCovariance ? probeThrustErrors(burns).map((stronger) => flyLegs(legs, stronger)) : [];
  const segments = legs.map(({ from, to, source }, leg): EphemerisSegment => {
    const points = flown[leg] ?? [];
    const covariances = (hasCovariance ? points : []).flatMap(({ at, state }, index) => {
      const given = interpolateCovariance(source, at);
      const errors = probes.map((probe) => differenceInRtn(probe[leg]?.[index]?.state ?? state, state));
      return given ? { at, rtn: addErrors(given, errors, (thrustError ?? 0) / PROBE) } : [];
    });
    return { from, to, points, covariances };
  });
  return { ...ephemeris, segments };
}

function splitIntoLegs(ephemeris: Ephemeris, burns: Burn[], span: Span, stepMs: number): Leg[] {
  const breaks = [
    ...ephemeris.segments.map(({ from }) => Math.round(from)),
    ...burns.flatMap((burn) => [burn.startAt, burnEnd(burn)]),
  ].filter((at) => span.from < at && at < span.to);
  const starts = [...new Set([span.from, ...breaks])].sort((a, b) => a - b);
  return starts.map((from, index) => {
    const to = starts[index + 1] ?? span.to;
    const source = findSegment(ephemeris, (from + to) / 2);
    if (!source) throw new Error("Burns are flown only within an ephemeris");
    const steps = Math.min(Math.max(Math.ceil((to - from) / stepMs), LEAST_STEPS), Math.ceil(to - from));
    const points = Array.from({ length: steps + 1 }, (_, step) => {
      const at = from + Math.round(((to - from) * step) / steps);
      return { at, state: interpolateInSegment(source, at) };
    });
    return { from, to, source, points };
  });
}

/**
 * Each step is flown with J2 and the thrust, and gets what J2 misses of the ephemeris's own step: its drag, fuller
 * gravity and planned burns. Up to the first burn, that is the ephemeris itself.
 */
function flyLegs(legs: Leg[], burns: Burn[]): EphemerisPoint[][] {
  let last: { given: EphemerisPoint; flown: State } | undefined;
  return legs.map(({ from, to, points }) => {
    const thrustMps2 = sumThrust(burns, (from + to) / 2);
    return points.map((given, index) => {
      let flown = last ? flyStep(last.flown, last.given, given, thrustMps2) : given.state;
      for (const { startAt, deltaVMps } of index === 0 ? burns.filter(isImpulse) : []) {
        if (startAt === from)
          flown = { ...flown, velocityMps: add(flown.velocityMps, fromRtn(deltaVMps, flown)) };
      }
      last = { given, flown };
      return { at: given.at, state: flown };
    });
  });
}

const isImpulse = (burn: Burn): boolean => burnEnd(burn) === burn.startAt;

function sumThrust(burns: Burn[], at: Instant): Rtn | undefined {
  const firing = burns.filter((burn) => burn.startAt < at && at < burnEnd(burn));
  const along = (axis: keyof Rtn) =>
    firing.reduce((sum, burn) => sum + (burn.deltaVMps[axis] * SECOND) / (burnEnd(burn) - burn.startAt), 0);
  return firing.length > 0 ? { r: along("r"), t: along("t"), n: along("n") } : undefined;
}

function flyStep(state: State, before: EphemerisPoint, after: EphemerisPoint, thrustMps2?: Rtn): State {
  const seconds = (after.at - before.at) / SECOND;
  const [coasted, flown] = [propagate(before.state, seconds), propagate(state, seconds, thrustMps2)];
  const missed = relativeState(after.state, coasted);
  // After days the vehicle is far ahead or behind, so those forces are turned to its own axes.
  const [theirs, ours] = [axesOf(coasted), axesOf(flown)];
  return {
    positionM: add(flown.positionM, fromAxes(toAxes(missed.positionM, theirs), ours)),
    velocityMps: add(flown.velocityMps, fromAxes(toAxes(missed.velocityMps, theirs), ours)),
  };
}

/**
 * One list of burns for each independent error. A thruster that is weak in one burn is weak in the next, so burns
 * in one direction share their error. Opposite burns do not, or their errors would cancel.
 */
function probeThrustErrors(burns: Burn[]): Burn[][] {
  const isForward = ({ deltaVMps }: Burn) => deltaVMps.t >= 0;
  const strengthen = ({ deltaVMps: { r, t, n }, ...burn }: Burn): Burn => ({
    ...burn,
    deltaVMps: { r: r * (1 + PROBE), t: t * (1 + PROBE), n: n * (1 + PROBE) },
  });
  return [...new Set(burns.map(isForward))].map((forward) =>
    burns.map((burn) => (isForward(burn) === forward ? strengthen(burn) : burn)),
  );
}

function differenceInRtn(state: State, origin: State): number[] {
  const [{ positionM, velocityMps }, axes] = [relativeState(state, origin), axesOf(origin)];
  return [...toAxes(positionM, axes), ...toAxes(velocityMps, axes)];
}

const addErrors = (covariance: number[][], errors: number[][], factor: number): number[][] =>
  covariance.map((row, i) =>
    row.map((term, j) =>
      errors.reduce((sum, one) => sum + (one[i] ?? 0) * (one[j] ?? 0) * factor ** 2, term),
    ),
  );
