import type { State } from "./frames.ts";
import { EARTH_MU_M3_PER_S2 } from "./frames.ts";
import { type Axes, cross, dot, fromAxes, norm, scale, subtract, unit, type Vector } from "./vector.ts";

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

/** A state, and the change in it, to first order, that any change in its elements makes. */
interface LinearisedState {
  state: State;
  differentiate(change: Equinoctial): State;
}

/**
 * The state after `elapsedS` of two-body motion, in the frame where the elements' own axes are `axes`. NaN if the
 * elements are not those of a bound orbit.
 */
export function lineariseAfter(elements: Equinoctial, elapsedS: number, axes: Axes): LinearisedState {
  // Planning a slow encounter calls this very often, and destructuring an array costs an iterator each time.
  const { 0: meanMotion, 1: af, 2: ag, 3: chi, 4: psi, 5: meanLongitude } = elements;
  const semiMajorAxisM = Math.cbrt(EARTH_MU_M3_PER_S2 / (meanMotion * meanMotion));
  const longitude = eccentricLongitude(meanLongitude + meanMotion * elapsedS, af, ag);
  const cos = Math.cos(longitude);
  const sin = Math.sin(longitude);
  const { root, beta, ff, fg, gg } = shapeOf(af, ag);
  const { f, g } = planeOf(chi, psi);
  const plane: Axes = [fromAxes(f, axes), fromAxes(g, axes), fromAxes(cross(f, g), axes)];
  const toFrame = (alongF: number, alongG: number, alongPole: number, size: number) =>
    fromAxes([alongF * size, alongG * size, alongPole * size], plane);
  // The radius and the position, in semi-major axes, and how the position moves with the eccentric longitude.
  const radius = 1 - af * cos - ag * sin;
  const x = ff * cos + fg * sin - af;
  const y = gg * sin + fg * cos - ag;
  const u = fg * cos - ff * sin;
  const v = gg * cos - fg * sin;
  const speedMps = (meanMotion * semiMajorAxisM) / radius;
  const tilt = 2 / (1 + chi * chi + psi * psi);

  /** The chain rule, through each of the lines above. */
  function differentiate(change: Equinoctial): State {
    const { 0: dMeanMotion, 1: dAf, 2: dAg, 3: dChi, 4: dPsi, 5: dMeanLongitude } = change;
    const dLongitude = (dMeanLongitude + dMeanMotion * elapsedS + dAf * sin - dAg * cos) / radius;
    const dBeta = (beta * beta * (af * dAf + ag * dAg)) / root;
    const dFf = -ag * (2 * dAg * beta + ag * dBeta);
    const dFg = (dAf * ag + af * dAg) * beta + af * ag * dBeta;
    const dGg = -af * (2 * dAf * beta + af * dBeta);
    const dRadius = (af * sin - ag * cos) * dLongitude - dAf * cos - dAg * sin;
    const dx = dFf * cos + dFg * sin - dAf + u * dLongitude;
    const dy = dGg * sin + dFg * cos - dAg + v * dLongitude;
    const du = dFg * cos - dFf * sin - (x + af) * dLongitude;
    const dv = dGg * cos - dFg * sin - (y + ag) * dLongitude;
    const growth = (-2 * dMeanMotion) / (3 * meanMotion);
    const quickening = -growth / 2 - dRadius / radius;
    // A change of plane tilts the orbit, and also twists it about its pole.
    const twist = tilt * (chi * dPsi - psi * dChi);
    return {
      positionM: toFrame(
        dx + growth * x - twist * y,
        dy + growth * y + twist * x,
        tilt * (dPsi * y - dChi * x),
        semiMajorAxisM,
      ),
      velocityMps: toFrame(
        du + quickening * u - twist * v,
        dv + quickening * v + twist * u,
        tilt * (dPsi * v - dChi * u),
        speedMps,
      ),
    };
  }

  const state = { positionM: toFrame(x, y, 0, semiMajorAxisM), velocityMps: toFrame(u, v, 0, speedMps) };
  return { state, differentiate };
}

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
  return { root, beta, ff: 1 - ag * ag * beta, fg: af * ag * beta, gg: 1 - af * af * beta };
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
