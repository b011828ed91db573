import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { State } from "../../../physics/orbit/frames.ts";
import {
  add,
  cross,
  dot,
  fromAxes,
  norm,
  scale,
  subtract,
  unit,
  type Vector,
} from "../../../physics/orbit/vector.ts";
import type { Body, Conjunction } from "../../../physics/probability/conjunction.ts";

// A judge for the probability methods that shares none of their mathematics: it flies sampled orbits by Runge-Kutta
// and counts the hits.

export const MU = 3.986004418e14;

/** The other object is also early or late along its orbit, by a normal error of `timingSigmaS`. */
export interface Trial {
  conjunction: Conjunction;
  timingSigmaS: number;
  windowS: number;
  stepS: number;
  samples: number;
}

/** The share of sampled pairs that touch within `windowS` of the closest approach. */
export function monteCarloPc({ conjunction, timingSigmaS, windowS, stepS, samples }: Trial): number {
  const normal = seededNormal(2024);
  const [drawOurs, drawOther] = [sampler(conjunction.ours, normal), sampler(conjunction.other, normal)];
  let hits = 0;
  for (let sample = 0; sample < samples; sample++) {
    const [ours, other] = [drawOurs(), fly(drawOther(), timingSigmaS * normal())];
    const leastM = Math.min(leastGapM(ours, other, windowS, stepS), leastGapM(ours, other, windowS, -stepS));
    if (leastM < conjunction.hbrM) hits++;
  }
  return hits / samples;
}

/** The trial's conjunction as a message would give it: the timing error as a straight line in the covariance. */
export function asStated({ conjunction, timingSigmaS }: Trial): Conjunction {
  const { other } = conjunction;
  const rates = [other.velocityMps, gravity(other.positionM)];
  const error = rates.flatMap((rate) => axesOf(other).map((axis) => dot(rate, axis) * timingSigmaS));
  const covarianceRtn = new Matrix(other.covarianceRtn).add(
    Matrix.columnVector(error).mmul(Matrix.rowVector(error)),
  );
  return { ...conjunction, other: { ...other, covarianceRtn: covarianceRtn.to2DArray() } };
}

/** Two-body motion in steps of at most 10 s. */
export function fly(start: State, durationS: number): State {
  const steps = Math.ceil(Math.abs(durationS) / 10);
  let state = start;
  for (let step = 0; step < steps; step++) state = rungeKuttaNystrom(state, durationS / steps);
  return state;
}

function leastGapM(oursAtStart: State, otherAtStart: State, windowS: number, stepS: number): number {
  let [ours, other] = [oursAtStart, otherAtStart];
  let leastM = Number.POSITIVE_INFINITY;
  for (let elapsedS = 0; elapsedS < windowS; elapsedS += Math.abs(stepS)) {
    const gap = subtract(other.positionM, ours.positionM);
    [ours, other] = [rungeKuttaNystrom(ours, stepS), rungeKuttaNystrom(other, stepS)];
    const chord = subtract(subtract(other.positionM, ours.positionM), gap);
    const nearest = Math.max(0, Math.min(1, -dot(gap, chord) / dot(chord, chord)));
    leastM = Math.min(leastM, norm(add(gap, scale(chord, nearest))));
  }
  return leastM;
}

const gravity = (positionM: Vector): Vector => scale(positionM, -MU / norm(positionM) ** 3);

function rungeKuttaNystrom({ positionM, velocityMps }: State, h: number): State {
  const ahead = (time: number, pull: Vector) =>
    add(add(positionM, scale(velocityMps, time)), scale(pull, time ** 2 / 2));
  const first = gravity(positionM);
  const middle = gravity(ahead(h / 2, first));
  const last = gravity(ahead(h, middle));
  return {
    positionM: ahead(h, scale(add(first, scale(middle, 2)), 1 / 3)),
    velocityMps: add(velocityMps, scale(add(add(first, scale(middle, 4)), last), h / 6)),
  };
}

function axesOf({ positionM, velocityMps }: State) {
  const [radial, normal] = [unit(positionM), unit(cross(positionM, velocityMps))];
  return [radial, cross(normal, radial), normal] as const;
}

function sampler(body: Body, normal: () => number): () => State {
  const root = new CholeskyDecomposition(body.covarianceRtn).lowerTriangularMatrix;
  return () => {
    const error = root.mmul(Matrix.columnVector(Array.from({ length: 6 }, normal)));
    const part = (row: number) =>
      fromAxes([error.get(row, 0), error.get(row + 1, 0), error.get(row + 2, 0)], axesOf(body));
    return { positionM: add(body.positionM, part(0)), velocityMps: add(body.velocityMps, part(3)) };
  };
}

/** Box-Muller on the Park-Miller generator. */
function seededNormal(seed: number): () => number {
  let state = seed;
  const uniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}
