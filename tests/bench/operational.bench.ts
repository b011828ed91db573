import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { norm, subtract } from "../../physics/orbit/vector.ts";
import { assetPath } from "../../src/assets.ts";
import { plan } from "../../src/workers/tasks.ts";
import { openConsole } from "../sandbox/open-console.ts";
import { duration, percentile, report, startCpuClock } from "./measure.ts";

const FOLDER = assetPath("../shared/reference/cdm/nasa-operational");
const SLOW_MPS = 100;
const RUNS = 5;

const cardRow = report("Case", "Messages", "Median", "Worst", "Which");
const planRow = report("Slow encounter", "CPU time", "First run");

const opened = openConsole({ vehicles: [] });
/** What the planner was asked in the sandbox. */
const tasks = [];

const speedOf = ({ conjunction: { ours, other } }) => norm(subtract(other.velocityMps, ours.velocityMps));

it("gives each operational message its card within 5 s of CPU, adopted in the sandbox", async () => {
  const { controls, sandbox } = opened;
  await controls.start();
  await controls.stop();
  const { scenario, services } = sandbox;
  const planInThread = services.physics.plan;
  services.physics.plan = (task) => {
    tasks.push(task);
    return planInThread(task);
  };

  const listCards = () => sandbox.slack.messages().flatMap(({ threadTs, text }) => (threadTs ? [] : text));
  const runs = [];
  for (const file of readdirSync(FOLDER)) {
    await sandbox.start(scenario);
    const readMs = startCpuClock();
    await controls.dropCdm(readFileSync(join(FOLDER, file), "utf8"));
    const ofUnknownVehicle = listCards()[0];
    // The charts come after the card. A green message has no card, and is timed to the end.
    let cardMs: number | undefined;
    const stop = sandbox.slack.onChange(() => {
      if (listCards().some((text) => text !== ofUnknownVehicle)) cardMs ??= readMs();
    });
    await controls.takeOffer(controls.status().offers[0].id);
    stop();
    runs.push({ name: file.slice(0, 24), ms: cardMs ?? readMs() });
  }
  const timesMs = runs.map(({ ms }) => ms);
  const worst = runs.reduce((a, b) => (b.ms > a.ms ? b : a));
  cardRow(
    "Adopting, to the card",
    `${runs.length}`,
    duration(percentile(timesMs, 0.5)),
    duration(worst.ms),
    worst.name,
  );
  expect(opened.errors).toEqual([]);
  expect(worst.ms).toBeLessThan(5000);
});

it("plans the slow encounters among them in under 2 s of CPU", async () => {
  const slow = tasks.filter((task) => speedOf(task) < SLOW_MPS);
  expect(slow).not.toEqual([]);
  for (const task of slow) {
    const timesMs = [];
    for (let run = 0; run < RUNS; run++) {
      const readMs = startCpuClock();
      const { options } = await plan(task);
      timesMs.push(readMs());
      expect(options[0].reachesTarget).toBe(true);
    }
    planRow(`${speedOf(task).toFixed(0)} m/s`, duration(percentile(timesMs, 0.5)), duration(timesMs[0]));
    expect.soft(percentile(timesMs, 0.5)).toBeLessThan(2000);
  }
});
