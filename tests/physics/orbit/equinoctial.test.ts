import { expect, it } from "vitest";
import { elementsOf, stateAfter } from "../../../physics/orbit/equinoctial.ts";
import type { State } from "../../../physics/orbit/frames.ts";
import { norm, subtract } from "../../../physics/orbit/vector.ts";
import { fly } from "../probability/monte-carlo.ts";

it.each<[string, State]>([
  ["an equatorial circle", { positionM: [7e6, 0, 0], velocityMps: [0, 7546.05, 0] }],
  ["a sun-synchronous orbit", { positionM: [3e6, -4e6, 5e6], velocityMps: [-4500, 2900, 5100] }],
  ["a transfer orbit", { positionM: [-6.6e6, 1e6, 5e5], velocityMps: [-900, -9400, 3500] }],
])("follows %s as numerical integration does, forward and back", (_title, state) => {
  for (const elapsedS of [0, 2000, -3000]) {
    const [actual, expected] = [stateAfter(elementsOf(state), elapsedS), fly(state, elapsedS)];
    expect(norm(subtract(actual.positionM, expected.positionM))).toBeLessThan(0.1);
    expect(norm(subtract(actual.velocityMps, expected.velocityMps))).toBeLessThan(1e-4);
  }
});
