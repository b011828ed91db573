import { describe, expect, it } from "vitest";
import { applyBurns, type Burn, burnEnd, burnMidpoint, outcomeOf } from "../../../physics/avoidance/burn.ts";
import { missOf } from "../../../physics/avoidance/closest-approach.ts";
import { buildLinearModel } from "../../../physics/avoidance/search/linear-model.ts";
import { norm } from "../../../physics/orbit/vector.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../physics/time.ts";
import { secondOpinion } from "../probability/second-opinion.ts";
import { kestrel, UNUSUAL } from "./burn-cases.ts";

const scenario = kestrel();
const prograde = (leadMs: number, mps: number, durationS = 0): Burn => ({
  startAt: scenario.tca - leadMs,
  durationS,
  deltaVMps: { r: 0, t: mps, n: 0 },
});

it("places a burn's midpoint and end by its duration", () => {
  const burn = { ...prograde(0, 0.16, 4.8), startAt: 1000 };
  expect([burnMidpoint(burn), burnEnd(burn)]).toEqual([3400, 5800]);
});

it("is higher by 4Δv/n half an orbit after a prograde impulse, as Clohessy and Wiltshire have it", () => {
  const { ours } = applyBurns(scenario, [prograde(47.5 * MINUTE, 0.1)]);
  const riseM = norm(ours.positionM) - norm(scenario.ours.positionM);
  expect(riseM / ((4 * 0.1 * 95 * 60) / (2 * Math.PI))).toBeCloseTo(1, 2);
});

it("leaves the conjunction as it was when nothing is burned, however long before", () => {
  expect(outcomeOf(scenario, [prograde(7 * DAY, 0)]).missM).toBeCloseTo(180, 2);
});

describe.each(Object.entries({ "the scenario": scenario, ...UNUSUAL }))("for %s", (_, conjunction) => {
  const burns: Burn[] = [
    { startAt: conjunction.tca - 2 * DAY, durationS: 0, deltaVMps: { r: 0, t: -0.002, n: 0 } },
    { startAt: conjunction.tca - 15 * HOUR, durationS: 3, deltaVMps: { r: 0.02, t: 0.004, n: -0.03 } },
    { startAt: conjunction.tca - 17 * HOUR, durationS: 9000, deltaVMps: { r: -0.01, t: 0.01, n: 0.02 } },
  ];

  it.each(burns)("agrees with a separate propagation of a $durationS s burn", (burn) => {
    const [after, check] = [applyBurns(conjunction, [burn]), secondOpinion(conjunction, burn)];
    expect(Math.abs(missOf(after) - check.missM)).toBeLessThan(0.05);
    expect(Math.abs(after.tca - check.tca)).toBeLessThan(SECOND);
  });

  it.each(burns)("estimates the miss after a $durationS s burn to within a fiftieth", (burn) => {
    const estimated = missOf(buildLinearModel(conjunction, burn.startAt).after([burn]));
    expect(Math.abs(estimated / secondOpinion(conjunction, burn).missM - 1)).toBeLessThan(0.02);
  });
});

it("carries the covariance along when a slow encounter's closest approach moves", () => {
  const slow = UNUSUAL["a slow pass in low orbit"] ?? scenario;
  const burn = { startAt: slow.tca - 72 * MINUTE, durationS: 0, deltaVMps: { r: 0, t: 0, n: 1 } };
  const drifting = { ...slow.other, covarianceRtn: slow.other.covarianceRtn.map((row) => [...row]) };
  drifting.covarianceRtn[5]?.splice(5, 1, 1);
  const after = applyBurns({ ...slow, other: drifting }, [burn]);
  // Across the orbit's plane an error swings like a pendulum: here 40 m and 1 m/s, at 1.078 mrad/s.
  const angle = (1.078e-3 * (after.tca - slow.tca)) / SECOND;
  const expectedM = Math.hypot(40 * Math.cos(angle), Math.sin(angle) / 1.078e-3);
  expect(expectedM).toBeGreaterThan(80);
  expect(Math.sqrt(after.other.covarianceRtn[2]?.[2] ?? 0) / expectedM).toBeCloseTo(1, 2);
});

it("counts only the thrust that comes before closest approach", () => {
  const overrunning = outcomeOf(scenario, [prograde(20 * MINUTE, 0.3, 3600)]);
  expect(overrunning.missM).toBeCloseTo(secondOpinion(scenario, prograde(20 * MINUTE, 0.1, 1200)).missM, 1);
  expect(outcomeOf(scenario, [prograde(-MINUTE, 1)]).missM).toBeCloseTo(180, 2);
});
