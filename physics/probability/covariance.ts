import { EigenvalueDecomposition } from "ml-matrix";
import type { State } from "../orbit/frames.ts";
import { sumScaled, type Vector } from "../orbit/vector.ts";

/** Terms printed to four digits can put an eigenvalue of the correlation matrix this far below zero. */
const ROUNDING = 2e-3;

/** A search for a burn asks about the same two covariances thousands of times. */
const factored = new WeakMap<number[][], readonly State[] | undefined>();

/**
 * A covariance as independent one-sigma errors: the sum of their outer products gives it back.
 * Undefined if no distribution has this covariance, even allowing for rounding.
 */
export function independentErrors(covariance: number[][]): readonly State[] | undefined {
  if (!factored.has(covariance)) factored.set(covariance, factorCovariance(covariance));
  return factored.get(covariance);
}

function factorCovariance(covariance: number[][]): State[] | undefined {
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
  const row = (axis: 0 | 1 | 2) => sumScaled(errors, (error) => error[axis]);
  return [row(0), row(1), row(2)];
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
