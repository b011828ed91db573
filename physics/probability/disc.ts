import { normalBetween, normalDensity } from "./normal-distribution.ts";

export type PlanePoint = readonly [number, number];

/** Where the other object passes, in a plane with our vehicle at its origin. */
export interface PlaneGaussian {
  missM: PlanePoint;
  covarianceM2: readonly [PlanePoint, PlanePoint];
}

/** No standard deviation counts as less than this share of the radius, which also mends a negative eigenvalue. */
export const LEAST_SIGMA_IN_RADII = 1e-4;

const UNDERFLOW_SIGMAS = 39;
const MAX_INTERVALS = 2 ** 15;

interface Marginal {
  meanM: number;
  sigmaM: number;
}

/** The probability that the other object passes within `radiusM` of the origin. */
export function discProbability(gaussian: PlaneGaussian, radiusM: number): number {
  const { major, minor } = principalMarginals(gaussian, radiusM);
  // Chords along the major axis have a closed form. They are summed across the minor axis, at radius × sin(angle).
  const chord = (angle: number) => {
    const halfChordM = radiusM * Math.cos(angle);
    const density = normalDensity((radiusM * Math.sin(angle) - minor.meanM) / minor.sigmaM) / minor.sigmaM;
    return halfChordM * density * normalBetween(major.meanM / major.sigmaM, halfChordM / major.sigmaM);
  };
  const reachM = minor.sigmaM * sigmasThatMatter(major, minor, radiusM);
  const angleAt = (acrossM: number) => Math.asin(Math.max(-1, Math.min(1, acrossM / radiusM)));
  return Math.min(1, integrate(chord, angleAt(minor.meanM - reachM), angleAt(minor.meanM + reachM)));
}

function principalMarginals({ missM: [x, y], covarianceM2 }: PlaneGaussian, radiusM: number) {
  const [[xx, xy], [, yy]] = covarianceM2;
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const spread = Math.hypot((xx - yy) / 2, xy);
  const marginal = (meanM: number, variance: number): Marginal => ({
    meanM,
    sigmaM: Math.sqrt(Math.max(variance, (LEAST_SIGMA_IN_RADII * radiusM) ** 2)),
  });
  return {
    major: marginal(cos * x + sin * y, (xx + yy) / 2 + spread),
    minor: marginal(cos * y - sin * x, (xx + yy) / 2 - spread),
  };
}

/** Beyond this many sigmas the density is under 1e-17 of its value at the disc's point nearest the mean. */
function sigmasThatMatter(major: Marginal, minor: Marginal, radiusM: number): number {
  const shareOutside = Math.max(0, 1 - radiusM / Math.hypot(major.meanM, minor.meanM));
  const nearestSigmas = shareOutside * Math.hypot(major.meanM / major.sigmaM, minor.meanM / minor.sigmaM);
  return Math.min(UNDERFLOW_SIGMAS, Math.hypot(nearestSigmas, 9));
}

/**
 * The trapezoidal rule, halving its step until it settles. It converges geometrically here, because at each end the
 * integrand either has died away or is zero and continues as its own mirror image.
 */
function integrate(integrand: (x: number) => number, from: number, to: number): number {
  if (from === to) return 0;
  let estimate = 0;
  for (let intervals = 2; intervals <= MAX_INTERVALS; intervals *= 2) {
    const step = (to - from) / intervals;
    let added = 0;
    for (let node = 1; node < intervals; node += 2) added += integrand(from + node * step);
    const previous = estimate;
    estimate = previous / 2 + added * step;
    if (intervals >= 16 && Math.abs(estimate - previous) <= 1e-9 * estimate) break;
  }
  return estimate;
}
