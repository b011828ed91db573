import { relativeState, type State } from "../orbit/frames.ts";
import { axesOf, gravity, propagate, secondsPerRadian } from "../orbit/propagate.ts";
import { dot, fromAxes, norm, scale, subtract, toAxes } from "../orbit/vector.ts";
import type { Body, Conjunction } from "../probability/conjunction.ts";
import { independentErrors } from "../probability/covariance.ts";
import { displaceState } from "../probability/uncertain-orbit.ts";
import { SECOND } from "../time.ts";

const MAX_ITERATIONS = 80;
const TOLERANCE_S = 1e-6;
/** Short enough not to step over a minimum of two objects that circle each other. */
const MAX_STEP_RAD = 0.2;
/** Over less than this, a covariance in its object's own axes changes by parts in a thousand. */
const STEADY_COVARIANCE_S = 1;
/** An error this size stands out from rounding, and still grows linearly. */
const LINEAR_M = 1;

/** The distance between the two objects. */
export const missOf = ({ ours, other }: Conjunction): number =>
  norm(subtract(other.positionM, ours.positionM));

/**
 * The conjunction with our state at the stated time replaced, moved to its new closest approach: the nearest
 * least distance within half an orbit. It is never earlier than the burn's midpoint, `sinceBurnS` ago.
 */
export function findNewClosestApproach(
  conjunction: Conjunction,
  ours: State,
  sinceBurnS: number,
): Conjunction {
  const shiftS = secondsToClosest(ours, conjunction.other, sinceBurnS);
  return {
    ...conjunction,
    tca: conjunction.tca + Math.round(shiftS * SECOND),
    ours: carried({ ...conjunction.ours, ...ours }, shiftS),
    other: carried(conjunction.other, shiftS),
  };
}

/** Newton's method on the range rate, kept inside a bracket because a slow encounter is far from straight. */
function secondsToClosest(ours: State, other: State, sinceBurnS: number): number {
  const radianS = secondsPerRadian(ours);
  let [earliestS, latestS] = [-Math.min(sinceBurnS, Math.PI * radianS), Math.PI * radianS];
  let timeS = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { opening, bending } = separation(propagate(ours, timeS), propagate(other, timeS));
    const stepS = Math.min(bending > 0 ? Math.abs(opening / bending) : Infinity, MAX_STEP_RAD * radianS);
    if (stepS < TOLERANCE_S || latestS - earliestS < TOLERANCE_S) break;
    if (opening > 0) latestS = timeS;
    else earliestS = timeS;
    const nextS = timeS - Math.sign(opening) * stepS;
    timeS = nextS > earliestS && nextS < latestS ? nextS : (earliestS + latestS) / 2;
  }
  return timeS;
}

/** The first and second derivatives of half the squared distance. */
function separation(ours: State, other: State): { opening: number; bending: number } {
  const { positionM: offsetM, velocityMps } = relativeState(other, ours);
  const tideMps2 = subtract(gravity(other.positionM), gravity(ours.positionM));
  return {
    opening: dot(offsetM, velocityMps),
    bending: dot(velocityMps, velocityMps) + dot(offsetM, tideMps2),
  };
}

/** A body at another time. Without usable velocity terms its covariance can only stay fixed in its own axes. */
function carried(body: Body, seconds: number): Body {
  const end = propagate(body, seconds);
  const isSteady = Math.abs(seconds) < STEADY_COVARIANCE_S;
  const errors = isSteady ? undefined : independentErrors(body.covarianceRtn);
  if (!errors?.some(({ velocityMps }) => norm(velocityMps) > 0)) return { ...body, ...end };
  const [startAxes, endAxes] = [axesOf(body), axesOf(end)];
  // The six components that each error has at the end, to first order. Both are in the RTN axes of their time.
  const carriedErrors = errors.map((error) => {
    const inertial = {
      positionM: fromAxes(error.positionM, startAxes),
      velocityMps: fromAxes(error.velocityMps, startAxes),
    };
    const share = LINEAR_M / (norm(error.positionM) + norm(error.velocityMps) * secondsPerRadian(body));
    const { positionM, velocityMps } = relativeState(
      propagate(displaceState(body, inertial, share), seconds),
      end,
    );
    return toAxes(scale(positionM, 1 / share), endAxes).concat(
      toAxes(scale(velocityMps, 1 / share), endAxes),
    );
  });
  const term = (i: number, j: number) =>
    carriedErrors.reduce((sum, error) => sum + (error[i] ?? 0) * (error[j] ?? 0), 0);
  const covarianceRtn = body.covarianceRtn.map((row, i) => row.map((_, j) => term(i, j)));
  return { ...body, ...end, covarianceRtn };
}
