import { Matrix } from "ml-matrix";
import type { State } from "../orbit/frames.ts";
import { axesOf } from "../orbit/propagate.ts";
import { toAxes, type Vector, ZERO } from "../orbit/vector.ts";

const UNIT_VECTORS: Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const UNIT_ERRORS: State[] = [
  ...UNIT_VECTORS.map((positionM) => ({ positionM, velocityMps: ZERO })),
  ...UNIT_VECTORS.map((velocityMps) => ({ positionM: ZERO, velocityMps })),
];

/** A 3 × 3 or 6 × 6 covariance in the RTN axes of an inertial state. `toTeme` turns an error out of the given axes. */
export function turnToRtn(covariance: number[][], state: State, toTeme: (error: State) => State): number[][] {
  const [rtn, size] = [axesOf(state), covariance.length];
  // The change is linear, so the images of the unit errors are the rows of its transposed Jacobian.
  const turn = new Matrix(
    UNIT_ERRORS.slice(0, size).map((error) => {
      const { positionM, velocityMps } = toTeme(error);
      return [...toAxes(positionM, rtn), ...toAxes(velocityMps, rtn)].slice(0, size);
    }),
  );
  return turn.transpose().mmul(new Matrix(covariance)).mmul(turn).to2DArray();
}
