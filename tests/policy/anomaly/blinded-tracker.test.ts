import { describe, expect, it } from "vitest";
import { iso, MINUTE } from "../../../physics/time.ts";
import { runDetectors } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { keepOutsDuring } from "../../../policy/schedule/outages.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { simulated } from "../../simulated-vehicle.ts";

const scenario = await readScenario("blinded-tracker");
const { at } = simulated(scenario);
const burnAt = (minute: number) => ({
  schedule: [
    { name: "burn", from: at(minute), to: at(minute + 0.1), deltaVMps: 0.15, powerW: 0, sheddable: false },
  ],
});
const subjects = ({ findings }: { findings: { subject: string }[] }) =>
  findings.map(({ subject }) => subject);

describe("a blinded star tracker", () => {
  it("moves the burn from T+58 to T+84, and offers a table of 46°", async () => {
    const { findings } = await simulated(scenario).look();
    expect(findings).toMatchObject([
      {
        subject: "blinded-tracker",
        urgent: true,
        records: ["NCR-004", "TST-402"],
        remedy: { action: "burn_retime", deadline: at(58), values: { startAt: iso(at(84)) } },
      },
      {
        subject: "blinded-tracker/table",
        urgent: false,
        remedy: { action: "onboard_table_update", asap: true, values: { exclusionDeg: 46 } },
      },
    ]);
    expect(findings.map(({ nonconformance }) => nonconformance?.measured.value)).toEqual([undefined, 46]);
    expect(findings[0]?.lines[0]).toBe("No fix from 03:51 UTC to 04:13 UTC");
    expect(findings[0]?.lines[1]).toContain("0.15° off, and needs 0.02°");
  });

  // The outage ends at 62 + 95 × acos((62 − angle) / 22) / 2π, and the burn keeps 10 min after it.
  it.each([
    [42, 79],
    [50, 88],
    [55, 91],
  ])("fits a cone of %d° from the outages, and moves the burn to T+%d", async (exclusionDeg, minute) => {
    const [burn, table] = (await simulated(scenario, { exclusionDeg }).look()).findings;
    expect(table?.remedy?.values.exclusionDeg).toBe(exclusionDeg);
    expect(burn?.remedy?.values.startAt).toBe(iso(at(minute)));
  });

  it("keeps avoidance burns out of T+46 to T+83", async () => {
    const { outages } = await simulated(scenario).look();
    const [{ from, to }] = keepOutsDuring(outages, { from: at(58), to: at(59) });
    expect([(from - at(0)) / MINUTE, (to - at(0)) / MINUTE].map(Math.round)).toEqual([46, 83]);
  });

  it("finds nothing in a tracker that is as drawn", async () => {
    const look = await simulated(scenario, { exclusionDeg: 35 }).look();
    expect(look).toMatchObject({ findings: [], blind: [], outages: { status: "none" } });
  });

  it.each([
    [45, false],
    [46, true],
    [83, true],
    [84, false],
  ])("for a burn at T+%d, keeping 5 min before and 10 after, moves it: %s", async (minute, moved) => {
    expect(subjects(await simulated(scenario, {}, burnAt(minute)).look()).includes("blinded-tracker")).toBe(
      moved,
    );
  });

  it("does not move a burn into a blackout", async () => {
    const blackouts = [{ from: at(80), to: at(100), reason: "upload" }];
    const [finding] = (await simulated(scenario, {}, { blackouts }).look()).findings;
    expect(finding?.remedy?.values.startAt).toBe(iso(at(100)));
  });

  it("drops each finding when its remedy shows, and not before", async () => {
    const { look, carryOut } = simulated(scenario);
    const [burn, table] = (await look()).findings;
    await carryOut(5, table?.remedy);
    const { findings } = await look(10);
    expect(findings.map(({ remedy }) => remedy)).toEqual([burn?.remedy]);
    await carryOut(20, burn?.remedy);
    expect(subjects(await look(21))).toEqual([]);
  });

  it("is not misled by dropouts that have nothing to do with the Sun", async () => {
    const { vehicle, telemetry } = simulated(scenario);
    const readings = await telemetry(0);
    const trackerValid =
      readings.trackerValid?.map((one, index) => (index % 17 ? one : { ...one, value: 0 })) ?? [];
    const { findings } = runDetectors(vehicle, { ...readings, trackerValid }, at(0), { spentMps: 0 });
    expect(findings[1]?.remedy?.values.exclusionDeg).toBe(46);
  });

  it("calls a person for a tracker that never has a fix", async () => {
    const { findings, outages } = await simulated(scenario, { exclusionDeg: 180 }).look();
    expect(outages.status).toBe("unknown");
    expect(findings).toMatchObject([{ subject: "blinded-tracker/unexplained", urgent: true }]);
  });

  it("cannot vouch for a burn after a slew", async () => {
    const { vehicle, telemetry } = simulated(scenario, { exclusionDeg: 35 });
    const readings = await telemetry(0);
    const sunAngleDeg =
      readings.sunAngleDeg?.map((one) => (one.at > at(-40) ? { ...one, value: 120 } : one)) ?? [];
    const { blind, outages } = runDetectors(vehicle, { ...readings, sunAngleDeg }, at(0), { spentMps: 0 });
    expect(blind).toMatchObject([{ fault: "blinded-tracker" }]);
    expect(outages.status).toBe("unknown");
  });
});
