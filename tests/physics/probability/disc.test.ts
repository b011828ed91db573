import { expect, it } from "vitest";
import { discProbability, type PlaneGaussian, type PlanePoint } from "../../../physics/probability/disc.ts";

const gaussian = (missM: PlanePoint, xx: number, yy: number, xy = 0): PlaneGaussian => ({
  missM,
  covarianceM2: [
    [xx, xy],
    [xy, yy],
  ],
});

it.each([0.01, 1, 10, 1e3, 1e8])(
  "gives Rayleigh's probability for a direct hit with a sigma of %d m",
  (sigmaM) => {
    const expected = -Math.expm1(-(10 ** 2) / (2 * sigmaM ** 2));
    expect(discProbability(gaussian([0, 0], sigmaM ** 2, sigmaM ** 2), 10) / expected).toBeCloseTo(1, 8);
  },
);

it("keeps its relative accuracy 30 sigmas out, on either side", () => {
  // A disc this small takes the density at its centre.
  const expected = (1e-4 ** 2 / (2 * 10 * 1000)) * Math.exp(-(24 ** 2 + 18 ** 2) / 2);
  for (const side of [-1, 1]) {
    expect(
      discProbability(gaussian([side * 24_000, side * 180], 1000 ** 2, 10 ** 2), 1e-4) / expected,
    ).toBeCloseTo(1, 6);
  }
});

it("is a half when a tiny covariance sits on the rim", () => {
  for (const missM of [
    [10, 0],
    [0, -10],
    [6, 8],
  ] as const) {
    expect(discProbability(gaussian(missM, 4e-6, 1e-6), 10)).toBeCloseTo(0.5, 3);
  }
});

it("takes a flat or slightly indefinite covariance as a line: one sigma each way holds 68.27 %", () => {
  for (const xy of [50, 50.000_001])
    expect(discProbability(gaussian([0, 0], 50, 50, xy), 10)).toBeCloseTo(0.682_689, 5);
});

it("is 1 or 0 with no uncertainty", () => {
  expect(discProbability(gaussian([3, 4], 0, 0), 10)).toBeCloseTo(1, 9);
  expect(discProbability(gaussian([30, 4], 0, 0), 10)).toBe(0);
});
