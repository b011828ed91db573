import { describe, expect, it } from "vitest";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { simulated } from "../../simulated-vehicle.ts";

const scenario = await readScenario("conjunction");
const { at } = simulated(scenario);
const action = "collision_avoidance_burn";
const burn = { startAt: at(75), durationS: 6, deltaVMps: { r: 0, t: 0.2, n: 0 } };
const BURN = { action, name: "burn", evidence: { kind: "burn", burn, lateS: 0, says: "" } } as const;
const PREHEAT = { action, name: "preheat" } as const;

describe("the simulated vehicle", () => {
  it("gives the same samples for a seed whenever they are asked for, and others for another", async () => {
    const pressure = async (seed: number, minute: number) =>
      (await simulated(scenario, { seed }).telemetry(minute)).tankPressurePsia?.find(
        (one) => one.at === at(-60),
      );
    expect(await pressure(1, 500)).toEqual(await pressure(1, 0));
    expect(await pressure(2, 0)).not.toEqual(await pressure(1, 0));
  });

  it.each([
    [52, 0.2],
    [58, 0],
  ])("with a true heater of %d Ω, delivers %d m/s", async (heaterResistanceOhm, mps) => {
    const { send, latest } = simulated(scenario, { heaterResistanceOhm });
    await send(25, PREHEAT);
    await send(70, BURN);
    expect((await latest(76))?.values).toMatchObject({ burnLoaded: 0, lastBurnMps: mps });
  });

  it("holds time-tagged commands on board until their times", async () => {
    const { send, latest } = simulated(scenario);
    await send(0, { ...PREHEAT, executeAt: at(30) });
    await send(0, { ...BURN, executeAt: at(75) });
    expect((await latest(29))?.values).toMatchObject({ heaterOn: 0, burnLoaded: 1 });
    expect((await latest(30 + 43.4))?.values.bedTempC).toBeCloseTo(315, 0);
    expect((await latest(76))?.values).toMatchObject({ heaterOn: 0, lastBurnMps: 0.2 });
  });

  it("deletes a waiting preheat on heater_off", async () => {
    const { send, latest } = simulated(scenario);
    await send(0, { ...PREHEAT, executeAt: at(30) });
    await send(10, { action, name: "heater_off" });
    expect((await latest(40))?.values).toMatchObject({ heaterOn: 0, bedTempC: 20 });
  });

  it("takes no command during a missed pass", async () => {
    const { send, latest } = simulated(scenario, { missedPasses: [{ fromMin: 0, toMin: 10 }] });
    expect(await send(5, PREHEAT)).toEqual({ status: "not_sent", reason: "no contact" });
    expect(await latest(6)).toBeUndefined();
    expect((await latest(20))?.values.heaterOn).toBe(0);
  });

  it("is heard only in its commands' passes when it has stations", async () => {
    const stations = [{ name: "North", latitudeDeg: 60, longitudeDeg: 0, altitudeM: 0, minElevationDeg: 10 }];
    const { send, latest } = simulated(scenario, {}, { stations });
    await send(0, {
      ...PREHEAT,
      passes: [0, 95].map((minute) => ({ from: at(minute), to: at(minute + 8) })),
    });
    const heard = await Promise.all([4, 50, 100].map(async (minute) => (await latest(minute)) !== undefined));
    expect(heard).toEqual([true, false, true]);
  });
});

describe("a scenario's channels", () => {
  const channels = {
    wheelRpm: [
      { atMin: 10, value: 4000 },
      { atMin: 30, value: 6000 },
    ],
  };
  const step = (command, field, bounds) => ({
    action: "wheel-overspeed",
    name: "preheat",
    command,
    takesS: 600,
    evidence: { kind: "reading", field, ...bounds },
  });
  const DESATURATE = step("MTQ_DESAT", "wheelRpm", { atMost: 3000 });
  const readings = (craft, field, minutes) =>
    Promise.all(minutes.map(async (minute) => (await craft.latest(minute))?.values[field]));

  it("follow straight lines, steady outside them, and one that is not given has no reading", async () => {
    const craft = simulated(scenario, { channels });
    expect(await readings(craft, "wheelRpm", [0, 15, 30, 99])).toEqual([4000, 4500, 6000, 6000]);
    expect(await readings(craft, "gnssFix", [0])).toEqual([undefined]);
  });

  it("take a step's evidence once it has arrived and run, as a modelled reading does", async () => {
    const craft = simulated(scenario, { channels }, { uplinkMin: 2 });
    await craft.send(40, DESATURATE);
    await craft.send(40, step("CHARGE", "batterySocPct", { atMost: 40 }));
    expect(await readings(craft, "wheelRpm", [51, 52, 99])).toEqual([6000, 3000, 3000]);
    expect((await craft.latest(60))?.values).toMatchObject({ batterySocPct: 40, heaterOn: 0 });
  });

  it("show no evidence of a failing command, even where zero would be evidence", async () => {
    const craft = simulated(scenario, { channels, failing: ["MTQ_DESAT", "MTQ_OFF"] });
    expect(await craft.send(40, DESATURATE)).toEqual({ status: "sent" });
    await craft.send(40, step("MTQ_OFF", "torquersOn", { atLeast: 0, atMost: 0 }));
    expect((await craft.latest(99))?.values).toMatchObject({ wheelRpm: 6000, torquersOn: 1 });
  });

  it("stay at their first value on a vehicle that the truth leaves out", async () => {
    const craft = simulated(scenario, { channels, vehicles: ["ANOTHER"] });
    expect(await readings(craft, "wheelRpm", [99])).toEqual([4000]);
  });
});
