export type Vector = readonly [number, number, number];

/** Components along an object's own radial, transverse and normal axes. */
export interface Rtn {
  r: number;
  t: number;
  n: number;
}

export const magnitude = ({ r, t, n }: Rtn): number => Math.hypot(r, t, n);

export const ZERO: Vector = [0, 0, 0];

export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

export const scale = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];

/** The first vector plus a multiple of the second. */
export const addScaled = (a: Vector, b: Vector, factor: number): Vector => [
  a[0] + b[0] * factor,
  a[1] + b[1] * factor,
  a[2] + b[2] * factor,
];

/** The sum of some vectors, each times its own factor. */
export function sumScaled(
  vectors: readonly Vector[],
  factorOf: (vector: Vector, index: number) => number,
): Vector {
  const sum: [number, number, number] = [0, 0, 0];
  vectors.forEach((vector, index) => {
    const factor = factorOf(vector, index);
    sum[0] += vector[0] * factor;
    sum[1] += vector[1] * factor;
    sum[2] += vector[2] * factor;
  });
  return sum;
}

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const norm = (a: Vector): number => Math.sqrt(dot(a, a));

/** The direction of a vector that is not zero. */
export const unit = (a: Vector): Vector => scale(a, 1 / norm(a));

/** Three unit vectors at right angles. */
export type Axes = readonly [Vector, Vector, Vector];

/** A vector's components along the given axes. */
export const toAxes = (a: Vector, axes: Axes): Vector => [dot(a, axes[0]), dot(a, axes[1]), dot(a, axes[2])];

/** The vector that has these components along the given axes. */
export const fromAxes = (a: Vector, { 0: first, 1: second, 2: third }: Axes): Vector => [
  first[0] * a[0] + second[0] * a[1] + third[0] * a[2],
  first[1] * a[0] + second[1] * a[1] + third[1] * a[2],
  first[2] * a[0] + second[2] * a[1] + third[2] * a[2],
];
