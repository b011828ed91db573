import { expect, test } from "vitest";
import { findDrift, whenDriftReaches } from "../../../physics/telemetry/drift.ts";
import { HOUR, MINUTE } from "../../../physics/time.ts";

/** Repeatable noise, even between -1 and 1. */
const noise = (n) => 2 * ((Math.abs(Math.sin(n * 12.9898)) * 43758.5453) % 1) - 1;

/** Two days at a sample a minute, ending at time 0. `valueAt` takes hours. */
const sample = (valueAt, { seed = 0, scatter = 0.1 } = {}) =>
  Array.from({ length: 2881 }, (_, n) => ({
    at: (n - 2880) * MINUTE,
    value: valueAt((n - 2880) / 60) + scatter * noise(n + 3000 * seed),
  }));

const hoursTo = (series, value, direction = 1) =>
  whenDriftReaches(findDrift(series, direction), value) / HOUR;
const orbit = (hours, phase) => 5 * Math.sin(2 * Math.PI * (hours / 1.58 + phase));
const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);

test.each([
  ["a long rise", (h) => 60 + 0.5 * h, 70, 20],
  ["a rise that began an hour ago", (h) => 60 + 5 * Math.max(-1, h), 70, 2],
  ["a slow rise that has just steepened", (h) => 60 + Math.max(0.2 * h - 4.9, 10 * h), 70, 1],
  ["a fall", (h) => 28 - 0.4 * Math.max(-6, h), 24, 10],
])("%s is timed to within a tenth", (_, valueAt, limit, hours) => {
  for (const seed of SEEDS) {
    const found = hoursTo(sample(valueAt, { seed }), limit, Math.sign(limit - valueAt(0)));
    expect(Math.abs(found / hours - 1)).toBeLessThan(0.1);
  }
});

test("under an orbit's swing, it is the peaks that reach the limit", () => {
  for (const seed of SEEDS) {
    const series = sample((h) => 55 + 0.5 * h + orbit(h, seed / 20), { seed });
    expect(Math.abs(hoursTo(series, 70) - 20)).toBeLessThan(2);
  }
});

test.each([
  ["noise", () => 60],
  ["an orbit's swing at any phase", (h, seed) => 60 + orbit(h, seed / 20)],
  ["a step at any time", (h, seed) => (h > -0.02 * 1.5 ** seed ? 65 : 60)],
  ["a rise that has been reversed", (h) => (h > -0.2 ? 40 : 60 + 0.5 * h)],
  ["a slow rise that ends in a jump", (h) => (h > -0.05 ? 68 : 60 + 0.1 * h)],
])("%s is no drift", (_, valueAt) => {
  for (const seed of SEEDS)
    expect(
      findDrift(
        sample((h) => valueAt(h, seed), { seed }),
        1,
      ),
      `seed ${seed}`,
    ).toBeUndefined();
});
