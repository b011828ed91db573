import type { State } from "../orbit/frames.ts";
import { axesOf, secondsPerRadian } from "../orbit/propagate.ts";
import { norm, scale, subtract, toAxes, unit } from "../orbit/vector.ts";
import type { Body, Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { DAY } from "../time.ts";
import type { ClosePass } from "./screen.ts";

// An element set carries no covariance. Everything in this file is our assumption, and is labelled so where it shows.

/** One-sigma errors in a low orbit: at the epoch, and their growth each day. */
const RADIAL_M = { atEpoch: 50, daily: 10 };
const ALONG_TRACK_M = { atEpoch: 300, daily: 700 };
const CROSS_TRACK_M = { atEpoch: 80, daily: 15 };

/** Those figures hold up to this radius. Above it they grow in proportion, as errors of angle do. */
const LOW_ORBIT_M = 7_400_000;
/** Above this radius there is too little air for a storm to matter. */
const TOP_OF_DRAG_M = 8_400_000;
/** The daily growth holds up to this Kp, which also stands in for an unknown one, and doubles with every 3 more. */
const QUIET_KP = 3;

const FAST_MPS = 1000;
/** A hundredth of red. With errors of the assumed size, a fast pass's 2D figure is within a few per cent. */
const REMOTE_PC = 1e-6;

/** A pass between two element sets, with an assumed covariance for each. `hbrM` is the combined radius. */
export function assumedConjunction(pass: ClosePass, hbrM: number, kp?: number): Conjunction {
  const { tca, track, other, ours, theirs } = pass;
  return {
    tca,
    ours: assumedBody(ours, Math.abs(tca - track.epoch) / DAY, kp),
    other: assumedBody(theirs, Math.abs(tca - other.epoch) / DAY, kp),
    hbrM,
  };
}

/** The probability for a pass. Most are too remote for the choice of method to matter, and get the quick one. */
export function assumedPc(pass: ClosePass, hbrM: number, kp?: number): number {
  const conjunction = assumedConjunction(pass, hbrM, kp);
  const isFast = norm(subtract(pass.theirs.velocityMps, pass.ours.velocityMps)) > FAST_MPS;
  const quick = pc2d(conjunction);
  return isFast && quick < REMOTE_PC ? quick : collisionProbability(conjunction).pc;
}

/** A state from elements that are `ageDays` old, with its assumed 6 × 6 covariance. */
function assumedBody(state: State, ageDays: number, kp = QUIET_KP): Body {
  const radiusM = norm(state.positionM);
  const storm = radiusM < TOP_OF_DRAG_M ? 2 ** (Math.max(0, kp - QUIET_KP) / 3) : 1;
  const sigmaM = ({ atEpoch, daily }: typeof RADIAL_M) =>
    (atEpoch + daily * storm * ageDays) * Math.max(1, radiusM / LOW_ORBIT_M);
  const [radialM, alongM, crossM] = [sigmaM(RADIAL_M), sigmaM(ALONG_TRACK_M), sigmaM(CROSS_TRACK_M)];
  const rate = 1 / secondsPerRadian(state);
  const lateS = alongM / norm(state.velocityMps);
  const errors = [
    // Early or late on the same orbit, so the velocity differs by what gravity adds in that time.
    [...scale(toAxes(unit(state.velocityMps), axesOf(state)), alongM), -rate * rate * radiusM * lateS, 0, 0],
    // The two phases of an error in eccentricity, and a smaller error in the orbit's size.
    [radialM, 0, 0, 0, -rate * radialM, 0],
    [0, 0, 0, rate * radialM, 0, 0],
    [0, 0, 0, 0, (rate * radialM) / 10, 0],
    // The two phases of a tilt of the plane.
    [0, 0, crossM, 0, 0, 0],
    [0, 0, 0, 0, 0, rate * crossM],
  ];
  const term = (i: number, j: number) =>
    errors.reduce((sum, error) => sum + (error[i] ?? 0) * (error[j] ?? 0), 0);
  return { ...state, covarianceRtn: errors.map((_, i) => errors.map((_, j) => term(i, j))) };
}
