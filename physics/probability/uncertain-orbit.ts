import { type Equinoctial, elementsOf, lineariseAfter } from "../orbit/equinoctial.ts";
import { rtnAxes, type State } from "../orbit/frames.ts";
import { type Axes, addScaled, norm, toAxes } from "../orbit/vector.ts";
import type { Body } from "./conjunction.ts";
import { independentErrors } from "./covariance.ts";

/**
 * A two-body orbit with a Gaussian error in equinoctial elements. There a long along-track error stays Gaussian,
 * while in space it bends with the orbit.
 */
export interface UncertainOrbit {
  /** The elements refer to the object's own RTN axes at the start, which keeps them far from their singularity. */
  axes: Axes;
  mean: Equinoctial;
  /** Independent one-sigma errors. */
  errors: Equinoctial[];
}

/** One orbit that the object could be on: how many sigmas it takes of each error. Empty for the mean. */
export type OrbitSample = readonly number[];

/** Relative to the orbit's size, the step that balances a central difference's truncation and rounding. */
const DIFFERENCE_STEP = 1e-5;

/** Undefined without a possible covariance of both position and velocity. An all-zero one is an exact orbit. */
export function uncertainOrbit(body: Body): UncertainOrbit | undefined {
  const errors = independentErrors(body.covarianceRtn);
  const hasVelocityTerms = errors?.some(({ velocityMps }) => norm(velocityMps) > 0);
  if (!errors || (errors.length > 0 && !hasVelocityTerms)) return undefined;

  const { r, t, n } = rtnAxes(body);
  const axes = [r, t, n] as const;
  const state = { positionM: toAxes(body.positionM, axes), velocityMps: toAxes(body.velocityMps, axes) };
  return { axes, mean: elementsOf(state), errors: errors.map((error) => inElements(state, error)) };
}

function inElements(state: State, error: State): Equinoctial {
  const size =
    norm(error.positionM) / norm(state.positionM) + norm(error.velocityMps) / norm(state.velocityMps);
  const step = DIFFERENCE_STEP / size;
  const [ahead, behind] = [
    elementsOf(displaceState(state, error, step)),
    elementsOf(displaceState(state, error, -step)),
  ];
  const difference = shift(ahead, behind, -1);
  return shift([0, 0, 0, 0, 0, 0], difference, 1 / (2 * step));
}

export const periodS = ({ mean: [meanMotion] }: UncertainOrbit): number => (2 * Math.PI) / meanMotion;

/** The inertial state of one draw after `elapsedS`, and how one more sigma of each error would change it. */
export function linearise(
  orbit: UncertainOrbit,
  draw: OrbitSample,
  elapsedS: number,
): { state: State; errors: State[] } {
  const { axes, mean, errors } = orbit;
  const elements = errors.reduce((sum, error, index) => shift(sum, error, draw[index] ?? 0), mean);
  const { state, differentiate } = lineariseAfter(elements, elapsedS, axes);
  return { state, errors: errors.map(differentiate) };
}

export const displaceState = (state: State, error: State, sigmas: number): State => ({
  positionM: addScaled(state.positionM, error.positionM, sigmas),
  velocityMps: addScaled(state.velocityMps, error.velocityMps, sigmas),
});

const shift = (elements: Equinoctial, change: Equinoctial, factor: number): Equinoctial => [
  elements[0] + factor * change[0],
  elements[1] + factor * change[1],
  elements[2] + factor * change[2],
  elements[3] + factor * change[3],
  elements[4] + factor * change[4],
  elements[5] + factor * change[5],
];
