import { describe, expect, test } from "vitest";
import { drill } from "../../src/sandbox/drill.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { withChanges } from "../../src/sandbox/what-if.ts";
import { controlRoom } from "./control-room.ts";

const room = controlRoom();

async function run(name, set = {}, answer = "none") {
  const report = await drill(
    room.sandbox,
    withChanges(await readScenario(name), Object.entries(set)),
    answer,
  );
  return {
    tiers: report.decisions.map(({ action, tier }) => `${action} ${tier}`),
    deadlineMin: (report.decisions[0]?.deadline - report.startedAt) / 60_000,
    steps: report.commands.map(({ step }) => step),
    actions: [...new Set(report.commands.map(({ action }) => action))],
    words: JSON.stringify(report.messages),
  };
}

describe("the conjunction", () => {
  test("as built, preheat must start by T+31.6, before anybody can answer, so the bot flies it", async () => {
    const { tiers, deadlineMin, steps, words } = await run("conjunction");
    expect([tiers, steps]).toEqual([["collision_avoidance_burn auto"], ["preheat", "burn"]]);
    expect(deadlineMin).toBeCloseTo(31.6, 1);
    expect(words).toMatch(
      /Authorised by standing authority.*Miss distance checked \(predicted\): miss 1\.2 km/,
    );
    expect(words).toMatch(
      /KESTREL-1: Manoeuvred to avoid .*What happened.*As built, preheat .*NCR-002.*Decisions/,
    );
  });

  test.each([
    ["approve", ["preheat", "burn"]],
    ["reject", []],
    ["none", []],
  ])(
    "with a heater in spec the deadline is T+45 and it is gated; the answer %s sends %j",
    async (answer, sent) => {
      const { tiers, deadlineMin, steps } = await run("conjunction", { "heater.resistanceOhm": 46 }, answer);
      expect([tiers[0], steps]).toEqual(["collision_avoidance_burn gated", sent]);
      expect(deadlineMin).toBeCloseTo(45, 1);
    },
  );

  test("with somebody on call from T+20 it is gated", async () => {
    const { tiers, steps } = await run("conjunction", { "operator.fromMin": 20 }, "approve");
    expect([tiers, steps]).toEqual([["collision_avoidance_burn gated"], ["preheat", "burn"]]);
  });
});

describe("the faults", () => {
  test("a slow leak is traced to the qualification valve, and gated", async () => {
    const { tiers, steps, words } = await run("slow-leak");
    expect([tiers, steps]).toEqual([["propulsion_procedure gated"], []]);
    expect(words).toMatch(/NCR-001/);
    expect(words).toMatch(/2[89](\.\d)? m\/s/);
  });

  test("weak cells shed the downlink, and cells in spec shed nothing", async () => {
    expect(await run("weak-cells")).toMatchObject({
      tiers: ["payload_load_shed auto"],
      actions: ["payload_load_shed"],
    });
    expect(await run("weak-cells", { "battery.capacityAh": 10 })).toMatchObject({ tiers: [], steps: [] });
  });

  test("a blinded tracker moves the burn by itself, and asks before changing the onboard table", async () => {
    expect(await run("blinded-tracker")).toMatchObject({
      tiers: ["burn_retime auto", "onboard_table_update gated"],
      actions: ["burn_retime"],
    });
  });
});
