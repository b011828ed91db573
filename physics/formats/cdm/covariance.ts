import { Matrix } from "ml-matrix";
import { type ReferenceFrame, type State, toInertial } from "../../orbit/frames.ts";
import type { Instant } from "../../time.ts";
import { turnToRtn } from "../rtn-covariance.ts";
import { type CdmSection, numberOf, numbersOf, optional, refuse, required } from "./fields.ts";

const RTN = ["R", "T", "N", "RDOT", "TDOT", "NDOT"];
const XYZ = ["X", "Y", "Z", "XDOT", "YDOT", "ZDOT"];
/** Far above the (10 Earth radii)² that stands for "unknown", and far below overflow. */
const MAX_TERM = 1e24;

/** An object's covariance in its own RTN axes. Version 2 can give it in two other forms, which serve if RTN is absent. */
export function readCovariance(
  section: CdmSection,
  state: State,
  at: Instant,
  readFrame: () => ReferenceFrame,
): number[][] {
  if (optional(section, "CR_R")) return readTerms(section, RTN);
  const other = optional(section, "CX_X") ? readTerms(section, XYZ) : readEigenvectors(section);
  if (!other) return readTerms(section, RTN);
  const frame = readFrame();
  return turnToRtn(other, state, (error) => toInertial(error, frame, at));
}

/** Only the position terms are needed. Velocity terms that are absent, all zero or impossible leave the 2D method. */
function readTerms(section: CdmSection, axes: string[]): number[][] {
  const matrix = (size: number) =>
    Array.from({ length: size }, (_, row) =>
      Array.from({ length: size }, (_, column) => readTerm(section, axes, row, column)),
    );
  const position = matrix(3);
  if (!axes.every((_, row) => axes.every((_, column) => optional(section, termKey(axes, row, column)))))
    return position;
  const whole = matrix(6);
  const isPossible = whole.every((row, axis) => (row[axis] ?? 0) >= 0);
  return isPossible && whole.slice(3).some((row) => row.some((term) => term !== 0)) ? whole : position;
}

const termKey = (axes: string[], row: number, column: number): string =>
  `C${axes[Math.max(row, column)]}_${axes[Math.min(row, column)]}`;

function readTerm(section: CdmSection, axes: string[], row: number, column: number): number {
  const field = required(section, termKey(axes, row, column));
  const perTime = ["", "/s", "/s**2"][Number(row >= 3) + Number(column >= 3)];
  const term = numberOf(field, [
    [`m**2${perTime}`, 1],
    [`km**2${perTime}`, 1e6],
  ]);
  if (row === column && row < 3 && term < 0) refuse(field, "is a variance and cannot be negative");
  if (Math.abs(term) > MAX_TERM) refuse(field, "is too large for a covariance");
  return term;
}

/** Three standard deviations in metres, and then the direction of each. */
function readEigenvectors(section: CdmSection): number[][] | undefined {
  const field = optional(section, "CSIG3EIGVEC3");
  if (!field) return undefined;
  const values = numbersOf(field);
  if (values.length !== 12) refuse(field, `has ${values.length} numbers, not 12`);
  const directions = Matrix.from1DArray(3, 3, values.slice(3));
  if (directions.mmul(directions.transpose()).sub(Matrix.eye(3)).norm("frobenius") > 0.01)
    refuse(field, "does not end in three unit vectors at right angles");
  const variances = values.slice(0, 3).map((sigmaM) => sigmaM ** 2);
  if (Math.max(...variances) > MAX_TERM) refuse(field, "is too large for a covariance");
  return directions.transpose().mmul(Matrix.diag(variances)).mmul(directions).to2DArray();
}
