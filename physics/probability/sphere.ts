import type { Vector } from "../orbit/vector.ts";
import { discProbability, type PlaneGaussian } from "./disc.ts";
import { normalDensity } from "./normal-distribution.ts";

/** A Gaussian position along the axes of its own ellipsoid, from the shortest to the longest. */
interface SpaceGaussian {
  offsetM: Vector;
  sigmasM: Vector;
}

type Range = readonly [from: number, to: number];

/** On each axis, the density is left out where it has fallen as far as it does in this many sigmas from its peak. */
const REACH_SIGMAS = 5.5;
const LATITUDES = 32;
const LONGITUDES_IN_QUADRANT = 12;
const QUADRANTS = [1, -1].flatMap((middleSign) => [1, -1].map((longSign) => ({ middleSign, longSign })));

/**
 * The integral of density × weight over a sphere about the origin. `weight` is given the outward direction.
 *
 * A fixed grid would miss a Gaussian much thinner than the sphere. So the pole is the ellipsoid's shortest axis,
 * and the midpoint rule covers only the latitudes and longitudes that the density reaches.
 */
export function integrateOverSphere(
  gaussian: SpaceGaussian,
  radiusM: number,
  weight: (x: number, y: number, z: number) => number,
): number {
  const { offsetM, sigmasM } = gaussian;
  const [polar, middle, long] = [
    reach(gaussian, 0, radiusM),
    reach(gaussian, 1, radiusM),
    reach(gaussian, 2, radiusM),
  ];
  // A density that is smooth over the whole sphere needs only half the nodes each way.
  const [latitudes, longitudes] =
    sigmasM[0] > radiusM ? [LATITUDES / 2, LONGITUDES_IN_QUADRANT / 2] : [LATITUDES, LONGITUDES_IN_QUADRANT];
  const falloff = (axis: 0 | 1 | 2, share: number) =>
    ((radiusM * share - offsetM[axis]) / sigmasM[axis]) ** 2 / 2;
  const parallel = (latitude: number) => {
    const [height, width] = [Math.sin(latitude), Math.cos(latitude)];
    const [bySine, byCosine] = [anglesWithin(middle, width), anglesWithin(long, width)];
    let sum = 0;
    for (const { middleSign, longSign } of QUADRANTS) {
      const sine = middleSign > 0 ? bySine : mirror(bySine);
      const cosine = longSign > 0 ? byCosine : mirror(byCosine);
      const from = Math.max(0, sine[0], Math.PI / 2 - cosine[1]);
      const step = (Math.min(sine[1], Math.PI / 2 - Math.max(0, cosine[0])) - from) / longitudes;
      if (step <= 0) continue;
      // Each node is the last one turned by a step, which costs less than its own sine and cosine.
      const turnSin = middleSign * longSign * Math.sin(step);
      const turnCos = Math.cos(step);
      let y = middleSign * width * Math.sin(from + step / 2);
      let z = longSign * width * Math.cos(from + step / 2);
      for (let node = 0; node < longitudes; node++) {
        sum += step * Math.exp(-falloff(1, y) - falloff(2, z)) * weight(height, y, z);
        const turnedY = y * turnCos + z * turnSin;
        z = z * turnCos - y * turnSin;
        y = turnedY;
      }
    }
    return width * Math.exp(-falloff(0, height)) * sum;
  };
  const peakDensity = 1 / ((2 * Math.PI) ** 1.5 * sigmasM[0] * sigmasM[1] * sigmasM[2]);
  return radiusM ** 2 * peakDensity * midpointRule(anglesWithin(polar, 1), latitudes, parallel);
}

/** The probability of being inside a sphere about the origin, as a stack of discs along the shortest axis. */
export function probabilityInsideSphere(gaussian: SpaceGaussian, radiusM: number): number {
  const { offsetM, sigmasM } = gaussian;
  const slice: PlaneGaussian = {
    missM: [offsetM[1], offsetM[2]],
    covarianceM2: [
      [sigmasM[1] ** 2, 0],
      [0, sigmasM[2] ** 2],
    ],
  };
  return midpointRule(anglesWithin(reach(gaussian, 0, radiusM), 1), LATITUDES, (latitude) => {
    const widthM = radiusM * Math.cos(latitude);
    const density = normalDensity((radiusM * Math.sin(latitude) - offsetM[0]) / sigmasM[0]) / sigmasM[0];
    return widthM * density * discProbability(slice, widthM);
  });
}

/** The part of one axis, in radii, where the density matters. */
function reach({ offsetM, sigmasM }: SpaceGaussian, axis: 0 | 1 | 2, radiusM: number): Range {
  const outsideM = Math.max(0, Math.abs(offsetM[axis]) - radiusM);
  const reachM = Math.hypot(outsideM, REACH_SIGMAS * sigmasM[axis]);
  return [(offsetM[axis] - reachM) / radiusM, (offsetM[axis] + reachM) / radiusM];
}

/** The angles, from −π/2 to π/2, at which a positive amplitude × sine is in the range. */
function anglesWithin(range: Range, amplitude: number): Range {
  const angle = (value: number) => Math.asin(Math.max(-1, Math.min(1, value / amplitude)));
  return [angle(range[0]), angle(range[1])];
}

const mirror = (range: Range): Range => [-range[1], -range[0]];

function midpointRule([from, to]: Range, nodes: number, integrand: (x: number) => number): number {
  if (to <= from) return 0;
  const step = (to - from) / nodes;
  let sum = 0;
  for (let node = 0.5; node < nodes; node++) sum += integrand(from + node * step);
  return sum * step;
}
