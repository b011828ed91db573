import { expect, it } from "vitest";
import { burnEnd } from "../../../physics/avoidance/burn.ts";
import { findFlyableBurns } from "../../../physics/avoidance/burn-limits.ts";
import type { BurnLimits } from "../../../physics/avoidance/planner.ts";
import { magnitude } from "../../../physics/orbit/vector.ts";
import { HOUR, MINUTE, overlaps } from "../../../physics/time.ts";
import { burnLimits } from "../../../policy/conjunction/burn-limits.ts";
import { kestrel, planBurns } from "../../physics/avoidance/burn-cases.ts";
import { fleetWith, span, T } from "../incident/givens.ts";

const conjunction = kestrel();
const [vehicle] = fleetWith().vehicles;

function plan(now: number, circumstances: object, avoidance = vehicle.avoidance) {
  const all = { tca: conjunction.tca, now, spentMps: 0, targetPc: 3.2e-6, ...circumstances };
  return planBurns(conjunction, burnLimits({ ...vehicle, avoidance }, all) as BurnLimits);
}

it("keeps every burn out of a star-tracker outage, by two minutes more than the rule asks", () => {
  const options = plan(T(2), { outages: { status: "each_orbit", keepOut: span(-49, -12), orbitMin: 95 } });
  expect(options.map(({ kind }) => kind)).toEqual(["min_dv", "latest"]);
  for (const {
    burns: [burn],
  } of options)
    expect(overlaps({ from: burn.startAt, to: burnEnd(burn) }, span(44, 85))).toBe(false);
});

it("keeps the planned burn when it clears an outage by less than those two minutes", () => {
  const outages = { status: "each_orbit", keepOut: span(37, 74), orbitMin: 95 };
  expect(plan(T(2), { outages }).map(({ kind }) => kind)).toContain("planned");
});

it("leaves a person hours to decide on an approach 21 h away, and still has a true least burn for the asking", () => {
  const now = conjunction.tca - 21 * HOUR;
  const least = (unhurried: boolean) =>
    plan(now, { unhurried }, { preferredLeadH: 24, leastMissM: 1200 })[0].burns[0];
  const [hurried, unhurried] = [least(false), least(true)];
  expect(hurried.startAt).toBeLessThan(now + 150 * MINUTE);
  expect(unhurried.startAt).toBeGreaterThanOrEqual(now + 7 * HOUR);
  expect(magnitude(unhurried.deltaVMps) / magnitude(hurried.deltaVMps)).toBeCloseTo(1.5, 0);
});

it("rests the thruster after a flown burn, and on both sides of a scheduled one", () => {
  const resting = {
    ...vehicle,
    heater: undefined,
    propulsion: { ...vehicle.propulsion, restMin: 30 },
    schedule: [{ name: "reboost", ...span(80, 81), deltaVMps: 0.1 }],
  };
  const circumstances = {
    tca: conjunction.tca,
    now: T(2),
    spentMps: 0,
    targetPc: 3.2e-6,
    lastBurnEndAt: T(1),
  };
  const { windows } = findFlyableBurns(conjunction, burnLimits(resting, circumstances) as BurnLimits, T(2));
  expect(windows).toMatchObject([span(31, 50), { from: T(111) }]);
});
