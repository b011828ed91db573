import { Matrix, solve } from "ml-matrix";
import type { State } from "../orbit/frames.ts";
import { axesOf } from "../orbit/propagate.ts";
import { cross, dot, norm, type Rtn, scale, subtract, toAxes, type Vector } from "../orbit/vector.ts";
import type { Body } from "../probability/conjunction.ts";
import type { Instant } from "../time.ts";
import {
  type Ephemeris,
  findSegment,
  interpolateCovariance,
  interpolateInSegment,
  isEarthFixed,
} from "./ephemeris.ts";

/** Two honest estimates of a position are this many sigmas apart once in a thousand times (χ², 3 degrees). */
const DISAGREEMENT_SIGMAS = 4.03;
/** Interpolation, a time rounded to the millisecond and the bias between GCRF and EME2000, on each axis. */
const FLOOR_M = 2;
/** Gonogo takes UT1 − UTC, which stays within 0.9 s, and polar motion as zero. These are one sigma of each. */
const EARTH_TURN_RAD = 0.3 * 7.292e-5;
const POLE_RAD = 1.5e-6;

/** How far a message's position of our vehicle lies from our own ephemeris. */
export interface EphemerisOffset {
  distanceM: number;
  /** The message's position less ours, in our axes. */
  offsetM: Rtn;
  /** The Mahalanobis distance, by both covariances. */
  sigmas: number;
  /** Without a covariance of ours at that time, the message's alone is the measure. */
  hasOurCovariance: boolean;
  disagrees: boolean;
}

/** Undefined if the ephemeris does not cover the time. */
export function compareWithEphemeris(
  ephemeris: Ephemeris,
  { at, body, frame }: { at: Instant; body: Body; frame: string },
): EphemerisOffset | undefined {
  const segment = findSegment(ephemeris, at);
  if (!segment) return undefined;
  const [state, ours] = [interpolateInSegment(segment, at), interpolateCovariance(segment, at)];
  const differenceM = subtract(body.positionM, state.positionM);
  const [r, t, n] = toAxes(differenceM, axesOf(state));

  const covariance = Matrix.eye(3).mul(FLOOR_M ** 2);
  for (const given of ours ? [body.covarianceRtn, ours] : [body.covarianceRtn])
    covariance.add(new Matrix(given).subMatrix(0, 2, 0, 2));
  for (const errorM of isEarthFixed(frame) === isEarthFixed(ephemeris.frame) ? [] : listFrameErrors(state))
    covariance.add(Matrix.columnVector([...errorM]).mmul(Matrix.rowVector([...errorM])));

  // An offset along the track follows the orbit's curve, and so is no error in height.
  const curved = Matrix.columnVector([norm(body.positionM) - norm(state.positionM), t, n]);
  const sigmas = Math.sqrt(Math.abs(curved.dot(solve(covariance, curved, true))));
  const isOpposite = dot(body.positionM, state.positionM) < 0;
  return {
    distanceM: norm(differenceM),
    offsetM: { r, t, n },
    sigmas,
    hasOurCovariance: ours !== undefined,
    disagrees: isOpposite || sigmas > DISAGREEMENT_SIGMAS,
  };
}

/** One-sigma errors, in RTN, of comparing an Earth-fixed position with an inertial one. */
function listFrameErrors(state: State): Vector[] {
  const turns = [scale([1, 0, 0], POLE_RAD), scale([0, 1, 0], POLE_RAD), scale([0, 0, 1], EARTH_TURN_RAD)];
  return turns.map((turn) => toAxes(cross(turn, state.positionM), axesOf(state)));
}
