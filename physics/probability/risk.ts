import { EARTH_RADIUS_M, relativeState } from "../orbit/frames.ts";
import { norm } from "../orbit/vector.ts";
import { estimateProbability } from "./choose-method.ts";
import type { Body, Conjunction } from "./conjunction.ts";
import { independentErrors } from "./covariance.ts";
import { dilutionFactor } from "./dilution.ts";
import { pc2d } from "./encounter-plane.ts";

export interface Risk {
  missM: number;
  relativeSpeedMps: number;
  /** The figure that decisions use. */
  pc: number;
  /** "curvilinear", "3D", or "2D" with the reason in brackets. */
  pcMethod: string;
  /** The textbook figure, for comparison with the originator's. */
  pc2d: number;
  /** The most that `pc` could become with a smaller covariance of the same shape. */
  maxPc: number;
  /** A smaller covariance would raise `pc`, so a low figure reflects poor knowledge. */
  diluted: boolean;
  /** Why `pc` cannot be believed, as a sentence. */
  doubt?: string;
}

export type Level = "red" | "yellow" | "green" | "unknown";

interface Thresholds {
  red: number;
  yellow: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { red: 1e-4, yellow: 1e-7 };

/** The figure that decisions use, without the rest of an assessment. `doubt` here is about the method alone. */
export function collisionProbability(conjunction: Conjunction): Pick<Risk, "pc" | "pcMethod" | "doubt"> {
  const { pc, pcMethod, doubt } = estimateProbability(conjunction);
  return { pc, pcMethod, ...(doubt && { doubt }) };
}

/** How likely a collision is, and how far to believe the figure. */
export function assessRisk(conjunction: Conjunction): Risk {
  const { ours, other, hbrM } = conjunction;
  const { pc, pcMethod, plane, doubt: methodDoubt } = estimateProbability(conjunction);
  const doubt = conjunction.doubt ?? covarianceDoubt(ours) ?? covarianceDoubt(other) ?? methodDoubt;
  const { positionM, velocityMps } = relativeState(other, ours);
  const maxPc = Math.min(1, pc * dilutionFactor(plane, hbrM));
  return {
    missM: norm(positionM),
    relativeSpeedMps: norm(velocityMps),
    pc,
    pcMethod,
    pc2d: pc2d(conjunction),
    maxPc,
    diluted: maxPc > pc * 1.001,
    ...(doubt && { doubt }),
  };
}

function covarianceDoubt({ covarianceRtn }: Body): string | undefined {
  const errors = independentErrors(covarianceRtn.slice(0, 3).map((row) => row.slice(0, 3)));
  if (!errors) return "One object's position covariance is impossible: it is not positive definite.";
  if (errors.some(({ positionM }) => norm(positionM) > EARTH_RADIUS_M)) {
    return "One object's position error is larger than the Earth, so the figure means nothing.";
  }
  return errors.length === 0
    ? "One object's covariance is zero, so its position error is unknown."
    : undefined;
}

/** A figure in doubt can raise the alarm, but never give the all-clear. */
export function levelOf({ pc, doubt }: Pick<Risk, "pc" | "doubt">, thresholds = DEFAULT_THRESHOLDS): Level {
  if (pc >= thresholds.red) return "red";
  if (pc >= thresholds.yellow) return "yellow";
  return pc >= 0 && doubt === undefined ? "green" : "unknown";
}
