import { relativeState, type State } from "../orbit/frames.ts";
import { add, dot, fromAxes, norm, subtract, sumScaled, toAxes, type Vector, ZERO } from "../orbit/vector.ts";
import { covarianceOf } from "./covariance.ts";
import { LEAST_SIGMA_IN_RADII } from "./disc.ts";
import { type Ellipsoid, ellipsoidOf } from "./ellipsoid.ts";
import { linearise, type OrbitSample, type UncertainOrbit } from "./uncertain-orbit.ts";

export interface OrbitPair {
  ours: UncertainOrbit;
  other: UncertainOrbit;
  hbrM: number;
}

/**
 * The most probable way for two objects to be in one place at one time, and the Gaussian that their relative state
 * follows near there. Vectors are the other object's less ours, along the axes of the position's error ellipsoid.
 */
export interface Meeting extends Ellipsoid {
  /** After the stated closest approach. */
  atS: number;
  /** Our errors, reversed so that they add to the relative state, then the other object's. */
  draw: OrbitSample;
  /** The Mahalanobis distance: how many sigmas of error it takes to meet. */
  sigmas: number;
  /** The Gaussian's mean position. */
  offsetM: Vector;
  /** The relative velocity, given that they meet. */
  velocityMps: Vector;
  /** The independent one-sigma errors of the relative state, in inertial axes. */
  inertialErrors: State[];
}

const MAX_ITERATIONS = 50;
/** So improbable that a rough figure will do. Gauss-Newton seldom settles with a residual this large. */
const REMOTE_SIGMAS = 100;

/**
 * Gauss-Newton, with each orbit linearised about its own latest estimate (Hall 2021's "peak overlap").
 * It starts from a meeting `near` in time, if there is one. Undefined if it does not converge.
 */
export function meetingAt(pair: OrbitPair, atS: number, near?: Meeting): Meeting | undefined {
  let draw = near && near.sigmas < REMOTE_SIGMAS ? near.draw : [];
  let previous: Meeting | undefined;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const meeting = improve(pair, atS, draw);
    if (meeting && hasSettled(draw, meeting)) return meeting;
    if (previous && staysRemote(previous, meeting)) return previous;
    if (!meeting) return undefined;
    [previous, draw] = [meeting, meeting.draw];
  }
  return undefined;
}

const staysRemote = (previous: Meeting, next: Meeting | undefined): boolean =>
  previous.sigmas > REMOTE_SIGMAS && (!next || next.sigmas > 0.9 * previous.sigmas);

function hasSettled(before: OrbitSample, { draw, sigmas }: Meeting): boolean {
  const moved = Math.sqrt(draw.reduce((sum, value, index) => sum + (value - (before[index] ?? 0)) ** 2, 0));
  return moved < 1e-4 * (1 + sigmas);
}

/** One step: the least draw that closes the gap if both orbits were linear about this one. */
function improve({ ours, other, hbrM }: OrbitPair, atS: number, draw: OrbitSample): Meeting | undefined {
  const first = linearise(
    ours,
    draw.map((sigmas) => -sigmas),
    atS,
  );
  const second = linearise(other, draw.slice(ours.errors.length), atS);
  const inertialErrors = first.errors.concat(second.errors);
  const positionErrorsM = inertialErrors.map((error) => error.positionM);
  const gap = relativeState(second.state, first.state);
  const meanM = subtract(
    gap.positionM,
    sumScaled(positionErrorsM, (_, index) => draw[index] ?? 0),
  );
  if (!Number.isFinite(norm(meanM))) return undefined;

  const { axes, sigmasM } = ellipsoidOf(covarianceOf(positionErrorsM), LEAST_SIGMA_IN_RADII * hbrM);
  const offsetM = toAxes(meanM, axes);
  const offset = inSigmas(offsetM, sigmasM);
  const perM = fromAxes(inSigmas(offset, sigmasM), axes);
  const closing = positionErrorsM.map((errorM) => -dot(errorM, perM));
  const changeMps = sumScaled(
    inertialErrors.map((error) => error.velocityMps),
    (_, index) => (closing[index] ?? 0) - (draw[index] ?? 0),
  );
  const velocityMps = toAxes(add(gap.velocityMps, changeMps), axes);
  return { atS, draw: closing, sigmas: norm(offset), axes, sigmasM, offsetM, velocityMps, inertialErrors };
}

/** What knowing the relative position tells of the relative velocity, by conditioning the Gaussian. */
interface VelocityField {
  /** Rows of the matrix that takes a position to the change in the mean velocity there. */
  gradientPerS: readonly [Vector, Vector, Vector];
  /** The independent one-sigma errors that remain. */
  scatterMps: Vector[];
}

export function velocityField({ inertialErrors, axes, sigmasM }: Meeting): VelocityField {
  const positionsM = inertialErrors.map((error) => toAxes(error.positionM, axes));
  const velocitiesMps = inertialErrors.map((error) => toAxes(error.velocityMps, axes));
  const row = (axis: 0 | 1 | 2) => {
    const withPosition = sumScaled(positionsM, (_, index) => velocitiesMps[index]?.[axis] ?? 0);
    return inSigmas(inSigmas(withPosition, sigmasM), sigmasM);
  };
  const gradientPerS = [row(0), row(1), row(2)] as const;
  const scatterMps = velocitiesMps.map((velocityMps, index) =>
    subtract(velocityMps, toAxes(positionsM[index] ?? ZERO, gradientPerS)),
  );
  return { gradientPerS, scatterMps };
}

/** Each component over its own standard deviation. */
export const inSigmas = (a: Vector, sigmas: Vector): Vector => [
  a[0] / sigmas[0],
  a[1] / sigmas[1],
  a[2] / sigmas[2],
];
