import { describe, expect, it } from "vitest";
import { DAY } from "../../../physics/time.ts";
import { runDetectors } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { readScenario } from "../../../src/sandbox/scenario.ts";
import { simulated } from "../../simulated-vehicle.ts";

const scenario = await readScenario("slow-leak");
const DAY_MIN = 1440;

const leftMps = (lines: string[] = []) => Number(/(\d+) m\/s is left/.exec(lines.join())?.[1]);

describe("a slow leak", () => {
  it("matches the qualification valve, leaves about 29 m/s of the 120 required, and waits for the morning", async () => {
    const { look, at } = simulated(scenario);
    const { findings, blind } = await look();
    expect(blind).toEqual([]);
    expect(findings).toMatchObject([
      {
        subject: "slow-leak",
        propulsion: true,
        urgent: false,
        remedy: { action: "propulsion_procedure", asap: true },
      },
    ]);
    const text = findings[0]?.lines.join("\n");
    expect(text).toContain("0.087 psi a day");
    expect(text).toContain("the alarm is at 0.03 psi a day");
    expect(text).toContain("3.2e-4 scc/s, which matches NCR-001");
    expect(text).toContain("about 29 m/s is left at end of life, against 120 m/s required");
    expect(findings[0]?.remedy?.deadline).toBeGreaterThan(at(0) + 3 * DAY);
  });

  it("gives that figure whatever the noise's seed", async () => {
    for (let seed = 1; seed <= 20; seed++) {
      const { findings } = await simulated(scenario, { seed }).look();
      expect(Math.abs(leftMps(findings[0]?.lines) - 29)).toBeLessThanOrEqual(1);
    }
  });

  it("leaves more at half the rate, and then matches no nonconformance", async () => {
    // 290 psia less 1826 days of 0.0436 is 210.4, which expels 5.52 L: 102.6 m/s by the rocket equation.
    const [finding] = (await simulated(scenario, { leakSccS: 1.6e-4 }).look()).findings;
    expect(Math.abs(leftMps(finding?.lines) - 102.6)).toBeLessThan(1.5);
    expect(finding?.lines[1]).toContain("no nonconformance matches");
  });

  it("does not take a burn's drop in pressure for a leak", async () => {
    const { look, send, at, latest } = simulated(scenario, { leakSccS: undefined });
    const burn = { startAt: at(60), durationS: 27, deltaVMps: { r: 0, t: 0.9, n: 0 } };
    const action = "collision_avoidance_burn";
    await send(0, { action, name: "preheat" });
    await send(50, { action, name: "burn", evidence: { kind: "burn", burn, lateS: 0, says: "" } });
    const [before, after] = [await latest(0), await latest(95)];
    expect((before?.values.tankPressurePsia ?? 0) - (after?.values.tankPressurePsia ?? 0)).toBeGreaterThan(
      2.5,
    );
    for (const minute of [60.2, 61, 70, 150, DAY_MIN, 3.5 * DAY_MIN]) {
      expect(await look(minute, { spentMps: 0.9 })).toMatchObject({ findings: [], blind: [] });
    }
  });

  it("is urgent within three hours when it is fast", async () => {
    const { look } = simulated(scenario, { leakSccS: 0.2, leakFromMin: 0 });
    expect((await look(0)).findings).toEqual([]);
    expect((await look(180)).findings).toMatchObject([{ subject: "slow-leak", urgent: true }]);
  });

  it("is still reported when the tank has emptied and the pressure is steady", async () => {
    const { findings } = await simulated(scenario, { leakSccS: 0.2 }).look();
    expect(findings).toMatchObject([{ title: "tank pressure is too low to burn", urgent: true }]);
  });

  it("clears once the line is isolated, and stays clear", async () => {
    const { look, carryOut } = simulated(scenario);
    await carryOut(10, (await look()).findings[0]?.remedy);
    expect((await look(13)).remedied).toMatchObject([{ note: expect.stringContaining("48 h") }]);
    for (const minute of [13, 600, 3 * DAY_MIN, 9 * DAY_MIN])
      expect((await look(minute)).findings).toEqual([]);
  });

  it("comes back without a remedy if isolating did not stop it", async () => {
    const { vehicle, telemetry, at } = simulated(scenario);
    const readings = await telemetry(0);
    const leakIsolated = [{ at: at(-4 * DAY_MIN), value: 1 }];
    const [finding] = runDetectors(vehicle, { ...readings, leakIsolated }, at(0), { spentMps: 0 }).findings;
    expect(finding?.title).toContain("though isolated");
    expect(finding?.remedy).toBeUndefined();
  });

  it("does not come and go within a day when it is right at the alarm", async () => {
    for (let seed = 1; seed <= 3; seed++) {
      const { look } = simulated(scenario, { seed, leakSccS: 1.115e-4 });
      let states = "";
      for (let hour = 0; hour < 24; hour++) states += (await look(hour * 60)).findings.length;
      expect(states).not.toMatch(/01+0/);
    }
  });
});
