import { describe, expect, it } from "vitest";
import { planBurnCommands } from "../../../policy/conjunction/burn-plan.ts";
import { fitToPasses, lastContact, nextContact } from "../../../policy/schedule/contacts.ts";
import { fleetWith, minute, option, passesFrom, span, T, withStation } from "../incident/givens.ts";

// In view from T+20 to T+30, T+115 to T+125, T+210 to T+220 and T+305 to T+315.
const passes = passesFrom(20, 4);
const link = { passes, uplinkS: 60 };

describe("contact", () => {
  it.each([
    [0, 20],
    [25, 25],
    [29, 29],
    [29.5, 115],
    [400, 400],
  ])("a command ready at T+%d leaves at T+%d, to arrive within a pass", (ready, leaves) => {
    expect(nextContact(link, T(ready))).toBe(T(leaves));
  });

  it.each([
    [100, 29],
    [120, 119],
    [115.5, 29],
  ])("a command needed by T+%d must leave by T+%d", (needed, leaves) => {
    expect(lastContact(link, T(needed))).toBe(T(leaves));
  });

  it("a constant link needs only its uplink time", () => {
    expect(nextContact({ uplinkS: 60 }, T(7))).toBe(T(7));
    expect(lastContact({ uplinkS: 60 }, T(7))).toBe(T(6));
  });

  it("a pass shorter than the uplink carries nothing", () => {
    expect(nextContact({ passes: [span(5, 5.5), ...passes], uplinkS: 60 }, T(0))).toBe(T(20));
  });
});

describe("a burn over passes", () => {
  const [vehicle] = fleetWith(withStation).vehicles;
  const plan = planBurnCommands(vehicle, option("planned", T(300)).burns);

  it("is decided before the last usable pass, and loaded from the one before", () => {
    const { commitAt, decideBy, steps } = fitToPasses(plan, passes, T(0));
    expect([commitAt, decideBy]).toEqual([T(115), T(210)]);
    expect(steps.map(({ sendAt, notAfter, executeAt }) => [sendAt, notAfter, executeAt].map(minute))).toEqual(
      [
        [115, 219, 251.6],
        [115, 219, 300],
      ],
    );
  });

  it("has no plan once its last pass has begun", () => {
    expect(fitToPasses(plan, passes, T(209))?.commitAt).toBe(T(209));
    expect(fitToPasses(plan, passes, T(210))).toBeUndefined();
    expect(fitToPasses(plan, [], T(0))).toBeUndefined();
  });

  it("is left as it is for a vehicle that is always in view", () => {
    expect(fitToPasses(plan, [span(-10, 2000)], T(0))).toEqual(plan);
  });
});
