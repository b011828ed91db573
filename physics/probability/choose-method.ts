import { relativeState } from "../orbit/frames.ts";
import { norm } from "../orbit/vector.ts";
import type { Conjunction } from "./conjunction.ts";
import { findLikeliestMeeting, isOneStraightPass, planeAt } from "./curvilinear.ts";
import { discProbability, type PlaneGaussian } from "./disc.ts";
import { encounterPlane } from "./encounter-plane.ts";
import { expectedContacts, sweep } from "./flux.ts";
import { meetingAt, type OrbitPair } from "./meeting.ts";
import { periodS, uncertainOrbit } from "./uncertain-orbit.ts";

type PcMethod = "curvilinear" | "3D" | "2D (no usable velocity covariance)" | "2D (3D did not converge)";

interface PcEstimate {
  pc: number;
  pcMethod: PcMethod;
  /** Where the probability is concentrated. */
  plane: PlaneGaussian;
  /** Why the method does not suit this encounter. */
  doubt?: string;
}

/** Slower objects stay within about 100 km for a whole low orbit, and may meet at any point of it. */
const SLOW_MPS = 100;

/** The collision probability by the simplest method that holds for this encounter. */
export function estimateProbability(conjunction: Conjunction): PcEstimate {
  const isSlow = norm(relativeState(conjunction.other, conjunction.ours).velocityMps) < SLOW_MPS;
  const [ours, other] = [uncertainOrbit(conjunction.ours), uncertainOrbit(conjunction.other)];
  if (!ours || !other || ours.errors.length + other.errors.length === 0) {
    const doubt = isSlow
      ? "The encounter is too slow for the 2D method, and has no usable velocity covariance."
      : undefined;
    return { ...estimateInPlane(conjunction), pcMethod: "2D (no usable velocity covariance)", doubt };
  }

  const pair = { ours, other, hbrM: conjunction.hbrM };
  const windowS = Math.min(periodS(ours), periodS(other)) / 2;
  return (
    (isSlow ? undefined : estimateCurvilinear(pair, windowS)) ??
    estimateOverTime(pair, windowS) ?? {
      ...estimateInPlane(conjunction),
      pcMethod: "2D (3D did not converge)",
      doubt: "The full calculation did not converge, and the 2D figure may be far too low.",
    }
  );
}

function estimateInPlane(conjunction: Conjunction): Pick<PcEstimate, "pc" | "plane"> {
  const plane = encounterPlane(conjunction);
  return { pc: discProbability(plane, conjunction.hbrM), plane };
}

function estimateCurvilinear(pair: OrbitPair, windowS: number): PcEstimate | undefined {
  const meeting = findLikeliestMeeting(pair, windowS);
  if (!meeting || !isOneStraightPass(pair, meeting)) return undefined;
  const plane = planeAt(meeting);
  return { pc: discProbability(plane, pair.hbrM), pcMethod: "curvilinear", plane };
}

function estimateOverTime(pair: OrbitPair, windowS: number): PcEstimate | undefined {
  const start = meetingAt(pair, 0);
  const meetings = start && sweep(pair, start, windowS);
  if (!meetings) return undefined;
  const pc = Math.min(1, expectedContacts(meetings, pair.hbrM));
  const likeliest = meetings.reduce((best, meeting) => (meeting.sigmas < best.sigmas ? meeting : best));
  return Number.isNaN(pc) ? undefined : { pc, pcMethod: "3D", plane: planeAt(likeliest) };
}
