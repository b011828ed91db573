import { magnitude, type Rtn } from "../orbit/vector.ts";
import { type Instant, SECOND, type Span } from "../time.ts";
import { type Burn, burnEnd, type Manoeuvre } from "./burn.ts";
import { type BurnLoading, findEarliestIgnition } from "./loading.ts";

// Lays a delta-v out as burns, inside the windows in which the thruster may fire.

/** A manoeuvre whose size is still open. */
export interface Aim {
  /** The first ignition. */
  startAt: Instant;
  /** A unit vector. */
  direction: Rtn;
}

/**
 * Where the burns after the first go. The earliest thrust moves the vehicle furthest along its track, so `packed`
 * takes any useful part of a window, and `whole` waits for room for a full burn. Height and cross-track offset build
 * up only from thrust at one point of the orbit, which is what `each_orbit` gives.
 */
export type ArcSpacing = "packed" | "whole" | "each_orbit";

/** When and how hard a thruster can fire. */
interface ArcLimits {
  /** In order. */
  windows: Span[];
  accelerationMps2: number;
  maxDurationS: number;
  /** For each burn. */
  leastMps: number;
  /** For all the burns together. */
  maxDeltaVMps: number;
  /** Without it, a manoeuvre is one burn. */
  restS?: number;
  loading?: BurnLoading;
  orbitMs: number;
}

const STEPS_PER_MPS = 10_000;
/** Each component of a commanded delta-v is a multiple of this. */
export const DELTA_V_STEP_MPS = 1 / STEPS_PER_MPS;

/** One burn an orbit for four days. It bounds the search, and what one approval can cover. */
const MOST_BURNS = 60;

/** A burn under this share of a full one is not worth the rest that must follow it. */
const WORTH_A_REST = 0.25;

/** The commandable manoeuvre nearest to a size. Each burn but the last is as long as its window allows. */
export function layOutBurns(
  limits: ArcLimits,
  spacing: ArcSpacing,
  aim: Aim,
  sizeMps: number,
): Manoeuvre | undefined {
  const { windows, accelerationMps2, maxDurationS, maxDeltaVMps, restS } = limits;
  const burns: Burn[] = [];
  let [startAt, spentMps] = [aim.startAt, 0];
  let index = windows.findIndex(({ from, to }) => from <= startAt && startAt < to);
  for (let window = windows[index]; window && burns.length < MOST_BURNS; window = windows[index]) {
    startAt = Math.max(startAt, nextSecond(window.from));
    const wantedMps = Math.min(sizeMps, maxDeltaVMps) - spentMps;
    const roomS = Math.min(maxDurationS, (window.to - startAt) / SECOND);
    const roomMps = roomS * accelerationMps2;
    const fullS = Math.min(maxDurationS, (window.to - nextSecond(window.from)) / SECOND);
    const isSliver = roomS < fullS * WORTH_A_REST;
    const isWorthIt =
      burns.length === 0 || roomMps >= wantedMps || (spacing === "whole" ? roomS >= fullS : !isSliver);
    const mostMps = Math.min(roomMps, maxDeltaVMps - spentMps);
    const burn = isWorthIt && fitBurn(limits, { ...aim, startAt }, wantedMps, mostMps, window.to);
    if (!burn) {
      if (burns.length === 0) return undefined;
      index++;
      continue;
    }
    burns.push(burn);
    const burnMps = magnitude(burn.deltaVMps);
    spentMps += burnMps;
    const isEnough = wantedMps <= roomMps || wantedMps - burnMps < DELTA_V_STEP_MPS / 2;
    if (restS === undefined || isEnough || isSliver) break;
    startAt = findNextIgnition(limits, spacing, burns, burnEnd(burn) + restS * SECOND);
  }
  const [first, ...rest] = burns;
  return first && [first, ...rest];
}

/** The first second after a rest at which another burn can be on board, and suits the spacing. */
function findNextIgnition(
  { loading, orbitMs }: ArcLimits,
  spacing: ArcSpacing,
  burns: Burn[],
  restedAt: Instant,
): Instant {
  // With the vehicle full, the next burn is sent only once an earlier one has left its place.
  const leaving = loading?.maxLoaded ? burns.at(-loading.maxLoaded) : undefined;
  const readyAt = Math.max(
    restedAt,
    loading && leaving ? findEarliestIgnition(loading, burnEnd(leaving)) : 0,
  );
  if (spacing !== "each_orbit") return nextSecond(readyAt);
  const firstAt = burns[0]?.startAt ?? readyAt;
  return nextSecond(firstAt + Math.ceil((readyAt - firstAt) / orbitMs) * orbitMs);
}

function fitBurn(
  { leastMps, accelerationMps2 }: ArcLimits,
  aim: Aim,
  sizeMps: number,
  mostMps: number,
  endBy: Instant,
): Burn | undefined {
  const wantedMps = Math.min(Math.max(sizeMps, leastMps), mostMps);
  if (!(wantedMps > 0)) return undefined;
  // Rounding can carry a size across a limit, and then one of its neighbours is inside.
  for (const steps of [0, -1, 1]) {
    const burn = roundToCommand(aim, wantedMps + steps * DELTA_V_STEP_MPS, accelerationMps2);
    const burnMps = magnitude(burn.deltaVMps);
    if (burnMps >= leastMps && burnMps <= mostMps && burnEnd(burn) <= endBy) return burn;
  }
  return undefined;
}

function roundToCommand({ startAt, direction }: Aim, sizeMps: number, accelerationMps2: number): Burn {
  // Adding zero turns a negative zero, which JSON would not preserve, into a plain one.
  const component = (share: number) => Math.round(share * sizeMps * STEPS_PER_MPS) / STEPS_PER_MPS + 0;
  const deltaVMps = { r: component(direction.r), t: component(direction.t), n: component(direction.n) };
  const durationMs = Math.round((magnitude(deltaVMps) / accelerationMps2) * SECOND);
  return { startAt, durationS: durationMs / SECOND, deltaVMps };
}

/** The first whole second at or after a time. */
export const nextSecond = (at: Instant): Instant => Math.ceil(at / SECOND) * SECOND;
