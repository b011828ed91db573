import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { assetPath } from "../../src/assets.ts";
import { drill } from "../../src/sandbox/drill.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { controlRoom } from "./control-room.ts";

const room = controlRoom();
const FLEET = assetPath("fixtures/constellation");

/** Only the vehicle that the scenario is about is flown, which spares the others' detectors. */
async function play(nameOrPath) {
  const scenario = await readScenario(nameOrPath);
  const vehicles = scenario.fleet.vehicles.filter(({ name }) => scenario.departures.vehicles.includes(name));
  const report = await drill(
    room.sandbox,
    { ...scenario, fleet: { ...scenario.fleet, vehicles } },
    "approve",
  );
  return { ...report, minuteOf: ({ sentAt }) => (sentAt - report.startedAt) / 60_000 };
}

async function exportSummary({ incidentId }) {
  return (await room.http("GET", `/v1/incidents/${incidentId}/export?format=json`)).json.summary;
}

test("twelve satellites take under 100 lines", async () => {
  const files = (await readdir(FLEET, { recursive: true })).filter((path) =>
    /^(classes|vehicles)./.test(path),
  );
  const texts = await Promise.all(files.map((path) => readFile(join(FLEET, path), "utf8")));
  expect(texts.join("").split("\n").length).toBeLessThan(100);
  expect((await readScenario("safe-mode")).fleet.vehicles).toHaveLength(12);
});

test.each([
  ["safe-mode", ["leave_safe_mode"]],
  ["wheel-overspeed", ["desaturate"]],
  ["lost-gnss", ["restart_search", "power_off", "power_on"]],
  ["missed-contact", ["swap_radio"]],
])("%s takes one approval, and sends %j", async (name, steps) => {
  const { decisions, commands } = await play(name);
  expect(decisions).toMatchObject([{ action: name, tier: "gated" }]);
  expect(commands.map(({ step }) => step)).toEqual(steps);
  expect((await exportSummary(decisions[0])).Decisions[0]).toMatch(
    /On-call engineer authorised the “.+” runbook/,
  );
});

test.each([
  [
    "electric",
    "collision_avoidance_burn",
    ["burn_1", "burn_2", "burn_3"],
    "0.13 m/s prograde in 3 burns",
    "0.13 m/s",
  ],
  ["drag", "drag_avoidance", ["high", "nominal"], "high drag for", "No delta-v"],
])("%s avoids its close approach on one approval", async (name, action, steps, flown, cost) => {
  const { decisions, commands } = await play(name);
  expect(decisions[0]).toMatchObject({ action, tier: "gated" });
  expect(commands.map(({ step }) => step)).toEqual(steps);
  expect(room.card().text).toContain("miss distance checked");
  expect(await exportSummary(decisions[0])).toMatchObject({
    Decisions: [expect.stringContaining(`authorised ${flown}`)],
    Outcome: [expect.stringContaining(`Flown: ${flown}`)],
    Cost: [expect.stringContaining(cost)],
  });
});

test("an approved command moves from a contact that a scenario cancels to one that it books", async () => {
  const dir = await mkdtemp(join(tmpdir(), "gonogo-scenario-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const path = join(dir, "scenario.yaml");
  const shipped = await readFile(assetPath("fixtures/scenarios/missed-contact/scenario.yaml"), "utf8");
  const rebooked = "cancelledAtMin: 30 }\n  - { vehicle: DRAG-1, fromMin: 60, toMin: 70, bookedAtMin: 40 }";
  await writeFile(
    path,
    shipped.replace("../../constellation", FLEET).replace("toMin: 95 }", `toMin: 95, ${rebooked}`),
  );
  const { commands, decisions, minuteOf } = await play(path);
  expect([decisions.length, commands.map(minuteOf)]).toEqual([1, [60]]);
});
