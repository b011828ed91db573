import { EARTH_MU_M3_PER_S2, EARTH_RADIUS_M, rtnAxes, type State } from "./frames.ts";
import {
  type Axes,
  add,
  cross,
  dot,
  fromAxes,
  norm,
  type Rtn,
  scale,
  subtract,
  type Vector,
} from "./vector.ts";

/** The Earth's oblateness, from EGM96. */
const J2 = 1.0826267e-3;
const OBLATENESS_M2 = 1.5 * J2 * EARTH_RADIUS_M * EARTH_RADIUS_M;
const STEP_RAD = 0.22;

/**
 * Leapfrog's error is a series in even powers of its step, so crossing one interval in 1 to 6 substeps and
 * extrapolating to a step of zero gives order 12 (Hairer, Nørsett and Wanner, section II.14). These are the weights
 * of the crossings.
 */
function listWeights(crossings: number): number[] {
  const all = Array.from({ length: crossings }, (_, index) => index + 1);
  return all.map((substeps) =>
    all
      .filter((other) => other !== substeps)
      .reduce((weight, other) => (weight * substeps ** 2) / (substeps ** 2 - other ** 2), 1),
  );
}

const [ORDER_4, ORDER_8, ORDER_12] = [listWeights(2), listWeights(4), listWeights(6)];

/** Over a short step, a lower order already errs by less than rounding does. */
const chooseWeights = (stepRad: number): number[] =>
  stepRad < 1e-3 ? ORDER_4 : stepRad < 0.04 ? ORDER_8 : ORDER_12;

/** The time in which a circular orbit through this point turns one radian. */
export function secondsPerRadian({ positionM }: State): number {
  const radiusM = norm(positionM);
  return radiusM * Math.sqrt(radiusM / EARTH_MU_M3_PER_S2);
}

const semiMajorAxisM = ({ positionM, velocityMps }: State): number =>
  1 / (2 / norm(positionM) - dot(velocityMps, velocityMps) / EARTH_MU_M3_PER_S2);

/** The period of the two-body orbit through a state. */
export const orbitPeriodS = (state: State): number =>
  2 * Math.PI * Math.sqrt(semiMajorAxisM(state) ** 3 / EARTH_MU_M3_PER_S2);

/** The least distance from the Earth's centre of the two-body orbit through a state. */
export function perigeeRadiusM(state: State): number {
  const semiLatusRectumM = norm(cross(state.positionM, state.velocityMps)) ** 2 / EARTH_MU_M3_PER_S2;
  return semiLatusRectumM / (1 + Math.sqrt(Math.max(0, 1 - semiLatusRectumM / semiMajorAxisM(state))));
}

// Gravity for each metre along the equator's axes, and along the pole. `perSquare` is one over the squared radius.
const centralPull = (perSquare: number): number => -EARTH_MU_M3_PER_S2 * perSquare * Math.sqrt(perSquare);
const equatorialPull = (perSquare: number, z: number): number =>
  centralPull(perSquare) * (1 + OBLATENESS_M2 * perSquare * (1 - 5 * z * z * perSquare));
const polarPull = (perSquare: number, z: number): number =>
  centralPull(perSquare) * (1 + OBLATENESS_M2 * perSquare * (3 - 5 * z * z * perSquare));

/** The acceleration, in m/s², from the Earth's mass and its oblateness. */
export function gravity({ 0: x, 1: y, 2: z }: Vector): Vector {
  const perSquare = 1 / (x * x + y * y + z * z);
  const equatorial = equatorialPull(perSquare, z);
  return [equatorial * x, equatorial * y, polarPull(perSquare, z) * z];
}

/** An object's radial, transverse and normal axes, in that order. */
export function axesOf(state: State): Axes {
  const { r, t, n } = rtnAxes(state);
  return [r, t, n];
}

/** The inertial vector that has these components in an object's own axes. */
export const fromRtn = ({ r, t, n }: Rtn, state: State): Vector => fromAxes([r, t, n], axesOf(state));

/** The state after `seconds`, which may be negative, under gravity and any thrust fixed in the RTN axes. */
export function propagate(start: State, seconds: number, thrustMps2?: Rtn): State {
  let state: State = { positionM: start.positionM, velocityMps: start.velocityMps };
  for (let leftS = seconds; leftS !== 0; ) {
    // Steps shrink with the radius, so a dive towards the centre would never end.
    if (!(norm(state.positionM) > EARTH_RADIUS_M / 2)) throw new Error("The orbit passes through the Earth");
    // At the perigee of an eccentric orbit the speed, not the radius, sets the pace.
    const radianS = Math.min(secondsPerRadian(state), norm(state.positionM) / norm(state.velocityMps));
    const stepS = Math.sign(leftS) * Math.min(Math.abs(leftS), STEP_RAD * radianS);
    state = extrapolateStep(state, stepS, chooseWeights(Math.abs(stepS) / radianS), thrustMps2);
    leftS -= stepS;
  }
  return state;
}

/** One state moved by a multiple of the difference between two others. */
export const movedBy = (state: State, from: State, to: State, times = 1): State => ({
  positionM: add(state.positionM, scale(subtract(to.positionM, from.positionM), times)),
  velocityMps: add(state.velocityMps, scale(subtract(to.velocityMps, from.velocityMps), times)),
});

/** Written out by component, because planning spends most of its time here. */
function extrapolateStep(start: State, wholeS: number, weights: number[], thrustMps2?: Rtn): State {
  const { 0: x0, 1: y0, 2: z0 } = start.positionM;
  const { 0: vx0, 1: vy0, 2: vz0 } = start.velocityMps;
  const positionM: [number, number, number] = [x0, y0, z0];
  const velocityMps: [number, number, number] = [vx0, vy0, vz0];
  for (let substeps = 1; substeps <= weights.length; substeps++) {
    const stepS = wholeS / substeps;
    const halfS = stepS / 2;
    let { 0: x, 1: y, 2: z } = start.positionM;
    let { 0: vx, 1: vy, 2: vz } = start.velocityMps;
    for (let step = 0; step < substeps; step++) {
      x += vx * halfS;
      y += vy * halfS;
      z += vz * halfS;
      if (thrustMps2) {
        const push = fromRtn(thrustMps2, { positionM: [x, y, z], velocityMps: [vx, vy, vz] });
        vx += push[0] * stepS;
        vy += push[1] * stepS;
        vz += push[2] * stepS;
      }
      const perSquare = 1 / (x * x + y * y + z * z);
      const equatorial = equatorialPull(perSquare, z) * stepS;
      vx += equatorial * x;
      vy += equatorial * y;
      vz += polarPull(perSquare, z) * stepS * z;
      x += vx * halfS;
      y += vy * halfS;
      z += vz * halfS;
    }
    const weight = weights[substeps - 1] ?? 0;
    positionM[0] += (x - x0) * weight;
    positionM[1] += (y - y0) * weight;
    positionM[2] += (z - z0) * weight;
    velocityMps[0] += (vx - vx0) * weight;
    velocityMps[1] += (vy - vy0) * weight;
    velocityMps[2] += (vz - vz0) * weight;
  }
  return { positionM, velocityMps };
}
