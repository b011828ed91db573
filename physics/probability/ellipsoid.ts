import type { Axes, Vector } from "../orbit/vector.ts";

/** A covariance along its own axes, from the shortest to the longest. */
export interface Ellipsoid {
  axes: Axes;
  sigmasM: Vector;
}

/** One axis while it is turned: the variance along it, and the covariance between the other two. */
interface Turning {
  x: number;
  y: number;
  z: number;
  variance: number;
  opposite: number;
}

/** Each sweep squares the error, so four or five are enough. */
const MOST_SWEEPS = 12;

/**
 * The ellipsoid of a 3 × 3 covariance, by Jacobi's rotations (Golub and Van Loan, section 8.5). A plan for a slow
 * encounter needs a hundred thousand, and a solver for any size spends most of its time making matrices.
 */
export function ellipsoidOf(
  { 0: x, 1: y, 2: z }: readonly [Vector, Vector, Vector],
  leastSigmaM: number,
): Ellipsoid {
  const a: Turning = { x: 1, y: 0, z: 0, variance: x[0], opposite: y[2] };
  const b: Turning = { x: 0, y: 1, z: 0, variance: y[1], opposite: x[2] };
  const c: Turning = { x: 0, y: 0, z: 1, variance: z[2], opposite: x[1] };
  for (let sweep = 0; sweep < MOST_SWEEPS && (a.opposite || b.opposite || c.opposite); sweep++) {
    decorrelate(a, b, c);
    decorrelate(b, c, a);
    decorrelate(c, a, b);
  }
  const [short = a, middle = b, long = c] = [a, b, c].sort((p, q) => p.variance - q.variance);
  const sigmaOf = ({ variance }: Turning) => Math.sqrt(Math.max(variance, leastSigmaM * leastSigmaM));
  const directionOf = (axis: Turning): Vector => [axis.x, axis.y, axis.z];
  return {
    axes: [directionOf(short), directionOf(middle), directionOf(long)],
    sigmasM: [sigmaOf(short), sigmaOf(middle), sigmaOf(long)],
  };
}

/** Turns two axes about the third until they have no covariance. */
function decorrelate(p: Turning, q: Turning, third: Turning): void {
  const covariance = third.opposite;
  third.opposite = 0;
  if (covariance * covariance <= Number.EPSILON ** 2 * Math.abs(p.variance * q.variance)) return;
  const ratio = (q.variance - p.variance) / (2 * covariance);
  const tan = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio));
  const cos = 1 / Math.sqrt(1 + tan * tan);
  const sin = tan * cos;
  const { x, y, z, opposite } = p;
  p.variance -= tan * covariance;
  q.variance += tan * covariance;
  p.opposite = cos * opposite + sin * q.opposite;
  q.opposite = cos * q.opposite - sin * opposite;
  p.x = cos * x - sin * q.x;
  p.y = cos * y - sin * q.y;
  p.z = cos * z - sin * q.z;
  q.x = cos * q.x + sin * x;
  q.y = cos * q.y + sin * y;
  q.z = cos * q.z + sin * z;
}
