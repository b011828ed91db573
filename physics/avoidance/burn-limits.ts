import { secondsPerRadian } from "../orbit/propagate.ts";
import { magnitude, norm, type Rtn, subtract } from "../orbit/vector.ts";
import type { Body, Conjunction } from "../probability/conjunction.ts";
import { DAY, type Instant, SECOND, type Span, without } from "../time.ts";
import { type Burn, burnEnd, type Manoeuvre } from "./burn.ts";
import { missOf } from "./closest-approach.ts";

/** What the vehicle can fly, and what a burn has to achieve. */
export interface BurnLimits {
  earliestStartAt: Instant;
  /** Ignition of the planned option. */
  plannedStartAt?: Instant;
  /** The floor for the planned option, which may be earlier than `earliestStartAt` and defaults to it. */
  notBeforeAt?: Instant;
  /** Search from here on, unless nothing there reaches the target. */
  preferredFromAt?: Instant;
  /** No thrust inside these, for an ignition on time. */
  keepOut: Span[];
  /** Without it, burns are impulsive. */
  accelerationMps2?: number;
  maxDurationS?: number;
  /** The thruster's least impulse. */
  minDeltaVMps: number;
  maxDeltaVMps: number;
  targetPc: number;
  leastMissM: number;
  /** Ignition may slip this long. The Pc target must still hold then; the least miss need not. */
  lateS: number;
}

/** A burn whose size is still open. */
export interface Aim {
  startAt: Instant;
  /** A unit vector. */
  direction: Rtn;
}

/** The burns that can be flown within one stretch of time. */
export interface FlyableBurns {
  /** From the first ignition to the last end of thrust. */
  span: Span;
  /** The whole seconds at which a window for thrust opens, or has just room for the least burn. */
  edges: Instant[];
  /** The commandable manoeuvre nearest to this size that can be flown, if any can. */
  nearest(aim: Aim, sizeMps: number): Manoeuvre | undefined;
}

const STEPS_PER_MPS = 10_000;
/** Each component of a commanded delta-v is a multiple of this. */
export const DELTA_V_STEP_MPS = 1 / STEPS_PER_MPS;

/** No burn starts longer than this before closest approach. */
export const MAX_LEAD = 14 * DAY;

const CLEARANCE_S = 60;
const ENCOUNTER_SIGMAS = 4;

/** What the limits leave of the time from `fromAt` to the encounter. */
export function findFlyableBurns(
  conjunction: Conjunction,
  limits: BurnLimits,
  fromAt: Instant,
): FlyableBurns {
  const { accelerationMps2 = Infinity, maxDurationS = Infinity, maxDeltaVMps, lateS } = limits;
  const leastMps = Math.max(limits.minDeltaVMps, DELTA_V_STEP_MPS);
  const span = {
    from: Math.max(fromAt, conjunction.tca - MAX_LEAD),
    to: conjunction.tca - (encounterS(conjunction) + CLEARANCE_S + lateS) * SECOND,
  };
  const windows = limits.keepOut.reduce<Span[]>(without, [span]);
  const leastMs = ((leastMps + DELTA_V_STEP_MPS) / accelerationMps2) * SECOND;

  function nearest(aim: Aim, sizeMps: number): Manoeuvre | undefined {
    const window = windows.find(({ from, to }) => from <= aim.startAt && aim.startAt < to);
    if (!window) return undefined;
    const roomS = Math.min(maxDurationS, (window.to - aim.startAt) / SECOND);
    const mostMps = Math.min(maxDeltaVMps, roomS * accelerationMps2);
    const wantedMps = Math.min(Math.max(sizeMps, leastMps), mostMps);
    // Rounding can carry a size across a limit, and then one of its neighbours is inside.
    for (const steps of [0, -1, 1]) {
      const burn = commanded(aim, wantedMps + steps * DELTA_V_STEP_MPS, accelerationMps2);
      if (
        magnitude(burn.deltaVMps) >= leastMps &&
        magnitude(burn.deltaVMps) <= mostMps &&
        burnEnd(burn) <= window.to
      )
        return [burn];
    }
    return undefined;
  }

  const edges = windows
    .flatMap(({ from, to }) => [Math.ceil(from / SECOND), Math.ceil((to - leastMs) / SECOND) - 1])
    .map((seconds) => seconds * SECOND)
    .filter((startAt) => nearest({ startAt, direction: { r: 0, t: 1, n: 0 } }, 0));
  return { span, edges, nearest };
}

function commanded({ startAt, direction }: Aim, sizeMps: number, accelerationMps2: number): Burn {
  // Adding zero turns a negative zero, which JSON would not preserve, into a plain one.
  const component = (share: number) => Math.round(share * sizeMps * STEPS_PER_MPS) / STEPS_PER_MPS + 0;
  const deltaVMps = { r: component(direction.r), t: component(direction.t), n: component(direction.n) };
  const durationMs = Math.round((magnitude(deltaVMps) / accelerationMps2) * SECOND);
  return { startAt, durationS: durationMs / SECOND, deltaVMps };
}

/**
 * How long before closest approach the objects could already touch: seconds for a crossing, up to half an orbit
 * for a slow drift. The probability after a burn knows only the new orbit, so the burn must be over by then.
 */
function encounterS(conjunction: Conjunction): number {
  const { ours, other, hbrM } = conjunction;
  const reachM =
    ENCOUNTER_SIGMAS * Math.sqrt(varianceM2(ours) + varianceM2(other)) + missOf(conjunction) + hbrM;
  return Math.min(
    reachM / norm(subtract(other.velocityMps, ours.velocityMps)),
    Math.PI * secondsPerRadian(ours),
  );
}

const varianceM2 = ({ covarianceRtn }: Body): number =>
  covarianceRtn.slice(0, 3).reduce((sum, row, axis) => sum + Math.abs(row[axis] ?? 0), 0);
