import { EigenvalueDecomposition } from "ml-matrix";
import type { State } from "../orbit/frames.ts";
import { type Axes, add, scale, type Vector, ZERO } from "../orbit/vector.ts";

/** Terms printed to four digits can put an eigenvalue of the correlation matrix this far below zero. */
const ROUNDING = 2e-3;

/**
 * A covariance as independent one-sigma errors: the sum of their outer products gives it back.
 * Undefined if no distribution has this covariance, even allowing for rounding.
 */
export function independentErrors(covariance: number[][]): State[] | undefined {
  // Metres and metres a second differ by many orders, so the eigenvectors are taken from the correlations.
  const sigmas = covariance.map((row, index) => Math.sqrt(row[index] ?? 0));
  const sigma = (index: number) => sigmas[index] ?? 0;
  const correlation = covariance.map((row, i) =>
    row.map((term, j) => (term === 0 ? 0 : term / sigma(i) / sigma(j))),
  );
  if (!correlation.flat().every((term) => Math.abs(term) <= 1 + ROUNDING)) return undefined;

  const modes = eigenmodes(correlation);
  if (modes.some(({ variance }) => variance < -ROUNDING)) return undefined;
  return modes
    .filter(({ variance }) => variance > 0)
    .map(({ variance, direction }) => {
      const error = direction.map((share, index) => share * sigma(index) * Math.sqrt(variance));
      return { positionM: vectorOf(error), velocityMps: vectorOf(error.slice(3)) };
    });
}

/** The 3 × 3 covariance of a sum of independent one-sigma errors, by rows. */
export function covarianceOf(errors: Vector[]): readonly [Vector, Vector, Vector] {
  const row = (axis: 0 | 1 | 2) => errors.reduce((sum, error) => add(sum, scale(error, error[axis])), ZERO);
  return [row(0), row(1), row(2)];
}

/** The error ellipsoid of a sum of independent one-sigma errors, from its shortest axis to its longest. */
export function ellipsoidOf(errorsM: Vector[], leastSigmaM: number): { axes: Axes; sigmasM: Vector } {
  const modes = eigenmodes(covarianceOf(errorsM).map((row) => [...row]));
  const axis = (index: number) => vectorOf(modes[index]?.direction ?? []);
  return {
    axes: [axis(0), axis(1), axis(2)],
    sigmasM: vectorOf(modes.map(({ variance }) => Math.sqrt(Math.max(variance, leastSigmaM ** 2)))),
  };
}

/** In rising order of variance. */
function eigenmodes(symmetric: number[][]): { variance: number; direction: number[] }[] {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  return realEigenvalues.map((variance, index) => ({
    variance,
    direction: eigenvectorMatrix.getColumn(index),
  }));
}

const vectorOf = ([x = 0, y = 0, z = 0]: number[]): Vector => [x, y, z];
