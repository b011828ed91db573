import { expect, it } from "vitest";
import { elementsOf, lineariseAfter } from "../../../physics/orbit/equinoctial.ts";
import type { State } from "../../../physics/orbit/frames.ts";
import { type Axes, norm, subtract } from "../../../physics/orbit/vector.ts";
import { fly } from "../probability/monte-carlo.ts";

const AXES: Axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const ORBITS: [string, State][] = [
  ["an equatorial circle", { positionM: [7e6, 0, 0], velocityMps: [0, 7546.05, 0] }],
  ["a sun-synchronous orbit", { positionM: [3e6, -4e6, 5e6], velocityMps: [-4500, 2900, 5100] }],
  ["a transfer orbit", { positionM: [-6.6e6, 1e6, 5e5], velocityMps: [-900, -9400, 3500] }],
];

it.each(ORBITS)("follows %s as numerical integration does, forward and back", (_title, state) => {
  for (const elapsedS of [0, 2000, -3000]) {
    const [actual, expected] = [
      lineariseAfter(elementsOf(state), elapsedS, AXES).state,
      fly(state, elapsedS),
    ];
    expect(norm(subtract(actual.positionM, expected.positionM))).toBeLessThan(0.1);
    expect(norm(subtract(actual.velocityMps, expected.velocityMps))).toBeLessThan(1e-4);
  }
});

it.each(ORBITS)("differentiates %s by each element as a central difference does", (_title, state) => {
  const elements = elementsOf(state);
  const { differentiate } = lineariseAfter(elements, 2000, AXES);
  for (const [element, step] of [1e-9, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6].entries()) {
    const change = elements.map((_, index) => (index === element ? step : 0));
    const [ahead, behind] = [0.5, -0.5].map(
      (share) =>
        lineariseAfter(
          elements.map((value, index) => value + share * change[index]),
          2000,
          AXES,
        ).state,
    );
    for (const part of ["positionM", "velocityMps"]) {
      const expected = subtract(ahead[part], behind[part]);
      expect(norm(subtract(differentiate(change)[part], expected)) / norm(expected)).toBeLessThan(1e-7);
    }
  }
});
