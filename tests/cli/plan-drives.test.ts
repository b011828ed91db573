import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { burnEnd, scaleBurns, totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { DAY, HOUR, iso } from "../../physics/time.ts";
import { checkPropulsion } from "../../src/doctor/propulsion.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { asOmmJson, catalogWith, elementSetThrough } from "../catalog-builder.ts";
import { cdmText } from "../cdm-builder.ts";
import { kestrel } from "../physics/avoidance/burn-cases.ts";
import { secondOffsetM, secondOpinion, sunlightCheck } from "../physics/probability/second-opinion.ts";
import { burnsOf, writeFleet } from "./one-vehicle-fleet.ts";
import { runPlan } from "./run-plan.ts";

const TARGET_PC = 3.2e-6;
const scenario = kestrel();
const THRUSTER = {
  status: "working",
  thrustN: 0.001,
  capMps: 1,
  budgetMps: 60,
  maxBurnMin: 20,
  restMin: 30,
  sunlitOnly: true,
};
const ELECTRIC = { propulsion: THRUSTER, avoidance: { leastMissM: 3000, returnToSlot: true } };
const DRAG = { nominalM2: 0.1, highM2: 0.5 };

function planText(vehicle: object, { leadH = 12, sedr = "0.0012 [W/kg]" } = {}, ...flags: string[]) {
  const fleet = writeFleet(vehicle);
  const file = join(fleet, "warning.cdm");
  writeFileSync(file, cdmText().replace(/^X /m, `SEDR = ${sedr}\nX `));
  return runPlan(file, "--fleet", fleet, "--at", iso(scenario.tca - leadH * HOUR), ...flags);
}
const plan = async (vehicle: object, changes?: object) =>
  JSON.parse(await planText(vehicle, changes, "--json"));

describe("an electric vehicle", () => {
  it("gets each burn in order, their sum, a reserve and the way back", async () => {
    const blackout = { from: scenario.tca - 11 * HOUR, to: scenario.tca - 9 * HOUR };
    const { options } = await plan({
      ...ELECTRIC,
      blackouts: [{ from: iso(blackout.from), to: iso(blackout.to), reason: "imaging" }],
    });
    const [least, latest] = options;
    const burns = burnsOf(least);
    expect(burns.length).toBeGreaterThan(2);
    expect(burns.filter((burn) => burn.startAt < blackout.to && burnEnd(burn) > blackout.from)).toEqual([]);
    expect(least).toMatchObject({
      startAt: least.burns[0].startAt,
      durationS: expect.closeTo(totalDeltaVMps(burns) / 1e-5, 1),
      deltaVMps: {
        t: expect.closeTo(
          burns.reduce((sum, { deltaVMps }) => sum + deltaVMps.t, 0),
          9,
        ),
      },
      reserve: { burns: latest.burns },
      returnToSlot: { status: "planned", costMps: expect.closeTo(Math.abs(least.deltaVMps.t), 6) },
    });

    const [back, isSunlit] = [burnsOf(least.returnToSlot), sunlightCheck(scenario)];
    expect(
      back.filter(({ startAt, durationS }) => startAt < scenario.tca || !isSunlit(startAt, durationS)),
    ).toEqual([]);
    const offsetsM = [2, 6].map((days) =>
      secondOffsetM(scenario, [...burns, ...back], scenario.tca + days * DAY),
    );
    for (const offsetM of offsetsM) expect(offsetM / least.returnToSlot.aheadM).toBeCloseTo(1, 1);
  });

  it("prints a row for each burn", async () => {
    const text = await planText(ELECTRIC);
    expect(text).toMatch(/^min_dv .*\n {2}burn 1 .* 1200 s .*\n {2}burn 2 /m);
    expect(text).toMatch(/In reserve: latest can still be approved and loaded if min_dv fails to start/);
    expect(text).toMatch(
      /min_dv, back to the slot: .* m\/s more, in \d burns from .* stops the drift .* km (ahead|behind)\./,
    );
  });

  it("is told when the budget does not cover the way back", async () => {
    const { options } = await plan({ ...ELECTRIC, propulsion: { ...THRUSTER, budgetMps: 0.05 } });
    expect(options[0].returnToSlot).toEqual({
      status: "impossible",
      reason: "too little delta-v would be left",
    });
  });

  it("is asked by doctor about the shadow, unless its file says", async () => {
    const asks = async (changes: object) =>
      (
        await checkPropulsion({
          fleet: await readFleet(writeFleet({ propulsion: { ...THRUSTER, ...changes } })),
        })
      ).length;
    const cases = [{ sunlitOnly: undefined }, { sunlitOnly: false }, { sunlitOnly: undefined, thrustN: 1 }];
    expect(await Promise.all(cases.map(asks))).toEqual([1, 0, 0]);
  });
});

describe("a vehicle with drag", () => {
  const densities = Array.from({ length: 13 }, (_, index) => 0.7 + index * 0.05);

  it.each([
    ["no thruster", {}],
    ["a failed thruster", { propulsion: { ...THRUSTER, status: "failed" } }],
  ])("and %s gets the shortest spell that holds in any air within the error", async (_, more) => {
    const { status, options } = await plan(
      { drag: DRAG, avoidance: { leastMissM: 1000 }, ...more },
      { leadH: 30 },
    );
    expect([status, options]).toMatchObject(["reaches_target", [{ kind: "drag", burns: [{}] }]]);
    const [spell] = burnsOf(options[0]);
    const speedMps = Math.hypot(...scenario.ours.velocityMps);
    expect(spell.deltaVMps.t / spell.durationS / ((-4 * 0.0012) / speedMps)).toBeCloseTo(1, 5);
    const holds = (burn) =>
      densities
        .map((share) => secondOpinion(scenario, scaleBurns([burn], share)))
        .every(({ pc2d, missM }) => pc2d < TARGET_PC && missM >= 1000);
    expect(holds(spell)).toBe(true);
    expect(holds({ ...scaleBurns([spell], 0.9)[0], durationS: 0.9 * spell.durationS })).toBe(false);
  });

  it("flies low drag when that is shorter, and comes back with high drag", async () => {
    const drag = { nominalM2: 0.5, highM2: 0.55, lowM2: 0.1 };
    const [{ deltaVMps, returnToSlot }] = (
      await plan({ drag, avoidance: { returnToSlot: true } }, { leadH: 30, sedr: "0.005" })
    ).options;
    expect(deltaVMps.t).toBeGreaterThan(0);
    expect(returnToSlot.burns).toMatchObject([{ deltaVMps: { t: expect.closeTo(-deltaVMps.t, 6) } }]);
  });

  it.each([
    [
      { leadH: 3 },
      "falls_short",
      /the time is too short\. The most that fits, high drag for .*, moves the vehicle \d+ m/,
    ],
    [{ leadH: 1 }, "no_time", /the time is too short/],
    [{ sedr: "0 [W/kg]" }, "impossible", /no measured drag/],
    [{ sedr: "-1e-4 [W/kg]" }, "impossible", /no measured drag/],
    [{ sedr: "0.0012 [mW/kg]" }, "impossible", /no measured drag/],
  ])("is told why there is no spell: %o", async (changes, status, summary) => {
    expect(await plan({ drag: DRAG }, changes)).toMatchObject({
      status,
      summary: expect.stringMatching(summary),
      options: [],
    });
  });

  it("takes the drag from the decay of a fresh element set when the message has none", async () => {
    const set = elementSetThrough(scenario.ours, scenario.tca, { id: 99001, bstar: 1e-3 });
    const file = join(writeFleet({}), "ours.json");
    writeFileSync(file, asOmmJson(set));
    const planAt = async (leadH) =>
      JSON.parse(await planText({ drag: DRAG }, { leadH, sedr: "0" }, "--json", "--catalog", file));
    const {
      summary,
      options: [{ deltaVMps, durationS }],
    } = await planAt(30);
    expect(summary).toMatch(/taken from the decay of our element set/);
    // By SGP4 itself, a steady drag of a puts the vehicle 1.5·a·t² ahead of one that has none.
    const [dragged, free] = [set, { ...set, bstar: 0 }].map(
      (one) => catalogWith(one).stateAt(99001, scenario.tca + 2 * DAY).positionM,
    );
    const dragMps2 = Math.hypot(...dragged.map((metres, axis) => metres - free[axis])) / (1.5 * 172_800 ** 2);
    expect(deltaVMps.t / durationS / (-4 * dragMps2)).toBeCloseTo(1, 1);
    expect((await planAt(100)).status).toBe("impossible");
  });

  it("may name its commands, and must have more area in high drag", async () => {
    const steps = {
      high: {
        command: "ATT_BROADSIDE",
        arguments: { AT: "{startAt}" },
        doneWhen: { field: "broadside", equals: 1, says: "broadside" },
      },
      nominal: { command: "ATT_NOMINAL", arguments: { AT: "{endAt}" } },
    };
    expect(await planText({ drag: DRAG, actions: { drag_avoidance: { steps } } }, { leadH: 30 })).toMatch(
      /Fly high drag from .* UTC to .* UTC\./,
    );
    await expect(plan({ drag: { ...DRAG, highM2: 0.05 } })).rejects.toThrow(/highM2.*more than nominalM2/);
  });
});
