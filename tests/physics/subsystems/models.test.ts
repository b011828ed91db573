import { describe, expect, it } from "vitest";
import { afterBurning, leakPsiPerDay, usableMps } from "../../../physics/subsystems/tank.ts";
import { fitSharedSlope } from "../../../physics/telemetry/trend.ts";
import { noiseOf } from "../../../src/sandbox/vehicle/noise.ts";

const tank = {
  volumeL: 12,
  propellantL: 7,
  densityKgPerL: 1.01,
  leastFeedPsia: 100,
  ispS: 220,
  referenceC: 20,
  massKg: 120,
};

describe("a blowdown tank", () => {
  it("gives 131 m/s when full, and none at its least feed pressure", () => {
    expect(usableMps(tank, 290)).toBeCloseTo(131, 0);
    expect(usableMps(tank, 100)).toBe(0);
  });

  it("has as much less as it has burned", () => {
    expect(usableMps(afterBurning(tank, 30), 290)).toBeCloseTo(usableMps(tank, 290) - 30, 6);
  });

  it("loses 0.087 psi a day to 3.2e-4 scc/s", () => {
    expect(leakPsiPerDay(tank, 3.2e-4)).toBeCloseTo(0.087, 3);
  });
});

describe("a shared slope", () => {
  it("is not tilted by a step between stretches", () => {
    const stretch = (from: number, level: number) =>
      [0, 1, 2, 3].map((x) => ({ x: from + x, y: level - 2 * x }));
    expect(fitSharedSlope([stretch(0, 100), stretch(4, 50)], 1)).toEqual({ slope: -2, error: 0 });
  });

  it.each([0, 0.7])(
    "has an error that matches its scatter when the noise has a correlation of %d",
    (correlation) => {
      const scores = Array.from({ length: 400 }, (_, seed) => {
        const noise = noiseOf(seed, "sensor");
        let y = 0;
        const points = Array.from({ length: 200 }, (_, x) => {
          y = correlation * y + noise(x * 1000);
          return { x, y };
        });
        const { slope = 0, error = 0 } = fitSharedSlope([points], 1) ?? {};
        return slope / error;
      });
      const rms = Math.sqrt(scores.reduce((sum, score) => sum + score ** 2, 0) / scores.length);
      expect(Math.abs(rms - 1)).toBeLessThan(0.15);
    },
  );
});
