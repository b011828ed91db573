import { add, magnitude, type Rtn, scale } from "../orbit/vector.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { type EncounterPlane, encounterPlane, pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { applyBurns, type Burn, type BurnOutcome } from "./burn.ts";

/** A burn that a message's state may lack, in whole or in part. */
export interface PossibleBurn {
  burn: Burn;
  /** Only its size is known. */
  anyDirection: boolean;
}

/** A point or a displacement in the encounter plane. */
type Point = readonly [number, number];

/** How a possible burn can move the miss: by a share of one displacement, or by a unit mix of three. */
type Reach = { along: Point } | { within: Point[] };

/** Small enough to act linearly over a week, and large enough to stand out from rounding. */
const PROBE_MPS = 0.002;

const AXES: Rtn[] = [
  { r: 1, t: 0, n: 0 },
  { r: 0, t: 1, n: 0 },
  { r: 0, t: 0, n: 1 },
];

/** A direction that falls between two of these makes the worst case a little worse, never better. */
const DIRECTIONS = 7200;

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];

/**
 * For each planned manoeuvre, the outcome if the possible burns turn out as badly as they can. Their effects add
 * linearly, so the misses that they allow form a convex set, and the worst is the fewest sigmas from a hit.
 */
export function worstOutcomes(
  conjunction: Conjunction,
  planned: Burn[][],
  possible: PossibleBurn[],
): BurnOutcome[] {
  const reaches = possible.map((one) => reachOf(conjunction, one));
  return planned.map((burns) => {
    const after = applyBurns(conjunction, burns);
    const plane = encounterPlane(after);
    const [x, y] = findWorstMiss(plane, after.hbrM, reaches);
    const shiftM = add(scale(plane.axes[0], plane.missM[0] - x), scale(plane.axes[1], plane.missM[1] - y));
    const worst = { ...after, ours: { ...after.ours, positionM: add(after.ours.positionM, shiftM) } };
    const flat = pc2d(worst);
    return { missM: Math.hypot(x, y), pc: Math.max(flat, collisionProbability(worst).pc), pc2d: flat };
  });
}

function reachOf(conjunction: Conjunction, { burn, anyDirection }: PossibleBurn): Reach {
  const sizeMps = magnitude(burn.deltaVMps);
  const missAfter = ({ r, t, n }: Rtn, factor: number): Point => {
    const deltaVMps = { r: r * factor, t: t * factor, n: n * factor };
    return encounterPlane(applyBurns(conjunction, [{ ...burn, deltaVMps }])).missM;
  };
  const [x0, y0] = missAfter(burn.deltaVMps, 0);
  const displacement = (direction: Rtn): Point => {
    const [x, y] = missAfter(direction, PROBE_MPS / magnitude(direction));
    return [((x - x0) * sizeMps) / PROBE_MPS, ((y - y0) * sizeMps) / PROBE_MPS];
  };
  return anyDirection ? { within: AXES.map(displacement) } : { along: displacement(burn.deltaVMps) };
}

/** How far a burn can pull the miss back against a direction. */
const pullOf = (reach: Reach, direction: Point): number =>
  "along" in reach
    ? Math.max(0, -dot(reach.along, direction))
    : Math.hypot(...reach.within.map((displacement) => dot(displacement, direction)));

/** A convex set's distance from the origin is the widest gap that any one direction shows between them. */
function findWorstMiss({ missM, covarianceM2 }: EncounterPlane, hbrM: number, reaches: Reach[]): Point {
  // The Cholesky factor [[a, 0], [b, c]] turns sigmas into metres. The radius keeps a thin covariance from vanishing.
  const [[xx, xy], [, yy]] = covarianceM2;
  const a = Math.sqrt(xx + hbrM ** 2);
  const b = xy / a;
  const c = Math.sqrt(Math.max(yy - b ** 2, 0) + hbrM ** 2);

  let widest = { sigmas: 0, cos: 0, sin: 0 };
  for (let step = 0; step < DIRECTIONS; step++) {
    const angle = (2 * Math.PI * step) / DIRECTIONS;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const direction: Point = [(cos - (b * sin) / c) / a, sin / c];
    const sigmas = reaches.reduce((gap, reach) => gap - pullOf(reach, direction), dot(missM, direction));
    if (sigmas > widest.sigmas) widest = { sigmas, cos, sin };
  }
  const { sigmas, cos, sin } = widest;
  return [sigmas * a * cos, sigmas * (b * cos + c * sin)];
}
