import { relativeState, rtnAxes, type State } from "../orbit/frames.ts";
import { cross, dot, norm, toAxes, unit, type Vector } from "../orbit/vector.ts";
import type { Body, Conjunction } from "./conjunction.ts";
import { discProbability, type PlaneGaussian } from "./disc.ts";

/** The plane normal to the relative velocity, with our vehicle at its origin. */
export interface EncounterPlane extends PlaneGaussian {
  /** Inertial unit vectors. The first is as near to our radial as the plane allows, so a burn hardly turns them. */
  axes: readonly [Vector, Vector];
}

/** The textbook picture: straight-line motion, and the two position covariances added. */
export function encounterPlane({ ours, other }: Conjunction): EncounterPlane {
  const [oursBetween, otherBetween] = [positionCovariance(ours), positionCovariance(other)];
  return planeOf(
    relativeState(other, ours),
    ours.positionM,
    (a, b) => oursBetween(a, b) + otherBetween(a, b),
  );
}

/** The textbook two-dimensional collision probability (Foster and Estes, 1992). */
export const pc2d = (conjunction: Conjunction): number =>
  discProbability(encounterPlane(conjunction), conjunction.hbrM);

/** The covariance, in m², between a position's components along two unit vectors. */
type CovarianceBetween = (a: Vector, b: Vector) => number;

/** A relative state seen along its own velocity, with the first axis as near to `up` as it can be. */
export function planeOf(
  { positionM, velocityMps }: State,
  up: Vector,
  between: CovarianceBetween,
): EncounterPlane {
  // Objects at rest to each other never close their gap, so any plane that keeps all of it will do.
  const normal = norm(velocityMps) > 0 ? velocityMps : perpendicularTo(positionM, up);
  const y = perpendicularTo(normal, up);
  const x = unit(cross(y, normal));
  const xy = between(x, y);
  return {
    axes: [x, y],
    missM: [dot(positionM, x), dot(positionM, y)],
    covarianceM2: [
      [between(x, x), xy],
      [xy, between(y, y)],
    ],
  };
}

/** A unit vector at right angles to both, even when they are parallel or the first is zero. */
function perpendicularTo(a: Vector, b: Vector): Vector {
  const product = cross(a, b);
  if (norm(product) > 1e-9 * norm(a) * norm(b)) return unit(product);
  return unit(cross(b, Math.abs(b[0]) < Math.abs(b[1]) ? [1, 0, 0] : [0, 1, 0]));
}

function positionCovariance(body: Body): CovarianceBetween {
  const { r, t, n } = rtnAxes(body);
  const row = (index: number): Vector => {
    const [radial = 0, transverse = 0, normal = 0] = body.covarianceRtn[index] ?? [];
    return [radial, transverse, normal];
  };
  const rows = [row(0), row(1), row(2)] as const;
  return (a, b) => dot(toAxes(a, [r, t, n]), toAxes(toAxes(b, [r, t, n]), rows));
}
