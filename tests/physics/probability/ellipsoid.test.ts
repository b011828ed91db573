import fc from "fast-check";
import { expect, it } from "vitest";
import { axesOf } from "../../../physics/orbit/propagate.ts";
import { dot, scale } from "../../../physics/orbit/vector.ts";
import { covarianceOf } from "../../../physics/probability/covariance.ts";
import { ellipsoidOf } from "../../../physics/probability/ellipsoid.ts";

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

it("finds the axes and sigmas that a covariance was built from, however thin it is", () => {
  const sigmas = fc.tuple(between(1, 9), between(10, 900), between(1000, 100_000));
  const tilts = fc.tuple(between(-9, 9), between(-9, 9), between(-9, 9));
  const property = fc.property(sigmas, tilts, (sigmasM, [a, b, c]) => {
    const axes = axesOf({ positionM: [a, 1, b], velocityMps: [c, 0, 1] });
    const found = ellipsoidOf(covarianceOf(axes.map((axis, index) => scale(axis, sigmasM[index]))), 0);
    for (const index of [0, 1, 2]) {
      expect(found.sigmasM[index] / sigmasM[index]).toBeCloseTo(1, 4);
      expect(Math.abs(dot(found.axes[index], axes[index]))).toBeCloseTo(1, 9);
    }
  });
  fc.assert(property, { seed: 1 });
});

it("gives a flat covariance the least sigma, and takes equal ones", () => {
  const errors = [
    [3, 4, 0],
    [0, 0, 5],
  ];
  expect(ellipsoidOf(covarianceOf(errors), 0.01).sigmasM).toEqual([
    0.01,
    expect.closeTo(5),
    expect.closeTo(5),
  ]);
});
