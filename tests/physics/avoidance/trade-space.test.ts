import { expect, it } from "vitest";
import { outcomeOf } from "../../../physics/avoidance/burn.ts";
import type { BurnLimits } from "../../../physics/avoidance/planner.ts";
import { tradeSpace } from "../../../physics/avoidance/trade-space.ts";
import { HOUR, MINUTE } from "../../../physics/time.ts";
import { kestrel, UNUSUAL } from "./burn-cases.ts";

const conjunction = kestrel();
const { tca } = conjunction;
const LIMITS: BurnLimits = {
  earliestStartAt: tca - 6 * HOUR,
  keepOut: [],
  minDeltaVMps: 0.005,
  maxDeltaVMps: 1,
  targetPc: 3.2e-6,
  leastMissM: 0,
  lateS: 0,
};

const burnsUnder = (limits: Partial<BurnLimits>) =>
  tradeSpace(conjunction, { ...LIMITS, ...limits }).filter(({ deltaVMps }) => deltaVMps !== 0);

it("agrees with numerical propagation and the full Pc wherever Pc matters", () => {
  const errors = tradeSpace(conjunction, LIMITS).flatMap(({ startAt, deltaVMps, pc }) => {
    const full = outcomeOf(conjunction, [{ startAt, durationS: 0, deltaVMps: { r: 0, t: deltaVMps, n: 0 } }]);
    return Math.max(pc, full.pc) > 1e-8 ? Math.abs(pc / full.pc - 1) : [];
  });
  expect(errors.length).toBeGreaterThan(50);
  expect(Math.max(...errors)).toBeLessThan(0.1);
});

it("runs from the least impulse to the cap, both ways, over all the time that is left", () => {
  const burns = burnsUnder({});
  const [sizes, times] = [burns.map(({ deltaVMps }) => deltaVMps), burns.map(({ startAt }) => startAt)];
  expect([Math.min(...sizes), Math.min(...sizes.map(Math.abs)), Math.max(...sizes)]).toEqual([-1, 0.005, 1]);
  expect(Math.min(...times)).toBe(tca - 6 * HOUR);
  expect(tca - Math.max(...times)).toBeLessThan(2 * MINUTE);
});

it("leaves out burns in a blackout, and those that a weak thruster could not finish", () => {
  const blackout = { from: tca - 4 * HOUR, to: tca - 2 * HOUR };
  const burns = burnsUnder({ keepOut: [blackout], accelerationMps2: 1e-4 });
  const spans = burns.map(
    ({ startAt, deltaVMps }) => [startAt, startAt + Math.abs(deltaVMps) * 1e7] as const,
  );
  expect(spans.length).toBeGreaterThan(50);
  expect(spans.filter(([from, to]) => to > tca || (from < blackout.to && to > blackout.from))).toEqual([]);
});

it("is empty when no time is left", () => {
  expect(tradeSpace(conjunction, { ...LIMITS, earliestStartAt: tca })).toEqual([]);
});

it("is empty, not wrong, for an encounter too slow for its method", () => {
  const slow = UNUSUAL["a slow geostationary pass"] ?? conjunction;
  expect(tradeSpace(slow, { ...LIMITS, earliestStartAt: slow.tca - 48 * HOUR })).toEqual([]);
});

it("gives a verified burn a cell of its own, with its verified Pc", () => {
  const known = { startAt: tca - 101 * MINUTE, deltaVMps: 0.0731, pc: 3.1e-6 };
  const samples = tradeSpace(conjunction, LIMITS, [known]);
  expect(samples).toContainEqual(known);
  expect(samples.filter(({ startAt }) => startAt === known.startAt)).toHaveLength(18);
  expect(samples.filter(({ deltaVMps }) => deltaVMps === known.deltaVMps)).toHaveLength(21);
});
