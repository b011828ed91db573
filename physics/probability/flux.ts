import { norm, type Vector } from "../orbit/vector.ts";
import { covarianceOf } from "./covariance.ts";
import { inSigmas, type Meeting, meetingAt, type OrbitPair, velocityField } from "./meeting.ts";
import { normalCdf, normalDensity } from "./normal-distribution.ts";
import { integrateOverSphere, probabilityInsideSphere } from "./sphere.ts";

/** The density at this many sigmas is under 1e-13 of its peak, so the flux there is left out. */
const NEAR_SIGMAS = 8;
const STEP_SIGMAS = 0.5;
const LEAST_STEPS = 32;
const MOST_STEPS = 4000;

/** Meetings through the whole window, in order of time, close enough together to integrate over. */
type Sweep = [Meeting, ...Meeting[]];

/** Follows the pair from `start` to `windowS` either side of the stated closest approach. Undefined if that fails. */
export function sweep(pair: OrbitPair, start: Meeting, windowS: number): Sweep | undefined {
  const [before, after] = [march(pair, start, -windowS), march(pair, start, windowS)];
  if (!before || !after) return undefined;
  const meetings: Sweep = [start, ...before, ...after];
  return meetings.sort((a, b) => a.atS - b.atS);
}

/**
 * The expected number of contacts: the chance of starting inside the hard-body sphere, plus the inward flux of
 * probability integrated over time (Hall 2021's "3D-Nc"). It is the probability of collision, or above it when
 * one path can enter twice.
 */
export function expectedContacts(meetings: Sweep, radiusM: number): number {
  return meetings.reduce(
    (sum, meeting, index) => {
      const [earlier = meeting, later = meeting] = [meetings[index - 1], meetings[index + 1]];
      return sum + (entryRate(meeting, radiusM) * (later.atS - earlier.atS)) / 2;
    },
    probabilityInsideSphere(meetings[0], radiusM),
  );
}

function march(pair: OrbitPair, start: Meeting, endS: number): Meeting[] | undefined {
  const longestStepS = Math.abs(endS) / LEAST_STEPS;
  const meetings: Meeting[] = [];
  let meeting = start;
  let stepS = Math.min(safeStepS(start, pair.hbrM), longestStepS);
  for (let tries = 0; tries < MOST_STEPS; tries++) {
    const atS = Math.abs(endS - meeting.atS) <= stepS ? endS : meeting.atS + Math.sign(endS) * stepS;
    const next = meetingAt(pair, atS, meeting);
    if (!next) return undefined;
    const nextStepS = safeStepS(next, pair.hbrM);
    // A step that looks much too long from its far end may have jumped over a pass.
    if (stepS > 3 * nextStepS) {
      stepS /= 2;
      continue;
    }
    meetings.push(next);
    if (atS === endS) return meetings;
    [meeting, stepS] = [next, Math.min(nextStepS, longestStepS)];
  }
  return undefined;
}

/** A fraction of a sigma near the sphere's surface. Further off, half the way to being near, so no pass is skipped. */
function safeStepS(meeting: Meeting, radiusM: number): number {
  const velocitiesMps = [meeting.velocityMps, ...velocityField(meeting).scatterMps];
  const sigmasPerS = Math.sqrt(
    velocitiesMps.reduce((sum, velocity) => sum + norm(inSigmas(velocity, meeting.sigmasM)) ** 2, 0),
  );
  return Math.max(STEP_SIGMAS, (sigmasToSurface(meeting, radiusM) - NEAR_SIGMAS) / 2) / sigmasPerS;
}

/** A lower bound on the Mahalanobis distance from the mean position to the sphere's surface. */
function sigmasToSurface({ offsetM, sigmasM }: Meeting, radiusM: number): number {
  const beyond = (axis: 0 | 1 | 2) => Math.max(0, Math.abs(offsetM[axis]) - radiusM);
  const toCube = norm(inSigmas([beyond(0), beyond(1), beyond(2)], sigmasM));
  return Math.max(toCube, Math.abs(norm(offsetM) - radiusM) / sigmasM[2]);
}

/** Entries a second: over the sphere, the density times the mean inward speed of whatever is moving inward. */
function entryRate(meeting: Meeting, radiusM: number): number {
  if (sigmasToSurface(meeting, radiusM) > NEAR_SIGMAS) return 0;
  const { gradientPerS, scatterMps } = velocityField(meeting);
  const [gradientAlong, scatterAlong] = [
    quadraticForm(gradientPerS),
    quadraticForm(covarianceOf(scatterMps)),
  ];
  const { 0: vx, 1: vy, 2: vz } = meeting.velocityMps;
  return integrateOverSphere(meeting, radiusM, (x, y, z) => {
    const outwardMps = x * vx + y * vy + z * vz + radiusM * gradientAlong(x, y, z);
    return meanPositivePart(-outwardMps, Math.sqrt(Math.max(0, scatterAlong(x, y, z))));
  });
}

/** dᵀ M d for a direction d, from the rows of M. */
const quadraticForm =
  ([a, b, c]: readonly [Vector, Vector, Vector]) =>
  (x: number, y: number, z: number): number =>
    x * (a[0] * x + a[1] * y + a[2] * z) +
    y * (b[0] * x + b[1] * y + b[2] * z) +
    z * (c[0] * x + c[1] * y + c[2] * z);

/** E[max(0, x)] for a normal x. */
function meanPositivePart(mean: number, sigma: number): number {
  if (Math.abs(mean) >= 6 * sigma) return Math.max(0, mean);
  return mean * normalCdf(mean / sigma) + sigma * normalDensity(mean / sigma);
}
