import { describe, expect, it } from "vitest";
import { runDetectors } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { withChanges } from "../../../src/sandbox/what-if.ts";
import { simulated } from "../../simulated-vehicle.ts";

const scenario = await readScenario("weak-cells");
const withCells = (ah: number) => withChanges(scenario, [["battery.capacityAh", ah]]);
const { at } = simulated(scenario);
const load = (name: string, fromMin: number, minutes: number, powerW: number, sheddable = true) => ({
  name,
  from: at(fromMin),
  to: at(fromMin + minutes),
  powerW,
  sheddable,
});

describe("weak cells", () => {
  it("sheds the downlink: 19.6 % on the spec sheet, 20.4 % as built, 17.4 % without it", async () => {
    const { findings } = await simulated(scenario).look();
    expect(findings).toMatchObject([
      {
        subject: "weak-cells",
        records: ["NCR-005"],
        remedy: { action: "payload_load_shed", summary: "shedding the 04:18 UTC downlink", deadline: at(78) },
      },
    ]);
    expect(findings[0]?.lines.join("\n")).toMatch(/20\.4 % as built, 19\.6 % on the spec sheet.*\n.*17\.4 %/);
  });

  // 56.5 Wh is 20 % of 9.809 Ah at 28.8 V.
  it.each([
    [10, 0],
    [9.82, 0],
    [9.8, 1],
    [9, 1],
  ])("with %d Ah cells, makes %d findings", async (ah, count) => {
    expect((await simulated(withCells(ah)).look()).findings).toHaveLength(count);
  });

  it("says so when shedding is not enough", async () => {
    const { findings } = await simulated(withCells(8)).look();
    expect(findings.map(({ subject }) => subject)).toEqual(["weak-cells", "weak-cells/capacity"]);
    expect(findings[0]?.lines).toContain("Without the downlink, still 20.8 %");
  });

  it("believes telemetry over a record that flatters the cells", async () => {
    const [finding] = (await simulated(withCells(10), { capacityAh: 9.6 }).look()).findings;
    expect(finding?.lines[1]).toContain("20.4 % as flown");
    expect(finding?.nonconformance?.measured?.value).toBeCloseTo(9.6, 1);
  });

  it("leaves a downlink in sunlight alone", async () => {
    expect((await simulated(scenario, { eclipseAtMin: 10 }).look()).findings).toEqual([]);
  });

  it("sheds the smallest load that is enough", async () => {
    const schedule = [load("imaging", 60, 6, 60), load("calibration", 70, 3, 60), load("beacon", 80, 1, 6)];
    const [finding] = (await simulated(scenario, {}, { schedule }).look()).findings;
    expect(finding?.remedy?.values.activity).toBe("calibration");
  });

  it("proposes nothing for a load that is not marked sheddable", async () => {
    const schedule = [load("downlink", 78, 8.5, 60, false)];
    const [finding] = (await simulated(scenario, {}, { schedule }).look()).findings;
    expect(finding).toMatchObject({ subject: "weak-cells", urgent: true });
    expect(finding?.remedy).toBeUndefined();
  });

  it("stands until the shed shows, and the battery then stays within its limit", async () => {
    const { look, carryOut, latest } = simulated(scenario);
    const first = (await look()).findings;
    for (let minute = 10; minute <= 70; minute += 10) expect((await look(minute)).findings).toEqual(first);
    expect((await latest(91))?.values.batterySocPct).toBeCloseTo(100 - 20.4, 0);
    await carryOut(72, first[0]?.remedy);
    expect((await look(73)).findings).toEqual([]);
    expect((await latest(91))?.values.batterySocPct).toBeCloseTo(100 - 17.4, 0);
  });

  it("is dropped once the downlink has begun", async () => {
    expect((await simulated(scenario).look(80)).findings).toEqual([]);
  });

  it("predicts no eclipse in a season of full sun", async () => {
    const { vehicle, telemetry } = simulated(scenario);
    const readings = await telemetry(0);
    const inEclipse = readings.inEclipse?.map((sample) => ({ ...sample, value: 0 })) ?? [];
    expect(runDetectors(vehicle, { ...readings, inEclipse }, at(0), { spentMps: 0 })).toMatchObject({
      findings: [],
      blind: [],
    });
  });
});
