import { describe, expect, it } from "vitest";
import {
  FAULT_NAMES,
  runDetectors,
  telemetryNeeded,
} from "../../../policy/anomaly/detectors/run-detectors.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { simulated } from "../../simulated-vehicle.ts";

const healthy = await readScenario("conjunction");
const weakCells = await readScenario("weak-cells");
const QUIET = { findings: [], blind: [] };

/** `npm test` takes a few seeds. docs/faults.md quotes a longer run. */
const SEEDS = Number(process.env.FALSE_ALARM_SEEDS ?? 40);

describe("examining a vehicle", () => {
  it.each([1, 10, 30])("stays quiet on a healthy one with %d times the usual noise", async (noise) => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      expect(await simulated(healthy, { seed, noise }).look(seed * 7)).toMatchObject(QUIET);
    }
  });

  it("is blind to every fault without telemetry, and says so once", () => {
    const { vehicle, at } = simulated(healthy);
    const { findings, blind } = runDetectors(vehicle, {}, at(0), { spentMps: 0 });
    expect(blind.map(({ fault }) => fault)).toEqual(FAULT_NAMES);
    expect(findings).toMatchObject([{ fault: "stale-telemetry", subject: "stale-telemetry" }]);
  });

  it("is blind only to the fault whose field holds no numbers", async () => {
    const { vehicle, at, telemetry } = simulated(healthy);
    const readings = { ...(await telemetry(0)), tankTempC: [{ at: at(0), value: Number.NaN }] };
    expect(runDetectors(vehicle, readings, at(0), { spentMps: 0 }).blind).toEqual([
      { fault: "slow-leak", reason: "no telemetry for tankTempC" },
    ]);
  });

  it("does not call a tank sound on one day of pressure", async () => {
    const { blind } = await simulated(healthy, { dropouts: [{ fromMin: -20_000, toMin: -1440 }] }).look();
    expect(blind).toMatchObject([{ fault: "slow-leak" }]);
  });

  it("still reports what stale telemetry shows, but distrusts it", async () => {
    const { findings, blind } = await simulated(weakCells, {
      dropouts: [{ fromMin: -45, toMin: 60 }],
    }).look();
    expect(blind).toHaveLength(3);
    expect(findings).toMatchObject([
      { subject: "weak-cells", distrust: "inEclipse was last seen at 02:14 UTC" },
      { subject: "stale-telemetry" },
    ]);
  });

  it("counts staleness from the last contact", async () => {
    const stations = [{ name: "North", latitudeDeg: 60, longitudeDeg: 0, altitudeM: 0, minElevationDeg: 10 }];
    const { look, at } = simulated(healthy, { dropouts: [{ fromMin: -600, toMin: 60 }] }, { stations });
    expect(await look(0, { lastContactAt: at(-605) })).toMatchObject(QUIET);
    expect((await look(0, { lastContactAt: at(-100) })).blind).toHaveLength(3);
  });

  it("gives the same answer for samples that come newest first", async () => {
    const { vehicle, at, telemetry, look } = simulated(weakCells);
    const reversed = Object.entries(await telemetry(0)).map(([field, series]) => [
      field,
      series.toReversed(),
    ]);
    expect(runDetectors(vehicle, Object.fromEntries(reversed), at(0), { spentMps: 0 })).toEqual(await look());
  });

  it("does not watch a vehicle with no modelled subsystems", async () => {
    const { vehicle, at, look } = simulated(
      healthy,
      {},
      { tank: undefined, battery: undefined, tracker: undefined },
    );
    expect(telemetryNeeded(vehicle, at(0))).toEqual([]);
    expect(await look()).toMatchObject(QUIET);
  });
});
