import { norm, subtract } from "../orbit/vector.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { findLikeliestMeeting, planeAt } from "../probability/curvilinear.ts";
import { discProbability } from "../probability/disc.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { periodS, uncertainOrbit } from "../probability/uncertain-orbit.ts";
import { type Instant, MINUTE, SECOND } from "../time.ts";
import { DELTA_V_STEP_MPS } from "./arcs.ts";
import { applyBurns, totalDeltaVMps } from "./burn.ts";
import { type BurnLimits, findFlyableBurns } from "./burn-limits.ts";
import { buildLinearModel } from "./search/linear-model.ts";

export interface TradeSample {
  startAt: Instant;
  /** Along the track, prograde positive. Zero stands for no burn. */
  deltaVMps: number;
  pc: number;
}

const TIMES = 20;
const SIZES = 8;
/** The least size tried, as a share of the cap. */
const LEAST_SHARE = 1 / 500;
/** A slower encounter needs the 3D probability, at tens of milliseconds a sample. */
const LEAST_SPEED_MPS = 20;
/** This near to closest approach the linear estimate is too coarse, and flying the burn costs as little. */
const LAST_MINUTES = 15 * MINUTE;

/**
 * Pc over a grid of ignition times and along-track burns, for a picture and not for a decision. Burns that the
 * limits forbid are left out. Empty for drag, when no time is left, or the encounter is too slow or curved for a quick method.
 * The grid also runs through each `known` burn, so that none is drawn in the colour of a neighbour.
 */
export function tradeSpace(
  conjunction: Conjunction,
  limits: BurnLimits,
  known: TradeSample[] = [],
): TradeSample[] {
  const envelope = findFlyableBurns(conjunction, limits, limits.earliestStartAt);
  const [firstAt, lastAt] = [envelope.edges[0], envelope.edges.at(-1)];
  if (limits.drag || firstAt === undefined || lastAt === undefined) return [];
  const { pc } = collisionProbability(conjunction);
  if (!suitsQuickPc(conjunction, pc)) return [];

  const estimate = buildLinearModel(conjunction, firstAt);
  const sample = (startAt: Instant, deltaVMps: number): TradeSample[] => {
    const same = known.find((one) => one.startAt === startAt && one.deltaVMps === deltaVMps);
    if (same || deltaVMps === 0) return [{ startAt, deltaVMps, pc: same?.pc ?? pc }];
    const sizeMps = Math.abs(deltaVMps);
    const burns = envelope.nearest({ startAt, direction: { r: 0, t: Math.sign(deltaVMps), n: 0 } }, sizeMps);
    if (!burns || Math.abs(totalDeltaVMps(burns) - sizeMps) > 1.5 * DELTA_V_STEP_MPS) return [];
    const after =
      conjunction.tca - startAt < LAST_MINUTES ? applyBurns(conjunction, burns) : estimate.after(burns);
    return [{ startAt, deltaVMps, pc: quickPc(after) }];
  };
  const times = new Set([...evenTimes(firstAt, lastAt), ...known.map(({ startAt }) => startAt)]);
  const sizesMps = new Set([...signedSizes(limits), ...known.map(({ deltaVMps }) => deltaVMps)]);
  return [...times].flatMap((startAt) => [...sizesMps].flatMap((mps) => sample(startAt, mps)));
}

function evenTimes(firstAt: Instant, lastAt: Instant): Instant[] {
  const stepS = Math.floor((lastAt - firstAt) / (TIMES - 1) / SECOND);
  return Array.from({ length: TIMES }, (_, index) => firstAt + index * stepS * SECOND);
}

/** In equal ratios, because a burn days ahead can be a hundredth of one in the last orbit. */
function signedSizes({ minDeltaVMps, maxDeltaVMps }: BurnLimits): number[] {
  const leastMps = Math.max(minDeltaVMps, maxDeltaVMps * LEAST_SHARE, DELTA_V_STEP_MPS);
  const sizes = Array.from({ length: SIZES }, (_, index) => {
    const sizeMps = maxDeltaVMps * (leastMps / maxDeltaVMps) ** (index / (SIZES - 1));
    return Number(sizeMps.toFixed(4));
  });
  return [...sizes.map((mps) => -mps), 0, ...sizes.toReversed()];
}

function suitsQuickPc(conjunction: Conjunction, fullPc: number): boolean {
  const speedMps = norm(subtract(conjunction.other.velocityMps, conjunction.ours.velocityMps));
  const pc = quickPc(conjunction);
  return speedMps >= LEAST_SPEED_MPS && pc <= 2 * fullPc && fullPc <= 2 * pc;
}

/** The curvilinear Pc without its costly checks for a slow or a second pass. */
function quickPc(conjunction: Conjunction): number {
  const [ours, other] = [uncertainOrbit(conjunction.ours), uncertainOrbit(conjunction.other)];
  const { hbrM } = conjunction;
  const meeting = ours && other && findLikeliestMeeting({ ours, other, hbrM }, periodS(ours) / 2);
  return meeting ? discProbability(planeAt(meeting), hbrM) : pc2d(conjunction);
}
