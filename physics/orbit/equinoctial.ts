import type { State } from "./frames.ts";
import { EARTH_MU_M3_PER_S2 } from "./frames.ts";
import { cross, dot, norm, scale, subtract, unit, type Vector } from "./vector.ts";

/**
 * Equinoctial elements (Broucke and Cefola, 1972), in radians and seconds. `af` and `ag` give the eccentricity,
 * `chi` and `psi` the orbit's plane. They are singular only at an inclination of 180°.
 */
export type Equinoctial = readonly [
  meanMotion: number,
  af: number,
  ag: number,
  chi: number,
  psi: number,
  meanLongitude: number,
];

/** The elements of a bound orbit. */
export function elementsOf({ positionM, velocityMps }: State): Equinoctial {
  const semiMajorAxisM = 1 / (2 / norm(positionM) - dot(velocityMps, velocityMps) / EARTH_MU_M3_PER_S2);
  const momentum = cross(positionM, velocityMps);
  const pole = unit(momentum);
  const [chi, psi] = [pole[0] / (1 + pole[2]), -pole[1] / (1 + pole[2])];
  const { f, g } = planeOf(chi, psi);
  const eccentricity = subtract(scale(cross(velocityMps, momentum), 1 / EARTH_MU_M3_PER_S2), unit(positionM));
  const [af, ag] = [dot(eccentricity, f), dot(eccentricity, g)];

  const { root, ff, fg, gg } = shapeOf(af, ag);
  const [x, y] = [dot(positionM, f) / semiMajorAxisM, dot(positionM, g) / semiMajorAxisM];
  const longitude = Math.atan2(ag + (ff * y - fg * x) / root, af + (gg * x - fg * y) / root);
  const meanLongitude = longitude + ag * Math.cos(longitude) - af * Math.sin(longitude);
  return [Math.sqrt(EARTH_MU_M3_PER_S2 / semiMajorAxisM ** 3), af, ag, chi, psi, meanLongitude];
}

/** The state after `elapsedS` of two-body motion. NaN if the elements are not those of a bound orbit. */
export function stateAfter(elements: Equinoctial, elapsedS: number): State {
  // Planning a slow encounter calls this millions of times, and destructuring an array costs an iterator each time.
  const { 0: meanMotion, 1: af, 2: ag, 3: chi, 4: psi, 5: meanLongitude } = elements;
  const semiMajorAxisM = Math.cbrt(EARTH_MU_M3_PER_S2 / (meanMotion * meanMotion));
  const longitude = eccentricLongitude(meanLongitude + meanMotion * elapsedS, af, ag);
  const cos = Math.cos(longitude);
  const sin = Math.sin(longitude);
  const { ff, fg, gg } = shapeOf(af, ag);
  const { f, g } = planeOf(chi, psi);
  const speedMps = (meanMotion * semiMajorAxisM) / (1 - af * cos - ag * sin);
  return {
    positionM: inPlane(f, g, ff * cos + fg * sin - af, gg * sin + fg * cos - ag, semiMajorAxisM),
    velocityMps: inPlane(f, g, fg * cos - ff * sin, gg * cos - fg * sin, speedMps),
  };
}

const inPlane = (f: Vector, g: Vector, x: number, y: number, size: number): Vector => [
  (f[0] * x + g[0] * y) * size,
  (f[1] * x + g[1] * y) * size,
  (f[2] * x + g[2] * y) * size,
];

/** The two axes in the orbit's plane; longitudes count from `f`. */
function planeOf(chi: number, psi: number): { f: Vector; g: Vector } {
  const size = 1 / (1 + chi * chi + psi * psi);
  return {
    f: scale([1 - chi * chi + psi * psi, 2 * chi * psi, -2 * chi], size),
    g: scale([2 * chi * psi, 1 + chi * chi - psi * psi, 2 * psi], size),
  };
}

/** The symmetric matrix that flattens a circle into the ellipse, and its determinant √(1 − e²). */
function shapeOf(af: number, ag: number) {
  const root = Math.sqrt(1 - af * af - ag * ag);
  const beta = 1 / (1 + root);
  return { root, ff: 1 - ag * ag * beta, fg: af * ag * beta, gg: 1 - af * af * beta };
}

/** Kepler's equation by Newton's method, from Danby's start, which converges at any eccentricity below 1. */
function eccentricLongitude(meanLongitude: number, af: number, ag: number): number {
  const side = Math.sign(af * Math.sin(meanLongitude) - ag * Math.cos(meanLongitude));
  let longitude = meanLongitude + 0.85 * side * Math.sqrt(af * af + ag * ag);
  for (let iteration = 0; iteration < 30; iteration++) {
    const cos = Math.cos(longitude);
    const sin = Math.sin(longitude);
    const step = (longitude + ag * cos - af * sin - meanLongitude) / (1 - af * cos - ag * sin);
    longitude -= step;
    if (Math.abs(step) < 1e-9) break;
  }
  return longitude;
}
