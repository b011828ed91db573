import { dot, norm, type Vector } from "../orbit/vector.ts";
import type { PlaneGaussian } from "./disc.ts";
import { planeOf } from "./encounter-plane.ts";
import { inSigmas, type Meeting, meetingAt, type OrbitPair, velocityField } from "./meeting.ts";
import { periodS } from "./uncertain-orbit.ts";

const MAX_ITERATIONS = 40;
/** How far an encounter may stray from a straight pass before its probability is integrated over time. */
const TOLERANCE = 0.05;
/** Beyond this the density has underflowed, so only a second pass could matter, and not this one's shape. */
const NEGLIGIBLE_SIGMAS = 30;

/** The meeting at the time that needs the fewest sigmas, within `windowS` of the stated closest approach. */
export function findLikeliestMeeting(pair: OrbitPair, windowS: number): Meeting | undefined {
  let meeting = meetingAt(pair, 0);
  for (let iteration = 0; meeting && iteration < MAX_ITERATIONS; iteration++) {
    const stepS = secondsToPeak(meeting);
    if (Math.abs(stepS) * sigmasPerS(meeting) < 1e-3 * (1 + meeting.sigmas)) return meeting;
    if (!(Math.abs(meeting.atS + stepS) < windowS)) return undefined;
    meeting = meetingAt(pair, meeting.atS + stepS, meeting);
  }
  return undefined;
}

/** The encounter plane at a meeting, where the two curved uncertainties cross. */
export function planeAt({ offsetM, velocityMps, sigmasM }: Meeting): PlaneGaussian {
  const stretched = (a: Vector): Vector => [a[0] * sigmasM[0], a[1] * sigmasM[1], a[2] * sigmasM[2]];
  return planeOf({ positionM: offsetM, velocityMps }, [1, 0, 0], (a, b) => dot(stretched(a), stretched(b)));
}

/** Whether the plane at the likeliest meeting tells the whole story. */
export const isOneStraightPass = (pair: OrbitPair, meeting: Meeting): boolean =>
  (meeting.sigmas > NEGLIGIBLE_SIGMAS || isStraight(pair, meeting)) &&
  keepsParting(pair, meeting, -1) &&
  keepsParting(pair, meeting, 1);

/**
 * The plane assumes a straight line, at a known velocity, through a Gaussian that stands still. If that holds, the
 * squared Mahalanobis distance rises by exactly 4 at two sigmas of time to either side.
 */
function isStraight(pair: OrbitPair, meeting: Meeting): boolean {
  const pace = sigmasPerS(meeting);
  const scatter = velocityField(meeting).scatterMps.map((error) => norm(inSigmas(error, meeting.sigmasM)));
  if (Math.hypot(...scatter) ** 2 > TOLERANCE * pace ** 2) return false;
  const rise = (sigmas: number) =>
    (meetingAt(pair, meeting.atS + sigmas / pace, meeting)?.sigmas ?? Number.NaN) ** 2 - meeting.sigmas ** 2;
  return Math.abs((rise(-2) + rise(2)) / 8 - 1) < TOLERANCE;
}

/**
 * Orbits that graze can cross twice within reach of a long along-track error. The objects then close again over
 * the second half of the time between the crossings, so probes less than a factor of two apart cannot miss it.
 */
function keepsParting(pair: OrbitPair, peak: Meeting, side: -1 | 1): boolean {
  const reachS = (norm(peak.offsetM) + 8 * peak.sigmasM[2]) / norm(peak.velocityMps);
  // After a quarter of an orbit any two paths turn toward their next crossing, which gets a message of its own.
  const limitS = Math.min(reachS, periodS(pair.ours) / 4);
  let probe: Meeting | undefined = peak;
  for (let afterS = (2 + 0.1 * peak.sigmas) / sigmasPerS(peak); afterS < limitS; afterS *= 1.9) {
    probe = meetingAt(pair, peak.atS + side * afterS, probe);
    if (!probe || side * secondsToPeak(probe) > 0) return false;
  }
  return true;
}

/** When the Mahalanobis distance would be least, if the motion were straight. */
function secondsToPeak({ offsetM, velocityMps, sigmasM }: Meeting): number {
  const pace = inSigmas(velocityMps, sigmasM);
  return -dot(inSigmas(offsetM, sigmasM), pace) / dot(pace, pace);
}

const sigmasPerS = ({ velocityMps, sigmasM }: Meeting): number => norm(inSigmas(velocityMps, sigmasM));
