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
  ZERO,
} from "./vector.ts";

/** The Earth's oblateness, from EGM96. */
const J2 = 1.0826267e-3;
const STEP_RAD = 0.22;

/**
 * Leapfrog's error is a series in even powers of its step, so crossing one interval in 1 to 6 substeps and
 * extrapolating to a step of zero gives order 12 (Hairer, Nørsett and Wanner, section II.14).
 */
const EXTRAPOLATION = [1, 2, 3, 4, 5, 6].map((substeps, _, all) => ({
  substeps,
  weight: all
    .filter((other) => other !== substeps)
    .reduce((weight, other) => (weight * substeps ** 2) / (substeps ** 2 - other ** 2), 1),
}));

/** The time in which a circular orbit through this point turns one radian. */
export const secondsPerRadian = ({ positionM }: State): number =>
  Math.sqrt(norm(positionM) ** 3 / EARTH_MU_M3_PER_S2);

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

/** The acceleration, in m/s², from the Earth's mass and its oblateness. */
export function gravity(positionM: Vector): Vector {
  const radiusSquared = dot(positionM, positionM);
  const central = -EARTH_MU_M3_PER_S2 / (radiusSquared * Math.sqrt(radiusSquared));
  const oblate = (1.5 * J2 * EARTH_RADIUS_M * EARTH_RADIUS_M) / radiusSquared;
  const sideways = central * (1 + oblate * (1 - (5 * positionM[2] * positionM[2]) / radiusSquared));
  return [sideways * positionM[0], sideways * positionM[1], (sideways + 2 * central * oblate) * positionM[2]];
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
    const stepS = Math.sign(leftS) * Math.min(Math.abs(leftS), longestStepS(state));
    state = extrapolatedStep(state, stepS, thrustMps2);
    leftS -= stepS;
  }
  return state;
}

/** One state moved by a multiple of the difference between two others. */
export const movedBy = (state: State, from: State, to: State, times = 1): State => ({
  positionM: add(state.positionM, scale(subtract(to.positionM, from.positionM), times)),
  velocityMps: add(state.velocityMps, scale(subtract(to.velocityMps, from.velocityMps), times)),
});

/** At the perigee of an eccentric orbit the speed, not the radius, sets the pace. */
const longestStepS = (state: State): number =>
  STEP_RAD * Math.min(secondsPerRadian(state), norm(state.positionM) / norm(state.velocityMps));

function extrapolatedStep(start: State, stepS: number, thrustMps2: Rtn | undefined): State {
  let state = start;
  for (const { substeps, weight } of EXTRAPOLATION) {
    state = movedBy(state, start, leapfrog(start, stepS / substeps, substeps, thrustMps2), weight);
  }
  return state;
}

/** Written out by component, because planning spends most of its time here. */
function leapfrog(start: State, stepS: number, steps: number, thrustMps2: Rtn | undefined): State {
  let [x, y, z] = start.positionM;
  let [vx, vy, vz] = start.velocityMps;
  const halfS = stepS / 2;
  for (let step = 0; step < steps; step++) {
    x += vx * halfS;
    y += vy * halfS;
    z += vz * halfS;
    const pull = gravity([x, y, z]);
    const push = thrustMps2 ? fromRtn(thrustMps2, { positionM: [x, y, z], velocityMps: [vx, vy, vz] }) : ZERO;
    vx += (pull[0] + push[0]) * stepS;
    vy += (pull[1] + push[1]) * stepS;
    vz += (pull[2] + push[2]) * stepS;
    x += vx * halfS;
    y += vy * halfS;
    z += vz * halfS;
  }
  return { positionM: [x, y, z], velocityMps: [vx, vy, vz] };
}
